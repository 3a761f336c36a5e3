// What a student has filled in, and the answer that it makes. Nothing here knows the solution.

import { formOf, readInequality } from "./forms.js";
import { isWithin, parentOf } from "./layout.js";
import { childIds, inOrder, leafNames } from "./rearranging.js";
import { readValue } from "./value-field.js";

/** @import {Glyph, Look} from "./types.js" */

/**
 * @typedef {object} Question
 * @property {Record<string, Glyph & {counts?: string}>} nodes by id, breadth first
 * @property {number} plies
 * @property {string[]} parts of the answer that are marked
 * @property {string} task
 * @property {"payoffs" | "order" | "inequality" | "counts"} [form] see `forms.js`
 * @property {number} [players] how many payoffs a leaf has
 */

/** @typedef {"value" | "alpha" | "beta" | "x"} Field the root alone has an `x`, the inequality */

/** @param {string} text */
const pretty = (text) =>
  text
    .replace("<=", "≤ ")
    .replace(">=", "≥ ")
    .replace(/^inf/, "+inf")
    .replace("inf", "∞")
    .replaceAll("-", "−");

/** @param {string} text */
const asData = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : text);

export class Work {
  /** @type {Set<string>} the nodes whose edges are cut */
  cuts = new Set();
  /** The id of the chosen child or, in a tree of counts, of the selected node. */
  move = "";
  /** @type {Record<Field, Record<string, string>>} by id */
  typed = { value: {}, alpha: {}, beta: {}, x: {} };

  /** @param {Question} question @param {Record<string, any>} answer to start from */
  constructor(question, answer = {}) {
    /** The question as it was asked. `question` has its tree in the student's order. */
    this.asked = question;
    this.question = answer.order?.length ? inOrder(question, answer.order) : question;
    this.ids = Object.keys(this.question.nodes);
    this.hasCounts = question.form === "counts";
    const move = this.hasCounts ? answer.selected : answer.move;
    if (move) this.move = this.find(move);
    this.write("r", "x", answer.x);
    for (const name of answer.pruned ?? []) this.cuts.add(this.find(name));
    for (const [name, value] of Object.entries(answer.values ?? answer.counts ?? {})) {
      this.write(this.find(name), "value", value);
    }
    for (const [name, [alpha, beta]] of Object.entries(answer.windows ?? {})) {
      this.write(this.find(name), "alpha", alpha);
      this.write(this.find(name), "beta", beta);
    }
    this.write("r", "value", answer.value ?? this.typed.value.r);
  }

  copy() {
    const { cuts, move, typed, question, ids } = this;
    const marks = structuredClone({ cuts, move, typed });
    return Object.assign(new Work(this.asked), { question, ids }, marks);
  }

  /** The work once a node has changed places with a neighbour. @param {string} id @param {number} way */
  shifted(id, way) {
    const row = this.children(parentOf(id));
    const place = row.indexOf(id);
    const pair = way < 0 ? [row[place - 1], id] : [id, row[place + 1]];
    if (!pair.every(Boolean)) return null;
    const [left, right] = pair.map((top) => leafNames(this.question, top));
    const order = leafNames(this.question);
    order.splice(order.indexOf(left[0]), left.length + right.length, ...right, ...left);
    return new Work(this.asked, { ...this.withHiddenNotes(), order });
  }

  /** @param {string} id */
  takesValue(id) {
    return this.hasCounts || (this.question.nodes[id].width > 0 && !this.cutAbove(id));
  }

  /** @param {Work} other */
  equals(other) {
    return JSON.stringify(this.withHiddenNotes()) === JSON.stringify(other.withHiddenNotes());
  }

  /** A tree may have both a and A, so the exact name comes first. @param {unknown} name */
  find(name) {
    const wanted = String(name).trim().toLowerCase();
    const id =
      this.ids.find((id) => this.name(id) === name) ??
      this.ids.find((id) => this.name(id).toLowerCase() === wanted);
    if (!id) throw new Error(`This tree has no node called ${name}.`);
    return id;
  }

  /** @param {string} id */
  name(id) {
    return this.question.nodes[id].name;
  }

  /** @param {string} id */
  children(id) {
    return childIds(this.question, id);
  }

  /** What was typed, in the spelling of an answer. @param {Field} field @param {unknown} typed */
  read(field, typed) {
    if (field === "value") return formOf(this.asked).read(typed, this.asked);
    return field === "x" ? readInequality(typed) : readValue(typed, false);
  }

  /** @param {string} id @param {Field} field @param {unknown} typed */
  write(id, field, typed) {
    const text = this.read(field, typed);
    if (text) this.typed[field][id] = text;
    else delete this.typed[field][id];
  }

  /** The highest cut at or above a node. @param {string} id */
  cutAbove(id) {
    return this.ids.find((top) => this.cuts.has(top) && isWithin(id, top));
  }

  /** Prune a node, or bring it back and leave pruned what is beside it. @param {string} id */
  toggle(id) {
    if (!this.cutAbove(id)) return void this.cuts.add(id);
    for (let top = this.cutAbove(id); top; top = this.cutAbove(id)) {
      this.cuts.delete(top);
      if (top !== id) for (const child of this.children(top)) this.cuts.add(child);
    }
  }

  /** @param {string} id @returns {Look} */
  look(id) {
    if (this.cutAbove(id)) {
      return { step: 0, status: "pruned", bounds: "", window: null, cut: this.cutAbove(id) === id };
    }
    const { nodes, parts } = this.question;
    const [value, alpha, beta] = Object.values(this.typed).map((by) => pretty(by[id] ?? ""));
    if (this.hasCounts) {
      const window = value ? [value] : null;
      return { step: 0, status: "done", bounds: nodes[id].counts ?? "", window, cut: false };
    }
    const isAsked =
      id === "r" ? parts.includes("value") : nodes[id].width && parts.includes("values");
    const window = alpha || beta ? [`α ${alpha || "−∞"}`, `β ${beta || "+∞"}`] : null;
    return { step: 0, status: "done", bounds: value || (isAsked ? "?" : ""), window, cut: false };
  }

  /** A node and its marks, for someone who cannot see the picture. @param {string} id */
  describe(id) {
    const { name, player, value, width, counts } = this.question.nodes[id];
    const children = this.children(id).map((child) => this.name(child));
    const { status, bounds, window } = this.look(id);
    return [
      width
        ? `${name}: ${player.toUpperCase()} node, with children ${children.join(", ")}`
        : `${name}: leaf ${value}`,
      width && this.hasCounts && `counts ${counts}`,
      id !== "r" && `parent ${this.name(parentOf(id))}`,
      status === "pruned" && "marked as pruned",
      id === this.move && (this.hasCounts ? "your selection" : "your move"),
      !this.hasCounts && bounds && bounds !== "?" && `your value ${bounds}`,
      window && `${this.hasCounts ? "your new counts " : "your "}${window.join(" and ")}`,
    ]
      .filter(Boolean)
      .join("; ");
  }

  /** The answer, without what is blank. @param {boolean} rough also with what is not marked */
  answer(rough) {
    const all = this.entries(this.ids.filter((id) => !this.cutAbove(id)));
    const isWanted = (/** @type {string} */ part) => rough || this.question.parts.includes(part);
    return Object.fromEntries(Object.entries(all).filter(([part]) => isWanted(part)));
  }

  /** All the work, with the numbers that come back if a pruned branch does. */
  withHiddenNotes() {
    return this.entries(this.ids);
  }

  /** The parts that are not blank. @param {string[]} live the nodes whose numbers count */
  entries(live) {
    const { value, alpha, beta } = this.typed;
    /** @param {string[]} ids @param {(id: string) => unknown} entry */
    const byName = (ids, entry) =>
      ids.length ? Object.fromEntries(ids.map((id) => [this.name(id), entry(id)])) : undefined;
    const move = this.move ? this.name(this.move) : undefined;
    const order = leafNames(this.question);
    const counts = byName(
      live.filter((id) => value[id]),
      (id) => value[id],
    );
    const all = this.hasCounts
      ? { selected: move, counts }
      : {
          x: this.typed.x.r,
          order: order.join() === leafNames(this.asked).join() ? undefined : order,
          value: value.r && asData(value.r),
          move,
          pruned: this.ids.filter((id) => this.cutAbove(id) === id).map((id) => this.name(id)),
          values: byName(
            live.filter((id) => id !== "r" && value[id]),
            (id) => asData(value[id]),
          ),
          windows: byName(
            live.filter((id) => alpha[id] || beta[id]),
            (id) => [asData(alpha[id] ?? "-inf"), asData(beta[id] ?? "inf")],
          ),
        };
    return Object.fromEntries(Object.entries(all).filter(([, given]) => given !== undefined));
  }
}
