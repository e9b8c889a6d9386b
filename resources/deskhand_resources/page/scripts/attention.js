// The card for whatever needs the user now: a job's question, or a run that cannot go on alone.

import { button, el, field, form, redraw, wrapped } from "./dom.js";
import { afterDrawing, blankPicture, cutOut, screen, taughtPicture } from "./pictures.js";
import { act, call } from "./service.js";
import { asking, begin, complain, fetchStored, place, state, views } from "./state.js";
import { named, title } from "./words.js";

// A card that has only just come ignores taps for this many milliseconds, as they were meant for what was there before.
const SETTLING = 600;

export function attentionCard() {
  const card = el("section", "attention glass stack");
  card.setAttribute("aria-live", "polite");
  views.push(() => {
    const activity = asking(), run = activity || state.activities.size || place().startsWith("run/") ? undefined : waitingRun();
    redraw(card, activity ? [activity.job, activity.question] : run, () => {
      afterDrawing.clear();
      card.scrollIntoView({ block: "nearest" });
      return activity?.question ? question(activity, activity.question) : run ? [el("b", {}, title(run)), help(run)] : [];
    });
  });
  return card;
}

/** Only the latest run of a task is still of interest, and only the latest of all can go on from the middle. */
export function waitingRun() {
  const ran = state.runs.filter((run) => run.status !== "skipped");
  /** @param {Api.RunSummary} run */
  const isWaiting = (run) => run === ran[0] || (run.code === "needs_approval" && run === ran.find((one) => one.task === run.task));
  return state.connection === "online" ? ran.find((run) => run.status === "stuck" && run.task && isWaiting(run)) : undefined;
}

/** @param {HTMLButtonElement[]} buttons */
function choices(...buttons) {
  for (const one of buttons) {
    one.classList.add("grow");
    one.disabled = true;
    setTimeout(() => (one.disabled = false), SETTLING);
  }
  return wrapped(...buttons);
}

/**
 * @param {import("./state.js").Activity} activity
 * @param {Api.QuestionEvent} event
 */
function question(activity, { question, kind, message }) {
  /** @param {boolean | string} answer */
  const reply = (answer) => act("POST /job/answer", { job: activity.job, question, answer }).catch(complain);
  const heading = el("h3", {}, "A question");
  if (kind === "yes" || kind === "step") {
    return [heading, el("p", {}, message), picture(activity), choices(button("No", () => reply(false)), button("Yes", () => reply(true), "accent"))];
  }
  const answer = Object.assign(field("Your answer", kind === "secret" ? "password" : "text"), { required: true });
  const buttons = choices(button("Cancel", () => reply("")), button("Send", null, "accent"));
  return [heading, el("p", {}, kind === "secret" ? `What is the ${named(message)}?` : message), form(() => reply(answer.value), "stack", answer, buttons)];
}

/** @param {import("./state.js").Activity} activity */
function picture({ pointing, about, taskStep }) {
  if (!pointing) return null;
  if (about.desktop !== "own") return taughtPicture(about.task, (_, index) => index + 1 === taskStep);
  const canvas = blankPicture("What will be pressed");
  const draw = () => cutOut(canvas, screen, pointing.box);
  afterDrawing.add(draw);
  draw();
  return canvas;
}

/**
 * The ways on for a stuck run.
 * @param {Api.RunSummary} run
 */
export function help({ run: number = 0, task, code, reason, values, can_go_on }) {
  const part = el("div", "stack", el("p", {}, reason));
  /** @type {(name: string, help: Api.ContinueRequest["help"], kind?: string, yes?: boolean) => HTMLButtonElement} */
  const way = (name, help, kind, yes = false) => button(name, () => begin({ do: "continue", run: number, help, yes }).catch(complain), kind);
  const giveUp = () => act("POST /run/give-up", { number }).then(fetchStored).catch(complain);
  (async () => {
    const last = (await call("GET /run", { number })).steps.at(-1);
    if (last) {
      const mine = way(last.sent ? "It did work" : "I did it", "done");
      const ways = [way("Try again", "none", "accent"), mine, way("Show me", "show"), way(can_go_on ? "Skip this row" : "Skip", "skip")];
      part.prepend(el("p", "muted", `I need your help with: ${last.description}`));
      part.append(choices(...ways, button("Give up", giveUp)));
    } else if (code === "needs_approval") {
      const commits = (await call("GET /task", { name: task })).steps.filter((step) => step.commits);
      const others = commits.slice(1).map((step) => step.description.replace(/\{(\w+)\}/g, (hole, name) => values[name] ?? hole));
      part.append(el("p", {}, others.length > 0 && `It also does: ${others.join("; ")}.`), taughtPicture(task, (step) => step.commits));
      part.append(choices(button("Refuse", giveUp), way("Approve", "none", "accent", true)));
    } else {
      part.append(choices(button("Give up", giveUp), way("Try again", "none", "accent")));
    }
  })().catch(complain);
  return part;
}
