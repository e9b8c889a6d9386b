// Passes touches, the mouse and keys on to the assistant's desktop.

import { button, el, field, form, wrapped } from "./dom.js";
import { send } from "./live.js";
import { screen } from "./pictures.js";

const LONG_PRESS = 550, AIMING = 120; // milliseconds
const SAME_PLACE = 10, SWIPE_NOTCH = 24, WHEEL_NOTCH = 100; // pixels
const MOST_NOTCHES = 50, LONGEST_TEXT = 10_000;
const BUTTONS = ["left", "middle", "right"];
/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", ContextMenu: "menu", " ": "space" };
const NAMED_KEY = /^(Enter|Tab|Backspace|Delete|Escape|Insert|Home|End|PageUp|PageDown|F\d\d?)$/;

// Only a field is given what dead keys and input methods type. This one is out of sight.
export const keyCatcher = el("textarea", { className: "keys", autocomplete: "off", spellcheck: false });
keyCatcher.setAttribute("aria-label", "Keys for the desktop");

export const control = {
  isOn: false,
  /** @type {((point: [number, number]) => void) | null} takes the next click, in place of the desktop */
  pick: null,
};

/**
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
function pointOf({ clientX, clientY }) {
  const box = screen.getBoundingClientRect();
  /** @type {(share: number, size: number) => number} */
  const within = (share, size) => Math.min(Math.max(Math.round(share * size), 0), size - 1);
  return [within((clientX - box.x) / box.width, screen.width), within((clientY - box.y) / box.height, screen.height)];
}

/** @param {MouseEvent} event */
function move(event) {
  const [x, y] = pointOf(event);
  send({ input: "move", x, y });
}

/** @param {string[]} names the modifiers, and then the key */
function press(...names) {
  for (const name of names) send({ input: "key", name, down: true });
  for (const name of names.reverse()) send({ input: "key", name, down: false });
}

/** @param {number} notches */
function scroll(notches) {
  if (notches) send({ input: "wheel", down: Math.max(Math.min(notches, MOST_NOTCHES), -MOST_NOTCHES) });
}

/** @param {string} text */
const type = (text) => text && send({ input: "text", text: text.slice(0, LONGEST_TEXT) });

/** @type {{x: number, y: number, since: number, isSwipe: boolean} | null} */
let touch = null;
let turned = 0;

screen.onpointerdown = (event) => {
  if (!control.isOn) return;
  if (control.pick) return control.pick(pointOf(event));
  move(event);
  if (event.pointerType !== "mouse") {
    touch = event.isPrimary ? { x: event.clientX, y: event.clientY, since: event.timeStamp, isSwipe: false } : null;
    return;
  }
  screen.setPointerCapture(event.pointerId);
  keyCatcher.focus({ preventScroll: true });
  send({ input: "mouse", down: true, button: BUTTONS[event.button] });
};

screen.onpointermove = (event) => {
  if (!control.isOn) return;
  if (event.pointerType === "mouse") return move(event);
  if (!touch) return;
  touch.isSwipe ||= Math.hypot(event.clientX - touch.x, event.clientY - touch.y) > SAME_PLACE;
  const notches = screen.closest(".large") ? 0 : Math.trunc((touch.y - event.clientY) / SWIPE_NOTCH);
  touch.y -= notches * SWIPE_NOTCH;
  scroll(notches);
};

screen.onpointerup = (event) => {
  if (control.isOn && screen.hasPointerCapture(event.pointerId) && event.pointerType === "mouse") {
    send({ input: "mouse", down: false, button: BUTTONS[event.button] });
  } else if (control.isOn && touch && !touch.isSwipe) {
    const held = event.timeStamp - touch.since, which = held > LONG_PRESS ? "right" : "left";
    // An application needs a moment to notice that the pointer has come.
    setTimeout(() => [true, false].forEach((down) => send({ input: "mouse", down, button: which })), AIMING - held);
  }
  touch = null;
};

screen.onpointercancel = () => (touch = null);
screen.oncontextmenu = () => !control.isOn;
screen.onmousedown = () => !control.isOn;
keyCatcher.onblur = () => control.isOn && send({ input: "release" });

screen.addEventListener("wheel", (event) => {
  if (!control.isOn) return;
  event.preventDefault();
  turned += event.deltaMode ? Math.sign(event.deltaY) : event.deltaY / WHEEL_NOTCH;
  scroll(Math.trunc(turned));
  turned %= 1;
}, { passive: false });

// Characters go as text, so this device's layout applies. Cmd counts as Ctrl, as the assistant's desktop is Linux.
keyCatcher.addEventListener("keydown", (event) => {
  const { key, shiftKey, altKey } = event, ctrlKey = event.ctrlKey || event.metaKey;
  if (!control.isOn || event.isComposing) return;
  if (key === "Escape" && shiftKey) return keyCatcher.blur();
  const isCharacter = [...key].length === 1, isComposed = altKey && !/[a-z\d]/i.test(key);
  const name = KEYS[key] ?? (isCharacter || NAMED_KEY.test(key) ? key.toLowerCase() : "");
  if (!name || (isCharacter && (isComposed || !(ctrlKey || altKey)))) return;
  press(...Object.entries({ ctrl: ctrlKey, alt: altKey, shift: shiftKey }).flatMap(([held, is]) => (is ? [held] : [])), name);
  event.preventDefault();
});

for (const name of ["input", "compositionend"]) {
  keyCatcher.addEventListener(name, (event) => {
    if (event instanceof InputEvent && event.isComposing) return;
    if (control.isOn) type(keyCatcher.value);
    keyCatcher.value = "";
  });
}

/** A phone's keyboard reports no keys, so its text is written into a field first. */
export function keyboard() {
  const text = Object.assign(field("Text to type there"), { autocapitalize: "off", spellcheck: false });
  const sendText = () => (type(text.value), (text.value = ""));
  const keys = ["Enter", "Tab", "Backspace", "Escape"].map((name) => button(name, () => press(name.toLowerCase())));
  const wheel = [button("Scroll up", () => scroll(-3), "round", "arrow-up"), button("Scroll down", () => scroll(3), "round", "arrow-down")];
  return el("div", "stack", form(sendText, "row", text, button("Type", null)), wrapped(...keys, button("Select all", () => press("ctrl", "a")), ...wheel));
}
