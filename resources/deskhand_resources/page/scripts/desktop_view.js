// The assistant's desktop, live, with the blue cursor and the checklist.

import { button, el, field, form, icon, redraw, row, toggling, wrapped } from "./dom.js";
import { listeners, send } from "./live.js";
import { drawPicture, screen } from "./pictures.js";
import { control, keyboard, keyCatcher } from "./remote_control.js";
import { act, call } from "./service.js";
import { changed, complain, current, place, state, views } from "./state.js";

const wide = matchMedia("(min-width: 960px)");

export function desktopView() {
  const target = el("div", "target"), cursor = el("div", "cursor");
  const viewer = el("div", "viewer", el("div", "screen", screen, target, cursor, keyCatcher));
  const bar = wrapped(), tools = el("div", "stack"), steps = el("div", "stack"), applications = el("div", "stack");
  let isWatching = false;

  function watch() {
    const shows = wide.matches || place() === "desktop";
    const wanted = state.connection === "online" && state.hasDesktop && !document.hidden && shows;
    if (wanted !== isWatching) send({ screen: (isWatching = wanted) });
  }

  function draw() {
    const activity = current(), { desktop } = state, lesson = activity?.isRecording ? activity.job : 0;
    const showing = activity?.about.do === "continue" && (state.goal || "the one that I was stuck at");
    control.isOn = Boolean(desktop?.taken_over) && state.connection === "online";
    control.pick = lesson ? control.pick : null;
    viewer.hidden = !state.hasDesktop || state.connection === "polling";
    viewer.classList.toggle("yours", control.isOn);
    keyCatcher.hidden = !control.isOn;
    watch();
    point(target, cursor, activity?.about.desktop === "own" && !control.isOn ? activity.pointing : null);
    redraw(bar, [state.hasDesktop, control.isOn, lesson, Boolean(control.pick)], () => [
      el("h3", "grow", lesson ? (showing ? `Show me this step: ${showing}` : "Show me the task") : control.isOn ? "You have taken over" : "Assistant’s desktop"),
      ...(lesson ? lessonButtons(lesson) : state.hasDesktop ? ownButtons(viewer) : []),
    ]);
    redraw(tools, [control.isOn, desktop?.problem], () => [
      desktop?.problem && el("p", "warn", desktop.problem),
      control.isOn && el("small", "touch-only", "Tap to click, hold for a right click, and swipe to scroll."),
      control.isOn && el("div", "touch-only", keyboard()),
      control.isOn && el("small", "wide-only", "Your keys go to the desktop once you click it. Shift+Esc takes them back."),
    ]);
    redraw(steps, [activity?.steps, activity?.step, activity?.news, lesson, state.hasDesktop], () =>
      activity ? checklist(activity) : [!state.hasDesktop && el("p", "muted", "I work on my computer’s own screen, which does not show here.")]);
    const mayOpen = desktop && (control.isOn || !activity);
    redraw(applications, mayOpen && desktop.applications, () => (mayOpen ? opener(desktop) : []));
  }

  listeners.picture = drawPicture;
  wide.onchange = watch;
  document.addEventListener("visibilitychange", watch);
  views.push(draw);
  return el("section", "desktop glass stack", bar, viewer, tools, steps, applications);
}

/**
 * @param {HTMLElement} target
 * @param {HTMLElement} cursor
 * @param {Api.PointingEvent | null} pointing
 */
function point(target, cursor, pointing) {
  target.hidden = cursor.hidden = !pointing;
  if (!pointing) return;
  /** @param {number[]} sides */
  const shares = (sides) => sides.map((side, index) => `${(100 * side) / (index % 2 ? screen.height : screen.width)}%`);
  const [left, top, width, height] = shares(pointing.box), [x, y] = shares(pointing.point);
  Object.assign(target.style, { left, top, width, height });
  Object.assign(cursor.style, { left: x, top: y });
}

/** @param {HTMLElement} viewer */
function ownButtons(viewer) {
  const larger = button("Larger", () => larger.setAttribute("aria-pressed", `${viewer.classList.toggle("large")}`), "round", "maximize-2");
  larger.setAttribute("aria-pressed", `${viewer.classList.contains("large")}`);
  const change = toggling(() => call(control.isOn ? "POST /desktop/hand-back" : "POST /desktop/take-over", {}).catch(complain));
  return [larger, button(control.isOn ? "Hand back" : "Take over", change, control.isOn ? "accent" : "", "hand")];
}

/**
 * Shows for a moment where a value is being read.
 * @param {[number, number]} point
 */
function mark([x, y]) {
  const ring = el("div", "ring");
  Object.assign(ring.style, { left: `${(100 * x) / screen.width}%`, top: `${(100 * y) / screen.height}%` });
  screen.after(ring);
  setTimeout(() => ring.remove(), 2500);
}

/** @param {number} job */
function lessonButtons(job) {
  /** @param {Omit<Api.Routes["POST /job/steer"]["takes"], "job">} how */
  const steer = (how) => act("POST /job/steer", { job, ...how }).catch(complain);
  const read = () => {
    control.pick = control.pick ? null : (point) => ((control.pick = null), changed(), steer({ action: "read", point }), mark(point));
    changed();
  };
  return [
    button(control.pick ? "Now click the value" : "Read a value", read, control.pick ? "accent" : "", "scan-text"),
    button("Discard", () => confirm("Throw this lesson away?") && steer({ action: "discard" })),
    button("Finish", () => steer({ action: "finish" }), "teach", "check"),
  ];
}

/** @param {import("./state.js").Activity} activity */
function checklist({ steps, step, news, isRecording }) {
  const items = steps.map((text, index) => {
    const isNow = !isRecording && index + 1 === step;
    const item = el("li", {}, icon(isNow ? "circle-dot" : isRecording || index < step ? "check" : "none"), text);
    if (isNow) item.setAttribute("aria-current", "step");
    return item;
  });
  return [
    step > 0 && !isRecording && el("h3", {}, `Step ${step} of ${steps.length}`),
    el("ol", "checklist", ...(isRecording ? items.slice(-6) : items.slice(Math.max(step - 3, 0), step + 3))),
    el("p", "muted", news),
  ];
}

/** @param {Api.DesktopState} desktop */
function opener({ applications }) {
  /** @param {string} what */
  const open = (what) => act("POST /desktop/open", { what }).catch(complain);
  const address = Object.assign(field("Open a web address"), { required: true, autocapitalize: "off" });
  const known = applications.map(({ application }) => button(application, () => open(application), "", "app-window"));
  return [wrapped(...known), row(form(() => open(address.value), "row grow", address, button("Open", null, "round", "globe")))];
}
