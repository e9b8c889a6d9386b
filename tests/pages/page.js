// What all test pages share: options from the address, a log of what was done, and the channel to the test.
const options = Object.fromEntries(new URLSearchParams(location.search));
const log = [];
const $ = (css) => document.querySelector(css);
const later = (action) => setTimeout(action, Number(options.delay || 0));
const FIRST = ["Ana", "Anna", "Jon", "Joan", "Marta", "Marty", "Omar", "Wei"];
const LAST = ["Lima", "Lind", "Berg", "Borg", "Novak", "Sato"];
const NAMES = FIRST.flatMap((first) => LAST.map((last) => `${first} ${last}`));

document.documentElement.style.cssText = `font: 14px "Liberation Sans"; color-scheme: ${options.dark ? "dark" : "light"}`;

// The same order for the same seed, with the names in `rows` ("3:Ana Lima;40:Ana Lima") put in their places.
function names(count) {
  const placed = (options.rows || "").split(";").filter(Boolean).map((entry) => entry.split(":"));
  const seed = Number(options.seed || 1);
  const rest = NAMES.map((_, index) => NAMES[(index * 11 + seed * 7) % NAMES.length])
    .filter((name) => name !== options.without && !placed.some(([, other]) => other === name));
  for (const [index, name] of placed) rest.splice(Number(index), 0, name);
  const towns = ["Aston", "Brook", "Clare", "Dover", "Essex", "Frome", "Glenn", "Hythe"];
  return [...rest, ...(count > 60 ? towns.flatMap((town) => NAMES.map((name) => `${town}-${name}`)) : [])].slice(0, count);
}

function place(css, text) {
  const element = [...document.querySelectorAll(css)]
    .find((e) => e.getClientRects().length && (text === null || e.textContent.trim() === text || e.dataset.of === text));
  const box = element?.getBoundingClientRect();
  return box && [box.x, box.y, box.width, box.height];
}

addEventListener("load", async () => {
  const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body ?? null) });
  for (;;) {
    const question = await (await post("/question", Number(options.visit))).text();
    if (question) await post("/answer", eval(question));
  }
});
