// Builds elements. A string always becomes a text node, so no text is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} [details] its classes, or its properties
 * @param {Child[]} children
 */
export function el(tag, details = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof details === "string" ? { className: details } : details);
  return fill(element, ...children);
}

/**
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * Fills the element anew only if what it shows has changed, so that the focus and a finger keep their place.
 * @param {HTMLElement} parent
 * @param {unknown} shown
 * @param {() => Child[]} children
 */
export function redraw(parent, shown, children) {
  const key = JSON.stringify([shown]);
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  fill(parent, ...children());
}

/** @param {Child[]} children */
export const row = (...children) => el("div", "row", ...children);
/** @param {Child[]} children */
export const wrapped = (...children) => el("div", "row wrap", ...children);
/** @param {string} name */
export const icon = (name) => el("span", `icon ${name}`);

/**
 * @param {string} name
 * @param {(() => unknown) | null} action without one, the button sends its form
 * @param {string} [kind] its classes; a "round" one shows only its icon
 */
export function button(name, action, kind = "", picture = "") {
  const isRound = kind.includes("round");
  const made = el("button", { className: kind, type: action ? "button" : "submit", onclick: action }, picture && icon(picture), !isRound && name);
  if (isRound) made.setAttribute("aria-label", (made.title = name));
  return made;
}

// Buttons that have only just come ignore taps for this many milliseconds, as those were meant for what was there before.
const SETTLING = 600;

/** @param {HTMLButtonElement[]} buttons */
export function choices(...buttons) {
  for (const one of buttons) {
    one.classList.add("grow");
    one.disabled = true;
    setTimeout(() => (one.disabled = false), SETTLING);
  }
  return wrapped(...buttons);
}

const TOGGLE_REST = 700; // milliseconds
let toggledAt = -Infinity;

/**
 * Wraps the action of a button that turns into its opposite, so that a double tap does not undo it.
 * @param {() => unknown} action
 */
export const toggling = (action) => () => {
  if (performance.now() - toggledAt < TOGGLE_REST) return;
  toggledAt = performance.now();
  action();
};

/**
 * @param {() => unknown} send
 * @param {string} classes
 * @param {Child[]} children
 */
export function form(send, classes, ...children) {
  const made = el("form", classes, ...children);
  made.onsubmit = (event) => {
    event.preventDefault();
    // Spaces alone would pass for a value.
    for (const input of made.querySelectorAll("input")) if (input.type === "text" && !input.value.trim()) input.value = "";
    if (made.reportValidity()) send();
  };
  return made;
}

/** @param {string} name */
export function field(name, type = "text") {
  const input = el("input", { type, placeholder: name, autocomplete: "off" });
  input.setAttribute("aria-label", name);
  return input;
}

/** @param {Record<string, string>[]} rows */
export function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = rows.map((one) => el("tr", {}, ...columns.map((name) => el("td", {}, one[name]))));
  const headings = el("tr", {}, ...columns.map((name) => el("th", {}, name.replaceAll("_", " "))));
  return el("div", { className: "sheet", tabIndex: 0 }, el("table", {}, headings, ...lines));
}

for (const event of ["popstate", "hashchange"]) {
  addEventListener(event, () => history.state?.hasDialog || document.querySelectorAll("dialog").forEach((one) => one.close()));
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const made = el("dialog", "glass");
  made.setAttribute("aria-label", title);
  fill(made, el("div", "stack", row(el("h2", "grow", title), button("Close", () => made.close(), "round", "x")), ...children));
  made.onclose = () => {
    made.remove();
    if (history.state?.hasDialog && !document.querySelector("dialog")) history.back();
  };
  // The dialog gets an entry in the browser's history, so that Back closes it.
  if (!history.state?.hasDialog) history.pushState({ hasDialog: true }, "");
  document.body.append(made);
  made.showModal();
  made.querySelector("input")?.focus();
  return made;
}
