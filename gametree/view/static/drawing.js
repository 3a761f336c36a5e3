// The SVG of a laid-out tree. It keeps each node's element, and changes only what has changed.

import { clamp, svg, Tween } from "./dom.js";
import { isWithin, parentOf } from "./layout.js";
import { isBoard, NodeView, reach } from "./node.js";
import { Overlay } from "./overlay.js";

/** @import {Box} from "./framing.js" */
/** @import {Place} from "./layout.js" */
/** @import {Focus, Glyph, Look} from "./types.js" */

export const MOST_ANIMATED = 250;
const READABLE = 0.85; // below this scale, whatever has room is enlarged to match it

export class Drawing {
  /** @type {Map<string, NodeView>} */
  views = new Map();
  /** @type {Place[]} breadth first */
  places = [];
  box = { left: 0, right: 1, top: 0, bottom: 1 };
  pitch = 0;
  boost = 1;
  /** @type {Focus | null} */
  focus = null;
  tween = new Tween();
  edges = svg("g");
  nodes = svg("g");
  overlay = svg("g", { class: "gt-overlay" });
  element = svg("g", {}, this.edges, this.nodes, this.overlay);

  /**
   * @param {{places: Place[], box: Box, pitch: number, scale: number}} plan
   * @param {Record<string, Glyph>} glyphs
   * @param {boolean} smooth
   */
  arrange({ places, box, pitch, scale }, glyphs, smooth) {
    Object.assign(this, { places, box, pitch });
    this.boost = isBoard(glyphs.r) ? 1.08 : Math.max(READABLE / scale, 1);
    const wanted = new Set(places.map(({ id }) => id));
    for (const [id, view] of this.views) {
      if (wanted.has(id) && view.glyph === glyphs[id]) continue;
      view.element.remove();
      view.edge.remove();
      this.views.delete(id);
    }
    const sizes = this.sizes(glyphs);
    const moves = places.map(({ id, x, ply }) => {
      const parent = this.views.get(parentOf(id));
      const view = this.views.get(id) ?? this.add(id, glyphs[id], parent);
      view.size = sizes[ply];
      return { view, parent, from: [view.x, view.y], to: [x, ply * pitch] };
    });
    /** @param {number} t */
    const draw = (t) => {
      for (const { view, parent, from, to } of moves) {
        view.moveTo(from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]), parent);
      }
      this.annotate();
    };
    this.tween.run(draw, smooth && places.length <= MOST_ANIMATED);
  }

  /** How much each ply's nodes can grow without touching. @param {Record<string, Glyph>} glyphs */
  sizes(glyphs) {
    /** @type {number[]} */
    const sizes = [];
    for (const [i, { id, x, ply }] of this.places.entries()) {
      sizes[ply] ??= isBoard(glyphs.r) ? 1 : clamp(this.pitch / 72, 1, this.boost);
      const next = this.places[i + 1];
      if (next?.ply !== ply) continue;
      const needed = reach(glyphs[id])[1] + reach(glyphs[next.id])[0];
      sizes[ply] = clamp((next.x - x) / needed, 1, sizes[ply]);
    }
    return sizes;
  }

  /** A new node grows out of its parent. @param {string} id @param {Glyph} glyph @param {NodeView} [parent] */
  add(id, glyph, parent) {
    const view = new NodeView(id, glyph);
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

  /** A node's neighbourhood, from its parent's row to its children's. @param {string} id */
  around(id, beside = 170) {
    const shown = this.nearest(id);
    const { x, ply } = this.places.find((place) => place.id === shown) ?? this.places[0];
    const { box, pitch } = this;
    return {
      left: Math.max(x - beside, box.left),
      right: Math.min(x + beside, box.right),
      top: Math.max((ply - 1) * pitch - 50, box.top),
      bottom: Math.min((ply + 1) * pitch + 75, box.bottom),
    };
  }

  /** @param {(id: string) => Look} lookOf @param {Focus | null} focus */
  paint(lookOf, focus) {
    this.focus = focus;
    const current = focus && this.nearest(focus.node);
    const [top, end] = focus?.line ?? [];
    for (const [id, view] of this.views) {
      view.paint(lookOf(id));
      view.setFolded(!this.views.has(`${id}.0`));
      const active = Boolean(focus && isWithin(focus.child ?? focus.node, id));
      const best = Boolean(end && isWithin(end, id) && id.length > top.length);
      view.element.classList.toggle("gt-current", id === current);
      view.edge.classList.toggle("gt-active", active);
      view.edge.classList.toggle("gt-best", best);
    }
    this.annotate();
  }

  annotate() {
    const { focus } = this;
    const overlay = new Overlay([...this.views.values()], this.box, this.boost);
    const from = focus?.pointer && this.views.get(focus.pointer.from);
    const to = focus && this.views.get(this.nearest(focus.node));
    for (const view of this.views.values()) {
      if (view.look?.window) overlay.window(view, view.look.window, view === from);
    }
    if (focus?.pointer && from && to && from !== to) {
      if (isWithin(focus.node, focus.pointer.from)) overlay.pointer(from, to, focus.pointer.text);
      else overlay.reference(to, from, focus.pointer.text);
    }
    this.overlay.replaceChildren(...overlay.parts);
  }
}
