// Draws the assistant's desktop, and cuts out the thing that an approval is about.

import { el } from "./dom.js";
import { call } from "./service.js";

const AROUND = { width: 520, height: 260 }; // how much of the screen shows around a target

export const screen = el("canvas", { width: 1280, height: 800 });
screen.setAttribute("aria-label", "The assistant's desktop");

/**
 * Reads the part of MessagePack that the socket's pictures use: arrays, unsigned numbers and bytes.
 * @param {ArrayBuffer} content
 * @returns {[[number, number], [number, number, Uint8Array][]]}
 */
function unpacked(content) {
  const bytes = new Uint8Array(content);
  let at = 0;
  /** @param {number} size */
  const take = (size) => bytes.subarray(at, (at += size));
  /** @param {number} size */
  const number = (size) => take(size).reduce((sum, byte) => sum * 256 + byte, 0);
  /** @returns {any} */
  const value = () => {
    const mark = number(1);
    if (mark < 0x80) return mark;
    if (mark >> 4 === 9 || mark === 0xdc) return Array.from({ length: mark === 0xdc ? number(2) : mark & 15 }, value);
    return mark >= 0xcc ? number(2 ** (mark - 0xcc)) : take(number(2 ** (mark - 0xc4)));
  };
  return value();
}

/** @param {ArrayBuffer} content */
export async function drawPicture(content) {
  const [[width, height], regions] = unpacked(content);
  const images = await Promise.all(regions.map(([, , bytes]) => createImageBitmap(new Blob([bytes]))));
  if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
  images.forEach((image, index) => {
    screen.getContext("2d")?.drawImage(image, regions[index][0], regions[index][1]);
    image.close();
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} source
 * @param {Api.Box} target
 */
function cutOut(canvas, source, [x, y, w, h], around = AROUND) {
  const width = Math.min(Math.max(around.width, w + 40), source.width);
  const height = Math.min(Math.max(around.height, h + 40), source.height);
  const left = Math.round(Math.min(Math.max(x + (w - width) / 2, 0), source.width - width));
  const top = Math.round(Math.min(Math.max(y + h + 20 - height, 0), source.height - height));
  const pen = Object.assign(canvas, { width, height }).getContext("2d");
  pen?.drawImage(source, -left, -top);
  if (pen) Object.assign(pen, { strokeStyle: "#2468f2", lineWidth: 4 }).strokeRect(x - left - 5, y - top - 5, w + 10, h + 10);
}

/** @param {string} name */
function blankPicture(name) {
  const canvas = el("canvas", AROUND);
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", name);
  return canvas;
}

/**
 * Fetches a picture of its own, as the live one may be behind on a slow connection.
 * @param {Api.Box} target
 */
export async function presentPicture(target) {
  const canvas = blankPicture("What will be pressed");
  cutOut(canvas, await createImageBitmap(await call("GET /desktop/picture", {})), target);
  return canvas;
}

/**
 * Shows a step's target as it looked in the lesson, or nothing if no lesson has it. What was around it is left out,
 * as the lesson's values could be taken for those of this run.
 * @param {string} name the task's
 * @param {(step: Api.TaskStep, index: number) => boolean} isWanted
 */
export function taughtPicture(name, isWanted) {
  const figure = el("div", "stack");
  (async () => {
    const step = (await call("GET /task", { name })).steps.find(isWanted);
    const taught = step && (await call("GET /task/screen", { name, step: step.id }));
    if (!taught?.target) return;
    const bytes = Uint8Array.from(atob(taught.picture), (character) => character.charCodeAt(0));
    const canvas = blankPicture("What will be pressed, as it looked in the lesson");
    cutOut(canvas, await createImageBitmap(new Blob([bytes])), taught.target, { width: 240, height: 0 });
    figure.append(canvas, el("small", {}, "This is how it looked in the lesson."));
  })().catch(() => {});
  return figure;
}
