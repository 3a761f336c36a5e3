// A tree in a box: how much of it is unfolded, how large it is drawn, and which part is in view.

import { boxOf } from "./arrangement.js";
import { Camera, ZOOM_OUT } from "./camera.js";
import { button, html, setAttributes, svg } from "./dom.js";
import { Drawing } from "./drawing.js";
import { framed, including, inView, scaleToFit, union } from "./framing.js";
import { SANS } from "./geometry.js";
import { Headings } from "./headings.js";
import { annotate, withCaption } from "./overlay.js";
import { Planner, SIZES } from "./planner.js";
import { knownChildren } from "./unfolding.js";
import { heightLeftFor } from "./viewport.js";

/** @import {Row} from "./arrangement.js" */
/** @import {Shot} from "./camera.js" */
/** @import {Focus, Glyph, Look} from "./types.js" */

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
 * @property {boolean} [grows] whether nodes are added to the tree from step to step
 */

export class Stage {
  following = true;
  /** @type {Focus | null} */
  focus = null;
  /** @type {((id: string) => Look) | null} */
  lookOf = null;
  room = { width: 0, height: 0 };
  /** @type {Row[]} */
  rows = [];
  box = { left: 0, right: 1, top: 0, bottom: 1 };
  /** The summary of the plan that is drawn. */
  arranged = "";

  drawing = new Drawing();
  headings = new Headings();
  screen = svg(
    "svg",
    { role: "img", "aria-label": "Game tree", "font-family": SANS },
    this.drawing.element,
    this.headings.element,
  );
  camera = new Camera(this.screen, (shot) => this.shoot(shot));
  frame = html("div", { class: "gt-tree" }, this.screen);
  followButton = button("Follow", () => this.setFollowing(!this.following), {
    icon: STAGE_ICONS.follow,
  });

  /** @param {StageOptions} options @param {AbortSignal} signal */
  constructor(options, signal) {
    this.options = options;
    this.planner = new Planner(options);
    this.unfolding = this.planner.unfolding;
    /** @param {string} label @param {string} icon @param {string} key @param {() => void} action */
    const tool = (label, icon, key, action) =>
      button(label, action, { icon, key: options.steps ? key : "" });
    const tools = html(
      "div",
      { class: "gt-tools" },
      tool("Zoom in", STAGE_ICONS.in, "+", () => this.camera.zoom(1 / ZOOM_OUT)),
      tool("Zoom out", STAGE_ICONS.out, "−", () => this.camera.zoom(ZOOM_OUT)),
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
    const observer = new ResizeObserver(([{ contentRect }]) => {
      // With a size in per cent, Chromium lays out all the SVG's text again at most steps.
      this.screen.style.width = `${contentRect.width}px`;
      this.screen.style.height = `${contentRect.height}px`;
      // Resizing the frame inside the observer's own call would make it report a loop.
      requestAnimationFrame(() => this.refit());
    });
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
    Object.assign(this.planner, { glyphs, wished: new Set(unfolded), plies });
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
    this.planner.sizes = enlarged ? SIZES.screen : SIZES.cell;
    this.camera.manual = false;
    this.refit();
  }

  /** Fold or unfold a node. @param {string} id */
  async toggle(id) {
    const unfold = !this.drawing.unfolded.has(id);
    if (!this.planner.glyphs[id].width || this.isTip(id)) return;
    const isKnown = knownChildren(this.planner.glyphs, id).length > 0;
    if (unfold && !isKnown && !(await this.options.load?.(id))) return;
    this.unfolding.chosen.set(id, unfold);
    this.update(true, id);
  }

  /** Whether a tree that grows has nothing below a node yet. @param {string} id */
  isTip(id) {
    return Boolean(this.options.grows) && this.lookOf?.(id).below === 0;
  }

  /** Bring all that is unfolded into view, however small that makes it. */
  fit() {
    const scale = Math.min(scaleToFit(this.box, this.room), this.planner.sizes.largest);
    this.camera.manual = Boolean(this.options.scrolls); // or the next tap would zoom in again
    this.camera.moveTo(
      framed({ x: 0, y: 0, scale }, this.box, this.room, !this.planner.whole),
      true,
    );
  }

  /** Decide anew how tall to be, and how much to unfold. */
  refit() {
    const { element, frame, planner, room } = this;
    // A hidden stage keeps its last size. Jupyter hides the whole page to change its theme.
    if (!planner.glyphs.r || !frame.clientWidth) return;
    room.width = frame.clientWidth;
    const { best, most } = planner.heights(room.width, heightLeftFor(frame));
    element.style.setProperty("--gt-height", `${best}px`);
    element.parentElement?.style.setProperty("--gt-tallest", `${most}px`); // for a panel beside it
    room.height = frame.clientHeight;
    planner.fitTo(room);
    this.arranged = "";
    this.update(false);
  }

  /** @param {boolean} smooth @param {string} [subject] the node to keep in view */
  update(smooth, subject = this.following ? this.focus?.node : undefined) {
    const { camera, drawing, focus, planner, room } = this;
    if (!room.height || !this.lookOf) return;
    const lookOf = withCaption(this.lookOf, focus);
    const plan =
      (focus?.isSmall && !planner.whole && planner.planForAll(lookOf, room)) ||
      planner.planAt(lookOf, this.following ? focus : null);
    if (plan.summary !== this.arranged) {
      const rows = planner.layOutRows(plan.childrenOf, plan.plateOf);
      [this.arranged, this.rows] = [plan.summary, rows];
      planner.place(rows, room);
      this.element.classList.toggle("gt-scrolls", planner.overflows);
      drawing.arrange(rows, (id) => planner.geometryOf(id), smooth);
      this.headings.set(rows, planner.sizes.heading);
    }
    drawing.paint(lookOf, focus);
    const tips = [...drawing.views.values()].filter(({ id }) => this.isTip(id));
    drawing.mark("gt-tip", "element", tips);
    this.aim(subject, smooth);
    this.shoot(camera.shot);
    annotate(drawing, focus, inView(camera.goal, room), this.headings.boxes(camera.goal));
  }

  /**
   * Point the camera. It zooms out if it must, to keep the best line and a cut's cause in view.
   * @param {string | undefined} subject @param {boolean} smooth
   */
  aim(subject, smooth) {
    const { camera, drawing, focus, room } = this;
    /** @param {(string | undefined | null)[]} ids */
    const around = (ids) => union(ids.flatMap((id) => (id ? [drawing.viewOf(id).extent] : [])));
    // The handles of folded nodes hang below the last row.
    const lastRow = this.rows[this.rows.length - 1].places.map(({ id }) => id);
    this.box = union([boxOf(this.rows, this.planner.scale), around(lastRow)]);
    const best = drawing.marked("gt-best").map(({ id }) => id);
    const explains = this.options.steps && subject && subject === focus?.node && !camera.manual;
    const needed = [subject];
    if (explains) needed.push(focus.child ?? "", focus.pointer?.from);
    // In a large tree the best line can be so far from a deep node that nothing could be read.
    if (explains && (!drawing.isLarge || subject === "r")) needed.push(focus.line?.[0], ...best);

    let shot = camera.goal;
    if (!camera.manual) {
      const usual = this.planner.scale;
      let share = subject ? Math.min(scaleToFit(around(needed), room) / usual, 1) : 1;
      // At each new scale the browser lays out all the text again, so a large tree has few scales.
      if (drawing.isLarge) share = ZOOM_OUT ** Math.ceil(Math.log(share) / Math.log(ZOOM_OUT));
      shot = framed({ ...shot, scale: share * usual }, this.box, room, !this.planner.whole);
    }
    if (subject) {
      const view = drawing.viewOf(subject);
      const children = [...drawing.views.values()]
        .filter(({ parent }) => parent === view)
        .map(({ id }) => id);
      if (!this.options.scrolls) shot = including(shot, around([subject, ...children]), room);
      shot = including(shot, around(needed), room);
    }
    camera.moveTo(shot, smooth);
  }

  /** @param {Shot} shot */
  shoot(shot) {
    const { x, y, scale } = shot;
    setAttributes(this.drawing.element, { transform: `translate(${x} ${y}) scale(${scale})` });
    this.headings.follow(shot);
    const seen = inView(shot, this.room);
    this.drawing.hideOutside(seen);
    this.frame.classList.toggle("gt-more-left", this.box.left < seen.left - 1);
    this.frame.classList.toggle("gt-more-right", this.box.right > seen.right + 1);
  }
}
