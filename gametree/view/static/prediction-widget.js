// A question inside a lesson: a box for a number, or choices, and a response to each answer.

import { oncePerDoubleClick } from "./clicks.js";
import { button, html } from "./dom.js";
import { hasKernel, jupyterModel } from "./jupyter.js";
import { initialize } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { prepareOutput, takeFirstKey } from "./output.js";
import { readValue } from "./value-field.js";

/** @import {Model} from "./types.js" */

/**
 * @typedef {object} Question
 * @property {"number" | "one" | "several"} kind
 * @property {string[]} choices
 * @property {string[]} right the number as text, or the right choices
 * @property {string[]} mistakes likely wrong answers
 * @property {string[]} hints one for each of the mistakes
 * @property {number} within how far a typed number may be from the right one
 * @property {string} shown the answer, in words
 * @property {string} why
 */

/**
 * @typedef {object} Attempt
 * @property {string[]} [given] what was typed, or the choices that were picked
 * @property {"checked" | "shown"} [stage] absent while the reader is still deciding
 */

/** @typedef {{verdict: "right" | "wrong" | "shown" | "unread", lead: string, text: string}} Reply */

const NAME_AND_EQUALS = /^\s*(\p{L}[\p{L}\d]*\s*)?[=＝]/u; // as in "β = 7"
const THOUSANDS = /^\s*[-+−]?[1-9]\d{0,2}([, ]\d{3})+\s*$/;

/** Text in which the parts between backticks are code. @param {string} text */
const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? html("code", {}, part) : part));

/** The number in text such as "−2", "1 1/2" or "inf". Other text throws. @param {string} typed */
function typedNumber(typed) {
  const text = readValue(typed.replace(NAME_AND_EQUALS, ""), false);
  const sign = text.startsWith("-") ? -1 : 1;
  const parts = text.replace(/^[-+]/, "").replace("inf", "Infinity").split(" ");
  const fractions = parts.map((part) => part.split("/").map(Number));
  return sign * fractions.reduce((sum, [top, bottom = 1]) => sum + top / bottom, 0);
}

/**
 * Whether what the reader gave is this answer. It throws if what was typed is no number.
 * @param {Question} question @param {string[]} given @param {string} answer
 */
function includesAnswer({ kind, within, right }, given, answer) {
  if (kind !== "number") return given.includes(answer);
  // In 1,500 the comma may be a decimal point, unless the right answer is in the thousands.
  const hasThousands = Math.abs(typedNumber(right[0])) >= 1000 && THOUSANDS.test(given[0]);
  const typed = typedNumber(hasThousands ? given[0].replace(/[, ]/g, "") : given[0]);
  const wanted = typedNumber(answer);
  const rounding = Number.isFinite(wanted) ? 1e-12 * Math.abs(wanted) : 0;
  return typed === wanted || Math.abs(typed - wanted) <= within + rounding;
}

/** @param {Question} question @param {Attempt} attempt @returns {Reply | null} */
function replyTo(question, { given = [], stage }) {
  const { kind, right, mistakes, hints, shown, why } = question;
  if (!stage) return null;
  if (stage === "shown") return { verdict: "shown", lead: `Answer: ${shown}.`, text: why };
  if (kind === "number" && !given[0]?.trim()) {
    return { verdict: "unread", lead: "", text: "Type a number first." };
  }
  try {
    const found = right.filter((answer) => includesAnswer(question, given, answer)).length;
    if (found === right.length && found === given.length) {
      return { verdict: "right", lead: "✓ Right.", text: why };
    }
    const hint = hints[mistakes.findIndex((mistake) => includesAnswer(question, given, mistake))];
    let advice = "Try again.";
    if (kind === "several") {
      advice =
        found < given.length
          ? "You have ticked a wrong one."
          : "There is another right answer to tick.";
    }
    return { verdict: "wrong", lead: "✗ Not yet.", text: hint ?? advice };
  } catch {
    const text = `“${given[0]}” is not a number. Type only a number, such as -25 or 0.75.`;
    return { verdict: "unread", lead: "", text };
  }
}

class Prediction {
  reply = html("p", { role: "status", "aria-live": "polite" });
  box = html("input", { type: "text", autocomplete: "off", autocapitalize: "off" });
  /** @type {Attempt} */
  attempt = {};

  /** @param {Question} question @param {(attempt: Attempt) => void} keep @param {AbortSignal} signal */
  constructor(question, keep, signal) {
    this.question = question;
    const { kind, choices } = question;
    const check = () => keep({ given: this.attempt.given, stage: "checked" });
    const reveal = () => keep({ given: this.attempt.given, stage: "shown" });

    this.box.addEventListener("input", () => keep({ given: [this.box.value] }));
    this.box.addEventListener("keydown", ({ key }) => key === "Enter" && check());
    this.ticks = choices.map(() => html("input", { type: "checkbox" }));
    for (const tick of this.ticks) {
      const ticked = () => choices.filter((_, place) => this.ticks[place].checked);
      tick.addEventListener("change", () => keep({ given: ticked() }));
    }
    this.buttons = choices.map((choice) => {
      const control = html("button", { type: "button" }, ...withCode(choice));
      control.addEventListener("click", () => keep({ given: [choice], stage: "checked" }));
      return control;
    });
    const tickRows = choices.map((choice, place) =>
      html("label", {}, this.ticks[place], html("span", {}, ...withCode(choice))),
    );
    const checkButton = oncePerDoubleClick(button("Check", check));
    const controls = {
      number: [html("label", {}, "Your answer:", this.box), checkButton],
      one: [html("span", {}, "Choose one:"), ...this.buttons],
      several: [html("span", {}, "Tick all that are right:"), ...tickRows, checkButton],
    }[kind];
    this.revealButton = oncePerDoubleClick(button("Show the answer", reveal));
    this.revealButton.classList.add("gt-reveal");

    this.element = html(
      "div",
      { class: "gt gt-prediction", role: "group", "aria-label": "Your prediction" },
      html("div", { class: "gt-toolbar" }, ...controls, this.revealButton),
      this.reply,
    );
    this.element.toggleAttribute("data-long", choices.join("").length > 60);
    // Shift+Enter checks a new answer, and goes on to the next cell unless that answer is wrong.
    bindKeys(this.element, {}, signal, async () => {
      if (this.attempt.stage || !this.attempt.given?.join("")) return true;
      check();
      return this.element.dataset.verdict === "right";
    });
  }

  /** @param {Attempt} attempt */
  show(attempt) {
    this.attempt = attempt;
    const { given = [], stage } = attempt;
    const { choices, right } = this.question;
    if (this.box.value !== (given[0] ?? "")) this.box.value = given[0] ?? "";
    for (const [place, choice] of choices.entries()) {
      const isPicked = (stage === "shown" ? right : given).includes(choice);
      this.ticks[place].checked = isPicked;
      this.buttons[place].setAttribute("aria-pressed", String(isPicked));
    }
    const { verdict = "", lead = "", text = "" } = replyTo(this.question, attempt) ?? {};
    this.element.dataset.verdict = verdict;
    this.revealButton.disabled = verdict === "right" || verdict === "shown";
    const words = [html("b", {}, ...withCode(lead)), " ", ...withCode(text)];
    this.reply.replaceChildren(...(verdict ? words : []));
    if (verdict && this.element.matches(":focus-within")) {
      this.reply.scrollIntoView({ block: "nearest" });
    }
  }
}

export default {
  initialize,
  /** @param {{model: Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const keep = (/** @type {Attempt} */ attempt) => {
      prediction.show(attempt);
      model.set("_attempt", attempt); // so that a saved notebook keeps the answer
      if (hasKernel(jupyterModel(model))) model.save_changes();
    };
    const prediction = new Prediction(model.get("_question"), keep, life.signal);
    prediction.show(model.get("_attempt") ?? {});
    prepareOutput(el, { atBottom: true }); // the text below may give the answer away
    takeFirstKey(el, "input[type=text]", /^[-+.\d]$/, life.signal);
    el.append(prediction.element);
    return () => life.abort();
  },
};
