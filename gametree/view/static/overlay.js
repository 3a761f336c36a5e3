// What lies above the tree: the arrow that explains a step, and captions that cover nothing.

import { svg } from "./dom.js";
import { contains, overlap } from "./framing.js";
import { plateSize, TEXT_SIZE, textWidth } from "./geometry.js";
import { isWithin, plyOf } from "./layout.js";

/** @import {Drawing} from "./drawing.js" */
/** @import {Box} from "./framing.js" */
/** @import {NodeView} from "./node.js" */
/** @import {Focus, Look} from "./types.js" */

const CAPTION_HEIGHT = 19;
const BENDS = [20, 70, 130]; // how far an arrow may swing out
const FURTHEST = 150; // that a caption may be from the point that it explains

/** The places to try for a caption, nearest first. A step up or down counts double. */
const OFFSETS = (() => {
  const offsets = [];
  for (let dy = -FURTHEST; dy <= FURTHEST; dy += 3) {
    for (let dx = -FURTHEST; dx <= FURTHEST; dx += 12) {
      offsets.push({ dx, dy, distance: Math.hypot(dx, 2 * dy) });
    }
  }
  return offsets.sort((a, b) => a.distance - b.distance);
})();

/** @param {{x1: number, y1: number, x2: number, y2: number}} edge @param {Box} box */
function crosses({ x1, y1, x2, y2 }, { left, right, top, bottom }) {
  if (y2 <= top || y1 >= bottom || y1 === y2) return false;
  const xs = [Math.max(top, y1), Math.min(bottom, y2)].map(
    (y) => x1 + ((y - y1) / (y2 - y1)) * (x2 - x1),
  );
  return Math.min(...xs) < right && Math.max(...xs) > left;
}

/** @param {number} x @param {number} y @param {number} radius @returns {Box} */
const square = (x, y, radius) => ({
  left: x - radius,
  right: x + radius,
  top: y - radius,
  bottom: y + radius,
});

/** @param {number[]} curve @param {number} t from 0 at its start to 1 at its tip @returns {[number, number]} */
function pointOn([x1, y1, xc, yc, x2, y2], t) {
  const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
  return [a * x1 + b * xc + c * x2, a * y1 + b * yc + c * y2];
}

/**
 * A curve from a node to one below it. On the right it starts at the labels, if there are any.
 * @param {NodeView} from @param {NodeView} to
 * @param {number} side −1 for the left, and 1 for the right
 * @param {number} bend how far it swings out
 */
function curveDown({ geometry, size, place, look }, to, side, bend) {
  let [dx, dy] = [side * (geometry.valueWidth(look?.bounds ?? "") / 2 + 3), geometry.foot - 10];
  if (side > 0 && look?.window) {
    const [width, height] = plateSize(look.window);
    [dx, dy] = [geometry.plateLeft(height) + width / 2, height - geometry.half[1] + 2];
  }
  const [x1, y1] = [place.x + dx * size, place.y + dy * size];
  const aside = Math.max(0.7 * to.geometry.half[0] + 2, to.geometry.headingWidth / 2 + 9);
  const x2 = to.place.x + side * aside * to.size;
  const y2 = to.place.y - (to.geometry.half[1] + 2) * to.size;
  const outer = side > 0 ? Math.max(x1, x2) : Math.min(x1, x2);
  return [x1, y1, outer + side * (bend - Math.abs(x1 - x2) * 0.12), y1 + 0.4 * (y2 - y1), x2, y2];
}

class Overlay {
  /** @type {SVGElement[]} */
  parts = [];

  /**
   * @param {NodeView[]} views
   * @param {Box} frame the part of the picture that is in view
   * @param {Box[]} headings of the rows
   */
  constructor(views, frame, headings) {
    this.frame = frame;
    this.edges = views.flatMap((view) => {
      if (!view.parent) return [];
      const edge = view.edgeBetween(view.parent.place, view.place);
      // Only an edge in view can be hidden by a caption, but a cut's mark is wider than its edge.
      if (!crosses(edge, frame) && !view.look?.cut) return [];
      return [{ ...edge, isMarked: view.edge.matches(".gt-best, .gt-active, .gt-cut"), view }];
    });
    const cuts = this.edges.filter(({ view }) => view.look?.cut);
    this.obstacles = [
      ...headings,
      ...views.map((view) => view.extent),
      ...cuts.map(({ mark: [x, y], view }) => square(x, y, 10 * view.size)),
    ].filter((box) => overlap(box, frame));
  }

  /**
   * Words in the free place that is nearest to a point, and hides the fewest edges.
   * If there is no free place they are left out, since the sentence says the same.
   * @param {string} kind @param {string} text @param {number[]} point @param {number} size
   */
  caption(kind, text, [x, y], size) {
    const { frame } = this;
    const [width, height] = [(textWidth(text, TEXT_SIZE.name) + 8) * size, CAPTION_HEIGHT * size];
    const reach = square(x, y, FURTHEST * size + width);
    const near = this.obstacles.filter((box) => overlap(box, reach));
    let best = { cost: Number.POSITIVE_INFINITY, box: frame };
    for (const { dx, dy, distance } of OFFSETS) {
      if (distance >= best.cost) break;
      const [left, top] = [x + dx * size - (dx < 0 ? width : 0), y + dy * size - height / 2];
      const box = { left, right: left + width, top, bottom: top + height };
      if (!contains(frame, box) || near.some((other) => overlap(box, other))) continue;
      let cost = distance;
      for (const edge of this.edges) if (crosses(edge, box)) cost += edge.isMarked ? 70 : 20;
      if (cost < best.cost) best = { cost, box };
    }
    if (best.box === frame) return;
    const { left, top } = best.box;
    this.obstacles.push(best.box);
    this.parts.push(
      svg(
        "g",
        { class: `gt-caption ${kind}`, transform: `translate(${left} ${top}) scale(${size})` },
        svg("rect", { width: width / size, height: CAPTION_HEIGHT, rx: 5 }),
        svg(
          "text",
          { x: width / size / 2, y: CAPTION_HEIGHT / 2, "font-size": TEXT_SIZE.name },
          text,
        ),
      ),
    );
  }

  /** @param {number[]} curve the start, the point that bends it, and the tip @param {number} size */
  arrow([x1, y1, xc, yc, x2, y2], size) {
    const turn = (Math.atan2(y2 - yc, x2 - xc) * 180) / Math.PI;
    const head = `translate(${x2} ${y2}) rotate(${turn}) scale(${size})`;
    this.obstacles.push(square(x2, y2, 10 * size));
    this.parts.push(
      svg(
        "g",
        { class: "gt-pointer" },
        svg("path", { class: "gt-shaft", d: `M${x1} ${y1}Q${xc} ${yc} ${x2} ${y2}` }),
        svg("path", { d: "M2 0l-12-5.5v11z", transform: head }),
      ),
    );
  }

  /** An arrow to a node on another branch, which carries the words itself. @param {NodeView} from @param {NodeView} to */
  reference(from, to) {
    const way = to.place.x < from.place.x ? -1 : 1;
    const [[x1, y1], [x2, y2]] = [from, to].map(({ place, geometry: { half }, size }, isTip) => [
      place.x + (isTip ? -way : way) * 0.8 * half[0] * size,
      place.y - half[1] * size - 3,
    ]);
    const rise = Math.min(20 + Math.abs(x2 - x1) / 6, 56);
    this.arrow([x1, y1, (x1 + x2) / 2, Math.min(y1, y2) - rise, x2, y2], to.size);
  }

  /** An arrow down from an ancestor, by the way that crosses the least. @param {NodeView} from @param {NodeView} to @param {string} text */
  pointer(from, to, text) {
    const outerSide = to.place.x > from.place.x ? 1 : -1;
    const [top, bottom] = [from.extent.top, to.extent.top];
    const between = this.obstacles.filter((box) => box.top > top && box.bottom < bottom);
    /** @param {number[]} curve */
    const crossings = (curve) =>
      Array.from({ length: 17 }, (_, i) => square(...pointOn(curve, 0.1 + i / 20), 1)).filter(
        (dot) => !overlap(dot, this.frame) || between.some((box) => overlap(dot, box)),
      ).length;
    const [{ curve }] = [outerSide, -outerSide]
      .flatMap((side) => BENDS.map((bend) => ({ curve: curveDown(from, to, side, bend), bend })))
      .map(({ curve, bend }) => ({ curve, cost: crossings(curve) + bend / 70 }))
      .sort((a, b) => a.cost - b.cost);
    this.arrow(curve, to.size);
    this.caption("gt-reason", text, pointOn(curve, 0.5), from.size);
  }
}

/**
 * An arrow to another branch has its words on the node there, so that they cannot be taken for a
 * neighbour's. The last word goes on a second line.
 * @param {(id: string) => Look} lookOf @param {Focus | null} focus @returns {(id: string) => Look}
 */
export function withCaption(lookOf, focus) {
  if (!focus?.pointer || isWithin(focus.node, focus.pointer.from)) return lookOf;
  const { from, text } = focus.pointer;
  const window = text.split(/ (?=\S+$)/);
  return (id) => (id === from ? { ...lookOf(id), window, isCaptioned: true } : lookOf(id));
}

/**
 * Draw what explains a step.
 * @param {Drawing} drawing @param {Focus | null} focus @param {Box} frame @param {Box[]} headings
 */
export function annotate(drawing, focus, frame, headings) {
  const skipping = drawing.marked("gt-skips");
  const source = focus?.pointer && drawing.views.get(focus.pointer.from);
  if (!source && !skipping.length) return drawing.overlay.replaceChildren();
  const overlay = new Overlay([...drawing.views.values()], frame, headings);
  const current = focus && drawing.viewOf(focus.node);
  if (focus?.pointer && source && current && source !== current) {
    if (!isWithin(focus.node, focus.pointer.from)) overlay.reference(current, source);
    else overlay.pointer(source, current, focus.pointer.text);
  }
  for (const { id, parent, place, size } of skipping) {
    const moves = plyOf(id) - plyOf(parent?.id ?? "r");
    overlay.caption("gt-skipped", `${moves} moves later`, [place.x, place.y], size);
  }
  drawing.overlay.replaceChildren(...overlay.parts);
}
