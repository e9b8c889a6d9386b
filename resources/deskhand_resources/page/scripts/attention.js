// The card for a job's question.

import { button, choices, el, field, fill, form, redraw } from "./dom.js";
import { markedPage } from "./papers.js";
import { presentPicture, taughtPicture } from "./pictures.js";
import { act } from "./service.js";
import { asking, complain, state, views } from "./state.js";
import { named } from "./words.js";

export function attentionCard() {
  const card = el("section", "attention glass stack");
  card.setAttribute("aria-live", "polite");
  views.push(() => {
    const activity = asking();
    redraw(card, activity && [activity.job, activity.question, activity.pointing && state.desktop?.taken_over], () => {
      card.scrollIntoView({ block: "nearest" });
      return activity?.question ? question(activity, activity.question) : [];
    });
  });
  return card;
}

/**
 * @param {import("./state.js").Activity} activity
 * @param {Api.QuestionEvent} event
 */
function question(activity, { question, kind, message }) {
  /** @param {boolean | string} answer */
  const reply = (answer) => act("POST /job/answer", { job: activity.job, question, answer }).catch(complain);
  const heading = el("h3", {}, activity.about.task ? `A question about ${activity.about.task}` : "A question");
  if (kind === "yes" || kind === "step") {
    const part = el("div", "stack", el("small", {}, "One moment…"));
    picture(activity).then((shown) => fill(part, activity.page && markedPage(activity.page), shown, choices(button("No", () => reply(false)), button("Yes", () => reply(true), "accent"))));
    return [heading, el("p", {}, message), part];
  }
  const answer = Object.assign(field("Your answer", kind === "secret" ? "password" : "text"), { required: true });
  const buttons = choices(button("Cancel", () => reply("")), button("Send", null, "accent"));
  return [heading, el("p", {}, kind === "secret" ? `What is the ${named(message)}?` : message), form(() => reply(answer.value), "stack", answer, buttons)];
}

/** @param {import("./state.js").Activity} activity */
async function picture({ pointing, about, taskStep }) {
  if (!pointing) return "";
  if (about.desktop !== "own") return taughtPicture(about.task, (_, index) => index + 1 === taskStep);
  return presentPicture(pointing.box).catch(() => el("small", "warn", "I could not fetch the picture."));
}
