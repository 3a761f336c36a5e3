// Deciding what to draw in the room on screen: the whole tree or one branch, and how large.

import {
  MARGIN,
  Row,
  SMALLEST_GAP,
  scaleForWidth,
  slideIntoRoom,
  spread,
  stack,
  tightHeight,
} from "./arrangement.js";
import { clamp } from "./dom.js";
import { MOST_ANIMATED } from "./drawing.js";
import { Geometry, isBoard, plateSize, textWidth } from "./geometry.js";
import { isWithin, layOut, parentOf, plyOf } from "./layout.js";
import { Unfolding } from "./unfolding.js";

/** @import {Room} from "./framing.js" */
/** @import {Focus, Glyph, Look} from "./types.js" */

const SMALLEST_WHOLE = { tree: 0.52, boards: 0.7, growing: 0.62 }; // one that fits at this scale is shown whole
const SMALLEST_TAPPED = 0.68; // a worksheet that would be smaller scrolls sideways
const SMALLEST_SCALE = 0.4;
const FEWEST_ROWS = 5; // the root, its moves, and the current node with its parent and children
const [SHORTEST, TALLEST] = [200, 560]; // pixels

/**
 * The sizes in a notebook's cell, and on a whole screen. `legible` is the scale of a tree that is
 * folded or scrolls. `widest` and `extraGap` limit how far a small tree is spread out.
 */
export const SIZES = {
  cell: { largest: 1.15, legible: 0.85, heading: 11, widest: 1.35, extraGap: 60 },
  screen: { largest: 2.6, legible: 1.05, heading: 14, widest: 1.8, extraGap: 160 },
};

/**
 * What to draw at one step, before it is laid out.
 * @typedef {object} Plan
 * @property {(id: string) => string[]} childrenOf the nodes to draw directly below a node
 * @property {(id: string) => number[]} plateOf the width and height to leave for a node's labels
 * @property {string} summary two plans with the same summary have the same layout
 */

export class Planner {
  /** @type {Record<string, Glyph>} */
  glyphs = {};
  /** @type {WeakMap<Glyph, Geometry>} */
  geometries = new WeakMap();
  /** How deep the whole tree is. */
  plies = 0;
  /** @type {Set<string>} unfolded if there is room */
  wished = new Set();
  sizes = SIZES.cell;

  // What it has decided.
  /** Whether all of `wished` fits. If not, the current branch unfolds as it is needed. */
  whole = true;
  /** Whether a tree that is never folded is wider than the room. */
  overflows = false;
  unfolding = new Unfolding();
  scale = 1;
  /** The height that is added to each gap between rows. */
  extraGap = 0;

  /** @param {import("./stage.js").StageOptions} options */
  constructor({ scrolls = false, gap = 0, grows = false }) {
    this.grows = grows;
    this.scrolls = scrolls;
    this.gap = gap;
  }

  /** @param {string} id */
  geometryOf(id) {
    const glyph = this.glyphs[id];
    if (!this.geometries.has(glyph)) this.geometries.set(glyph, new Geometry(glyph));
    return /** @type {Geometry} */ (this.geometries.get(glyph));
  }

  /**
   * The room for a node's labels. One that will be pruned gets as much as the root, or the
   * layout would give the cut away.
   * @param {string} id
   */
  plateRoom(id) {
    const own = this.geometryOf(id).plateRoom;
    if (!this.glyphs[id].width) return own;
    return this.geometryOf("r").plateRoom.map((size, i) => Math.max(size, own[i]));
  }

  /**
   * Lay out some nodes in rows, and name each row's player unless an extra turn has mixed them.
   * @param {(id: string) => string[]} childrenOf
   * @param {(id: string) => number[]} plateOf the width and height to leave for a node's labels
   */
  layOutRows(childrenOf, plateOf = (id) => this.plateRoom(id)) {
    /** @param {string} id @param {boolean} isLast */
    const footprintOf = (id, isLast) =>
      this.geometryOf(id).footprint(plateOf(id), isLast && this.glyphs[id].width > 0);
    return layOut(childrenOf, footprintOf).map((places) => {
      const inner = places.map(({ id }) => this.glyphs[id]).filter(({ width }) => width);
      const players = new Set(inner.map(({ player }) => player.toUpperCase()));
      const word = players.size === 1 ? [...players][0] : "";
      return new Row(places, word, word ? textWidth(word, this.sizes.heading) + 4 : 0);
    });
  }

  /** The rows if only these nodes were unfolded. @param {Set<string>} base */
  rowsWith(base) {
    return this.layOutRows(new Unfolding(base).childrenAt(this.glyphs, null, () => true));
  }

  /** The rows that are wished for, the height of one, and the height of the whole tree. */
  measure() {
    const rows = this.rowsWith(this.wished);
    const pitch = (rows[1] ?? rows[0]).height + SMALLEST_GAP + this.gap;
    return { rows, pitch, height: tightHeight(rows) + (this.plies + 1 - rows.length) * pitch };
  }

  /**
   * The height in pixels that suits the tree, and the most that it may have.
   * @param {number} width @param {number} available on the screen
   */
  heights(width, available) {
    const { rows, height } = this.measure();
    // A tree that is to be tapped stays large enough for that, even if the page must scroll.
    const shortest = this.scrolls ? height * SMALLEST_TAPPED + 4 * MARGIN : SHORTEST;
    const most = Math.floor(Math.max(Math.min(available, TALLEST), shortest));
    const scale = clamp(scaleForWidth(rows, width), 0.95, this.sizes.largest);
    const comfortable = (height + 20 * this.plies) * scale + 4 * MARGIN;
    return { best: Math.round(clamp(comfortable, 120, most)), most };
  }

  /** Decide whether the tree is shown whole, and if not, how much of it is. @param {Room} room */
  fitTo(room) {
    const { unfolding, sizes } = this;
    const { rows, pitch, height } = this.measure();
    const inside = room.height - 2 * MARGIN;
    const fitting = Math.min(scaleForWidth(rows, room.width), inside / height);
    const smallest = SMALLEST_WHOLE[isBoard(this.glyphs.r) ? "boards" : "tree"];
    this.whole = this.scrolls || (rows.length > this.plies && fitting >= smallest);
    [unfolding.base, unfolding.rows] = [this.wished, Number.POSITIVE_INFINITY];
    if (this.whole) return;

    // A folded tree keeps one scale, whichever branch is unfolded.
    const all = this.plies + 1;
    const scaleFor = (/** @type {number} */ count) => inside / (count * pitch);
    const roomy = Math.min(scaleForWidth(rows.slice(0, 2), room.width), scaleFor(all));
    this.scale = Math.min(
      clamp(roomy, sizes.legible, sizes.largest),
      Math.max(scaleFor(Math.min(all, FEWEST_ROWS)), SMALLEST_WHOLE.tree),
    );
    unfolding.rows = Math.max(Math.floor(scaleFor(1) / this.scale + 0.01), FEWEST_ROWS);
    const spare = inside / this.scale / Math.min(all, unfolding.rows) - pitch;
    this.extraGap = clamp(spare, 0, sizes.extraGap) + this.gap;
    if (this.grows) {
      unfolding.base = new Set(["r"]);
      return;
    }
    // Keep the top plies that leave room for the current branch beside them.
    for (let plies = Math.min(rows.length, unfolding.rows) - 1; plies > 0; plies--) {
      unfolding.base = new Set([...this.wished].filter((id) => plyOf(id) < plies));
      if (scaleForWidth(this.rowsWith(unfolding.base), room.width) >= 1.4 * this.scale) break;
    }
  }

  /**
   * The plan for one step.
   * @param {(id: string) => Look} lookOf
   * @param {Focus | null} focus null to leave no ply out
   * @returns {Plan}
   */
  planAt(lookOf, focus, unfolding = this.unfolding) {
    /** @param {string} id */
    const isThere = (id) =>
      !this.grows || (lookOf(parentOf(id)).below !== 0 && !lookOf(id).isAbsent);
    const childrenOf = unfolding.childrenAt(this.glyphs, focus, isThere);
    const ids = ["r"];
    for (const id of ids) ids.push(...childrenOf(id)); // the list grows as it is read

    // A small folded tree moves anyway, so it makes room for labels only where they are. Any
    // other leaves room for them everywhere, so that no node moves.
    const isStill = this.whole || ids.length > MOST_ANIMATED;
    /** @param {string} id */
    const plateOf = (id) => {
      const look = lookOf(id);
      // A caption is there for one step, so no room is kept for it.
      if (look.isCaptioned && look.window) return plateSize(look.window);
      this.geometryOf(id).makeRoom(look);
      // In a tree that grows, the labels are on the children of the current node.
      const isNear = () => isWithin(unfolding.reveal, this.grows ? parentOf(id) : id);
      return isStill || look.window || isNear() ? this.plateRoom(id) : [0, 0];
    };
    const sizes = ids.map((id) => {
      const [width, height] = plateOf(id);
      const { valueRoom, foldRoom } = this.geometryOf(id);
      return `${id} ${width} ${height} ${valueRoom} ${foldRoom}`;
    });
    return { childrenOf, plateOf, summary: sizes.join() };
  }

  /**
   * The plan for all that a growing tree has so far, or null if that does not fit.
   * @param {(id: string) => Look} lookOf @param {Room} room
   */
  planForAll(lookOf, room) {
    const all = new Unfolding(new Set(Object.keys(this.glyphs)));
    all.chosen = this.unfolding.chosen;
    const plan = this.planAt(lookOf, null, all);
    const rows = this.layOutRows(plan.childrenOf, plan.plateOf);
    const fits = scaleForWidth(rows, room.width) >= SMALLEST_WHOLE.growing;
    return fits && rows.length <= this.unfolding.rows ? plan : null;
  }

  /** A tree that grows is drawn large at first, and smaller as it needs. @param {Row[]} rows @param {Room} room */
  zoomToFit(rows, room) {
    const widths = rows.map((row) => 0.99 * scaleForWidth([row], room.width));
    // The last row's handles hang below it.
    const [inside, height] = [room.height - 2 * MARGIN, tightHeight(rows) + SMALLEST_GAP];
    this.scale = clamp(
      Math.min(...widths, inside / height),
      SMALLEST_WHOLE.tree,
      this.sizes.legible * 1.1,
    );
    this.extraGap = clamp((inside / this.scale - height) / rows.length, 0, SMALLEST_GAP);
  }

  /** Give rows their final places, using any width and height to spare. @param {Row[]} rows @param {Room} room */
  place(rows, room) {
    if (this.whole) {
      const { sizes } = this;
      const [inside, gaps] = [room.height - 2 * MARGIN, Math.max(rows.length - 1, 1)];
      const byHeight = Math.min(inside / (tightHeight(rows) + gaps * this.gap), sizes.largest);
      const byWidth = scaleForWidth(rows, room.width);
      this.overflows = this.scrolls && byWidth < SMALLEST_TAPPED;
      const scale = Math.min(this.overflows ? sizes.legible : byWidth, byHeight);
      this.scale = Math.max(scale, SMALLEST_SCALE);
      spread(rows, this.scale, room, sizes.widest);
      const spare = (inside - 2 * MARGIN) / this.scale - tightHeight(rows);
      this.extraGap = clamp(spare / gaps, 0, sizes.extraGap / this.scale);
    } else {
      if (this.grows) this.zoomToFit(rows, room);
      slideIntoRoom(rows, this.scale, room);
    }
    stack(rows, this.extraGap);
  }
}
