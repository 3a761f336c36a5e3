// The picture of one node and of the edge above it. `geometry.js` says where each part goes.

import { setAttributes, showCount, svg } from "./dom.js";
import {
  BADGE_WIDTH,
  foldText,
  foldWidth,
  HEADING_HEIGHT,
  LABEL_HEIGHT,
  leafTextWidth,
  MONOSPACE,
  plateSize,
  TEXT_SIZE,
  textWidth,
  VALUE_HEIGHT,
} from "./geometry.js";

/** @import {Box} from "./framing.js" */
/** @import {Geometry} from "./geometry.js" */
/** @import {Look} from "./types.js" */

const SHAPES = {
  max: "M0-18L20 18H-20z",
  min: "M0 18L20-18H-20z",
  chance: "M-18 0a18 18 0 1 0 36 0a18 18 0 1 0-36 0",
};
const NAME_Y = { max: 7, min: -7, chance: 0 };
const FOLD_HEIGHT = 16;

/** @param {string} kind @param {number} size @param {number} y @param {string} text */
const label = (kind, size, y, text = "") =>
  svg("text", { class: kind, y, "font-size": size }, text);

/** A value's text. In payoffs, the mover's own is marked. @param {string} text @param {number} [turn] */
function withOwnPayoff(text, turn) {
  if (turn === undefined) return [text];
  const parts = text.split(/([^(),\s]+)/); // the payoffs are at the odd places
  return parts.map((part, i) =>
    i === 2 * turn + 1 ? svg("tspan", { class: "gt-own" }, part) : part,
  );
}

export class NodeView {
  /** Where it is now. It may be on its way to its `place`. */
  x = 0;
  y = 0;
  place = { x: 0, y: 0 };
  /** How much it is enlarged. */
  size = 1;
  /** @type {NodeView | undefined} the node at the other end of its edge */
  parent;
  /** The words on its handle. */
  handle = "";
  /** The ends of the edge above it. */
  ends = { x1: 0, y1: 0, x2: 0, y2: 0 };
  /** Whether it is displayed, and whether its edge is. */
  shown = { node: true, edge: true };
  /** @type {Look | null} */
  look = null;
  /** @type {Box | null} its `extent`, until its place, its look or its handle changes */
  knownExtent = null;
  labels = svg("g", { class: "gt-window" });

  /** @param {string} id @param {Geometry} geometry */
  constructor(id, geometry) {
    const { glyph, half, isBoard, isLeaf, foot, top } = geometry;
    this.id = id;
    this.geometry = geometry;
    this.bounds = isLeaf
      ? label("gt-value", TEXT_SIZE.value, 0)
      : label("gt-bounds", TEXT_SIZE.value, half[1] + VALUE_HEIGHT / 2);
    this.valueBox = svg("rect", { class: "gt-value-box", y: half[1], height: VALUE_HEIGHT, rx: 5 });
    this.fold = svg("g", { class: "gt-fold", transform: `translate(0 ${foot + 11})` });
    this.element = svg(
      "g",
      {
        class: `gt-node ${isBoard ? "gt-board" : isLeaf ? "gt-leaf" : "gt-inner"}`,
        "data-id": id,
        "data-node": glyph.name,
        "data-player": glyph.player,
      },
      svg("title", {}, glyph.width ? `${glyph.name} (${glyph.player.toUpperCase()})` : glyph.name),
      this.labels,
      ...(isBoard ? this.board() : isLeaf ? this.leaf() : this.shape()),
      geometry.nameIsOutside
        ? label(
            "gt-name gt-outside",
            TEXT_SIZE.small,
            -half[1] - 2 - HEADING_HEIGHT / 2,
            geometry.title,
          )
        : "",
      this.bounds,
      glyph.move ? label("gt-move", TEXT_SIZE.small, top + HEADING_HEIGHT / 2, glyph.move) : "",
      glyph.width ? this.fold : "",
    );
    this.line = svg("line");
    this.strike = svg("path", { class: "gt-strike", d: "M-7.5-1l15-4M-7.5 5l15-4" });
    this.edge = svg("g", { class: "gt-edge" }, this.line, this.strike);
  }

  /** @param {NodeView | undefined} parent @param {{x: number, y: number}} place @param {number} size */
  setPlace(parent, place, size) {
    [this.parent, this.place, this.size] = [parent, place, size];
    this.knownExtent = null;
  }

  /** All that it covers in its place, with its labels. */
  get extent() {
    this.knownExtent ??= this.measure();
    return this.knownExtent;
  }

  /** @returns {Box} */
  measure() {
    const { geometry, size, look } = this;
    const folded = this.element.dataset.folded === "true";
    const plate = look?.window ? plateSize(look.window) : [0, 0];
    const { bands, top, bottom } = geometry.footprint(plate, folded);
    const { x, y } = this.place;
    return {
      left: x + Math.min(...bands.flat()) * size,
      right: x + Math.max(...bands.flat()) * size,
      top: y + top * size,
      bottom: y + (bottom + (folded ? FOLD_HEIGHT + 4 : 0)) * size,
    };
  }

  /** The smallest box that holds the edge above it. @returns {Box} */
  get edgeBox() {
    const { x1, y1, x2, y2 } = this.ends;
    return { left: Math.min(x1, x2), right: Math.max(x1, x2), top: y1, bottom: y2 };
  }

  /** @param {boolean} node @param {boolean} edge */
  setShown(node, edge) {
    if (node !== this.shown.node) setAttributes(this.element, { display: !node && "none" });
    if (edge !== this.shown.edge) setAttributes(this.edge, { display: !edge && "none" });
    this.shown = { node, edge };
  }

  box() {
    const [x, y] = this.geometry.half;
    return svg("rect", { class: "gt-body", x: -x, y: -y, width: 2 * x, height: 2 * y, rx: 5 });
  }

  shape() {
    const { glyph, nameIsOutside } = this.geometry;
    const { player, name, turn } = glyph;
    const isWide = textWidth(name, TEXT_SIZE.name) > 20;
    // A triangle would say MAX or MIN, so a player with a payoff of their own is named in a box.
    if (turn !== undefined) {
      return [
        this.valueBox,
        this.box(),
        nameIsOutside ? "" : label("gt-name", TEXT_SIZE.name, -7, name),
        label("gt-name gt-mover", TEXT_SIZE.tiny, nameIsOutside ? 0 : 8, player),
      ];
    }
    return [
      svg("rect", { class: "gt-target", x: -20, y: -18, width: 40, height: 36 }),
      this.valueBox,
      svg("path", { class: "gt-body", d: SHAPES[player] }),
      nameIsOutside
        ? ""
        : label("gt-name", isWide ? TEXT_SIZE.tiny : TEXT_SIZE.name, NAME_Y[player], name),
    ];
  }

  leaf() {
    return [this.box(), label("gt-tag", TEXT_SIZE.tiny, 25, this.geometry.glyph.name)];
  }

  board() {
    const { picture, lines = [], player } = this.geometry.glyph;
    const [x, y] = this.geometry.half.map((half) => half - 2);
    /** @param {string} line @param {number} row */
    const asText = (line, row) =>
      setAttributes(label("gt-state", TEXT_SIZE.small, 11.5 - y + 15 * row, line), {
        x: 4 - x,
        "font-family": MONOSPACE,
      });
    const parts = picture
      ? [
          svg("image", {
            href: `data:image/svg+xml,${encodeURIComponent(picture)}`,
            ...{ x: -x, y: -y, width: 2 * x, height: 2 * y },
          }),
        ]
      : lines.map(asText);
    // Who moves, in the same shapes as a tree without boards.
    if (this.geometry.hasBadge) this.badge = svg("path", { class: "gt-badge", d: SHAPES[player] });
    return [this.valueBox, this.box(), ...parts, this.badge ?? ""];
  }

  /** @param {Look} look */
  paint(look) {
    if (look === this.look) return;
    this.look = look;
    this.knownExtent = null;
    setAttributes(this.element, { "data-status": look.status });
    setAttributes(this.edge, { "data-edge": look.status });
    this.edge.classList.toggle("gt-cut", look.cut);
    const { isLeaf, glyph } = this.geometry;
    if (!isLeaf) this.paintValue(look.bounds || glyph.value || "");
    else this.paintLeaf((look.status === "done" && look.bounds) || glyph.value || look.bounds);
    this.labels.replaceChildren(...(look.window ? this.plate(look.window) : []));
  }

  /** @param {string} text */
  paintLeaf(text) {
    const room = 2 * this.geometry.half[0] - 5;
    const textLength = text.length > 2 && Math.min(leafTextWidth(text), room);
    setAttributes(this.bounds, { textLength, lengthAdjust: "spacingAndGlyphs" });
    if (this.bounds.textContent !== text) this.bounds.textContent = text;
  }

  /** @param {string} text */
  paintValue(text) {
    const width = this.geometry.valueWidth(text);
    this.bounds.replaceChildren(...withOwnPayoff(text, this.geometry.glyph.turn));
    setAttributes(this.valueBox, { x: -width / 2, width });
    if (!this.badge) return;
    const [x, y] = [text ? 10 - width / 2 : 0, this.geometry.half[1] + VALUE_HEIGHT / 2];
    this.badge.setAttribute("transform", `translate(${x} ${y}) scale(.3)`);
    this.bounds.setAttribute("x", String(BADGE_WIDTH / 2));
  }

  /** Labels on a plate, with a stalk that ties it to the body. @param {string[]} lines */
  plate(lines) {
    const [width, height] = plateSize(lines);
    const [x, y] = [this.geometry.plateLeft(height), -this.geometry.half[1]];
    /** @param {string} line @param {number} row */
    const asText = (line, row) =>
      setAttributes(label("gt-label", TEXT_SIZE.value, y + (row + 0.5) * LABEL_HEIGHT, line), {
        x: x + 3,
      });
    return [
      svg("path", { d: `M0 ${Math.min(y + height / 2, 0)}H${x}` }),
      svg("rect", { x, y, width, height, rx: 5 }),
      ...lines.map(asText),
    ];
  }

  /** Show how much lies below a folded node, or the handle that folds it. @param {boolean} folded */
  setFolded(folded) {
    if (!this.geometry.glyph.width || !this.look) return;
    const { below } = this.look;
    if (this.handle === `${folded} ${below}`) return;
    this.handle = `${folded} ${below}`;
    this.knownExtent = null;
    this.element.dataset.folded = String(folded);
    const text = folded ? foldText(this.look) : "−";
    const width = foldWidth(text);
    const tip = below ? `Unfold: ${showCount(below)} nodes below` : "Unfold";
    this.fold.replaceChildren(
      svg("title", {}, folded ? tip : "Fold"),
      svg("rect", { x: -width / 2, y: -FOLD_HEIGHT / 2, width, height: FOLD_HEIGHT, rx: 8 }),
      label("", TEXT_SIZE.tiny, 0, text),
    );
  }

  /**
   * The edge above it, and the point on that edge for the mark of a cut.
   * @param {{x: number, y: number}} from the parent's centre
   * @param {{x: number, y: number}} to its own
   */
  edgeBetween(from, to) {
    const { geometry, size } = this.parent ?? this;
    const [x1, y1] = [from.x, from.y + geometry.foot * size];
    const [x2, y2] = [to.x, to.y + this.geometry.top * this.size];
    // The mark goes as low as it can, where the edges are furthest apart.
    const along = Math.min(Math.max(1 - (12 * this.size) / (y2 - y1), 0.5), 0.72);
    return { x1, y1, x2, y2, mark: [x1 + along * (x2 - x1), y1 + along * (y2 - y1)] };
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    [this.x, this.y] = [x, y];
    setAttributes(this.element, { transform: `translate(${x} ${y}) scale(${this.size})` });
    if (!this.parent) return;
    const { mark, ...ends } = this.edgeBetween(this.parent, this);
    this.ends = ends;
    setAttributes(this.line, ends);
    const turn = (Math.atan2(ends.x1 - ends.x2, ends.y2 - ends.y1) * 180) / Math.PI;
    const transform = `translate(${mark}) rotate(${turn}) scale(${this.size})`;
    setAttributes(this.strike, { transform });
  }
}
