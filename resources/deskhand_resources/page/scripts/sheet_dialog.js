// Uploads a spreadsheet, shows how it will be read, and runs the task for each row.

import { button, dialog, el, fill, table, wrapped } from "./dom.js";
import { uploaded } from "./papers.js";
import { call } from "./service.js";
import { begin, messageOf } from "./state.js";
import { named } from "./words.js";

const VERDICTS = { skip: "Leave out", run: "Do like the others" };

/**
 * @param {string} name
 * @param {string[] | Record<string, string>} options their texts, or the text of each value
 * @param {string | null | undefined} chosen
 * @param {(option: string) => unknown} choose
 */
function choice(name, options, chosen, choose) {
  const texts = Array.isArray(options) ? options.map((text) => [text, text]) : Object.entries(options);
  const list = el("select", {}, ...[...(chosen ? [] : [["", "Please choose"]]), ...texts].map(([value, text]) => el("option", { value }, text)));
  list.value = chosen ?? "";
  list.onchange = () => choose(list.value);
  return el("label", {}, name, list);
}

/** @param {Api.TaskDetails} task */
export function sheetDialog(task) {
  const chooser = el("input", { type: "file", accept: ".csv,.tsv,.xlsx,.xls,.ods" }), shown = el("div", "stack"), problem = el("p", "warn");
  /** @param {unknown} error */
  const complain = (error) => (problem.textContent = messageOf(error));

  /** @type {Record<string, string>} The ways to read the file's letters stay on offer once one is chosen. */
  let letters = {};

  /** @param {{file: string, sheet?: string | null, columns?: Record<string, string>, encoding?: string} & Pick<Api.RunRequest, "totals" | "notes" | "hidden">} reading */
  async function preview(reading) {
    fill(shown, el("p", "muted", "Reading it…"));
    const sheet = await call("POST /task/sheet", { name: task.task, ...reading });
    const { columns } = sheet, left = sheet.left === sheet.count ? null : sheet.left, { file, encoding, totals, notes, hidden } = reading;
    const isOpen = Object.keys(sheet.letters).length > 0 || sheet.doubts.some((doubt) => !doubt.answer);
    letters = Object.keys(sheet.letters).length ? sheet.letters : encoding ? letters : {};
    /** @param {Partial<typeof reading>} change */
    const change = (change) => preview({ ...reading, ...change }).catch(complain);
    /** @param {Partial<Api.RunRequest>} more */
    const run = (more) =>
      begin({ do: "run", task: task.task, each: file, sheet: sheet.sheet, columns, encoding, totals, notes, hidden, ...more }).then((isBegun) => isBegun && opened.close(), complain);
    const unused = sheet.headings.filter((heading) => !Object.values(columns).includes(heading));
    problem.textContent = sheet.problem;
    fill(
      shown,
      sheet.sheets.length > 1 && choice("Worksheet", sheet.sheets, sheet.sheet, (name) => change({ sheet: name, columns: {} })),
      ...Object.keys(task.kinds).filter((slot) => !(Object.keys(task.sheet).length && task.shapes[slot] === "file")).map((slot) =>
        choice(`Column for ${named(slot)}`, sheet.headings, columns[slot], (heading) => change({ columns: { ...columns, [slot]: heading } }))),
      Object.keys(letters).length > 0 && choice("Which spelling is right?", letters, encoding, (name) => change({ encoding: name })),
      ...sheet.doubts.map(({ option, message, answer }) => choice(message, VERDICTS, answer, (verdict) => change({ [option]: verdict }))),
      sheet.rows.length > 0 && table(sheet.rows),
      ...sheet.notes.map((note) => el("small", {}, note)),
      unused.length > 0 && el("small", {}, `I will not use: ${unused.join(", ")}.`),
      left !== null && el("p", "warn", `I have done rows of this file before, and ${left} of its rows are left.`),
      !sheet.problem && !isOpen && wrapped(
        left === null && button(`Run ${sheet.count} ${sheet.count === 1 ? "row" : "rows"}`, () => run({}), "accent grow", "play"),
        left !== null && button("Run all rows again", () => run({ again: true }), "grow"),
        Boolean(left) && button("Do the rest", () => run({ resume: true }), "accent grow", "play"),
      ),
    );
  }

  chooser.onchange = () => {
    const file = chooser.files?.[0];
    fill(shown);
    // A file with the same name gets the same copy, so that its batch can go on after a row was corrected.
    if (file) uploaded(file, "uploaded").then((path) => preview({ file: path })).catch((error) => (fill(shown), complain(error)));
  };
  const opened = dialog(task.task, el("label", {}, "A spreadsheet with a row for each run", chooser), shown, problem);
}
