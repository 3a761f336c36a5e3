// A tree in a box: which nodes are unfolded, how large it is drawn, and which part is in view.

import { Camera } from "./camera.js";
import { button, clamp, html, svg } from "./dom.js";
import { Drawing, MOST_ANIMATED } from "./drawing.js";
import { framed, including, scaleForWidth, scaleToFit } from "./framing.js";
import { isWithin, layOut, parentOf } from "./layout.js";
import { halfSize, isBoard, reach } from "./node.js";
import { plateWidth } from "./overlay.js";

/** @import {Shot} from "./camera.js" */
/** @import {Layout} from "./layout.js" */
/** @import {Focus, Glyph, Look} from "./types.js" */

const SMALLEST_WHOLE = 0.48; // a tree that fits at this scale is shown whole
const LEGIBLE = 0.85; // a folded one is drawn no smaller, and the view moves instead
const SMALLEST_BOARD = 0.7; // a deep tree of boards is not shrunk below this to fit its height
const TALLEST = 540;
const NARROW = 680; // in a narrower box the root's window would lie under the buttons
const WORD = 36; // the right edge of MAX or MIN, which gives way to a row that reaches it
const ZOOM_ICONS = { out: "M3 7h10v2H3z", in: "M3 7h4V3h2v4h4v2H9v4H7V9H3z" };

/**
 * @typedef {object} StageOptions
 * @property {(id: string) => void} pick called for a click on a node
 * @property {(id: string) => Promise<boolean>} [load] fetch a node's children; false if it cannot
 */

export class Stage {
  /** @type {Record<string, Glyph>} */
  glyphs = {};
  plies = 0;
  /** @type {Set<string>} unfolded if there is room */
  wished = new Set();
  /** @type {Set<string>} those for which there is */
  base = new Set();
  /** Whether all of `wished` fits. If not, the current branch unfolds as it is needed. */
  whole = true;
  /** @type {Map<string, boolean>} what the user has unfolded (true) or folded */
  chosen = new Map();
  following = true;
  reveal = "r";
  /** @type {Focus | null} */
  focus = null;
  /** @type {((id: string) => Look) | null} */
  lookOf = null;
  room = { width: 0, height: 0 };
  pitch = 0;
  arranged = "";
  scale = 1;
  /** @type {number[]} the left edge of each ply */
  rowStarts = [];

  drawing = new Drawing();
  rows = svg("g", { class: "gt-rows" });
  screen = svg("svg", { role: "img", "aria-label": "Game tree" }, this.drawing.element, this.rows);
  camera = new Camera(this.screen, (shot) => this.shoot(shot));
  followButton = button("Follow", () => this.setFollowing(!this.following));
  tools = html(
    "div",
    { class: "gt-tools" },
    button("Zoom out", () => this.camera.zoom(0.8), { icon: ZOOM_ICONS.out, key: "−" }),
    button("Zoom in", () => this.camera.zoom(1.25), { icon: ZOOM_ICONS.in, key: "+" }),
    button("Fit", () => this.fit(), { key: "0" }),
    this.followButton,
  );
  element = html("div", { class: "gt-stage" }, this.screen, this.tools);

  /** @param {StageOptions} options @param {AbortSignal} signal */
  constructor(options, signal) {
    this.options = options;
    this.followButton.setAttribute("aria-pressed", "true");
    this.followButton.title = "Keep the current node unfolded and in view";
    this.screen.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      const id = target.closest("[data-id]")?.getAttribute("data-id");
      if (id && target.closest(".gt-fold")) this.toggle(id);
      else if (id) options.pick(id);
    });
    // Resizing inside the observer's own call would make it report a loop.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.refit()));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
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
    if (this.following && focus) this.reveal = focus.reveal;
    this.update(true);
  }

  /** @param {boolean} following */
  setFollowing(following) {
    this.following = following;
    this.followButton.setAttribute("aria-pressed", String(following));
    if (following) this.chosen.clear();
    if (this.lookOf) this.show(this.lookOf, this.focus);
  }

  /** Fold or unfold a node. @param {string} id */
  async toggle(id) {
    const unfold = !this.drawing.views.has(`${id}.0`);
    if (!this.glyphs[id].width) return;
    if (unfold && !this.glyphs[`${id}.0`] && !(await this.options.load?.(id))) return;
    this.chosen.set(id, unfold);
    this.update(true, id);
  }

  /** Bring all that is unfolded into view, however small that makes it. */
  fit() {
    const { box } = this.drawing;
    const scale = Math.min(scaleToFit(box, this.room), this.largest);
    this.camera.manual = false;
    this.camera.moveTo(framed({ x: 0, y: 0, scale }, box, this.room, !this.whole), true);
  }

  /** @param {(id: string) => boolean} isUnfolded @param {(id: string) => number} extra room on the right */
  plan(isUnfolded, extra = () => 0) {
    const { glyphs } = this;
    return layOut(
      (id) =>
        isUnfolded(id) && glyphs[`${id}.0`]
          ? Array.from({ length: glyphs[id].width }, (_, place) => `${id}.${place}`)
          : [],
      (id) => reach(glyphs[id]).map((side, isRight) => side + isRight * extra(id)),
    );
  }

  /** The picture's edges, with room for labels. @param {Layout} layout */
  box({ left, right, plies }, pitch = this.pitch) {
    const half = halfSize(this.glyphs.r)[1];
    return {
      left: Math.min(left, -70) - 4,
      right: Math.max(right + 24, 140),
      top: -half - (this.room.width < NARROW ? 58 : 22),
      bottom: plies * pitch + half + (isBoard(this.glyphs.r) || !this.whole ? 46 : 24),
    };
  }

  get largest() {
    return (
      (document.fullscreenElement?.contains(this.element) ? 2.4 : 1.15) * (this.whole ? 1 : 0.87)
    );
  }

  /** Decide anew how much to unfold and how tall to be. */
  refit() {
    const { element, room, glyphs } = this;
    room.width = element.clientWidth;
    if (!glyphs.r || !room.width) return;
    this.base = this.wished;
    let layout = this.plan((id) => this.base.has(id));
    const fitting = () => scaleForWidth(this.box(layout), room);
    const least = isBoard(glyphs.r)
      ? 2 * halfSize(glyphs.r)[1] + 70
      : glyphs["r.0"]?.move
        ? 92
        : 78;
    const tooDeep = this.plies * least * SMALLEST_BOARD > Math.max(TALLEST, element.clientHeight);
    this.whole =
      layout.plies === this.plies &&
      (isBoard(glyphs.r) ? fitting() >= LEGIBLE && !tooDeep : fitting() >= SMALLEST_WHOLE);
    // Otherwise keep the top plies that leave room for the current branch beside them.
    for (let plies = layout.plies - 1; !this.whole && plies > 0 && fitting() < 1.4; plies--) {
      this.base = new Set([...this.wished].filter((id) => id.split(".").length <= plies));
      layout = this.plan((id) => this.base.has(id));
    }
    const { top, bottom } = this.box({ ...layout, plies: this.plies }, least);
    const scale = Math.min(fitting(), this.largest);
    element.style.minHeight = `${clamp(Math.round((bottom - top) * Math.max(scale, 0.95)) + 16, 200, TALLEST)}px`;
    room.height = element.clientHeight;
    const spare = room.height / scale - (bottom - top) - 16;
    this.pitch = least + clamp(spare / Math.max(this.plies, 1), 0, 90);
    this.arranged = "";
    this.update(false);
  }

  /** @param {boolean} smooth @param {string} [subject] the node to keep in view */
  update(smooth, subject = this.following ? this.focus?.node : undefined) {
    const { lookOf, drawing, camera, room } = this;
    if (!this.pitch || !lookOf) return;
    const source = this.following ? parentOf(this.focus?.pointer?.from ?? "") : "";
    // A folded tree moves anyway, so it can make room for the windows. A big one is left still.
    const moving = !this.whole && drawing.views.size <= MOST_ANIMATED;
    const layout = this.plan(
      (id) =>
        this.chosen.get(id) ??
        (this.base.has(id) || isWithin(this.reveal, id) || isWithin(source, id)),
      (id) => (moving && isWithin(this.reveal, id) ? this.windowRoom(id) : 0),
    );
    const signature = layout.places.map(({ id, x }) => `${id} ${x}`).join();
    if (signature !== this.arranged) {
      this.arranged = signature;
      this.arrange(layout, smooth);
    }
    drawing.paint(lookOf, this.focus);
    let shot = camera.goal;
    if (!camera.manual)
      shot = framed({ ...shot, scale: this.scale }, drawing.box, room, !this.whole);
    if (subject === "r" && parentOf(this.reveal).length > 1) {
      // A finished search shows its best line. Where room is short, the root's moves come first.
      for (const id of [this.reveal, `r.${this.glyphs.r.width - 1}`, "r.0"]) {
        shot = including(shot, drawing.around(id, 50), room);
      }
    }
    if (subject) shot = including(shot, drawing.around(subject), room);
    camera.moveTo(shot, smooth);
  }

  /** @param {string} id */
  windowRoom(id) {
    const looks = this.glyphs[id].looks ?? [];
    return Math.max(0, ...looks.map(({ window: text }) => (text ? 1.1 * plateWidth(text) : 0)));
  }

  /** Draw a layout, spread out if there is width to spare. @param {Layout} layout @param {boolean} smooth */
  arrange(layout, smooth) {
    const tight = this.box(layout);
    const smallest = this.whole ? SMALLEST_WHOLE * 0.9 : LEGIBLE;
    const steady = this.whole ? tight : this.box({ ...layout, plies: this.plies });
    this.scale = clamp(scaleToFit(steady, this.room), smallest, this.largest);
    const spread = clamp((0.97 * scaleForWidth(tight, this.room)) / this.scale, 1, 1.3);
    const places = layout.places.map((place) => ({ ...place, x: place.x * spread }));
    const box = this.box({ ...layout, left: layout.left * spread, right: layout.right * spread });
    this.drawing.arrange(
      { places, box, pitch: this.pitch, scale: this.scale },
      this.glyphs,
      smooth,
    );

    // Name each row's player, unless an extra turn has mixed them.
    /** @type {Set<string>[]} */
    const players = Array.from({ length: layout.plies + 1 }, () => new Set());
    this.rowStarts = [];
    for (const { id, x, ply } of places) {
      this.rowStarts[ply] ??= x - halfSize(this.glyphs[id])[0];
      if (this.glyphs[id].width) players[ply].add(this.glyphs[id].player.toUpperCase());
    }
    const words = players.map((row) => (row.size === 1 ? [...row][0] : ""));
    this.rows.replaceChildren(...words.map((word) => svg("text", { x: 8 }, word)));
    this.shoot(this.camera.shot);
  }

  /** @param {Shot} shot */
  shoot({ x, y, scale }) {
    this.drawing.element.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    for (const [ply, word] of [...this.rows.children].entries()) {
      word.setAttribute("y", String(y + ply * this.pitch * scale));
      word.setAttribute(
        "visibility",
        x + this.rowStarts[ply] * scale < WORD ? "hidden" : "visible",
      );
    }
  }
}
