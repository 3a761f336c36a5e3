// Zooming and panning an SVG, by button, drag, pinch or Ctrl+wheel.

import { allowedSlip, pixelsBetween } from "./clicks.js";
import { clamp, Tween } from "./dom.js";

/** @typedef {{x: number, y: number, scale: number}} Shot where the origin is, and how large */

/** What one press of a zoom button or key multiplies the scale by, or divides it by. */
export const ZOOM_OUT = 0.8;

export class Camera {
  /** @type {Shot} */
  shot = { x: 0, y: 0, scale: 1 };
  /** @type {Shot} where it is heading */
  goal = this.shot;
  /** Whether the user has taken over. */
  manual = false;
  /** Keeps a shot within the bounds of the picture. @param {Shot} shot */
  limit = (shot) => shot;
  tween = new Tween();

  /** @param {SVGSVGElement} screen @param {(shot: Shot) => void} draw */
  constructor(screen, draw) {
    this.screen = screen;
    this.draw = draw;
    screen.addEventListener("pointerdown", (event) => this.drag(event));
    screen.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** @param {Shot} wanted @param {boolean} smooth */
  moveTo(wanted, smooth) {
    const [from, goal] = [this.shot, this.limit(wanted)];
    const same = (/** @type {Shot} */ other) =>
      other.x === goal.x && other.y === goal.y && other.scale === goal.scale;
    if (smooth && same(this.goal)) return;
    this.goal = goal;
    this.tween.run((t) => {
      const mix = (/** @type {keyof Shot} */ key) => from[key] + t * (goal[key] - from[key]);
      this.shot = { x: mix("x"), y: mix("y"), scale: mix("scale") };
      this.draw(this.shot);
    }, smooth);
  }

  /** Zoom about a point of the screen, by default its middle. @param {number} factor */
  zoom(factor, px = this.screen.clientWidth / 2, py = this.screen.clientHeight / 2) {
    const { x, y, scale } = this.goal;
    const change = clamp(scale * factor, 0.02, 5) / scale;
    this.manual = true;
    this.moveTo(
      { x: px + (x - px) * change, y: py + (y - py) * change, scale: scale * change },
      false,
    );
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    // In a notebook, the plain wheel is left to scroll the page, unless it goes sideways.
    if (!event.ctrlKey && !event.metaKey && !document.fullscreenElement) {
      if (Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      if (!this.screen.closest(".gt-more-left, .gt-more-right")) return;
      event.preventDefault();
      return this.moveTo({ ...this.goal, x: this.goal.x - event.deltaX }, false);
    }
    event.preventDefault();
    const { left, top } = this.screen.getBoundingClientRect();
    const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 200);
    this.zoom(factor, event.clientX - left, event.clientY - top);
  }

  /** @param {PointerEvent} down */
  drag(down) {
    if (down.button || !down.isPrimary) return;
    const start = this.shot;
    const done = new AbortController();
    const { signal } = done;
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (!event.isPrimary) return;
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      const isDragging = this.screen.hasPointerCapture(event.pointerId);
      if (!isDragging && pixelsBetween(event, down) < allowedSlip(down)) return;
      this.screen.setPointerCapture(event.pointerId); // which also keeps it from being a click
      this.manual = true;
      this.moveTo({ ...start, x: start.x + dx, y: start.y + dy }, false);
    };
    window.addEventListener("pointermove", move, { signal });
    window.addEventListener("pointerup", () => done.abort(), { signal });
    window.addEventListener("pointercancel", () => done.abort(), { signal });
  }
}
