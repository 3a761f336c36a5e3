// How much room a node takes. From the top down it has headings, a body, and its value in a box.
// Its labels, such as α and β, hang on the right of the body. The origin is the body's centre.

/** @import {Glyph, Look} from "./types.js" */

/**
 * In a tree with payoffs, `turn` is the place of the mover's payoff in each tuple, from 0, and
 * `player` is words such as "player 1".
 * `showsName` is set for a board in a written-out tree, where nodes are known by their names.
 * @typedef {Glyph & {turn?: number, showsName?: boolean}} TreeGlyph
 */

export const SANS = 'system-ui, "Segoe UI", "DejaVu Sans", sans-serif';
export const MONOSPACE = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';
export const TEXT_SIZE = { value: 16, name: 14, small: 12.5, tiny: 11 };
export const HEADING_HEIGHT = 16;
export const VALUE_HEIGHT = 22;
export const LABEL_HEIGHT = 17;
export const BADGE_WIDTH = 15; // the small triangle or circle in a board's value box
export const STALK = 4; // from a body to its labels
const LEAF_SQUEEZE = 0.8; // a leaf's long value is set narrower, so that more leaves fit in a row
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 0 });

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
/** @type {Map<string, number>} */
const measured = new Map();

/** @param {string} text @param {number} size */
export function textWidth(text, size, weight = "normal", family = SANS) {
  const font = `${weight} 100px ${family}`;
  let width = measured.get(font + text);
  if (width === undefined) {
    ruler.font = font;
    width = ruler.measureText(text).width / 100;
    measured.set(font + text, width);
  }
  return width * size;
}

/** @param {Glyph} glyph */
export const isBoard = (glyph) => Boolean(glyph.picture ?? glyph.lines);

/** @param {string} text */
export const leafTextWidth = (text) =>
  textWidth(text, TEXT_SIZE.value) * (text.length > 2 ? LEAF_SQUEEZE : 1);

/** The words on the handle of a folded node. @param {Look} look */
export const foldText = ({ below }) => `${below ? COMPACT.format(below) : ""} more`.trim();

/** @param {string} text */
export const foldWidth = (text) => Math.max(18, textWidth(text, TEXT_SIZE.tiny) + 8);

/** The width and the height of the plate that holds some labels. @param {string[]} lines */
export const plateSize = (lines) => [
  Math.max(...lines.map((line) => textWidth(line, TEXT_SIZE.value))) + 6,
  lines.length * LABEL_HEIGHT + 2,
];

/** Half the width and half the height of a node's body. @param {TreeGlyph} glyph */
function halfSize({ aspect, lines, value, turn, player, looks = [] }) {
  if (aspect) return [27 * Math.sqrt(aspect), 27 / Math.sqrt(aspect)];
  if (lines) {
    const widths = lines.map((line) => textWidth(line, TEXT_SIZE.small, "normal", MONOSPACE));
    return [Math.max(...widths, 20) / 2 + 6, lines.length * 7.5 + 6];
  }
  if (value === undefined) {
    return [turn === undefined ? 20 : textWidth(player, TEXT_SIZE.tiny) / 2 + 6, 18];
  }
  // A leaf at a depth limit has no value until the search estimates one.
  const texts = value ? [value] : looks.map((look) => look.bounds);
  return [Math.max(22, ...texts.map(leafTextWidth)) / 2 + 2.5, 15];
}

/**
 * The room that a node needs, with its margins.
 * @typedef {object} Footprint
 * @property {number[][]} bands the left and right edge of its headings, its body and its value
 * @property {number} top
 * @property {number} bottom
 */

export class Geometry {
  /** The most that the node has had to show. They only grow, so that the tree stays still. */
  valueRoom = 0;
  foldRoom = 0;
  plateRoom = [0, 0];
  /** @type {Look | null} the last look that room was made for */
  lastLook = null;

  /** @param {TreeGlyph} glyph */
  constructor(glyph) {
    this.glyph = glyph;
    this.isBoard = isBoard(glyph);
    /** Whether it is a leaf of a written-out tree, whose body is the box for its value. */
    this.isLeaf = !this.isBoard && glyph.value !== undefined;
    /** Whether a small triangle or circle beside its value says who moves. */
    this.hasBadge = this.isBoard && glyph.width > 0 && glyph.turn === undefined;
    this.half = halfSize(glyph);
    /** Where the edges to the children start. */
    this.foot = this.half[1] + (this.isLeaf ? 18 : VALUE_HEIGHT);
    const isLong = textWidth(glyph.name, TEXT_SIZE.tiny) > 22;
    /** Whether its name stands above it, because its body has no room for the name. */
    this.nameIsOutside = this.isBoard ? Boolean(glyph.showsName) : isLong && !this.isLeaf;
    const namesMover = this.isBoard && glyph.width > 0 && !this.hasBadge;
    this.title = namesMover ? `${glyph.name}: ${glyph.player}` : glyph.name;
    const headings = [glyph.move ?? "", this.nameIsOutside ? this.title : ""].filter(Boolean);
    this.headingWidth = Math.max(0, ...headings.map((text) => textWidth(text, TEXT_SIZE.small)));
    /** Where the edge from the parent ends. */
    this.top = -this.half[1] - headings.length * HEADING_HEIGHT - (headings.length && 2);
    if (this.isBoard && glyph.value) this.valueRoom = this.valueWidth(glyph.value);
    for (const look of glyph.looks ?? []) this.makeRoom(look);
  }

  /** @param {Look} look */
  makeRoom(look) {
    if (look === this.lastLook) return;
    this.lastLook = look;
    this.valueRoom = Math.max(this.valueRoom, this.valueWidth(look.bounds));
    this.foldRoom = Math.max(this.foldRoom, foldWidth(foldText(look)));
    if (!look.window) return;
    this.plateRoom = plateSize(look.window).map((size, i) => Math.max(size, this.plateRoom[i]));
  }

  /** @param {string} text */
  valueWidth(text) {
    const badge = this.hasBadge ? BADGE_WIDTH : 0;
    return Math.max(30, textWidth(text, TEXT_SIZE.value, "bold") + badge + 8);
  }

  /** A plate that is taller than the body must also keep clear of the value. @param {number} height */
  plateLeft(height) {
    const [x, y] = this.half;
    return (height > 2 * y ? Math.max(x, this.valueRoom / 2) : x) + STALK;
  }

  /**
   * @param {number[]} plate the width and height to leave for labels
   * @param {boolean} folded
   * @returns {Footprint}
   */
  footprint([width, height], folded) {
    const { glyph, half, top } = this;
    const under = this.isLeaf ? textWidth(glyph.name, TEXT_SIZE.tiny) : this.valueRoom;
    const halves = [
      this.headingWidth / 2 + 3,
      half[0] + (this.isLeaf ? 1 : 3),
      Math.max(under, folded ? this.foldRoom : 0) / 2 + (this.isLeaf ? 1 : 2),
    ];
    // Boards can differ in height, so the bands of two neighbours need not be level.
    if (this.isBoard) halves.fill(Math.max(...halves));
    const bands = halves.map((side) => [-side, side]);
    for (const band of width ? bands.slice(1, height > 2 * half[1] ? 3 : 2) : []) {
      band[1] = Math.max(band[1], this.plateLeft(height) + width + 3);
    }
    return { bands, top, bottom: Math.max(this.foot, height - half[1]) };
  }
}
