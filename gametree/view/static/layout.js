// Placing the unfolded part of a tree: each subtree as close to its left neighbour as their
// outlines allow, and each parent midway above its children (Reingold and Tilford, 1981).

/** @import {Footprint} from "./geometry.js" */

/** @typedef {Footprint & {id: string, parent: string, x: number}} Place */

const COUSIN_GAP = 4; // so that it is plain which leaves are siblings

/** @param {string} id */
export const parentOf = (id) => id.slice(0, Math.max(id.lastIndexOf("."), 0));

/** How many moves a node is from the root. @param {string} id */
export const plyOf = (id) => id.split(".").length - 1;

/** Whether `id` is `top` or lies below it. @param {string} id @param {string} top */
export const isWithin = (id, top) => id === top || id.startsWith(`${top}.`);

/**
 * @param {(id: string) => string[]} childrenOf the children that are to be drawn
 * @param {(id: string, folded: boolean) => Footprint} footprintOf
 * @returns {Place[][]} row by row, with the root at x = 0
 */
export function layOut(childrenOf, footprintOf) {
  /** @type {Map<string, Place[]>} each node's children, with an x that is relative to its own */
  const families = new Map();

  /** A node, and its subtree's left and right edge in each band. @param {string} id @param {string} parent */
  function outline(id, parent) {
    /** @type {number[][]} */
    const merged = [];
    /** @type {Place[]} */
    const children = childrenOf(id).map((child) => {
      const { place, edges } = outline(child, id);
      const overlaps = merged
        .slice(0, edges.length)
        .map(([, right], i) => right - edges[i][0] + (i < place.bands.length ? 0 : COUSIN_GAP));
      place.x = Math.max(0, ...overlaps);
      edges.forEach(([left, right], i) => {
        merged[i] = [merged[i]?.[0] ?? left + place.x, right + place.x];
      });
      return place;
    });
    const middle = (children.at(-1)?.x ?? 0) / 2;
    for (const child of children) child.x -= middle;
    families.set(id, children);
    const place = { id, parent, x: 0, ...footprintOf(id, !children.length) };
    return { place, edges: [...place.bands, ...merged.map((band) => band.map((x) => x - middle))] };
  }

  const rows = [];
  for (let row = [outline("r", "").place]; row.length; ) {
    rows.push(row);
    row = row.flatMap(({ id, x }) =>
      (families.get(id) ?? []).map((child) => ({ ...child, x: x + child.x })),
    );
  }
  return rows;
}
