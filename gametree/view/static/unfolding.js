// Which nodes of a tree are drawn. A tree that is too big to show whole is unfolded along the
// current branch. If that branch is too long as well, the plies in its middle are left out.

import { isWithin, parentOf, plyOf } from "./layout.js";

/** @import {Focus, Glyph} from "./types.js" */

/** @type {WeakMap<Glyph, string[]>} kept, because a new string is slow to look up */
const idsBelow = new WeakMap();

/** The children of a node that the browser has. @param {Record<string, Glyph>} glyphs @param {string} id */
export function knownChildren(glyphs, id) {
  const glyph = glyphs[id];
  const ids =
    idsBelow.get(glyph) ?? Array.from({ length: glyph.width }, (_, place) => `${id}.${place}`);
  idsBelow.set(glyph, ids);
  return ids.filter((child) => glyphs[child]);
}

export class Unfolding {
  /** @type {Map<string, boolean>} what the user has unfolded (true) or folded */
  chosen = new Map();
  /** The node down to which the current branch is unfolded. */
  reveal = "r";
  /** How many rows there is room for. */
  rows = Number.POSITIVE_INFINITY;

  /** @param {Set<string>} base the nodes that are unfolded whatever the current branch is */
  constructor(base = new Set()) {
    this.base = base;
  }

  /**
   * The plies to leave out: those in which nothing happens at this step, as few as possible.
   * @param {Focus} focus
   * @param {number} depth of the current branch
   * @param {string} source where an arrow comes from
   */
  skippedPlies({ node, line }, depth, source) {
    // At the end, the picture may shrink by one row to show every move of the best line.
    const showsWholeLine = line?.[0] === node && line[1] === this.reveal && depth <= this.rows;
    const kept = [0, depth - 1, plyOf(source)];
    if (line) kept.push(plyOf(line[0]), plyOf(line[0]) + 1);
    // The root's moves are the last to go.
    const plies = [...Array.from({ length: depth }, (_, ply) => ply).slice(2), 1];
    const spare = plies.filter((ply) => ply < depth && !kept.includes(ply));
    return new Set(showsWholeLine ? [] : spare.slice(0, Math.max(depth + 2 - this.rows, 0)));
  }

  /**
   * A function that gives the nodes to draw directly below a node.
   * @param {Record<string, Glyph>} glyphs
   * @param {Focus | null} focus null to leave no ply out
   * @param {(id: string) => boolean} isThere whether a node has been added to a tree that grows
   * @returns {(id: string) => string[]}
   */
  childrenAt(glyphs, focus, isThere) {
    /** An exported page may lack the deepest plies. @param {string} id @returns {string} */
    const known = (id) => (glyphs[id] ? id : known(parentOf(id)));
    const [reveal, source] = [this.reveal, focus?.pointer?.from ?? "r"].map(known);
    const skipped = focus ? this.skippedPlies(focus, plyOf(reveal), source) : new Set();
    const firstGap = Math.min(...skipped);
    return (id) => {
      if (!glyphs[id].width) return [];
      let ply = plyOf(id) + 1;
      const ends = [reveal, source].filter((end) => isWithin(parentOf(end), id));
      if (ends.length && skipped.has(ply) && !this.chosen.has(id)) {
        while (skipped.has(ply)) ply++;
        const below = ends.map((end) => end.split(".", ply + 1).join("."));
        return [...new Set(below)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      }
      const isWanted = id === reveal || ends.length || (this.base.has(id) && ply < firstGap);
      return (this.chosen.get(id) ?? isWanted) ? knownChildren(glyphs, id).filter(isThere) : [];
    };
  }
}
