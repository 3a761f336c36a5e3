// Placing the unfolded part of a tree: each subtree as close to its left neighbour as their
// outlines allow, and each parent midway above its children (Reingold and Tilford, 1981).

/** @typedef {{id: string, x: number, ply: number}} Place */
/** @typedef {{places: Place[], left: number, right: number, plies: number}} Layout */

/** @param {string} id */
export const parentOf = (id) => id.slice(0, Math.max(id.lastIndexOf("."), 0));

/** Whether `id` is `top` or lies below it. @param {string} id @param {string} top */
export const isWithin = (id, top) => id === top || id.startsWith(`${top}.`);

/**
 * @param {(id: string) => string[]} childrenOf the children that are to be drawn
 * @param {(id: string) => number[]} reachOf the room that a node needs to its left and right
 * @returns {Layout} the root is at x = 0
 */
export function layOut(childrenOf, reachOf) {
  /** @type {Map<string, number>} how far each node is to the right of its parent */
  const offsets = new Map();

  /** A subtree's outline, ply by ply. @param {string} id @returns {number[][]} */
  function outline(id) {
    /** @type {number[][]} */
    const merged = [];
    const children = childrenOf(id);
    const shifts = children.map((child) => {
      const next = outline(child);
      const overlaps = merged.slice(0, next.length).map(([, right], ply) => right - next[ply][0]);
      const shift = Math.max(0, ...overlaps);
      next.forEach(([left, right], ply) => {
        merged[ply] = [merged[ply]?.[0] ?? left + shift, right + shift];
      });
      return shift;
    });
    const middle = (shifts.at(-1) ?? 0) / 2;
    for (const [i, child] of children.entries()) offsets.set(child, shifts[i] - middle);
    const [left, right] = reachOf(id);
    return [[-left, right], ...merged.map((edges) => edges.map((edge) => edge - middle))];
  }

  const edges = outline("r");
  const places = [{ id: "r", x: 0, ply: 0 }];
  for (const { id, x, ply } of places) {
    for (const child of childrenOf(id)) {
      places.push({ id: child, x: x + (offsets.get(child) ?? 0), ply: ply + 1 });
    }
  }
  return {
    places,
    left: Math.min(...edges.map(([left]) => left)),
    right: Math.max(...edges.map(([, right]) => right)),
    plies: edges.length - 1,
  };
}
