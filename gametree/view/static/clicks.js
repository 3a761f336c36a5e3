// Telling a click that was meant from a double click, a drag or a near miss.

import { clamp } from "./dom.js";

const REPEATING_BUTTONS = ":not([data-once], [aria-pressed], .gt-play)";
const DOUBLE_TAP = { milliseconds: 400, pixels: 16 };
/** How near to an edge a click or a tap must be, in pixels of the screen. */
const EDGE_REACH = { mouse: 10, touch: 16 };

/** How many pixels a pointer may slip before its click becomes a drag. @param {PointerEvent} down */
export const allowedSlip = (down) => (down.pointerType === "mouse" ? 4 : 10);

/** @param {MouseEvent} one @param {MouseEvent} other */
export const pixelsBetween = (one, other) =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

/** Make a double click on this button count as one click. @param {HTMLButtonElement} control */
export function oncePerDoubleClick(control) {
  control.dataset.once = "true";
  return control;
}

/**
 * The last click. It is not kept by `root`, because a first click may show another root.
 * @type {{event: MouseEvent, control: Element | null} | null}
 */
let lastClick = null;

/**
 * Ignore the second half of a double click or a double tap. By then something else may be under
 * the pointer, such as the next question. Only a plain button, such as Forward, takes both halves.
 * @param {HTMLElement} root
 */
export function ignoreSecondClicks(root) {
  let isTouch = false;
  root.addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType !== "mouse";
  });
  root.addEventListener(
    "click",
    (event) => {
      const target = /** @type {Element} */ (event.target);
      if (!event.detail || target.closest("input, textarea, select, label")) return;
      const [before, control] = [lastClick, target.closest("button")];
      // Not every phone counts taps in `detail`.
      const isSecond =
        before &&
        (isTouch
          ? event.timeStamp - before.event.timeStamp < DOUBLE_TAP.milliseconds &&
            pixelsBetween(event, before.event) < DOUBLE_TAP.pixels
          : event.detail > 1);
      const repeats = control === before?.control && control?.matches(REPEATING_BUTTONS);
      if (isSecond && !repeats) event.stopImmediatePropagation();
      else lastClick = { event, control };
    },
    { capture: true },
  );
}

/**
 * Call `pick` with the node below an edge, for a click that began and ended on that edge alone.
 * @param {import("./stage.js").Stage} stage
 * @param {(id: string) => void} pick
 */
export function onEdgeClick({ screen, drawing }, pick) {
  /** @type {PointerEvent | null} the press that may still become such a click */
  let down = null;
  screen.addEventListener("pointerdown", (event) => {
    const isOnNode = /** @type {Element} */ (event.target).closest("[data-id]");
    down = event.isPrimary && !isOnNode ? event : null;
  });
  screen.addEventListener("pointermove", (event) => {
    if (down && pixelsBetween(event, down) >= allowedSlip(down)) down = null;
  });
  screen.addEventListener("click", (event) => {
    const [press, toScreen] = [down, drawing.element.getScreenCTM()];
    down = null;
    // A phone moves a tap that was near a node onto that node, and the stage has dealt with it.
    const isOnNode = event
      .composedPath()
      .some((part) => part instanceof SVGElement && part.dataset.id);
    if (!press || !toScreen || isOnNode) return;
    const { x, y } = new DOMPoint(press.clientX, press.clientY).matrixTransform(toScreen.inverse());
    const [nearest] = [...drawing.views]
      .filter(([id]) => id !== "r")
      .map(([id, { ends }]) => ({ id, pixels: distanceToEdge(x, y, ends) * toScreen.a }))
      .sort((a, b) => a.pixels - b.pixels);
    // A click that only just missed a node was meant for that node.
    const shapes = [...screen.querySelectorAll("[data-id] :is(rect, .gt-body)")];
    const reach = EDGE_REACH[press.pointerType === "mouse" ? "mouse" : "touch"];
    const limits = [reach, ...shapes.map((shape) => pixelsToShape(press, shape))];
    if (nearest && limits.every((limit) => nearest.pixels <= limit)) pick(nearest.id);
  });
}

/** @param {MouseEvent} event @param {Element} shape */
function pixelsToShape({ clientX: x, clientY: y }, shape) {
  const { left, right, top, bottom } = shape.getBoundingClientRect();
  return Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
}

/** @param {number} x @param {number} y @param {{x1: number, y1: number, x2: number, y2: number}} ends */
function distanceToEdge(x, y, { x1, y1, x2, y2 }) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = clamp(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy), 0, 1);
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
}
