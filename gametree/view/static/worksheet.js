// A tree to fill in by mouse or keyboard, in a notebook or on an offline sheet.

import { oncePerDoubleClick, onEdgeClick } from "./clicks.js";
import { button, html } from "./dom.js";
import { bindKeys } from "./keys.js";
import { parentOf } from "./layout.js";
import { Stage } from "./stage.js";
import { ValueField } from "./value-field.js";
import { Work } from "./work.js";

/** @import {Field, Question} from "./work.js" */

/** @typedef {{node: string, box: string, text: string}} Draft text that is not committed yet */

const HELP = {
  pruning: {
    mouse:
      "Click an edge or a leaf to prune it. Keys: arrows select, X prunes, M picks the move, digits give a value, A and B give α and β.",
    touch:
      "Tap an edge or a leaf to prune it, and again to bring it back. Tap a triangle to give it a value, such as -3, or a bound, such as <=2.",
  },
  minimax: {
    mouse: "Click a node and type its value. Keys: arrows select, M picks the move.",
    touch: "Tap a triangle and type its value.",
  },
};

/** @param {string} text @param {HTMLElement} control */
const captioned = (text, control) => html("label", { class: "gt-group" }, text, control);

/** A stage for a question's tree. @param {Question} question @param {(id: string) => void} pick @param {AbortSignal} signal */
export function questionStage({ nodes, plies, parts }, pick, signal) {
  const stage = new Stage({ pick, scrolls: true }, signal);
  // Room is left for what will be written, so that the tree stays still. A phone has none to
  // spare for an α and a β that are not asked for.
  const hasWindows = parts.includes(matchMedia("(width < 700px)").matches ? "windows" : "pruned");
  const window = hasWindows ? ["α −∞", "β +∞"] : null;
  /** @type {import("./types.js").Look[]} */
  const looks = [{ step: 0, status: "done", bounds: "≤ 00", window, cut: false }];
  const roomy = Object.entries(nodes).map(([id, glyph]) => [
    id,
    glyph.width ? { ...glyph, looks } : glyph,
  ]);
  stage.setTree(Object.fromEntries(roomy), Object.keys(nodes), plies);
  return stage;
}

export class Worksheet {
  selected = "r";
  /** @type {Record<"undo" | "redo", {work: Work, id: string}[]>} each with the node that changed */
  history = { undo: [], redo: [] };
  /** Whether the tree was last touched by a finger, and not by a mouse. */
  isTouched = false;
  sentence = html("div", { class: "gt-sentence", role: "status", "aria-live": "polite" });
  node = html("select", { "aria-label": "Node" });
  move = html("select", { "aria-label": "Best move" });
  prune = button("Pruned", () => this.toggle(this.selected), { key: "X" });
  undoButton = button("Undo", () => this.travel("undo"), { key: "Z" });
  redoButton = button("Redo", () => this.travel("redo"), { key: "Y" });

  /**
   * @param {Question} question
   * @param {object} host
   * @param {() => void} host.changed
   * @param {() => void} [host.typed] called when `drafts` change
   * @param {() => Promise<unknown>} [host.delivered] waits until the kernel has every change
   * @param {[string, string, () => void][]} host.commands each a label, its key and its action.
   *   An action runs only once all that is typed has been committed.
   * @param {AbortSignal} host.signal
   */
  constructor(question, { changed, typed, delivered, commands, signal }) {
    const { nodes, parts, task } = question;
    this.changed = changed;
    this.typed = typed;
    this.work = new Work(question);
    this.prunes = parts.includes("pruned");
    this.fields = {
      value: this.field("value", "Node's value", () => this.selected),
      alpha: this.field("alpha", "α, alpha", () => this.selected),
      beta: this.field("beta", "β, beta", () => this.selected),
      result: this.field("value", `Value of ${nodes.r.name}`, () => "r"),
    };
    this.stage = questionStage(question, (id) => this.pick(id), signal);
    onEdgeClick(this.stage, (id) => (this.prunes ? this.toggle(id) : this.choose(id)));
    this.stage.screen.addEventListener("pointerdown", (event) => {
      this.isTouched = event.pointerType !== "mouse";
    });

    const option = (/** @type {string} */ id) => html("option", { value: id }, nodes[id].name);
    this.node.append(...this.work.ids.map(option));
    this.node.addEventListener("change", () => this.select(this.node.value));
    this.move.append(html("option", { value: "" }, "?"), ...this.work.children("r").map(option));
    this.move.addEventListener("change", () => this.choose(this.move.value));

    /** @type {Record<string, () => void>} */
    this.actions = this.keys();
    const buttons = commands.map(([label, key, action]) => {
      const run = () => this.commit() && action();
      if (key) this.actions[key.toLowerCase()] = run;
      return oncePerDoubleClick(button(label, run, { key }));
    });
    const { value, alpha, beta, result } = this.fields;
    const help = HELP[this.prunes ? "pruning" : "minimax"];
    this.element = html(
      "div",
      { class: "gt gt-worksheet", role: "group", "aria-label": `Exercise. ${task}` },
      html(
        "div",
        { class: "gt-task" },
        html("b", {}, task),
        html("span", { class: "gt-for-mouse" }, help.mouse),
        html("span", { class: "gt-for-touch" }, help.touch),
      ),
      html(
        "div",
        { class: "gt-toolbar gt-entry" },
        captioned("Node", this.node),
        captioned("value", value.input),
        ...(this.prunes
          ? [this.prune, captioned("α", alpha.input), captioned("β", beta.input)]
          : []),
        html("div", { class: "gt-group" }, this.undoButton, this.redoButton),
      ),
      this.stage.element,
      html(
        "div",
        { class: "gt-toolbar gt-result" },
        captioned(`Value of ${nodes.r.name}`, result.input),
        captioned("Best move", this.move),
        html("div", { class: "gt-group" }, ...buttons),
      ),
      this.sentence,
    );
    bindKeys(this.element, this.actions, signal, async () => {
      const isCommitted = this.commit();
      await delivered?.();
      return isCommitted;
    });
    this.select("r");
  }

  keys() {
    const { value, alpha, beta } = this.fields;
    /** @param {ValueField} field @param {string} [text] */
    const start = (field, text) => () => {
      if (!field.input.readOnly) field.start(text);
      else this.say("Only an inner node that is not pruned takes a value.");
    };
    return {
      ...Object.fromEntries([..."0123456789-."].map((key) => [key, start(value, key)])),
      "<": start(value, "<="),
      ">": start(value, ">="),
      Enter: () => value.input.focus(),
      Backspace: () => this.erase(),
      Delete: () => this.erase(),
      a: start(alpha),
      b: start(beta),
      x: () => this.toggle(this.selected),
      " ": () => this.toggle(this.selected),
      m: () => this.choose(this.selected),
      z: () => this.travel("undo"),
      y: () => this.travel("redo"),
      "Ctrl+z": () => this.travel("undo"),
      "Ctrl+y": () => this.travel("redo"),
      "Ctrl+Shift+z": () => this.travel("redo"),
      ArrowLeft: () => this.select(this.beside(-1)),
      ArrowRight: () => this.select(this.beside(1)),
      ArrowUp: () => this.select(parentOf(this.selected)),
      ArrowDown: () => this.select(`${this.selected}.0`),
    };
  }

  /** @param {Field} field @param {string} label @param {() => string} whose */
  field(field, label, whose) {
    return new ValueField(label, {
      keep: (text) => this.edit(whose(), (work) => work.write(whose(), field, text)),
      allowsBound: field === "value",
      refuse: (message) => this.say(message, "error"),
      leave: (arrow) => {
        this.element.focus({ preventScroll: true });
        this.select(this.selected);
        if (arrow) this.actions[arrow]();
      },
      typed: () => this.typed?.(),
    });
  }

  /** Keep what is being typed. If that is no value, say so, go to its box, and give false. */
  commit() {
    const isCommitted = Object.values(this.fields).every((field) => field.commit());
    if (!isCommitted) this.draw(); // a menu may show a choice that will not be made
    return isCommitted;
  }

  /** @returns {Draft[]} */
  get drafts() {
    return Object.entries(this.fields)
      .filter(([, field]) => field.isEdited)
      .map(([box, { input }]) => ({ node: this.work.name(this.selected), box, text: input.value }));
  }

  /** Put uncommitted text back in its boxes. @param {Draft[]} drafts */
  resume(drafts) {
    if (drafts.length) this.select(this.work.find(drafts[0].node));
    for (const { box, text } of drafts) {
      const field = this.fields[/** @type {keyof Worksheet["fields"]} */ (box)];
      field.start(text);
    }
  }

  /**
   * Show work that comes from elsewhere, which Undo does not take back. An answer that does not
   * fit throws, and changes nothing.
   * @param {Record<string, any>} answer
   */
  load(answer) {
    const work = new Work(this.work.question, answer);
    if (work.equals(this.work)) return;
    [this.work, this.history] = [work, { undo: [], redo: [] }];
    this.draw();
  }

  /** Replace all the work, as one change that can be undone. @param {Record<string, any>} answer */
  replace(answer) {
    const work = new Work(this.work.question, answer);
    for (const field of Object.values(this.fields)) field.discard();
    this.accept(work, this.selected);
  }

  /** @param {string} id */
  pick(id) {
    const { value } = this.fields;
    if (this.prunes && !this.work.question.nodes[id].width) return this.toggle(id);
    this.select(id);
    // On a phone, this opens the keyboard and scrolls the box into view.
    if (this.isTouched && this.selected === id && !value.input.readOnly) value.input.focus();
  }

  /** The next node in the same ply. @param {number} way */
  beside(way) {
    const depth = this.selected.split(".").length;
    const ply = this.work.ids.filter((id) => id.split(".").length === depth);
    return ply[ply.indexOf(this.selected) + way];
  }

  /** @param {string} id */
  select(id) {
    if (!this.work.ids.includes(id) || !this.commit()) return;
    this.selected = id;
    this.draw();
    this.say(this.work.describe(id));
  }

  /** @param {string} id */
  toggle(id) {
    if (!this.commit()) return;
    if (!this.prunes) return this.say("Minimax prunes nothing.");
    if (id === "r") return this.say("The root cannot be pruned. Select a node below it.");
    this.selected = id;
    this.edit(id, (work) => work.toggle(id));
  }

  /** @param {string} id a child of the root, or "" for none */
  choose(id) {
    if (!this.commit()) return;
    if (id && parentOf(id) !== "r") return this.say("The move is one of the root's children.");
    this.edit(id || "r", (work) => {
      work.move = id;
    });
  }

  erase() {
    const { value, alpha, beta } = this.fields;
    for (const field of [value, alpha, beta]) field.discard();
    this.edit(this.selected, (work) => {
      for (const by of Object.values(work.typed)) delete by[this.selected];
    });
  }

  /** Make a change at a node. One that throws changes nothing. @param {string} id @param {(work: Work) => void} change */
  edit(id, change) {
    const work = this.work.copy();
    change(work);
    this.accept(work, id);
  }

  /** @param {Work} work @param {string} id the node to speak of */
  accept(work, id) {
    const isChanged = !work.equals(this.work);
    if (isChanged) {
      this.history.undo.push({ work: this.work, id });
      this.history.redo = [];
    }
    this.work = work;
    this.draw();
    this.say(work.describe(id));
    if (isChanged) this.changed();
  }

  /** Undo or redo a change. Text that is no value is the first thing to undo. @param {"undo" | "redo"} way */
  travel(way) {
    const edited = Object.values(this.fields).filter((field) => !field.tryToKeep());
    if (edited.length && way === "redo") return void this.commit();
    for (const field of edited) field.discard();
    if (edited.length) return this.select(this.selected);
    const step = this.history[way].pop();
    if (!step) return this.say(`There is nothing to ${way}.`);
    this.history[way === "undo" ? "redo" : "undo"].push({ work: this.work, id: step.id });
    this.work = step.work;
    this.select(step.id);
    this.changed();
  }

  draw() {
    const { work, selected: id, history } = this;
    const line = work.move ? ["r", work.move] : null;
    this.stage.show((other) => work.look(other), { node: id, child: "r", reveal: id, line });
    this.element.dataset.selected = work.name(id);
    [this.node.value, this.move.value] = [id, work.move];
    const isPruned = Boolean(work.cutAbove(id));
    this.prune.setAttribute("aria-pressed", String(isPruned));
    this.undoButton.setAttribute("aria-disabled", String(!history.undo.length));
    this.redoButton.setAttribute("aria-disabled", String(!history.redo.length));
    for (const field of /** @type {const} */ (["value", "alpha", "beta"])) {
      this.fields[field].show(work.typed[field][id], isPruned || !work.question.nodes[id].width);
    }
    this.fields.result.show(work.typed.value.r);
  }

  /** @param {string} text @param {string} kind */
  say(text, kind = "story") {
    this.element.dataset.kind = kind;
    this.sentence.replaceChildren(...text.split("\n").map((line) => html("p", {}, line)));
    // The reply to a button is scrolled into view, but never away from a box that is being typed in.
    const isReply = kind !== "story" && this.element.matches(":focus, :has(button:focus)");
    if (isReply) this.sentence.scrollIntoView({ block: "nearest" });
  }
}
