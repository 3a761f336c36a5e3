// Taking keys inside a notebook without taking Jupyter's.

const SUPPRESS = "data-lm-suppress-shortcuts";

/**
 * Make `root` focusable and give it these keys. While it has the focus, Jupyter's one-letter
 * commands are off (or "a" would insert a cell), but Shift+Enter, Ctrl+S and Escape still work.
 * @param {HTMLElement} root
 * @param {Record<string, () => void>} actions by `KeyboardEvent.key`, letters in lower case
 * @param {AbortSignal} signal
 */
export function bindKeys(root, actions, signal) {
  root.tabIndex = 0;
  root.setAttribute(SUPPRESS, "true");

  /** @param {KeyboardEvent} event */
  const isJupyters = (event) =>
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.key === "Escape" ||
    (event.shiftKey && event.key === "Enter");

  // The window hears a key before Jupyter does, which is the moment to decide who gets it.
  window.addEventListener(
    "keydown",
    (event) => {
      if (isJupyters(event)) root.removeAttribute(SUPPRESS);
      else root.setAttribute(SUPPRESS, "true");
    },
    { capture: true, signal },
  );

  root.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const types = target.matches("select, textarea, input:not([type=range])");
    const presses = target.matches("button, summary") && [" ", "Enter"].includes(event.key);
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (isJupyters(event) || types || presses || !action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });

  // After a click with the mouse, space should not press the same button again.
  root.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.detail && !target.closest("select, textarea, input:not([type=range])")) {
      root.focus({ preventScroll: true });
    }
  });
}
