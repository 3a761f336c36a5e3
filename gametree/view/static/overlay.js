// What floats above the tree: the open nodes' windows, and the arrow from a cut's cause.

import { clamp, svg } from "./dom.js";
import { isBoard } from "./node.js";

/** @import {Box} from "./framing.js" */
/** @import {NodeView} from "./node.js" */

/** @param {string} text */
export const plateWidth = (text) => text.length * 7.6 + 16;

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * Text on a rounded plate, in the first of some places that hides the least.
 * @param {string} kind
 * @param {string} text
 * @param {number} size
 * @param {number[][]} places each the x and y of an end, the way it extends, and any extra cost
 * @param {(box: Box) => number} cost
 */
function plate(kind, text, size, places, cost) {
  const width = plateWidth(text);
  const [box] = places
    .map(([x, y, way, handicap = 0]) => {
      const left = way < 0 ? x - width * size : x;
      const box = { left, right: left + width * size, top: y - 11 * size, bottom: y + 11 * size };
      return { ...box, cost: cost(box) + handicap };
    })
    .sort((a, b) => a.cost - b.cost);
  const element = svg(
    "g",
    { class: `gt-plate ${kind}`, transform: `translate(${box.left} ${box.top}) scale(${size})` },
    svg("rect", { width, height: 22, rx: 11 }),
    svg("text", { x: width / 2, y: 11 }, text),
  );
  return { element, box };
}

export class Overlay {
  /** @type {SVGElement[]} */
  parts = [];
  /** @type {Box[]} */
  plates = [];

  /**
   * @param {NodeView[]} views
   * @param {Box} edges of the picture
   * @param {number} size how much to enlarge text
   */
  constructor(views, edges, size) {
    this.obstacles = views.map((view) => ({ view, extent: view.extent }));
    this.edges = edges;
    this.size = size;
  }

  /** How much a box would hide. @param {Box} box @param {number} perEdge */
  cost(box, perEdge) {
    let cost = box.left < this.edges.left - 30 || box.right > this.edges.right ? 20 : 0;
    cost += 20 * this.plates.filter((other) => overlap(box, other)).length;
    for (const { view, extent } of this.obstacles) {
      if (overlap(box, extent)) cost += 5;
      if (perEdge && view.edgeCrosses(box)) cost += view.isMarked ? 3 * perEdge : perEdge;
    }
    return cost;
  }

  /** @param {string} kind @param {string} text @param {number[][]} places @param {number} perEdge */
  add(kind, text, places, perEdge) {
    const { element, box } = plate(kind, text, this.size, places, (at) => this.cost(at, perEdge));
    this.parts.push(element);
    this.plates.push(box);
    return box;
  }

  /** A window, beside its node if there is room. @param {NodeView} view @param {string} text @param {boolean} isCause */
  window(view, text, isCause) {
    const { right, top } = view.extent;
    const above = top - 12 * this.size;
    const places = [
      [right + 5, view.y - 8, 1],
      [view.x + 10, above, 1],
      [view.x - 10, above, -1],
    ];
    const kind = isCause ? "gt-window gt-cause" : "gt-window";
    const box = this.add(kind, text, places, 0);
    // A stalk, because the plate may lie as near to a neighbour.
    const x1 = clamp(view.x, box.left + 11 * this.size, box.right - 11 * this.size);
    const [dx, dy] = [x1 - view.x, (box.top + box.bottom) / 2 - view.y];
    const [wide, tall] = isBoard(view.glyph) ? view.half : [12, 16];
    const t = view.size / Math.max(Math.abs(dx) / wide, Math.abs(dy) / tall);
    const d = `M${view.x + t * dx} ${view.y + t * dy}l${(1 - t) * dx} ${(1 - t) * dy}`;
    this.parts.unshift(svg("path", { class: isCause ? "gt-stalk gt-cause" : "gt-stalk", d }));
  }

  /** An arrow back to a node on another branch. @param {NodeView} from @param {NodeView} to @param {string} text */
  reference(from, to, text) {
    const way = to.x < from.x ? -1 : 1;
    const [x1, y1] = [from.x + way * (from.half[0] * from.size + 4), from.y + 6];
    const [x2, y2] = [to.x - way * (to.half[0] * to.size + 4), to.y + 6];
    const [xc, yc] = [(x1 + x2) / 2, Math.max(y1, y2) + Math.min(Math.abs(x2 - x1) / 3, 70)];
    this.arrow([x1, y1, xc, yc, x2, y2]);
    const places = [30, 60, 80, -40].map((drop) => [x2 - way * 14, y2 + drop, -way]);
    this.add("gt-reason", text, places, 1);
  }

  /** @param {number[]} curve the start, the point that bends it, and the tip */
  arrow([x1, y1, xc, yc, x2, y2]) {
    const turn = (Math.atan2(y2 - yc, x2 - xc) * 180) / Math.PI;
    const head = `translate(${x2} ${y2}) rotate(${turn}) scale(${this.size})`;
    this.parts.unshift(
      svg(
        "g",
        { class: "gt-pointer" },
        svg("path", { class: "gt-shaft", d: `M${x1} ${y1}Q${xc} ${yc} ${x2} ${y2}` }),
        svg("path", { d: "M2 0l-12-5.5v11z", transform: head }),
      ),
    );
  }

  /** An arrow down from an ancestor. @param {NodeView} from @param {NodeView} to @param {string} text */
  pointer(from, to, text) {
    const [x1, y1] = [from.x - 10, from.y + from.foot + 3];
    const [x2, y2] = [to.x - 15, to.y - to.halfHeight - 4];
    const [xc, yc] = [Math.min(x1, x2) - 14 + Math.abs(x1 - x2) * 0.12, (y1 + y2) / 2];
    this.arrow([x1, y1, xc, yc, x2, y2]);
    const along = [0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.3, 0.7, 0.2, 0.8, 0.1].flatMap((t) => {
      const [x, y] = [(1 - t) ** 2 * x1 + 2 * t * (1 - t) * xc + t ** 2 * x2, y1 + t * (y2 - y1)];
      return [
        [x - 4, y, -1],
        [x + 8, y, 1],
      ];
    });
    const { left, right, top } = from.extent;
    const besideCause = [
      [right + 5, from.y + 18 * this.size, 1],
      [left - 24, from.y, -1, 1.5],
      [from.x - 10, top - 12 * this.size, -1, 1.5],
    ];
    this.add("gt-reason", text, [...along, ...besideCause], 1);
  }
}
