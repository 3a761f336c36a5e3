// Keeping a widget's buttons, tree and sentence on the screen together.

/** The last of these ends what must be seen together. Anything after it may need scrolling. */
const ESSENTIAL = ".gt-sentence, .gt-choices, .gt-pair .gt-panel";
const CLEARANCE = 12;

/** @param {Element} widget */
const essentialEnd = (widget) => [...widget.querySelectorAll(ESSENTIAL)].at(-1) ?? widget;

/** The height of the part of the window in which an element scrolls. @param {Element} element */
function visibleHeight(element) {
  // A frame usually grows with its content, so its height says nothing about the screen.
  if (window !== window.top) return Number.POSITIVE_INFINITY;
  let scroller = document.documentElement;
  for (let up = element.parentElement; up && up !== document.body; up = up.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(up).overflowY)) scroller = up;
  }
  return scroller.clientHeight;
}

/** The height that a tree can have, if the rest of its widget is to fit the screen. @param {HTMLElement} tree */
export function heightLeftFor(tree) {
  const widget = tree.closest(".gt") ?? tree;
  const { top } = widget.getBoundingClientRect();
  const rest = essentialEnd(widget).getBoundingClientRect().bottom - top - tree.offsetHeight;
  return visibleHeight(widget) - rest - CLEARANCE;
}

/** Scroll a widget into view, and say whether it had to move. @param {HTMLElement} widget */
export function bringIntoView(widget) {
  const { top } = widget.getBoundingClientRect();
  for (const part of [essentialEnd(widget), widget.firstElementChild]) {
    part?.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
  return Math.abs(widget.getBoundingClientRect().top - top) > 1;
}
