// Sends a file for a task to read, shows its page, and takes the values that a run could not find in it.

import { button, dialog, el, fill, form, wrapped } from "./dom.js";
import { call } from "./service.js";
import { begin, messageOf } from "./state.js";
import { capital, named } from "./words.js";

const LARGEST_MEGABYTES = 100;

/**
 * Copies a file into the shared folder, and gives its path there.
 * @param {File} file
 * @param {string} mark what tells the copy from others of that name; one with the same mark is replaced
 */
export async function uploaded(file, mark) {
  if (file.size > LARGEST_MEGABYTES * 2 ** 20) throw new Error(`That file has more than ${LARGEST_MEGABYTES} MB. Choose a smaller one.`);
  const name = file.name.replace(/^\.+|[/\\:]/g, "_").slice(-60).replace(/(\.\w+)?$/, `-${mark}$1`);
  return (await call("POST /file", { name, replace: true }, { upload: file })).path;
}

/** @param {Api.PaperPage} page */
function pictureOf({ picture, file }) {
  const bytes = Uint8Array.from(atob(picture), (character) => character.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  return el("img", { className: "picture", src, alt: `${file}, with its values marked`, onload: () => URL.revokeObjectURL(src) });
}

/** @param {Api.PaperPage} page */
export function markedPage(page) {
  const values = Object.entries(page.values).map(([name, text]) => el("small", {}, `${capital(named(name))}: `, el("b", {}, text || "?")));
  return el("div", "stack", el("div", "lines", ...values), pictureOf(page));
}

/**
 * A tap on the page gives the value whose field was touched last. Writing it there works as well.
 * @param {number} run
 * @param {Api.PaperPage} first
 */
export function pointingDialog(run, first) {
  const sheet = el("div", "stack"), problem = el("p", "warn"), advice = el("b");
  const inputs = Object.entries(first.values).map(([name, value]) => el("input", { name, value, required: true, autocomplete: "off" }));
  /** @type {Record<string, [number, number, number, number, number]>} */
  const places = {};
  let current = inputs[0];
  /** @param {unknown} error */
  const complain = (error) => (problem.textContent = messageOf(error));
  /** @param {HTMLInputElement} input */
  const choose = (input) => ((current = input), (advice.textContent = `Tap the ${named(input.name)}, or write it.`));
  const chooseNext = () => choose(inputs.find((input) => !input.value) ?? current);

  /** @param {Api.PaperPage} page */
  function show(page) {
    const picture = pictureOf(page);
    picture.onclick = async ({ offsetX, offsetY }) => {
      const zoom = page.size[0] / picture.width, input = current;
      /** @type {[number, number, number, number, number]} */
      const place = [page.page, offsetX * zoom, offsetY * zoom, offsetX * zoom, offsetY * zoom];
      try {
        input.value = (await call("POST /run/paper/value", { number: run, name: input.name, place })).value;
        places[input.name] = place;
        problem.textContent = "";
        chooseNext();
      } catch (error) {
        complain(error);
      }
    };
    const turn = () => call("GET /run/paper", { number: run, page: (page.page + 1) % page.pages }).then(show, complain);
    fill(sheet, picture, page.pages > 1 && button("The next page", turn));
  }

  for (const input of inputs) Object.assign(input, { onfocus: () => choose(input), oninput: () => delete places[input.name] });
  const values = () => Object.fromEntries(inputs.map((input) => [input.name, places[input.name] ?? input.value]));
  const send = () => begin({ do: "continue", run, values: values() }).then((isBegun) => isBegun && opened.close(), complain);
  const labels = inputs.map((input) => el("label", {}, capital(named(input.name)), input));
  const opened = dialog(first.file, advice, problem, sheet, form(send, "stack", ...labels, wrapped(button("Use these values", null, "accent grow"))));
  show(first);
  chooseNext();
}
