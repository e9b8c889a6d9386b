// What a browser shows until it is paired.

import { button, el, form } from "./dom.js";
import { pair } from "./service.js";
import { messageOf } from "./state.js";

const WARNING =
  "Whoever has this device can then take over the assistant’s desktop, and so act as you: " +
  "in every site that it is signed in to, and on its computer. Pair only a device of your own that has a lock.";

/**
 * Pairing takes a press, so that a program which previews a link does not use it up.
 * @param {string} code it is empty if the page was not opened by a pairing link
 * @param {() => void} paired
 */
export function pairingView(code, paired) {
  const kind = navigator.userAgent.match(/iPhone|iPad|Android|Windows|Mac|Linux/)?.[0] ?? "Browser";
  const name = el("input", { value: kind, required: true, maxLength: 60 });
  const link = el("input", { required: true, autocomplete: "off" }), pasted = el("label", { hidden: Boolean(code) }, "Or paste its link", link);
  const problem = el("p", "warn"), go = button("Pair this device", null, "accent");
  link.value = code;
  problem.setAttribute("role", "alert");
  const send = () => {
    go.disabled = true;
    pair(link.value.trim().split("/").at(-1) ?? "", name.value).then(paired, (error) => {
      problem.textContent = messageOf(error);
      go.disabled = pasted.hidden = false;
    });
  };
  return form(
    send,
    "pairing glass stack",
    el("h2", {}, code ? "Pair with Deskhand" : "This browser is not paired"),
    !code && el("p", {}, "Press Phone in Deskhand’s window, and scan the code. On a server, run “deskhand link”."),
    pasted,
    el("label", {}, "A name for this device", name),
    el("p", "muted", WARNING),
    problem,
    go,
  );
}
