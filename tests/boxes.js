// Measures a drawn tree from the browser's own bounding boxes. `boxes.py` runs it in a page.

/** A text's box includes the space between lines, which hides nothing. @param {Element} element */
function inkOf(element) {
  const { left, right, top, bottom, height } = element.getBoundingClientRect();
  const slack = element.tagName === "text" ? 0.16 * height : 0.6;
  return { left: left + 0.6, right: right - 0.6, top: top + slack, bottom: bottom - slack };
}

/** @typedef {ReturnType<typeof inkOf>} Ink */

/** @param {Ink} a @param {Ink} b */
const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Ink} a @param {Ink} b */
const holds = (a, b) =>
  a.left - 2 < b.left && b.right < a.right + 2 && a.top - 2 < b.top && b.bottom < a.bottom + 2;

/** What covers something else, and what is out of view. @param {Element} stage */
export function faults(stage) {
  const frame = inkOf(/** @type {Element} */ (stage.querySelector("svg")));
  /** @param {string} selector */
  const parts = (selector) =>
    [...stage.querySelectorAll(selector)]
      .filter((part) => part.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      .filter((part) => part.tagName !== "text" || part.textContent)
      .map((part) => {
        const owner = part.closest("[data-node]") ?? part;
        const name = owner.getAttribute("data-node") ?? part.textContent;
        return { part, owner, ink: inkOf(part), name: `${part.classList} ${name}` };
      });
  const drawn = parts(
    ".gt-body, .gt-value-box, .gt-node > text, .gt-window rect, .gt-fold rect, .gt-caption rect, .gt-rows text",
  ).filter(({ ink }) => meet(ink, frame));
  const all = [...drawn, ...parts("button")];
  const found = [];
  // A node's own name or value lies in its shape, and its value's box touches that shape.
  const inShape = ".gt-name:not(.gt-outside), .gt-value, .gt-bounds, .gt-state, .gt-value-box";
  for (const [i, a] of all.entries()) {
    for (const b of all.slice(0, i)) {
      if (!meet(a.ink, b.ink) || (a.part.matches("button") && !meet(a.ink, frame))) continue;
      const isOwn = a.owner === b.owner && [a, b].some(({ part }) => part.matches(inShape));
      if (!isOwn) found.push(`${a.name} covers ${b.name}`);
    }
  }
  for (const { part, owner, ink, name } of parts(".gt-value, .gt-bounds, .gt-label")) {
    const box = part.matches(".gt-label")
      ? ".gt-window rect"
      : part.matches(".gt-value")
        ? ".gt-body"
        : ".gt-value-box";
    if (!holds(inkOf(/** @type {Element} */ (owner.querySelector(box))), ink)) {
      found.push(`${name} sticks out of its box`);
    }
  }
  const wanted = ":is(.gt-current, .gt-cause) :is(.gt-body, .gt-value-box, .gt-window rect)";
  for (const { ink, name } of parts(`${wanted}, .gt-best line, .gt-caption rect`)) {
    if (!holds(frame, ink)) found.push(`${name} is out of view`);
  }
  return found;
}

/** The smallest size on screen of a value or a window, in pixels. @param {Element} stage */
export function smallestText(stage) {
  const texts = /** @type {NodeListOf<SVGTextElement>} */ (
    stage.querySelectorAll(".gt-value, .gt-bounds, .gt-label")
  );
  const size = (/** @type {SVGTextElement} */ text) =>
    Number.parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM()?.d ?? 0);
  return Math.min(...[...texts].map(size));
}

/** Press → until the end of a stepper, and measure each step. @param {HTMLElement} stepper */
export function everyStep(stepper) {
  const stage = /** @type {Element} */ (stepper.querySelector(".gt-stage"));
  const steps = [];
  for (let left = Number(stepper.dataset.steps) - Number(stepper.dataset.step); left > 0; left--) {
    steps.push({
      step: Number(stepper.dataset.step),
      faults: faults(stage),
      text: smallestText(stage),
      height: stepper.offsetHeight,
      captions: stage.querySelectorAll(".gt-reason").length,
    });
    stepper.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  }
  return steps;
}
