// The SVG of a laid-out tree. It keeps each node's element, and changes only what has changed.

import { svg, Tween } from "./dom.js";
import { isWithin, parentOf, plyOf } from "./layout.js";
import { NodeView } from "./node.js";

/** @import {Row} from "./arrangement.js" */
/** @import {Geometry} from "./geometry.js" */
/** @import {Focus, Look} from "./types.js" */

export const MOST_ANIMATED = 250;

export class Drawing {
  /** @type {Map<string, NodeView>} */
  views = new Map();
  /** @type {Set<string>} the nodes that have something drawn below them */
  unfolded = new Set();
  tween = new Tween();
  edges = svg("g");
  nodes = svg("g");
  overlay = svg("g", { class: "gt-overlay" });
  element = svg("g", {}, this.edges, this.nodes, this.overlay);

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
      [view.parent, view.place, view.size] = [above, { x, y: row.y }, row.size];
      view.edge.classList.toggle("gt-skips", plyOf(id) > plyOf(parent) + 1);
      return { view, x: view.x, y: view.y };
    });
    /** @param {number} t */
    const draw = (t) => {
      for (const { view, x, y } of moves) {
        view.moveTo(x + t * (view.place.x - x), y + t * (view.place.y - y));
      }
    };
    this.tween.run(draw, smooth && places.length <= MOST_ANIMATED);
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

  /** @param {(id: string) => Look} lookOf @param {Focus | null} focus */
  paint(lookOf, focus) {
    const current = focus && this.nearest(focus.node);
    const [top, end] = focus?.line ?? [];
    for (const [id, view] of this.views) {
      view.paint(lookOf(id));
      view.setFolded(!this.unfolded.has(id));
      const active = Boolean(focus && isWithin(focus.child ?? focus.node, id));
      const best = Boolean(end && isWithin(end, id) && id.length > top.length);
      view.element.classList.toggle("gt-current", id === current);
      view.element.classList.toggle("gt-cause", id === focus?.pointer?.from);
      view.edge.classList.toggle("gt-active", active);
      view.edge.classList.toggle("gt-best", best);
    }
  }
}
