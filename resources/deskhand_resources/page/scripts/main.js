// Puts the page together. The part of its address after "#" says which list shows.

import { attentionCard } from "./attention.js";
import { desktopView } from "./desktop_view.js";
import { button, el, fill, icon, redraw, row } from "./dom.js";
import { keepConnected } from "./live.js";
import { needList } from "./needs.js";
import { pairingView } from "./pairing.js";
import { historyList, results, runPage, scheduleList } from "./record_views.js";
import { call, isPaired, token } from "./service.js";
import { asking, changed, complain, current, go, place, say, state, stopAll, views } from "./state.js";
import { askForm, taskList } from "./task_views.js";
import { capital, status, title, versionOf } from "./words.js";

const TABS = { tasks: "sticky-note", desktop: "app-window", schedules: "calendar-clock", history: "history" };
/** @type {Record<string, string>} */
const TROUBLES = {
  offline: "I cannot reach Deskhand, and keep trying. What shows may be out of date.",
  polling: "The live connection does not open, so the desktop does not show. The browser may not trust the certificate.",
};

function header() {
  const bar = el("header", "row"), offline = el("p", "offline");
  offline.setAttribute("role", "status");
  views.push(() => {
    const activity = current(), mood = activity?.isRecording ? "teaching" : asking() || (!activity && state.needs.length) ? "asking" : activity ? "working" : "";
    const doing = { teaching: "I am watching.", asking: "I need you.", working: `Working on ${activity?.about.task || "it"}`, "": "Ready" }[mood];
    const words = { online: doing, polling: doing, connecting: "Connecting…", offline: "Offline" }[state.connection];
    redraw(offline, state.connection, () => [TROUBLES[state.connection]]);
    redraw(bar, [mood, words], () => [
      el("span", `orb ${mood}`),
      el("div", "grow", el("h1", {}, "Deskhand"), el("small", {}, words)),
      activity && !activity.isRecording && button("Stop", () => stopAll().catch(complain), "danger", "square"),
    ]);
  });
  return [bar, offline];
}

/** The latest message, and the result of the latest job. */
function news() {
  const part = el("div", "stack");
  part.setAttribute("aria-live", "polite");
  views.push(() => {
    const { said, isComplaint } = state;
    const isTold = !state.result?.rows && state.needs.some(({ run }) => run && run.run === state.result?.run); // its card says it
    const result = isTold || state.activities.size || place().startsWith("run/") ? null : state.result;
    const dismiss = () => ((state.result = null), changed());
    redraw(part, [said, result], () => [
      said && el("div", "said row", el("p", isComplaint ? "grow warn" : "grow", said), button("Dismiss", () => say(""), "round", "x")),
      result && el(
        "section",
        "result glass stack",
        row(el("div", "lines grow", el("b", {}, title(result)), status(result)), button("Dismiss the result", dismiss, "round", "x")),
        result.message !== "Done." && el("p", {}, result.message),
        ...results(result),
      ),
    ]);
  });
  return part;
}

function lists() {
  const list = el("div", "list stack"), ask = askForm();
  /** @type {Api.RunDetails | undefined} */
  let run;
  let fetched = "";
  views.push(() => {
    const [name, number] = place().split("/"), wanted = `${number} ${state.revision}`;
    ask.hidden = name !== "tasks" && name !== "desktop";
    if (!state.isLoaded) return;
    if (name === "run" && fetched !== wanted) {
      fetched = wanted;
      call("GET /run", { number: Number(number) }).then((found) => ((run = found), changed()), (error) => (complain(error), go("history")));
    }
    const shown = run?.run === Number(number) ? run : undefined;
    if (name === "run") redraw(list, shown && [shown, versionOf(shown.task), state.needs], () => (shown ? runPage(shown) : []));
    else if (name === "history") redraw(list, [name, state.runs], historyList);
    else if (name === "schedules") redraw(list, [name, state.tasks], scheduleList);
    else redraw(list, [state.tasks, state.hasDesktop], taskList);
  });
  return el("section", "side glass stack", ask, list);
}

function tabs() {
  const links = Object.entries(TABS).map(([name, picture]) =>
    el("a", { href: `#${name}`, className: name === "desktop" ? "narrow-only" : "" }, icon(picture), capital(name)));
  views.push(() => {
    const name = place().replace(/^run\/.*/, "history");
    document.body.classList.toggle("on-desktop", name === "desktop");
    const shown = name === "desktop" && !links[1].offsetParent ? "tasks" : name;
    for (const link of links) link.setAttribute("aria-current", link.hash === `#${shown}` ? "page" : "false");
  });
  return el("nav", "glass row", ...links);
}

function start() {
  fill(document.body, ...header(), el("main", {}, el("div", "left stack", attentionCard(), news(), needList(), lists()), desktopView()), tabs());
  addEventListener("hashchange", changed);
  changed();
  keepConnected();
}

async function keepForOffline() {
  const { trustedTypes } = /** @type {any} */ (window);
  const address = trustedTypes?.createPolicy("worker", { createScriptURL: () => "worker.js" }).createScriptURL("");
  await navigator.serviceWorker.register(address ?? "worker.js");
  const own = new URL(".", location.href).href;
  const files = performance.getEntriesByType("resource").map((entry) => entry.name).filter((name) => /\.(js|css)$/.test(name));
  await (await caches.open("page")).addAll([own, ...files]);
}

addEventListener("hashchange", () => place().startsWith("pair/") && location.reload());
const code = place().startsWith("pair/") ? place().slice("pair/".length) : "";
if (code) history.replaceState(null, "", ".");
// A paired browser may open its old link again. It may also have been removed, and have come with a new one.
if (token() && code) isPaired().then((isStill) => (isStill ? start() : fill(document.body, pairingView(code, start))));
else if (token()) start();
else fill(document.body, pairingView(code, start));
// A browser that does not trust the certificate refuses the worker. The page then needs a connection to open.
keepForOffline().catch(() => {});
