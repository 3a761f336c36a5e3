// A worksheet inside a notebook, with what the kernel adds: checks, hints, a guide and the solution.

import { button, html } from "./dom.js";
import { Guide } from "./guide.js";
import { initialize, Kernel } from "./kernel.js";
import { prepareOutput } from "./output.js";
import { WorkStore } from "./saved-work.js";
import { SavedWorkBar } from "./saved-work-bar.js";
import { Stepper } from "./stepper.js";
import { bringIntoView } from "./viewport.js";
import { Worksheet } from "./worksheet.js";

/** The work as it would be if each draft that is a value were committed. @param {Worksheet} sheet */
function workWithDrafts(sheet) {
  const work = sheet.work.copy();
  for (const { node, box, text } of sheet.drafts) {
    try {
      if (box === "result") work.write("r", sheet.resultField, text);
      else work.write(work.find(node), /** @type {import("./work.js").Field} */ (box), text);
    } catch {
      // The text is no value yet, as "-" is not.
    }
  }
  return work;
}

class Practice {
  solution = html("div", { class: "gt-solution" });
  solutionLife = new AbortController();

  /** @param {import("./types.js").Model} model @param {AbortSignal} signal */
  constructor(model, signal) {
    const [question, helps] = [model.get("_question"), model.get("_helps")];
    const advice = model.get("_place").cell
      ? "Your work will come back."
      : "Copy your answer first.";
    this.kernel = new Kernel(model, signal, { advice });
    this.store = new WorkStore(model, this.kernel);
    /** @type {[string, string, () => void][]} */
    const guide =
      model.get("_has_guide") === false ? [] : [["Guide me", "G", () => this.setGuided(true)]];
    this.sheet = new Worksheet(question, {
      changed: () => this.keepSheet(),
      typed: () => this.keepSheet(),
      delivered: () => this.store.delivered(),
      commands: helps
        ? [
            ["Check", "C", () => this.check(false)],
            ["Hint", "H", () => this.check(true)],
            ["Show me", "S", () => this.showSolution()],
            ...guide,
          ]
        : [],
      signal,
    });
    this.kept = this.sheet.work; // as it was last given to the store
    this.bar = new SavedWorkBar(this.sheet, {
      isHomework: !helps,
      hasNoNotebook: Boolean(this.store.place.key && !this.store.place.cell),
      offered: model.get("_offered"),
    });
    this.sheet.element.append(this.bar.element);
    this.guide = new Guide(question, {
      ask: (...given) => this.ask(...given),
      moved: () => this.keepGuide(),
      leave: () => this.setGuided(false),
      signal,
    });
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

  /** A number counts as soon as it is typed, because the notebook may be saved at any moment. */
  keepSheet() {
    const work = workWithDrafts(this.sheet);
    if (!work.equals(this.kept)) {
      this.kept = work;
      this.store.update({ answer: work.answer(true), sheet: work.withHiddenNotes() });
    }
    this.bar.show(work, this.store.isInNotebook);
  }

  keepGuide() {
    const { index = 0, missed = [] } = this.store.work.guide;
    const guide = { index: this.guide.index, missed: [...this.guide.missed] };
    if (guide.index !== index || guide.missed.length !== missed.length)
      this.store.update({ guide });
  }

  /** Show the stored work, which comes from an earlier run, from Python or from another view. */
  restore() {
    const { sheet, guide } = this.store.work;
    try {
      this.sheet.load(sheet);
      [this.guide.index, this.guide.missed] = [guide.index ?? 0, new Set(guide.missed)];
      this.store.write();
    } catch (error) {
      this.sheet.say(/** @type {Error} */ (error).message, "error");
    }
    this.kept = this.sheet.work;
    this.bar.show(this.kept, this.store.isInNotebook);
  }

  /** @param {boolean} hint */
  async check(hint) {
    const reply = await this.ask({ action: "check", hint });
    if (!reply) return;
    if (reply.node) this.sheet.select(this.sheet.work.find(reply.node));
    this.sheet.say(reply.text, reply.right ? "right" : "advice");
  }

  async showSolution() {
    const reply = await this.ask({ action: "show" });
    if (!reply) return;
    this.hideSolution();
    this.sheet.say(reply.text, reply.opening ? "story" : "advice");
    if (!reply.opening) return;
    const { signal } = this.solutionLife;
    const stepper = new Stepper(reply.opening, { ask: null, moved() {}, signal });
    const hide = button("Hide", () => {
      this.hideSolution();
      this.sheet.element.focus();
    });
    stepper.transport.parts.at(-1)?.append(hide);
    // What the worksheet has said will be off the screen once the stepper is on it.
    if (reply.heading) stepper.element.prepend(html("div", { class: "gt-toolbar" }, reply.heading));
    this.solution.append(stepper.element);
    stepper.show(reply.step);
    stepper.stage.refit(); // so that it has its height before it is scrolled into view
    stepper.element.focus();
    bringIntoView(stepper.element);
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
}

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const practice = new Practice(model, life.signal);
    const follow = () => practice.store.takeIfNewer(model.get("_work")) && practice.restore();
    model.on("change:_work", follow);
    prepareOutput(el);
    el.append(
      practice.kernel.notice,
      practice.sheet.element,
      practice.guide.element,
      practice.solution,
    );
    practice.restore();
    practice.setGuided(model.get("_guided"), false);
    return () => {
      model.off("change:_work", follow);
      life.abort();
    };
  },
};
