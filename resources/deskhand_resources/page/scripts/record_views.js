// Schedules, the history, and one run with its results.

import { button, el, row, table, toggling, wrapped } from "./dom.js";
import { help } from "./needs.js";
import { act, call, save } from "./service.js";
import { complain, fetchStored, go, state } from "./state.js";
import { capital, fileName, moment, named, status, title } from "./words.js";

const ROWS_SHOWN = 100;

export function scheduleList() {
  const schedules = state.tasks.flatMap((task) => task.schedules).flatMap((one) => ("when" in one ? [one] : []));
  const cards = schedules.map((schedule) => {
    const { schedule: number, trigger, paused, next } = schedule;
    const pause = toggling(() => call("POST /schedule", { number, change: { paused: !paused } }).catch(complain));
    const runNow = () => act("POST /schedule/run", { number }).then(() => go("desktop"), complain);
    const remove = () => confirm(`Remove "${title(schedule)}", ${schedule.when}?`) && act("DELETE /schedule", { number }).then(fetchStored).catch(complain);
    const isTimed = trigger === "times" || trigger === "once";
    const coming = paused ? el("small", "warn", `Paused. ${paused}`) : next.length > 0 && el("small", {}, `Next: ${moment(next[0])}`);
    return el(
      "div",
      "card stack",
      el("div", "lines", el("b", {}, title(schedule)), el("small", {}, capital(schedule.when)), coming),
      row(button(paused ? "Resume" : "Pause", pause, "grow", paused ? "calendar-clock" : "pause"), isTimed && button("Run now", runNow, "grow", "play"), button("Remove the schedule", remove, "round", "trash-2")),
    );
  });
  return [el("h3", {}, "Schedules"), ...cards, !cards.length && el("p", "muted", "There are none. Ask for a task, and add “every day at 8”.")];
}

export function historyList() {
  const cards = state.runs.map((run) =>
    el("a", { className: "card lines", href: `#run/${run.run}` }, title(run), row(status(run), el("small", {}, moment(run.started)))));
  return [el("h3", {}, "History"), ...cards, !cards.length && el("p", "muted", "Nothing has run yet.")];
}

/**
 * What a run has read, collected and downloaded.
 * @param {Api.RunResult} result
 */
export function results({ run: number = 0, task, outputs, table: rows = [], files = [], results }) {
  /** @type {(name: string, content: () => Promise<Blob>, label?: string) => HTMLElement} */
  const download = (name, content, label = name) => button(label, () => save(content(), name).catch(complain), "", "download");
  /** @type {("xlsx" | "csv")[]} */
  const kinds = rows.length && number ? ["xlsx", "csv"] : [];
  return [
    ...Object.entries(outputs).map(([name, value]) => el("p", {}, `${capital(named(name))}: `, el("b", {}, value))),
    rows.length > 0 && table(rows.slice(0, ROWS_SHOWN)),
    rows.length > ROWS_SHOWN && el("small", {}, `These are the first ${ROWS_SHOWN} of ${rows.length} rows.`),
    wrapped(
      ...kinds.map((kind) => download(`${task}.${kind}`, () => call("GET /run/table", { number, kind }), kind === "csv" ? "CSV" : "Excel")),
      ...files.map((file, index) => download(fileName(file), () => call("GET /run/file", { number, index }))),
      results && number > 0 && download(fileName(results), () => call("GET /run/results", { number }), "Each row’s result"),
    ),
  ];
}

/** @param {Api.RunDetails} run */
export function runPage(run) {
  const last = run.steps.at(-1), picture = el("img", { className: "picture", alt: "The screen at the end", hidden: true });
  const need = state.needs.find((one) => one.run?.run === run.run);
  if (run.has_pictures && last?.after) {
    picture.onload = () => ((picture.hidden = false), URL.revokeObjectURL(picture.src));
    call("GET /run/picture", { number: run.run ?? 0, name: last.after }).then((blob) => (picture.src = URL.createObjectURL(blob)), () => {});
  }
  return [
    row(button("Back to the history", () => go("history"), "round", "arrow-left"), el("h2", "grow", title(run))),
    row(status(run), el("small", {}, moment(run.started))),
    need ? help(need) : el("p", {}, run.message === "Done." ? "" : run.message),
    ...results(run),
    last && el("h3", {}, "Steps"),
    last && el("div", "lines", ...run.steps.slice(-ROWS_SHOWN).map((step) => el("small", {}, `${step.number}. ${step.description}${step.was_taken_over ? " (someone took over here)" : ""}`))),
    picture,
  ];
}
