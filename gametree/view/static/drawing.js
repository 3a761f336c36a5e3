// The SVG of a laid-out tree. It keeps each node's element, and changes only what has changed.

import { svg, Tween } from "./dom.js";
import { overlap } from "./framing.js";
import { parentOf, plyOf } from "./layout.js";
import { NodeView } from "./node.js";

/** @import {Row} from "./arrangement.js" */
/** @import {Box} from "./framing.js" */
/** @import {Geometry} from "./geometry.js" */
/** @import {Focus, Look} from "./types.js" */

export const MOST_ANIMATED = 250;
const OVERHANG = 40; // how far a stroke, a shadow or a star may reach beyond a node or an edge

export class Drawing {
  /** @type {Map<string, NodeView>} */
  views = new Map();
  /** @type {Set<string>} the nodes that have something drawn below them */
  unfolded = new Set();
  /** @type {Map<string, NodeView[]>} for each class that `mark` sets, the nodes that have it */
  marks = new Map();
  tween = new Tween();
  edges = svg("g");
  nodes = svg("g");
  overlay = svg("g", { class: "gt-overlay" });
  element = svg("g", {}, this.edges, this.nodes, this.overlay);

  get isLarge() {
    return this.views.size > MOST_ANIMATED;
  }

  /** @param {Row[]} rows @param {(id: string) => Geometry} geometryOf @param {boolean} smooth */
  arrange(rows, geometryOf, smooth) {
    const places = rows.flatMap((row) => row.places.map((place) => ({ ...place, row })));
    const wanted = new Set(places.map(({ id }) => id));
    this.unfolded = new Set(places.map(({ parent }) => parent));
    for (const [id, view] of this.views) {
      if (wanted.has(id) && view.geometry === geometryOf(id)) continue;
      view.element.remove();
      view.edge.remove();
      this.views.delete(id);
    }
    const moves = places.map(({ id, parent, x, row }) => {
      const above = this.views.get(parent);
      const view = this.views.get(id) ?? this.add(id, geometryOf(id), above);
      view.setPlace(above, { x, y: row.y }, row.size);
      return { view, x: view.x, y: view.y };
    });
    const skipping = [...this.views.values()].filter(
      ({ id, parent }) => parent && plyOf(id) > plyOf(parent.id) + 1,
    );
    this.mark("gt-skips", "edge", skipping);
    /** @param {number} t */
    const draw = (t) => {
      for (const { view, x, y } of moves) {
        view.moveTo(x + t * (view.place.x - x), y + t * (view.place.y - y));
      }
    };
    this.tween.run(draw, smooth && !this.isLarge);
  }

  /** A new node grows out of its parent. @param {string} id @param {Geometry} geometry @param {NodeView} [parent] */
  add(id, geometry, parent) {
    const view = new NodeView(id, geometry);
    [view.x, view.y] = [parent?.x ?? 0, parent?.y ?? 0];
    this.views.set(id, view);
    this.nodes.append(view.element);
    if (parent) this.edges.append(view.edge);
    return view;
  }

  /** The node itself if it is drawn, or else the folded ancestor that hides it. @param {string} id */
  nearest(id) {
    let shown = id;
    while (shown && !this.views.has(shown)) shown = parentOf(shown);
    return shown;
  }

  /** The view of the nearest node that is drawn. @param {string} id */
  viewOf(id) {
    return /** @type {NodeView} */ (this.views.get(this.nearest(id) || "r"));
  }

  /** The nodes that are drawn on the way from a node up to the root. @param {string} [id] */
  pathUpFrom(id = "") {
    const path = [];
    for (let up = id; up; up = parentOf(up)) path.push(this.views.get(up));
    return path.filter((view) => view !== undefined);
  }

  /** The nodes that have a class. @param {string} name */
  marked(name) {
    return this.marks.get(name) ?? [];
  }

  /**
   * Give a class to some nodes or to their edges, and take it from the others that have it.
   * @param {string} name @param {"element" | "edge"} part @param {NodeView[]} views
   */
  mark(name, part, views) {
    const wanted = new Set(views);
    for (const view of [...this.marked(name), ...views]) {
      view[part].classList.toggle(name, wanted.has(view));
    }
    this.marks.set(name, views);
  }

  /** @param {(id: string) => Look} lookOf @param {Focus | null} focus */
  paint(lookOf, focus) {
    for (const view of this.views.values()) {
      view.paint(lookOf(view.id));
      view.setFolded(!this.unfolded.has(view.id));
    }
    const cause = this.views.get(focus?.pointer?.from ?? "");
    const [top, end] = focus?.line ?? [];
    const best = this.pathUpFrom(end).filter(({ id }) => id.length > top.length);
    this.mark("gt-current", "element", focus ? [this.viewOf(focus.node)] : []);
    this.mark("gt-cause", "element", cause ? [cause] : []);
    this.mark("gt-active", "edge", this.pathUpFrom(focus?.child ?? focus?.node));
    this.mark("gt-best", "edge", best);
  }

  /**
   * Hide the nodes and edges that are out of view, so that the browser spends no time on them.
   * A small tree is left whole, because its nodes may be on their way to their places.
   * @param {Box} frame the part of the picture that is in view
   */
  hideOutside({ left, right, top, bottom }) {
    const near = {
      left: left - OVERHANG,
      right: right + OVERHANG,
      top: top - OVERHANG,
      bottom: bottom + OVERHANG,
    };
    const isSmall = !this.isLarge;
    for (const view of this.views.values()) {
      view.setShown(isSmall || overlap(view.extent, near), isSmall || overlap(view.edgeBox, near));
    }
  }
}
