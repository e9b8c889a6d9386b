// Calls the service's routes with this device's token.

const TOKEN = "deskhand-token";
const PATIENCE = 120_000;
// The same action again within this many milliseconds is a double tap.
const DOUBLE_TAP = 1500;

/** Is thrown when no answer came, so that it is unknown whether the request arrived. */
export class Unreachable extends Error {}

// A cookie would also be sent to every other server on this machine, whatever its port.
export const token = () => localStorage.getItem(TOKEN);

/**
 * @param {string} address
 * @param {RequestInit} request
 */
async function fetched(address, request, patience = PATIENCE) {
  let response, content;
  const waiting = new AbortController(), timer = setTimeout(() => waiting.abort(), patience);
  try {
    response = await fetch(address, { ...request, signal: waiting.signal });
    content = await (response.headers.get("content-type") === "application/json" ? response.json() : response.blob());
  } catch {
    throw new Unreachable("I could not reach Deskhand.");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return content;
  if (!content.error) throw new Unreachable("I could not reach Deskhand.");
  if (response.status === 401 && address !== "pair") {
    localStorage.removeItem(TOKEN);
    location.reload();
  }
  throw new Error(content.error.message);
}

export async function isPaired() {
  const response = await fetch("/status", { headers: { Authorization: `Bearer ${token()}` } }).catch(() => null);
  return response?.status !== 401;
}

/**
 * @param {string} code
 * @param {string} name
 */
export async function pair(code, name) {
  localStorage.setItem(TOKEN, (await fetched("pair", { method: "POST", body: JSON.stringify({ code, name }) })).token);
  navigator.storage?.persist?.();
}

/**
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Api.Routes[Route]["takes"]} given
 * @param {{key?: string, upload?: Blob, patience?: number}} [more]
 * @returns {Promise<Api.Routes[Route]["gives"]>}
 */
export function call(route, given, more = {}) {
  const { key = crypto.randomUUID(), upload, patience } = more;
  const [method, path] = route.split(" ");
  const isJson = method === "POST" && !upload;
  const query = isJson ? "" : new URLSearchParams(Object.entries(given).map(([name, value]) => [name, String(value)]));
  const headers = { Authorization: `Bearer ${token()}`, "Idempotency-Key": key };
  return fetched(`${path}?${query}`, { method, headers, body: isJson ? JSON.stringify(given) : upload }, patience);
}

/** @type {Map<string, {key: string, quietUntil: number, isUnsure: boolean}>} */
const actions = new Map();

/**
 * Sends an action once, and gives undefined for a double tap. It is never sent again by itself. If the user repeats
 * one that got no answer, it has the same key, and the service does it only if the first did not arrive.
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Api.Routes[Route]["takes"]} given
 */
export async function act(route, given) {
  const name = JSON.stringify([route, given]);
  const earlier = actions.get(name);
  if (earlier && performance.now() < earlier.quietUntil) return undefined;
  const action = { key: earlier?.isUnsure ? earlier.key : crypto.randomUUID(), quietUntil: Infinity, isUnsure: false };
  for (const [other, { isUnsure, quietUntil }] of actions) if (!isUnsure && quietUntil < Infinity) actions.delete(other);
  actions.set(name, action);
  try {
    return await call(route, given, action);
  } catch (error) {
    action.isUnsure = error instanceof Unreachable;
    throw action.isUnsure ? new Error("Deskhand did not answer, so I cannot tell if that arrived. Look before you try again.") : error;
  } finally {
    action.quietUntil = performance.now() + (action.isUnsure ? 0 : DOUBLE_TAP);
  }
}

/**
 * @param {Promise<Blob>} content
 * @param {string} name
 */
export async function save(content, name) {
  const href = URL.createObjectURL(await content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE);
}
