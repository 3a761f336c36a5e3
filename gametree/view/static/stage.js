// A tree in a box: how much of it is unfolded, how large it is drawn, and which part is in view.

import {
  boxOf,
  MARGIN,
  Row,
  SMALLEST_GAP,
  scaleForWidth,
  slideIntoRoom,
  spread,
  stack,
  tightHeight,
} from "./arrangement.js";
import { Camera } from "./camera.js";
import { button, clamp, html, setAttributes, svg } from "./dom.js";
import { Drawing, MOST_ANIMATED } from "./drawing.js";
import { framed, including, inView, overlap, scaleToFit, union } from "./framing.js";
import { Geometry, isBoard, plateSize, SANS, textWidth } from "./geometry.js";
import { isWithin, layOut, plyOf } from "./layout.js";
import { annotate } from "./overlay.js";
import { Unfolding } from "./unfolding.js";
import { heightLeftFor } from "./viewport.js";

/** @import {Shot} from "./camera.js" */
/** @import {Box} from "./framing.js" */
/** @import {Focus, Glyph, Look} from "./types.js" */

const SMALLEST_WHOLE = { tree: 0.52, boards: 0.7 }; // a tree that fits at this scale is shown whole
const SMALLEST_TAPPED = 0.68; // a worksheet that would be smaller scrolls sideways
const LEGIBLE = 0.85; // the scale of a tree that is folded, or that scrolls
const FEWEST_ROWS = 5; // the root, its moves, and the current node with its parent and children
const [SHORTEST, TALLEST] = [200, 560]; // pixels

/** Sizes in a notebook's cell, and on a whole screen. */
const SIZES = {
  cell: { largest: 1.15, legible: LEGIBLE, heading: 11, widest: 1.35, extraGap: 60 },
  screen: { largest: 2.6, legible: 1.05, heading: 14, widest: 1.8, extraGap: 160 },
};
const STAGE_ICONS = {
  in: "M3 7h4V3h2v4h4v2H9v4H7V9H3z",
  out: "M3 7h10v2H3z",
  fit: "M0 2h16v12H0zM1.5 3.5v9h13v-9zM4.5 6h7v4h-7z",
  follow:
    "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zM8 2.6a5.4 5.4 0 1 1 0 10.8A5.4 5.4 0 0 1 8 2.6zM8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5z",
};

/**
 * @typedef {object} StageOptions
 * @property {(id: string) => void} pick called for a click on a node
 * @property {(id: string) => Promise<boolean>} [load] fetch a node's children; false if it cannot
 * @property {boolean} [steps] whether it is in a stepper, which has Follow and keys that zoom
 * @property {boolean} [scrolls] whether a wide tree scrolls sideways, and is never folded
 * @property {number} [gap] more room between the rows
 */

export class Stage {
  /** @type {Record<string, Glyph>} */
  glyphs = {};
  /** @type {WeakMap<Glyph, Geometry>} */
  geometries = new WeakMap();
  plies = 0;
  /** @type {Set<string>} unfolded if there is room */
  wished = new Set();
  /** Whether all of `wished` fits. If not, the current branch unfolds as it is needed. */
  whole = true;
  unfolding = new Unfolding();
  following = true;
  /** @type {Focus | null} */
  focus = null;
  /** @type {((id: string) => Look) | null} */
  lookOf = null;
  sizes = SIZES.cell;
  room = { width: 0, height: 0 };
  /** @type {Row[]} */
  rows = [];
  box = { left: 0, right: 1, top: 0, bottom: 1 };
  scale = 1;
  /** The height that is added to each gap between rows. */
  extraGap = 0;
  /** A summary of the layout that is drawn. */
  arranged = "";

  drawing = new Drawing();
  headings = svg("g", { class: "gt-rows" });
  screen = svg(
    "svg",
    { role: "img", "aria-label": "Game tree", "font-family": SANS },
    this.drawing.element,
    this.headings,
  );
  camera = new Camera(this.screen, (shot) => this.shoot(shot));
  frame = html("div", { class: "gt-tree" }, this.screen);
  followButton = button("Follow", () => this.setFollowing(!this.following), {
    icon: STAGE_ICONS.follow,
  });

  /** @param {StageOptions} options @param {AbortSignal} signal */
  constructor(options, signal) {
    this.options = options;
    /** @param {string} label @param {string} icon @param {string} key @param {() => void} action */
    const tool = (label, icon, key, action) =>
      button(label, action, { icon, key: options.steps ? key : "" });
    const tools = html(
      "div",
      { class: "gt-tools" },
      tool("Zoom in", STAGE_ICONS.in, "+", () => this.camera.zoom(1.25)),
      tool("Zoom out", STAGE_ICONS.out, "−", () => this.camera.zoom(0.8)),
      tool("Fit", STAGE_ICONS.fit, "0", () => this.fit()),
      options.steps ? this.followButton : "",
    );
    const hint = html("div", { class: "gt-scroll-hint" }, "Drag sideways to see the whole tree.");
    this.element = html("div", { class: "gt-stage" }, this.frame, tools, hint);
    setAttributes(this.followButton, {
      "aria-pressed": "true",
      title: "Follow: keep the current node unfolded and in view",
    });
    if (options.scrolls) {
      this.camera.limit = (shot) => framed(shot, this.box, this.room, false);
      this.camera.goal = { x: 1e9, y: 0, scale: 1 }; // at the left end, where a search starts
    }
    this.screen.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      const id = target.closest("[data-id]")?.getAttribute("data-id");
      if (id && target.closest(".gt-fold")) this.toggle(id);
      else if (id) options.pick(id);
    });
    // Resizing inside the observer's own call would make it report a loop.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.refit()));
    observer.observe(this.frame);
    signal.addEventListener("abort", () => observer.disconnect());
    window.addEventListener("resize", () => requestAnimationFrame(() => this.refit()), { signal });
  }

  /**
   * @param {Record<string, Glyph>} glyphs by id; more can be added later
   * @param {Iterable<string>} unfolded the nodes to unfold, as far as there is room
   * @param {number} plies how deep the whole tree is
   */
  setTree(glyphs, unfolded, plies) {
    [this.glyphs, this.wished, this.plies] = [glyphs, new Set(unfolded), plies];
    this.refit();
  }

  /** @param {(id: string) => Look} lookOf @param {Focus | null} focus */
  show(lookOf, focus) {
    [this.lookOf, this.focus] = [lookOf, focus];
    if (this.following && focus) this.unfolding.reveal = focus.reveal;
    this.update(true);
  }

  /** @param {boolean} following */
  setFollowing(following) {
    this.following = following;
    this.followButton.setAttribute("aria-pressed", String(following));
    if (following) this.unfolding.chosen.clear();
    if (this.lookOf) this.show(this.lookOf, this.focus);
  }

  /** Use the sizes for a whole screen, or those for a cell. @param {boolean} enlarged */
  setEnlarged(enlarged) {
    this.sizes = enlarged ? SIZES.screen : SIZES.cell;
    this.camera.manual = false;
    this.refit();
  }

  /** Fold or unfold a node. @param {string} id */
  async toggle(id) {
    const unfold = !this.drawing.unfolded.has(id);
    if (!this.glyphs[id].width) return;
    if (unfold && !this.glyphs[`${id}.0`] && !(await this.options.load?.(id))) return;
    this.unfolding.chosen.set(id, unfold);
    this.update(true, id);
  }

  /** Bring all that is unfolded into view, however small that makes it. */
  fit() {
    const scale = Math.min(scaleToFit(this.box, this.room), this.sizes.largest);
    this.camera.manual = Boolean(this.options.scrolls); // or the next tap would zoom in again
    this.camera.moveTo(framed({ x: 0, y: 0, scale }, this.box, this.room, !this.whole), true);
  }

  /** @param {string} id */
  geometryOf(id) {
    const glyph = this.glyphs[id];
    const geometry = this.geometries.get(glyph) ?? new Geometry(glyph);
    this.geometries.set(glyph, geometry);
    return geometry;
  }

  /**
   * The room for a node's labels. One that will be pruned gets as much as the root, or the
   * layout would give the cut away.
   * @param {string} id
   */
  plateRoom(id) {
    const [own, roots] = [id, "r"].map((node) => this.geometryOf(node).plateRoom);
    return this.glyphs[id].width ? own.map((size, i) => Math.max(size, roots[i])) : own;
  }

  /**
   * Lay out some nodes in rows, and name each row's player unless an extra turn has mixed them.
   * @param {(id: string) => string[]} childrenOf
   * @param {(id: string) => number[]} plateOf the width and height to leave for a node's labels
   */
  layOutRows(childrenOf, plateOf) {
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

  /** Decide anew how tall to be, and how much to unfold. */
  refit() {
    const { element, frame, room, glyphs, unfolding, sizes } = this;
    room.width = frame.clientWidth;
    if (!glyphs.r || !room.width) return;
    /** The tree with only these nodes unfolded. @param {Set<string>} base */
    const planFor = (base) =>
      this.layOutRows(Object.assign(new Unfolding(), { base }).childrenAt(glyphs, null), (id) =>
        this.plateRoom(id),
      );
    const rows = planFor(this.wished);
    const byWidth = scaleForWidth(rows, room.width);
    const pitch = (rows[1] ?? rows[0]).height + SMALLEST_GAP + (this.options.gap ?? 0);
    const height = tightHeight(rows) + (this.plies + 1 - rows.length) * pitch;

    // A tree that is to be tapped stays large enough for that, even if the page must scroll.
    const shortest = this.options.scrolls ? height * SMALLEST_TAPPED + 4 * MARGIN : SHORTEST;
    const tallest = Math.floor(Math.max(Math.min(heightLeftFor(frame), TALLEST), shortest));
    const wanted = (height + 20 * this.plies) * clamp(byWidth, 0.95, sizes.largest) + 4 * MARGIN;
    element.style.setProperty("--gt-height", `${Math.round(clamp(wanted, 120, tallest))}px`);
    element.parentElement?.style.setProperty("--gt-tallest", `${tallest}px`);
    room.height = frame.clientHeight;
    const inside = room.height - 2 * MARGIN;

    const smallest = SMALLEST_WHOLE[isBoard(glyphs.r) ? "boards" : "tree"];
    this.whole =
      Boolean(this.options.scrolls) ||
      (rows.length > this.plies && Math.min(byWidth, inside / height) >= smallest);
    [unfolding.base, unfolding.rows] = [this.wished, Number.POSITIVE_INFINITY];
    if (!this.whole) {
      const all = this.plies + 1;
      const fitting = (/** @type {number} */ count) => inside / (count * pitch);
      const roomy = Math.min(scaleForWidth(rows.slice(0, 2), room.width), fitting(all));
      this.scale = Math.min(
        clamp(roomy, sizes.legible, sizes.largest),
        Math.max(fitting(Math.min(all, FEWEST_ROWS)), SMALLEST_WHOLE.tree),
      );
      unfolding.rows = Math.max(Math.floor(fitting(1) / this.scale + 0.01), FEWEST_ROWS);
      const spare = inside / this.scale / Math.min(all, unfolding.rows) - pitch;
      this.extraGap = clamp(spare, 0, sizes.extraGap) + (this.options.gap ?? 0);
      // Keep the top plies that leave room for the current branch beside them.
      for (let plies = Math.min(rows.length, unfolding.rows) - 1; plies > 0; plies--) {
        unfolding.base = new Set([...this.wished].filter((id) => plyOf(id) < plies));
        if (scaleForWidth(planFor(unfolding.base), room.width) >= 1.4 * this.scale) break;
      }
    }
    this.arranged = "";
    this.update(false);
  }

  /** @param {boolean} smooth @param {string} [subject] the node to keep in view */
  update(smooth, subject = this.following ? this.focus?.node : undefined) {
    const { drawing, focus, unfolding } = this;
    if (!this.room.height || !this.lookOf) return;
    const ownLook = this.lookOf;
    const caption = focus?.pointer && !isWithin(focus.node, focus.pointer.from) && focus.pointer;
    /** A node on another branch carries the arrow's words itself. @param {string} id */
    const lookOf = (id) =>
      caption && id === caption.from
        ? { ...ownLook(id), window: caption.text.split(/ (?=\S+$)/) }
        : ownLook(id);
    // A small folded tree moves anyway, so it makes room for labels only where they are.
    const isStill = this.whole || drawing.views.size > MOST_ANIMATED;
    /** @param {string} id */
    const plateOf = (id) => {
      this.geometryOf(id).makeRoom(ownLook(id));
      const { window: lines } = lookOf(id);
      if (caption && id === caption.from && lines) return plateSize(lines);
      return isStill || lines || isWithin(unfolding.reveal, id) ? this.plateRoom(id) : [0, 0];
    };
    const childrenOf = unfolding.childrenAt(this.glyphs, this.following ? focus : null);
    const rows = this.layOutRows(childrenOf, plateOf);
    const signature = rows
      .map((row) => [row.right, row.left, row.places.map(({ id, x }) => `${id} ${x}`)])
      .join();
    if (signature !== this.arranged) {
      this.arranged = signature;
      this.arrange(rows, smooth);
    }
    drawing.paint(lookOf, focus);
    this.aim(subject, smooth);
    const { goal } = this.camera;
    annotate(drawing, focus, inView(goal, this.room), this.headingBoxes(goal));
  }

  /** Draw some rows, using any width and height that there is to spare. @param {Row[]} rows @param {boolean} smooth */
  arrange(rows, smooth) {
    const { room, sizes } = this;
    const inside = room.height - 2 * MARGIN;
    if (this.whole) {
      const gaps = (rows.length - 1) * (this.options.gap ?? 0);
      const byHeight = Math.min(inside / (tightHeight(rows) + gaps), sizes.largest);
      const byWidth = scaleForWidth(rows, room.width);
      const scrolls = Boolean(this.options.scrolls) && byWidth < SMALLEST_TAPPED;
      this.element.classList.toggle("gt-scrolls", scrolls);
      this.scale = Math.max(Math.min(scrolls ? LEGIBLE : byWidth, byHeight), 0.4);
      spread(rows, this.scale, room, sizes.widest);
      const spare = (inside - 2 * MARGIN) / this.scale - tightHeight(rows);
      this.extraGap = clamp(spare / Math.max(rows.length - 1, 1), 0, sizes.extraGap / this.scale);
    } else slideIntoRoom(rows, this.scale, room);
    stack(rows, this.extraGap);
    this.rows = rows;
    this.drawing.arrange(rows, (id) => this.geometryOf(id), smooth);
    this.headings.setAttribute("font-size", String(sizes.heading));
    this.headings.replaceChildren(...rows.map(({ word }) => svg("text", { x: MARGIN }, word)));
    this.shoot(this.camera.shot);
  }

  /**
   * Point the camera. It zooms out if it must, to keep the best line and a cut's cause in view.
   * @param {string | undefined} subject @param {boolean} smooth
   */
  aim(subject, smooth) {
    const { camera, drawing, focus, room } = this;
    /** @param {(string | undefined | null)[]} ids */
    const around = (ids) => union(ids.flatMap((id) => (id ? [drawing.viewOf(id).extent] : [])));
    const lastRow = this.rows[this.rows.length - 1].places.map(({ id }) => id);
    this.box = union([boxOf(this.rows, this.scale), around(lastRow)]);
    const ids = [...drawing.views.keys()];
    const best = ids.filter((id) => drawing.viewOf(id).edge.matches(".gt-best"));
    const explains = this.options.steps && subject && subject === focus?.node && !camera.manual;
    const needed = [subject];
    if (explains) needed.push(focus.child ?? "", focus.pointer?.from, focus.line?.[0], ...best);

    let shot = camera.goal;
    if (!camera.manual) {
      const scale = Math.min(this.scale, subject ? scaleToFit(around(needed), room) : this.scale);
      shot = framed({ ...shot, scale }, this.box, room, !this.whole);
    }
    if (subject) {
      const view = drawing.viewOf(subject);
      const children = ids.filter((id) => drawing.viewOf(id).parent === view);
      if (!this.options.scrolls) shot = including(shot, around([subject, ...children]), room);
      shot = including(shot, around(needed), room);
    }
    camera.moveTo(shot, smooth);
  }

  /** Where each row's heading is in the picture. @param {Shot} shot @returns {Box[]} */
  headingBoxes({ x, scale }) {
    const half = (0.7 * this.sizes.heading) / scale;
    return this.rows.map(({ y, gutter }) => ({
      left: -x / scale,
      right: (MARGIN + gutter - 2 - x) / scale,
      top: y - half,
      bottom: y + half,
    }));
  }

  /** @param {Shot} shot */
  shoot(shot) {
    const { x, y, scale } = shot;
    this.drawing.element.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    // A heading gives way to a row that reaches it.
    for (const [i, box] of this.headingBoxes(shot).entries()) {
      const row = this.rows[i];
      const isCovered = overlap(box, { ...box, left: row.left, right: row.right });
      const visibility = isCovered ? "hidden" : "visible";
      setAttributes(this.headings.children[i], { y: y + row.y * scale, visibility });
    }
    const { left, right } = inView(shot, this.room);
    this.frame.classList.toggle("gt-more-left", this.box.left < left - 1);
    this.frame.classList.toggle("gt-more-right", this.box.right > right + 1);
  }
}
