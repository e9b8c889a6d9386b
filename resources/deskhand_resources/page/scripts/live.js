// Keeps the socket open, and applies its events to the state.

import { call, token, Unreachable } from "./service.js";
import { changed, fetchDesktop, fetchStored, keepOwnJobs, listeners as stateListeners, ownJobs, say, state } from "./state.js";
import { readAloud } from "./voice.js";

const FIRST_PAUSE = 300, BUSY_PAUSE = 1000, LONGEST_PAUSE = 5000;
// A phone that has changed its network is not told that its socket is dead.
const CHECK_EVERY = 15_000, CHECK_PATIENCE = 8000;

/** @type {WebSocket | null} */
let socket = null;
let pause = FIRST_PAUSE, heardAt = 0, isWarned = false;

export const listeners = {
  /** @type {(content: ArrayBuffer) => Promise<void>} */
  picture: async () => {},
};

/** @param {object} message It is dropped while there is no connection, and never sent later. */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

export function keepConnected() {
  const check = () => {
    const checked = socket, asked = performance.now();
    if (document.hidden || !checked) return;
    send({ ping: true });
    setTimeout(() => heardAt < asked && lose(checked), CHECK_PATIENCE);
  };
  setInterval(check, CHECK_EVERY);
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  addEventListener("offline", check);
  stateListeners.begun = () => {
    pause = FIRST_PAUSE;
    collectEnded().catch(ignore); // a quick job may have ended before its number was known here
  };
  connect();
}

function connect() {
  const ours = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/live`, [token() ?? "", "deskhand"]));
  /** @type {Api.Event[] | null} the events that come while the earlier ones are being fetched */
  let early = [];
  let drawing = Promise.resolve();
  ours.binaryType = "arraybuffer";
  ours.onclose = () => lose(ours);
  ours.onmessage = ({ data }) => {
    if (ours !== socket) return;
    heardAt = performance.now();
    if (typeof data === "string") return early ? early.push(JSON.parse(data)) : hear(JSON.parse(data));
    drawing = drawing.then(() => listeners.picture(data)).then(() => send({ shown: true }), () => lose(ours));
  };
  ours.onopen = async () => {
    try {
      await catchUp();
      if (ours !== socket) return;
      early?.forEach(hear);
      early = null;
      pause = FIRST_PAUSE;
      state.connection = "online";
      changed();
      await fetchDesktop();
    } catch {
      lose(ours);
    }
  };
}

/**
 * Some browsers and proxies let requests through, but no socket. Each new try then also brings the news.
 * @param {WebSocket} lost
 */
async function lose(lost) {
  if (lost !== socket) return;
  lost.close();
  socket = null;
  const wasOnline = state.connection === "online";
  state.connection = wasOnline ? "connecting" : state.connection;
  changed();
  try {
    await catchUp();
    state.connection = wasOnline ? "connecting" : "polling";
  } catch {
    state.connection = "offline";
    state.activities.clear();
  }
  changed();
  pause = Math.min(2 * pause, ownJobs().length && state.connection === "polling" ? BUSY_PAUSE : LONGEST_PAUSE);
  setTimeout(connect, pause);
}

async function catchUp() {
  const { jobs, has_desktop, failing_channels } = await call("GET /status", {}, { patience: CHECK_PATIENCE });
  const each = jobs.map(async ({ job, ...about }) => {
    const { events, next } = await call("GET /job", { job });
    /** @type {Api.Event} A long job no longer has its first event. */
    const first = { ...about, event: "job", job, index: -1 };
    return [first, ...events.map((event, at) => ({ ...event, job, index: next - events.length + at }))];
  });
  const [past] = await Promise.all([Promise.all(each), fetchStored()]);
  if (!isWarned && failing_channels.length) say(`I cannot send notices by ${failing_channels.join(" or ")}. Check that on my computer.`, true);
  isWarned = failing_channels.length > 0;
  state.hasDesktop = has_desktop;
  state.activities.clear();
  past.flat().forEach(hear);
  await collectEnded();
}

/** Fetches the ends that this device has missed of its own jobs. */
async function collectEnded() {
  for (const job of ownJobs().filter((one) => !state.activities.has(one))) {
    try {
      const { events } = await call("GET /job", { job }), last = events.at(-1);
      if (last?.event === "end") end(job, events.flatMap((one) => (one.event === "run" ? [one.run] : [])).at(-1), last);
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      keepOwnJobs(ownJobs().filter((one) => one !== job)); // it was an earlier service's
    }
  }
}

const ignore = () => {};

/** @param {Api.Event} event */
function hear(event) {
  if (event.job !== undefined) progress(event.job, event.index ?? 0, event);
  else if (event.event === "desktop") fetchDesktop().catch(ignore);
  else if (event.event === "refused") say(event.message, true);
  // A run writes to the store at each step, so changes during a run do not reload the lists.
  else if (event.event === "changed" && (event.asked || !state.activities.size)) fetchStored().catch(ignore);
  else if (event.event === "notice" && !["help", "device"].includes(event.kind)) say(event.message);
  changed();
}

/**
 * @param {number} job
 * @param {number} index
 * @param {Api.Event} event
 */
function progress(job, index, event) {
  if (event.event === "job" && event.do !== "recall" && !event.dry_run && !state.activities.has(job)) {
    const blank = { hasDesktop: false, isRecording: false, hasRows: false, steps: [], gestures: [], step: 0, taskStep: 0, news: "" };
    state.activities.set(job, { job, about: event, seen: -1, question: null, page: null, pointing: null, ...blank });
  }
  const activity = state.activities.get(job);
  if (!activity || index <= activity.seen) return;
  activity.seen = index;
  switch (event.event) {
    case "run":
      return Object.assign(activity.about, { run: event.run, task: event.task });
    case "turn":
      return Object.assign(activity, { hasDesktop: true, news: "" });
    case "recording":
      return Object.assign(activity, { isRecording: true, steps: [], news: "" });
    case "plan":
      return Object.assign(activity, { isRecording: false, steps: event.steps });
    case "gesture":
      activity.gestures[event.gesture] ??= event.description;
      return (activity.steps = activity.gestures.filter(Boolean));
    case "step":
      if (activity.isRecording) {
        activity.gestures[event.gesture ?? event.number] = event.description;
        return (activity.steps = activity.gestures.filter(Boolean));
      }
      activity.steps[event.number - 1] = event.description;
      return Object.assign(activity, { step: event.number, taskStep: event.step ?? 0, pointing: null, news: activity.hasRows ? activity.news : "" });
    case "progress":
      return Object.assign(activity, { hasRows: true, news: event.message ?? `${event.what}: ${event.done} of ${event.of}` });
    case "pointing":
      return (activity.pointing = event);
    case "question":
      if (ownJobs().includes(job) && state.connection === "online") readAloud(event.message);
      return (activity.question = event);
    case "paper":
      return (activity.page = event.page);
    case "answered":
      return Object.assign(activity, { question: null, page: null });
    case "end":
      return end(job, activity.about.run, event);
    default:
      if ("message" in event) activity.news = event.message ?? "";
  }
}

/**
 * Only the device that asked gets the answer.
 * @param {number} job
 * @param {number | undefined} run
 * @param {Api.EndEvent} event
 */
function end(job, run, { result, error }) {
  state.activities.delete(job);
  fetchStored().catch(ignore);
  if (!ownJobs().includes(job)) return;
  keepOwnJobs(ownJobs().filter((one) => one !== job));
  say("");
  if (error) say(error.message, error.code !== "stopped");
  else if (result && "status" in result) state.result = "rows" in result ? { ...result, run } : result;
  else if (result && "sentence" in result) say(`Got it. I have learnt "${result.task}", with ${result.steps.length} steps.`);
  readAloud(state.said || state.result?.message || "");
}
