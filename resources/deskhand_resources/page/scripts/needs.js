// The service's list of what needs the user, and the ways to deal with each item.

import { button, choices, el, redraw } from "./dom.js";
import { markedPage, pointingDialog } from "./papers.js";
import { taughtPicture } from "./pictures.js";
import { act, call } from "./service.js";
import { begin, changed, complain, fetchStored, place, state, views } from "./state.js";
import { moment, withChips } from "./words.js";

const KINDS = {
  approval: ["Waiting for your OK", "Refuse"],
  help: ["I need your help", "Give up"],
  check: ["Please check this", "I have checked it"],
  batch: ["Some rows are left", "Leave it"],
  lesson: ["About your lesson", "Got it"],
};
/** @type {Partial<Record<Api.Need["ways"][number], [string, Api.ContinueRequest["help"]]>>} */
const CONTINUING = {
  approve: ["Approve", "none"],
  "go ahead": ["Go ahead", "none"],
  again: ["Try again", "none"],
  show: ["Show me", "show"],
  "did it": ["I did it", "done"],
  worked: ["It did work", "done"],
  skip: ["Skip", "skip"],
  "skip row": ["Skip this row", "skip"],
};
let chosen = 0; // the item that is open, if it is not the first

/** One item is open, and each other one takes a line. */
export function needList() {
  const list = el("div", "stack needs");
  list.setAttribute("aria-live", "polite");
  views.push(() => {
    const shown = place().startsWith("run/") || state.connection === "offline" || state.activities.size ? [] : state.needs;
    const open = shown.find(({ need }) => need === chosen) ?? shown[0];
    redraw(list, [shown, open?.need], () => shown.map((need) => (need === open ? el("section", "attention glass stack", ...heading(need), help(need)) : line(need))));
  });
  return list;
}

/** @param {Api.Need} need */
const heading = ({ kind, title, created }) => [el("h3", {}, KINDS[kind][0]), el("div", "lines", el("b", {}, title), el("small", {}, moment(created)))];

/** @param {Api.Need} need */
function line({ need, kind, title }) {
  const onclick = () => ((chosen = need), changed());
  return el("button", { className: "card", onclick }, el("span", "lines grow", el("span", {}, title), el("small", "warn", KINDS[kind][0])));
}

/** @param {Api.Need} need */
export function help(need) {
  const { task, run, ways } = need, number = run?.run ?? 0;
  const part = el("div", "stack", el("p", {}, need.message), ...(need.questions ?? []).flatMap((question) => asked(task, question)));
  const dismiss = () => act("DELETE /needs", { need: need.need }).then(fetchStored);
  (async () => {
    const step = run && (await call("GET /run", { number })).steps.at(-1)?.description;
    const page = run?.paper && (await call("GET /run/paper", { number }).catch(() => undefined));
    /** @type {(way: Api.Need["ways"][number]) => [string, () => Promise<unknown>] | undefined} */
    const offer = (way) => {
      const [name, kind] = CONTINUING[way] ?? [];
      if (name) return [name, () => begin({ do: "continue", run: number, help: kind, yes: way === "approve" }, step)];
      if (way === "rest") return ["Do the rest", () => begin({ do: "continue", batch: need.batch })];
      if (way === "afresh") return ["Run it afresh", () => begin({ do: "run", task, values: run?.values }).then(dismiss)];
      return way === "values" && page ? ["Show me its values", async () => pointingDialog(number, page)] : undefined;
    };
    const offers = ways.map(offer).flatMap((one) => (one ? [one] : []));
    const buttons = offers.map(([name, action], index) => button(name, () => action().catch(complain), index ? "" : "accent"));
    if (step) part.prepend(el("p", "muted", `At the step: ${step}`));
    if (page) part.append(markedPage(page));
    if (ways.includes("approve")) part.append(taughtPicture(task, (one) => one.commits));
    if (ways.includes("go ahead")) part.append(el("p", "muted", "I will ask you again before what cannot be taken back."));
    part.append(choices(...buttons, button(need.questions?.length ? "Later, in the window" : KINDS[need.kind][1], () => dismiss().catch(complain))));
  })().catch(complain);
  return part;
}

/**
 * @param {string} name the task's
 * @param {Api.ReviewQuestion} question
 */
function asked(name, { question, step, answers }) {
  const buttons = answers.map(({ label }) => button(label, () => act("POST /task/answer", { name, step, label }).then(fetchStored).catch(complain)));
  return [el("b", {}, ...withChips(question)), choices(...buttons)];
}
