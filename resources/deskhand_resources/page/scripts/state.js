// What the page knows of the service, and the actions that several views share.

import { act, call } from "./service.js";

/**
 * @typedef {object} Activity
 * @property {number} job
 * @property {Api.JobEvent} about
 * @property {number} seen the index of its latest event
 * @property {boolean} hasDesktop
 * @property {boolean} isRecording
 * @property {boolean} hasRows
 * @property {string[]} steps
 * @property {string[]} gestures what a lesson has seen, by the number of each gesture
 * @property {number} step
 * @property {number} taskStep the current step's number on the task's page
 * @property {string} news
 * @property {Api.QuestionEvent | null} question
 * @property {Api.PaperPage | null} page of the file that the question is about
 * @property {Api.PointingEvent | null} pointing
 */

const RUNS_LISTED = 40;

export const state = {
  /** @type {"connecting" | "online" | "polling" | "offline"} */
  connection: "connecting",
  isLoaded: false,
  /** @type {Api.TaskOverview[]} */
  tasks: [],
  /** @type {Api.RunSummary[]} */
  runs: [],
  /** @type {Api.Need[]} */
  needs: [],
  /** @type {Api.DesktopState | null} */
  desktop: null,
  hasDesktop: false,
  /** @type {Map<number, Activity>} */
  activities: new Map(),
  /** @type {Api.RunResult | null} */
  result: null,
  goal: "", // the step that the user is to show, if that is less than a whole task
  said: "",
  isComplaint: false,
  revision: 0, // it rises whenever stored data has been fetched anew
};

/** @type {(() => void)[]} */
export const views = [];
let isDue = false;

export function changed() {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    for (const draw of views) draw();
  });
}

/** @param {string} message */
export function say(message, isComplaint = false) {
  Object.assign(state, { said: message, isComplaint });
  changed();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
/** @param {unknown} error */
export const complain = (error) => say(messageOf(error), true);
export const place = () => location.hash.slice(1) || "tasks";
/** @param {string} where */
export function go(where) {
  if (!history.state?.hasDialog) return void (location.hash = where);
  history.replaceState(null, "", `#${where}`); // it takes the place of the dialog's entry
  changed();
}

export const listeners = { begun: () => {} };
const OWN_JOBS = "deskhand-jobs";
/** @returns {number[]} the jobs that this device began, and whose end it has not yet shown */
export const ownJobs = () => JSON.parse(localStorage.getItem(OWN_JOBS) ?? "[]");
/** @param {number[]} jobs */
export const keepOwnJobs = (jobs) => localStorage.setItem(OWN_JOBS, JSON.stringify(jobs));

export function current() {
  const all = [...state.activities.values()];
  return all.find((one) => one.isRecording) ?? all.find((one) => one.hasDesktop) ?? all.at(0);
}

export const asking = () => [...state.activities.values()].find((one) => one.question);

let latestFetch = 0;

export async function fetchStored() {
  const number = ++latestFetch;
  const [tasks, runs, needs] = await Promise.all([call("GET /overview", {}), call("GET /runs", { most: RUNS_LISTED }), call("GET /needs", {})]);
  if (number !== latestFetch) return;
  state.tasks = tasks.flatMap((task) => ("sentence" in task ? [task] : []));
  Object.assign(state, { runs, needs, isLoaded: true, revision: state.revision + 1 });
  changed();
}

export async function fetchDesktop() {
  state.desktop = state.hasDesktop ? await call("GET /desktop", {}) : null;
  changed();
}

/**
 * Starts a job, and shows the desktop. It gives false for a double tap.
 * @param {Api.AskRequest | Api.RunRequest | Api.TeachRequest | Api.ContinueRequest} work
 */
export async function begin(work, goal = "") {
  // Otherwise the job would wait for the very person who asked for it.
  if (state.desktop?.taken_over) await call("POST /desktop/hand-back", {});
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  Object.assign(state, { said: "", result: null, goal });
  const begun = await act("POST /jobs", { work: { ...work, attended: true, zone } });
  if (!begun) return false;
  keepOwnJobs([...ownJobs(), begun.job]);
  listeners.begun();
  go("desktop");
  return true;
}

/** Queued jobs go first, or the next one would start. */
export async function stopAll() {
  const all = [...state.activities.values()].sort((a, b) => Number(a.hasDesktop) - Number(b.hasDesktop));
  for (const { job } of all) await act("POST /job/stop", { job });
}
