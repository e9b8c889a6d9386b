// The list of tasks, and the dialogs that run one and teach one.

import { button, dialog, el, field, form, icon, row, wrapped } from "./dom.js";
import { uploaded } from "./papers.js";
import { act, call } from "./service.js";
import { sheetDialog } from "./sheet_dialog.js";
import { begin, complain, fetchStored, messageOf, say, state } from "./state.js";
import { aloudSwitch, dictation } from "./voice.js";
import { capital, named, withChips } from "./words.js";

export function askForm() {
  const sentence = Object.assign(field("What should I do?"), { required: true, enterKeyHint: "send" });
  const voice = dictation(sentence);
  const ask = () => begin({ do: "ask", sentence: sentence.value }).then(() => ((sentence.value = ""), sentence.blur(), voice.clear()), complain);
  return form(ask, "stack", row(sentence, voice.speak, button("Ask", null, "round accent", "arrow-up")), ...voice.state);
}

export function taskList() {
  const cards = state.tasks.map((task) => {
    const reading = task.readings.at(-1), [schedule] = task.schedules;
    const note = [reading && `${named(reading.name)}: ${reading.value}`, schedule && "when" in schedule && schedule.when];
    const lines = el("span", "lines grow", el("span", {}, ...withChips(task.sentence)), el("small", {}, capital(note.filter(Boolean).join(" · "))));
    const onclick = () => call("GET /task", { name: task.task }).then(runDialog, complain);
    return el("button", { className: "card", onclick }, lines, icon("play"));
  });
  return [
    el("h3", {}, "Your tasks"),
    ...cards,
    !cards.length && el("p", "muted", "You have no tasks yet. Teach me one on a large screen."),
    state.hasDesktop && button("Teach me a task", teachDialog, "wide-only", "graduation-cap"),
    aloudSwitch(),
  ];
}

/**
 * Opens a dialog whose form starts a job. A refusal shows in it, so that nothing typed is lost.
 * @param {string} title
 * @param {() => Promise<Parameters<typeof begin>[0]>} work
 * @param {import("./dom.js").Child[]} children
 */
function jobDialog(title, work, ...children) {
  const problem = el("p", "warn");
  const send = () => work().then(begin).then((isBegun) => isBegun && opened.close(), (error) => (problem.textContent = messageOf(error)));
  const opened = dialog(title, form(send, "stack", ...children), problem);
  return opened;
}

/** @param {Api.TaskDetails} task */
function runDialog(task) {
  const inputs = Object.keys(task.kinds).filter((name) => !(name in task.sheet)).map((name) => {
    const usual = task.defaults[name];
    if (task.papers.some((paper) => paper.file === name)) return el("input", { name, required: true, type: "file" });
    return el("input", { name, required: usual === undefined, placeholder: usual ?? `Such as ${task.examples[name]}`, autocomplete: "off" });
  });
  // A phone gives every photo the same name, and a run that waits must not get a later one.
  /** @param {HTMLInputElement} input */
  const valueOf = async ({ name, value, files }) => [name, files?.[0] ? await uploaded(files[0], `${files[0].lastModified}-${files[0].size}`) : value];
  const values = async () => Object.fromEntries(await Promise.all(inputs.filter((input) => input.value).map(valueOf)));
  const undo = async () => {
    opened.close();
    await act("POST /task/revise", { name: task.task, version: task.version, revision: { change: "undo" } });
    say(`I took the last change to "${task.task}" back.`);
    await fetchStored();
  };
  const useSheet = () => (sheetDialog(task), opened.close());
  const opened = jobDialog(
    task.task,
    async () => ({ do: "run", task: task.task, values: await values() }),
    el("p", {}, ...withChips(task.sentence)),
    ...inputs.map((input) => el("label", {}, capital(named(input.name)), input)),
    wrapped(inputs.length > 0 && !task.papers.length && button("Use a spreadsheet", useSheet, "", "file-spreadsheet"), button("Run", null, "accent grow", "play")),
    (task.history?.length ?? 0) > 1 && button(`Undo the last change (${task.history?.at(-1)?.change})`, () => undo().catch(complain), "bare"),
  );
}

function teachDialog() {
  const sentence = el("input", { required: true, placeholder: "Change the city of Ana Lima to Porto" });
  const address = el("input", { type: "url", pattern: "https?://.+", placeholder: "Leave it empty for what is open now" });
  const voice = dictation(sentence);
  jobDialog(
    "Teach me a task",
    async () => ({ do: "teach", task: null, sentence: sentence.value, opens: address.value || undefined }),
    el("label", {}, "The task, with the names and numbers that you will use", row(sentence, voice.speak)),
    ...voice.state,
    el("label", {}, "The web address where it starts", address),
    button("Start", null, "teach"),
  );
}
