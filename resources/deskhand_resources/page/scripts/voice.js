// Hears a sentence through the service, and reads answers aloud with a voice of this device.

import { button, el } from "./dom.js";
import { call } from "./service.js";
import { messageOf } from "./state.js";

const SHORTEST_HOLD = 500, LONGEST = 59_000, ASK_EVERY = 500; // milliseconds
const ALOUD = "deskhand-aloud";

/** @param {string} text */
export function readAloud(text) {
  // A browser also offers voices that send the text to their maker.
  const voice = window.speechSynthesis?.getVoices().find((one) => one.localService && one.lang.startsWith("en"));
  window.speechSynthesis?.cancel();
  if (text && voice && localStorage.getItem(ALOUD)) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice }));
}

export function aloudSwitch() {
  const box = el("input", { type: "checkbox", checked: Boolean(localStorage.getItem(ALOUD)) });
  box.onchange = () => (localStorage.setItem(ALOUD, box.checked ? "yes" : ""), readAloud("I will read aloud from now on."));
  return el("label", "switch", box, "Read answers aloud");
}

/**
 * Gives a button to hold while one speaks, and the line that says what the microphone does.
 * After a short press it listens until the next one. What was heard only goes into the field.
 * @param {HTMLInputElement} input
 */
export function dictation(input) {
  const speak = button("Speak", () => {}, "round speak", "mic"), line = el("p", "muted"), bar = el("progress", { hidden: true });
  /** @type {(() => void) | null} */
  let stop = null;
  let pressedAt = 0, isBusy = false;
  line.setAttribute("role", "status");

  /** @returns {Promise<Blob>} */
  async function recorded() {
    const stopped = new Promise((done) => (stop = () => done(null)));
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
      throw new Error("I find no microphone. Plug one in, or allow this page to use it.");
    });
    const recorder = new MediaRecorder(stream), timer = setTimeout(() => stop?.(), LONGEST);
    const sound = new Promise((done) => (recorder.ondataavailable = ({ data }) => done(data)));
    const watcher = setInterval(() => (document.hidden || !speak.offsetParent) && stop?.(), 200); // never open out of sight
    recorder.start();
    line.textContent = "I am listening.";
    await stopped;
    clearTimeout(timer);
    clearInterval(watcher);
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
    return sound;
  }

  async function showFetching() {
    const { fetched } = await call("POST /speech/ready", {});
    Object.assign(bar, { hidden: fetched === 1 || !isBusy, value: fetched });
  }

  async function listen() {
    isBusy = true;
    readAloud("");
    speak.classList.add("danger");
    const asking = setInterval(() => showFetching().catch(() => {}), ASK_EVERY);
    try {
      const upload = await recorded().finally(() => speak.classList.remove("danger"));
      line.textContent = "One moment…";
      input.value = (await call("POST /speech", {}, { upload, patience: 900_000 })).text;
      line.textContent = "This is what I heard. Correct it if need be.";
    } catch (error) {
      line.textContent = messageOf(error);
    }
    clearInterval(asking);
    isBusy = false;
    bar.hidden = true;
  }

  const press = () => (isBusy ? stop?.() : ((pressedAt = performance.now()), listen()));
  const release = () => performance.now() - pressedAt > SHORTEST_HOLD && stop?.();
  speak.onpointerdown = (event) => (speak.setPointerCapture(event.pointerId), press());
  speak.onpointerup = speak.onpointercancel = release;
  speak.onclick = (event) => event.detail === 0 && press(); // by the keyboard or a screen reader
  speak.oncontextmenu = (event) => event.preventDefault();
  input.addEventListener("keydown", (event) => event.key === "F2" && !event.repeat && press());
  input.addEventListener("keyup", (event) => event.key === "F2" && release());
  input.addEventListener("input", () => isBusy || (line.textContent = ""));
  return { speak, state: [line, bar], clear: () => (line.textContent = "") };
}
