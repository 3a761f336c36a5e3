// Making elements. Text only ever goes in as text, so no label can become markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Set attributes. Null, undefined and false remove one. One that already has its value is left
 * alone, because the browser would lay its element out again.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return setAttributes(element, attributes);
}

/**
 * A button with a word on it, or with an icon (a path in a 16 by 16 box) and the word as its name.
 * @param {string} label
 * @param {() => void} action
 * @param {{icon?: string, key?: string}} options `key` is the shortcut, for the tooltip
 */
export function button(label, action, { icon, key } = {}) {
  const face = icon
    ? svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: icon }))
    : label;
  const title = key ? `${label} (${key})` : label;
  const element = html("button", { type: "button", title, "aria-label": icon && label }, face);
  element.addEventListener("click", action);
  return element;
}

/**
 * The document that an element is in, or its shadow root: marimo gives each widget one. Only that
 * root knows which element inside it has the focus or the whole screen.
 * @param {Element} element
 */
export const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** Whether the focus is on an element or inside it. @param {Element} element */
export const holdsFocus = (element) => element.contains(rootOf(element).activeElement);

/** An event's target. For a listener on the window, `target` stops at a shadow root. @param {Event} event */
export const innerTarget = (event) => /** @type {Element} */ (event.composedPath()[0]);

/** Copy a box's text, and give the words that say so. @param {HTMLTextAreaElement} box @param {string} advice */
export async function copyText(box, advice) {
  try {
    await navigator.clipboard.writeText(box.value);
    return `Copied. ${advice}`;
  } catch {
    box.focus();
    box.select();
    return "This page may not use the clipboard. The text is selected: copy it.";
  }
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {number} count */
export function showCount(count) {
  return count.toLocaleString("en-US");
}

/**
 * Moves numbers smoothly to new values, or at once for someone who prefers less motion.
 */
export class Tween {
  frame = 0;

  /** @param {(progress: number) => void} draw @param {boolean} smooth */
  run(draw, smooth) {
    cancelAnimationFrame(this.frame);
    if (!smooth || matchMedia("(prefers-reduced-motion: reduce)").matches) return draw(1);
    const start = performance.now();
    const tick = () => {
      const time = Math.min((performance.now() - start) / 220, 1);
      draw(1 - (1 - time) ** 3);
      if (time < 1) this.frame = requestAnimationFrame(tick);
    };
    tick();
  }
}
