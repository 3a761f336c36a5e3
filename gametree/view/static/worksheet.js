// A tree to fill in by mouse or keyboard, in a notebook or on an offline sheet.

import { button, clamp, html } from "./dom.js";
import { bindKeys } from "./keys.js";
import { parentOf } from "./layout.js";
import { Stage } from "./stage.js";
import { Work } from "./work.js";

/** @import {Field, Question} from "./work.js" */

const EDGE_REACH = 14; // how near to an edge a click must be

/** @param {string} text @param {HTMLElement} control */
const captioned = (text, control) => html("label", { class: "gt-group" }, text, control);

/** Set a field, unless that would wipe out what is being typed. @param {HTMLInputElement} input */
function refill(input, text = "") {
  if (input === document.activeElement && input.value !== input.defaultValue) return;
  input.value = input.defaultValue = text;
}

/** A stage for a question's tree. @param {Question} question @param {(id: string) => void} pick @param {AbortSignal} signal */
export function questionStage({ nodes, plies }, pick, signal) {
  const stage = new Stage({ pick }, signal);
  /** @type {import("./types.js").Look[]} */
  const looks = [{ step: 0, status: "done", bounds: "≤ 00", window: null, cut: false }];
  const roomy = Object.entries(nodes).map(([id, glyph]) => [id, { ...glyph, looks }]);
  stage.setTree(Object.fromEntries(roomy), Object.keys(nodes), plies);
  stage.followButton.hidden = true;
  for (const tool of stage.tools.children) tool.removeAttribute("title"); // digits do not zoom here
  return stage;
}

export class Worksheet {
  selected = "r";
  sentence = html("div", { class: "gt-sentence", role: "status", "aria-live": "polite" });
  node = html("select", { "aria-label": "Node" });
  move = html("select", { "aria-label": "Best move" });
  prune = button("Pruned", () => this.toggle(this.selected), { key: "X" });
  fields = {
    value: this.field("value", "Node's value", () => this.selected),
    alpha: this.field("alpha", "α, alpha", () => this.selected),
    beta: this.field("beta", "β, beta", () => this.selected),
  };

  /**
   * @param {Question} question
   * @param {object} host
   * @param {() => void} host.changed
   * @param {[string, string, () => void][]} host.commands each a label, its key and its action
   * @param {AbortSignal} host.signal
   */
  constructor(question, { changed, commands, signal }) {
    const { nodes, parts, task } = question;
    const { value, alpha, beta } = this.fields;
    this.changed = changed;
    this.work = new Work(question);
    this.prunes = parts.includes("pruned");
    this.stage = questionStage(question, (id) => this.pick(id), signal);
    this.stage.screen.addEventListener("click", (event) => this.pickEdge(event));
    this.result = this.field("value", `Value of ${nodes.r.name}`, () => "r");

    const option = (/** @type {string} */ id) => html("option", { value: id }, nodes[id].name);
    this.node.append(...this.work.ids.map(option));
    this.node.addEventListener("change", () => this.select(this.node.value));
    this.move.append(html("option", { value: "" }, "?"), ...this.work.children("r").map(option));
    this.move.addEventListener("change", () => this.choose(this.move.value));

    const how = this.prunes
      ? "Click an edge or a leaf to prune it. Keys: arrows select, X prunes, M picks the move, digits give a value, A and B give α and β."
      : "Click a node and type its value. Keys: arrows select, M picks the move.";
    this.element = html(
      "div",
      { class: "gt gt-worksheet", role: "group", "aria-label": `Exercise. ${task}` },
      html("div", { class: "gt-task" }, html("b", {}, task), html("span", {}, how)),
      html(
        "div",
        { class: "gt-toolbar" },
        captioned("Node", this.node),
        captioned("value", value),
        ...(this.prunes ? [captioned("α", alpha), captioned("β", beta), this.prune] : []),
      ),
      this.stage.element,
      html(
        "div",
        { class: "gt-toolbar gt-result" },
        captioned(`Value of ${nodes.r.name}`, this.result),
        captioned("Best move", this.move),
        html(
          "div",
          { class: "gt-group" },
          ...commands.map(([label, key, action]) => button(label, action, { key })),
        ),
      ),
      this.sentence,
    );
    const keys = commands.filter(([, key]) => key).map(([, key, run]) => [key.toLowerCase(), run]);
    bindKeys(this.element, { ...this.keys(), ...Object.fromEntries(keys) }, signal);
    this.select("r");
  }

  keys() {
    const { value, alpha, beta } = this.fields;
    /** @param {string} text */
    const start = (text) => () => {
      if (value.readOnly) return this.say("Only an inner node that is not pruned takes a value.");
      value.focus();
      value.value = text;
    };
    return {
      ...Object.fromEntries([..."0123456789-."].map((key) => [key, start(key)])),
      "<": start("<="),
      ">": start(">="),
      Enter: () => value.focus(),
      Backspace: () => this.erase(),
      Delete: () => this.erase(),
      a: () => alpha.focus(),
      b: () => beta.focus(),
      x: () => this.toggle(this.selected),
      " ": () => this.toggle(this.selected),
      m: () => this.choose(this.selected),
      ArrowLeft: () => this.select(this.beside(-1)),
      ArrowRight: () => this.select(this.beside(1)),
      ArrowUp: () => this.select(parentOf(this.selected)),
      ArrowDown: () => this.select(`${this.selected}.0`),
    };
  }

  /** Enter or leaving a field keeps what was typed, and Escape drops it. @param {Field} field @param {string} label @param {() => string} whose */
  field(field, label, whose) {
    const input = html("input", { type: "text", "aria-label": label, autocomplete: "off" });
    let id = "r"; // the selection may move while a value is being typed
    input.addEventListener("focus", () => {
      id = whose();
      input.select();
    });
    input.addEventListener("blur", () => {
      if (input.value === input.defaultValue) return;
      try {
        this.work.write(id, field, input.value);
        this.edited(id);
      } catch (error) {
        this.draw();
        this.say(/** @type {Error} */ (error).message, "error");
      }
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") input.value = input.defaultValue;
      else if (event.key !== "Enter" || event.shiftKey) return;
      event.stopPropagation();
      this.element.focus({ preventScroll: true });
    });
    return input;
  }

  /** Replace all the work. An answer that does not fit throws, and changes nothing. @param {Record<string, any>} answer */
  load(answer) {
    this.work = new Work(this.work.question, answer);
    this.draw();
  }

  /** @param {string} id */
  pick(id) {
    this.element.focus({ preventScroll: true }); // a field that is being typed in is kept first
    if (this.prunes && !this.work.question.nodes[id].width) this.toggle(id);
    else this.select(id);
  }

  /** @param {MouseEvent} event */
  pickEdge(event) {
    const { drawing } = this.stage;
    if (/** @type {Element} */ (event.target).closest("[data-id]")) return;
    const toTree = drawing.element.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toTree);
    const edges = [...drawing.views].filter(([id]) => id !== "r");
    const [[distance, id]] = edges
      .map(([id, { ends }]) => {
        const [dx, dy] = [ends.x2 - ends.x1, ends.y2 - ends.y1];
        const t = clamp(((x - ends.x1) * dx + (y - ends.y1) * dy) / (dx * dx + dy * dy), 0, 1);
        return /** @type {const} */ ([Math.hypot(x - ends.x1 - t * dx, y - ends.y1 - t * dy), id]);
      })
      .sort((a, b) => a[0] - b[0]);
    if (distance > EDGE_REACH) return;
    this.element.focus({ preventScroll: true });
    if (this.prunes) this.toggle(id);
    else this.choose(id);
  }

  /** The next node in the same ply. @param {number} way */
  beside(way) {
    const depth = this.selected.split(".").length;
    const ply = this.work.ids.filter((id) => id.split(".").length === depth);
    return ply[ply.indexOf(this.selected) + way];
  }

  /** @param {string} id */
  select(id) {
    if (!this.work.ids.includes(id)) return;
    this.selected = id;
    this.draw();
    this.say(this.work.describe(id));
  }

  /** @param {string} id */
  toggle(id) {
    if (!this.prunes) return this.say("Minimax prunes nothing.");
    if (id === "r") return this.say("The root cannot be pruned. Select a node below it.");
    this.work.toggle(id);
    this.selected = id;
    this.edited(id);
  }

  /** @param {string} id a child of the root, or "" for none */
  choose(id) {
    if (id && parentOf(id) !== "r") return this.say("The move is one of the root's children.");
    this.work.move = id;
    this.edited(id || "r");
  }

  erase() {
    for (const by of Object.values(this.work.typed)) delete by[this.selected];
    this.edited(this.selected);
  }

  /** @param {string} id */
  edited(id) {
    this.draw();
    this.say(this.work.describe(id));
    this.changed();
  }

  draw() {
    const { work, selected: id } = this;
    const line = work.move ? ["r", work.move] : null;
    this.stage.show((other) => work.look(other), { node: id, child: "r", reveal: id, line });
    this.element.dataset.selected = work.name(id);
    [this.node.value, this.move.value] = [id, work.move];
    const isPruned = Boolean(work.cutAbove(id));
    this.prune.setAttribute("aria-pressed", String(isPruned));
    for (const [field, input] of Object.entries(this.fields)) {
      refill(input, work.typed[/** @type {Field} */ (field)][id]);
      input.readOnly = isPruned || !work.question.nodes[id].width;
    }
    refill(this.result, work.typed.value.r);
  }

  /** @param {string} text @param {string} kind */
  say(text, kind = "story") {
    this.element.dataset.kind = kind;
    this.sentence.replaceChildren(...text.split("\n").map((line) => html("p", {}, line)));
  }
}
