// The picture of one node and of the edge above it.

import { setAttributes, showCount, svg } from "./dom.js";

/** @import {Glyph, Look} from "./types.js" */

const SHAPES = {
  max: "M0-21L23 19H-23z",
  min: "M0 21L23-19H-23z",
  chance: "M-19 0a19 19 0 1 0 38 0a19 19 0 1 0-38 0",
};
const NAME_Y = { max: 8, min: -6, chance: 0 };
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 0 });
const CHARACTER = 9.4; // the width of a digit at the size of a value

/** @param {Glyph} glyph */
export const isBoard = (glyph) => Boolean(glyph.picture ?? glyph.lines);

/** Half the width and half the height of a node's body. @param {Glyph} glyph */
export function halfSize(glyph) {
  if (glyph.aspect) return [28 * Math.sqrt(glyph.aspect), 28 / Math.sqrt(glyph.aspect)];
  if (glyph.lines) {
    const columns = Math.max(...glyph.lines.map((line) => line.length), 3);
    return [columns * 3.9 + 6, glyph.lines.length * 7.5 + 6];
  }
  if (glyph.value === undefined) return [23, 20];
  return [Math.max(17, (glyph.value.length * CHARACTER) / 2 + 5), 16];
}

/** A name that is too long for its shape stands beside it. @param {Glyph} glyph */
const nameIsOutside = (glyph) => glyph.name.length > 3 && glyph.value === undefined;

/** The room that a node needs on each side, labels included. @param {Glyph} glyph @returns {number[]} */
export function reach(glyph) {
  const [half] = halfSize(glyph);
  const label = Math.max(3, ...(glyph.looks ?? []).map((look) => look.bounds.length)) * CHARACTER;
  const move = (glyph.move?.length ?? 0) * 3.8 + 2;
  if (isBoard(glyph)) return Array(2).fill(Math.max(half + 5, label / 2 + 15, move));
  if (glyph.value !== undefined) {
    return Array(2).fill(Math.max(half + 3, glyph.name.length * 4 + 2, move));
  }
  return [
    Math.max(half + label - 2, move),
    half + (nameIsOutside(glyph) ? glyph.name.length * 8 : 3),
  ];
}

/** @param {string} kind @param {number} x @param {number} y @param {string} text */
const label = (kind, x, y, text = "") => svg("text", { class: kind, x, y }, text);

export class NodeView {
  x = 0;
  y = 0;
  /** How much it is enlarged. */
  size = 1;
  handle = "";
  /** The ends of the edge above it. */
  ends = { x1: 0, y1: 0, x2: 0, y2: 0 };
  /** @type {Look | null} */
  look = null;

  /** @param {string} id @param {Glyph} glyph */
  constructor(id, glyph) {
    this.glyph = glyph;
    this.half = halfSize(glyph);
    const board = isBoard(glyph);
    this.bounds = board ? label("gt-bounds", 8, this.halfHeight + 12) : label("gt-bounds", -24, 0);
    this.element = svg(
      "g",
      {
        class: board ? "gt-node gt-board" : glyph.width ? "gt-node gt-inner" : "gt-node gt-leaf",
        "data-id": id,
        "data-node": glyph.name,
        "data-player": glyph.player,
      },
      svg("title", {}, glyph.width ? `${glyph.name} (${glyph.player.toUpperCase()})` : glyph.name),
      ...(board ? this.board() : glyph.value === undefined ? this.shape() : this.leaf()),
    );
    this.fold = svg("g", { class: "gt-fold", transform: `translate(0 ${this.foot + 10})` });
    if (glyph.width) this.element.append(this.fold);

    this.line = svg("line");
    this.strike = svg("path", { class: "gt-strike", d: "M-10-1l20-6M-10 7l20-6" });
    this.move = label("gt-move", 0, 0, glyph.move);
    this.edge = svg("g", { class: "gt-edge" }, this.line, this.strike);
    if (glyph.move) this.element.append(setAttributes(this.move, { y: -this.halfHeight - 9 }));
  }

  get halfHeight() {
    return this.half[1] * this.size;
  }

  /** Where the edges to the children start. A board has its value beneath it. */
  get foot() {
    return this.halfHeight + (isBoard(this.glyph) ? 21 : 0);
  }

  /** All that it covers now, labels included. @returns {import("./framing.js").Box} */
  get extent() {
    const { glyph, size, x, y } = this;
    const beside = this.element.classList.contains("gt-inner")
      ? (this.look?.bounds.length ?? 0)
      : 0;
    return {
      left: x - (this.half[0] + beside * CHARACTER) * size,
      right: x + (nameIsOutside(glyph) && !isBoard(glyph) ? reach(glyph)[1] : this.half[0]) * size,
      top: y - this.halfHeight - (glyph.move ? 14 * size : 0),
      bottom: y + this.foot + (this.element.dataset.folded === "true" ? 18 * size : 0),
    };
  }

  /** Whether its edge carries a mark that should not be hidden. */
  get isMarked() {
    return this.edge.matches(".gt-best, .gt-active, .gt-cut");
  }

  /** @param {import("./framing.js").Box} box */
  edgeCrosses({ left, right, top, bottom }) {
    const { x1, y1, x2, y2 } = this.ends;
    if (y2 <= top || y1 >= bottom || y1 === y2) return false;
    const xs = [Math.max(top, y1), Math.min(bottom, y2)].map(
      (y) => x1 + ((y - y1) / (y2 - y1)) * (x2 - x1),
    );
    return Math.min(...xs) < right && Math.max(...xs) > left;
  }

  box() {
    const [x, y] = this.half;
    return svg("rect", { class: "gt-body", x: -x, y: -y, width: 2 * x, height: 2 * y, rx: 6 });
  }

  /** Slanted, because a level stroke would hide a minus sign. */
  slash() {
    const [x, y] = this.half.map((half) => half - 2);
    return svg("path", { class: "gt-slash", d: `M${-x} ${y}L${x} ${-y}` });
  }

  shape() {
    const { player, name } = this.glyph;
    return [
      svg("rect", { class: "gt-target", x: -26, y: -21, width: 52, height: 42 }),
      svg("path", { class: "gt-body", d: SHAPES[player] }),
      nameIsOutside(this.glyph)
        ? label("gt-name gt-outside", player === "chance" ? 24 : 20, -NAME_Y[player], name)
        : label(name.length > 2 ? "gt-name gt-tight" : "gt-name", 0, NAME_Y[player], name),
      this.bounds,
    ];
  }

  leaf() {
    // A leaf at a depth limit has no value until the search estimates one.
    this.bounds = label("gt-value", 0, 0, this.glyph.value);
    return [this.box(), this.slash(), this.bounds, label("gt-tag", 0, 28, this.glyph.name)];
  }

  board() {
    const { picture, lines, player, width } = this.glyph;
    const [x, y] = this.half.map((half) => half - 2);
    const parts = picture
      ? [
          svg("image", {
            href: `data:image/svg+xml,${encodeURIComponent(picture)}`,
            ...{ x: -x, y: -y, width: 2 * x, height: 2 * y },
          }),
        ]
      : (lines ?? []).map((line, row) => label("gt-state", 4 - x, 11.5 - y + 15 * row, line));
    /** Who moves, in the same shapes as a tree without boards. */
    this.badge = svg("path", { class: "gt-body gt-badge", d: SHAPES[player] });
    return [this.box(), ...parts, this.slash(), ...(width ? [this.badge] : []), this.bounds];
  }

  /** @param {Look} look */
  paint(look) {
    if (look === this.look) return;
    this.look = look;
    this.element.dataset.status = look.status;
    this.edge.dataset.edge = look.status;
    this.edge.classList.toggle("gt-cut", look.cut);
    this.bounds.textContent =
      (look.status === "done" && look.bounds) || this.glyph.value || look.bounds;
    if (!this.badge) return;
    const text = look.bounds.length * CHARACTER;
    const x = text ? -text / 2 - 4 : 0;
    this.badge.setAttribute("transform", `translate(${x} ${this.halfHeight + 12}) scale(.33)`);
    this.bounds.setAttribute("x", this.glyph.width ? "9" : "0");
  }

  /** Show how much lies below a folded node, or the handle that folds it. @param {boolean} folded */
  setFolded(folded) {
    const below = this.look?.below;
    if (!this.glyph.width || this.handle === `${folded} ${below}`) return;
    this.handle = `${folded} ${below}`;
    this.element.dataset.folded = String(folded);
    const text = folded ? `${below ? COMPACT.format(below) : ""} more`.trim() : "−";
    const half = Math.max(9, text.length * 3.3 + 4);
    const tip = below ? `Unfold: ${showCount(below)} nodes below` : "Unfold";
    this.fold.replaceChildren(
      svg("title", {}, folded ? tip : "Fold"),
      svg("rect", { x: -half, y: -8, width: 2 * half, height: 17, rx: 8 }),
      svg("text", { y: 1 }, text),
    );
  }

  /** @param {number} x @param {number} y @param {NodeView} [parent] */
  moveTo(x, y, parent) {
    [this.x, this.y] = [x, y];
    this.element.setAttribute("transform", `translate(${x} ${y}) scale(${this.size})`);
    if (!parent) return;
    const [x1, y1] = [parent.x, parent.y + parent.foot];
    const y2 = y - this.halfHeight - (this.glyph.move ? 17 * this.size : 0);
    this.ends = { x1, y1, x2: x, y2 };
    setAttributes(this.line, this.ends);
    const turn = (Math.atan2(x1 - x, y2 - y1) * 180) / Math.PI;
    const at = `${x1 + 0.68 * (x - x1)} ${y1 + 0.68 * (y2 - y1)}`;
    this.strike.setAttribute("transform", `translate(${at}) rotate(${turn}) scale(${this.size})`);
  }
}
