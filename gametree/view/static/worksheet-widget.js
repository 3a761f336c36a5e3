// A worksheet inside a notebook, with what the kernel adds: checks, hints, a guide and the solution.

import { button, html } from "./dom.js";
import { Guide } from "./guide.js";
import { initialize, Kernel } from "./kernel.js";
import { Stepper } from "./stepper.js";
import { Worksheet } from "./worksheet.js";

/** JSON with the spaces that a person would type. It is a Python literal too. @param {unknown} data */
const asLiteral = (data) =>
  JSON.stringify(data, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

class Practice {
  text = html("textarea", { "aria-label": "Your answer as Python", readonly: true, rows: 2 });
  solution = html("div", { class: "gt-solution" });
  solutionLife = new AbortController();

  /** @param {import("./types.js").Model} model @param {AbortSignal} signal */
  constructor(model, signal) {
    const [question, helps] = [model.get("_question"), model.get("_helps")];
    this.model = model;
    this.kernel = new Kernel(model, signal);
    this.sheet = new Worksheet(question, {
      changed: () => this.publish(),
      commands: helps
        ? [
            ["Check", "C", () => this.check(false)],
            ["Hint", "H", () => this.check(true)],
            ["Show me", "S", () => this.showSolution()],
            ["Guide me", "G", () => this.setGuided(true)],
          ]
        : [],
      signal,
    });
    const advice = helps
      ? "Your answer, to keep in a cell:"
      : "To hand this in, paste it into the answer cell and save the notebook:";
    const copy = button("Copy", () => this.copy());
    this.sheet.element.append(
      html("div", { class: "gt-literal" }, html("span", {}, advice), this.text, copy),
    );
    const leave = () => this.setGuided(false);
    this.guide = new Guide(question, { ask: (...given) => this.ask(...given), leave, signal });
    signal.addEventListener("abort", () => this.solutionLife.abort());
  }

  /** Ask the kernel, and say so if that fails. @param {object} request @param {(text: string) => void} say */
  async ask(request, say = (text) => this.sheet.say(text, "error")) {
    try {
      return await this.kernel.ask({ ...request, answer: this.sheet.work.answer(false) });
    } catch (error) {
      say(/** @type {Error} */ (error).message);
      return null;
    }
  }

  publish() {
    this.kernel.set("answer", this.sheet.work.answer(true));
  }

  /** Take up the model's answer, which Python or another view may have set. */
  follow() {
    const answer = this.model.get("answer");
    try {
      if (asLiteral(answer) !== asLiteral(this.sheet.work.answer(true))) this.sheet.load(answer);
    } catch (error) {
      this.sheet.say(/** @type {Error} */ (error).message, "error");
    }
    this.text.value = `answer = ${asLiteral(this.sheet.work.answer(false))}`;
  }

  /** @param {boolean} hint */
  async check(hint) {
    const reply = await this.ask({ action: "check", hint });
    if (!reply) return;
    if (reply.node) this.sheet.select(this.sheet.work.find(reply.node));
    this.sheet.say(reply.text, reply.node ? "advice" : "right");
  }

  async showSolution() {
    const reply = await this.ask({ action: "show" });
    if (!reply) return;
    this.hideSolution();
    const { signal } = this.solutionLife;
    const stepper = new Stepper(reply.opening, { ask: null, moved() {}, signal });
    const hide = button("Hide", () => {
      this.hideSolution();
      this.sheet.element.focus();
    });
    stepper.transport.parts.at(-1)?.append(hide);
    this.solution.append(stepper.element);
    stepper.show(reply.step);
    stepper.element.focus();
    this.sheet.say("The right search is below, at the first step where yours differs, if it does.");
  }

  hideSolution() {
    this.solutionLife.abort();
    this.solutionLife = new AbortController();
    this.solution.replaceChildren();
  }

  /** @param {boolean} guided */
  setGuided(guided, focus = true) {
    const { guide, sheet } = this;
    [guide.element.hidden, sheet.element.hidden] = [!guided, guided];
    this.hideSolution();
    if (guided) guide.send({ index: guide.index });
    if (focus) (guided ? guide : sheet).element.focus();
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text.value);
      this.sheet.say("Copied. Paste it into a cell.");
    } catch {
      this.text.focus();
      this.text.select();
      this.sheet.say("This page may not use the clipboard. The text is selected: copy it.");
    }
  }
}

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const practice = new Practice(model, life.signal);
    const follow = () => practice.follow();
    model.on("change:answer", follow);
    el.classList.add("gt-host");
    el.append(
      practice.kernel.notice,
      practice.sheet.element,
      practice.guide.element,
      practice.solution,
    );
    follow();
    practice.setGuided(model.get("_guided"), false);
    return () => {
      model.off("change:answer", follow);
      life.abort();
    };
  },
};
