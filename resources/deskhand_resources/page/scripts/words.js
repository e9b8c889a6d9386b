// Formats the service's replies as text.

import { el } from "./dom.js";
import { state } from "./state.js";

/** @type {Record<string, string>} */
const STATUSES = { stuck: "Needs you", unknown: "Outcome unknown", waiting: "Waiting for your OK" };

/** @param {string} text */
export const capital = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);
/** @param {string} name */
export const named = (name) => name.replaceAll("_", " ");
/** @param {string} path */
export const fileName = (path) => path.split(/[/\\]/).at(-1) ?? path;
/** @param {string} time */
export const moment = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {{status: string, code?: string}} run */
export function status({ status, code }) {
  if (code === "refused") return el("small", "", "Refused");
  const tone = status === "done" ? "good" : status in STATUSES || status === "failed" ? "warn" : "";
  return el("small", tone, STATUSES[status] ?? capital(status));
}

/** @param {string} sentence */
export const withChips = (sentence) =>
  sentence.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? el("span", "chip", named(part)) : part));

/** @param {{task: string, values: Record<string, string>, request?: string}} run */
export function title({ task, values, request }) {
  const sentence = state.tasks.find((one) => one.task === task)?.sentence ?? task;
  return request || sentence.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? "…");
}

/** @param {string} task */
export const versionOf = (task) => state.tasks.find((one) => one.task === task)?.version;
