// The card for whatever needs the user now: a job's question, or a run that cannot go on alone.

import { button, el, field, fill, form, redraw, wrapped } from "./dom.js";
import { markedPage, pointingDialog } from "./papers.js";
import { presentPicture, taughtPicture } from "./pictures.js";
import { act, call } from "./service.js";
import { asking, begin, complain, fetchStored, place, state, views } from "./state.js";
import { capital, named, title, versionOf } from "./words.js";

// A card that has only just come ignores taps for this many milliseconds, as they were meant for what was there before.
const SETTLING = 600;

export function attentionCard() {
  const card = el("section", "attention glass stack");
  card.setAttribute("aria-live", "polite");
  views.push(() => {
    const activity = asking(), run = activity || state.activities.size || place().startsWith("run/") ? undefined : waitingRun();
    redraw(card, activity ? [activity.job, activity.question, activity.pointing && state.desktop?.taken_over] : run && [run, versionOf(run.task)], () => {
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
  return state.connection !== "offline" ? ran.find((run) => run.status === "stuck" && run.task && isWaiting(run)) : undefined;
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
  const heading = el("h3", {}, activity.about.task ? `A question about ${activity.about.task}` : "A question");
  if (kind === "yes" || kind === "step") {
    const part = el("div", "stack", el("small", {}, "One moment…"));
    picture(activity).then((shown) => fill(part, activity.page && markedPage(activity.page), shown, choices(button("No", () => reply(false)), button("Yes", () => reply(true), "accent"))));
    return [heading, el("p", {}, message), part];
  }
  const answer = Object.assign(field("Your answer", kind === "secret" ? "password" : "text"), { required: true });
  const buttons = choices(button("Cancel", () => reply("")), button("Send", null, "accent"));
  return [heading, el("p", {}, kind === "secret" ? `What is the ${named(message)}?` : message), form(() => reply(answer.value), "stack", answer, buttons)];
}

/** @param {import("./state.js").Activity} activity */
async function picture({ pointing, about, taskStep }) {
  if (!pointing) return "";
  if (about.desktop !== "own") return taughtPicture(about.task, (_, index) => index + 1 === taskStep);
  return presentPicture(pointing.box).catch(() => el("small", "warn", "I could not fetch the picture."));
}

/**
 * The ways on for a stuck run.
 * @param {Api.RunSummary} run
 */
export function help({ run: number = 0, task, code, reason, values, started, can_go_on, paper }) {
  const part = el("div", "stack", el("p", {}, reason));
  /** @type {(name: string, help: Api.ContinueRequest["help"], kind?: string, yes?: boolean) => HTMLButtonElement} */
  const way = (name, help, kind, yes = false) => button(name, () => begin({ do: "continue", run: number, help, yes }).catch(complain), kind);
  const giveUp = () => act("POST /run/give-up", { number }).then(fetchStored).catch(complain);
  (async () => {
    const last = (await call("GET /run", { number })).steps.at(-1);
    const page = paper && (await call("GET /run/paper", { number }).catch(() => undefined));
    if (page) part.append(markedPage(page));
    if (page && paper === "unread") {
      part.append(choices(button("Leave it out", giveUp), button("Show me its values", () => pointingDialog(number, page), "accent")));
    } else if (last) {
      const mine = way(last.sent ? "It did work" : "I did it", "done");
      const ways = [way("Try again", "none", "accent"), mine, way("Show me", "show"), way(can_go_on ? "Skip this row" : "Skip", "skip")];
      part.prepend(el("p", "muted", `I need your help with: ${last.description}`));
      part.append(choices(...ways, button("Give up", giveUp)));
    } else if (code === "needs_approval") {
      const details = await call("GET /task", { name: task }), isOneStep = isOnePlainStep(details, values, started);
      const shown = Object.entries(values).map(([name, value]) => el("small", {}, `${capital(named(name))}: `, el("b", {}, value)));
      const note = isOneStep ? taughtPicture(task, (step) => step.commits) : el("p", "muted", "I will ask you again before what cannot be taken back.");
      part.append(el("div", "lines", ...shown), note, choices(button("Refuse", giveUp), way(isOneStep ? "Approve" : "Go ahead", "none", "accent", isOneStep)));
    } else {
      part.append(choices(button("Give up", giveUp), way("Try again", "none", "accent")));
    }
  })().catch(complain);
  return part;
}

/**
 * Whether the card shows all that an approval would allow. It does not for several such steps, for a loop or a
 * spreadsheet, or for a task that has changed since.
 * @param {Api.TaskDetails} task
 * @param {Record<string, string>} values
 * @param {string} started
 */
function isOnePlainStep({ steps, calls, kinds, saved, imported }, values, started) {
  const commits = steps.filter((step) => step.commits);
  const isKnown = Object.keys(kinds).every((name) => name in values) && new Date(saved) <= new Date(started);
  return commits.length === 1 && !commits[0].within.length && !calls.length && !imported && isKnown;
}
