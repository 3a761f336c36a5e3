// A widget's place in the output of a notebook's cell.

const SCROLLER = ".jp-WindowedPanel-outer";
const SETTLING_MS = 600; // after it first has a size, a widget and Jupyter may both lay out again
const SCREEN_EDGE = 4;

/**
 * Prepare the element that anywidget gives to a widget.
 *
 * Shift+Enter scrolls to the next cell before there is any output, so a tall widget would appear
 * half off the screen. It therefore scrolls itself into view, unless the reader has moved on.
 * @param {HTMLElement} host
 * @param {{atBottom?: boolean}} options `atBottom` shows what is above the widget, and not below
 */
export function prepareOutput(host, { atBottom = false } = {}) {
  host.classList.add("gt-host");
  const observer = new ResizeObserver(() => {
    if (!host.offsetHeight) return;
    observer.disconnect();
    const signal = AbortSignal.timeout(SETTLING_MS);
    let hasActed = false;
    const noteAction = () => {
      hasActed = true;
    };
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      window.addEventListener(type, noteAction, { capture: true, signal });
    }
    const settle = () => {
      if (signal.aborted || hasActed || !wasJustRun(host)) return;
      scrollToOutput(host, atBottom);
      requestAnimationFrame(settle);
    };
    settle();
  });
  observer.observe(host);
}

/**
 * Give a new widget the reader's first key, if it is one of `keys`.
 *
 * Shift+Enter leaves the keyboard with the next cell. There, → would jump to the next heading, and
 * a digit would turn the cell into a heading. Any other key, or a click, stays with Jupyter.
 * @param {HTMLElement} host
 * @param {string} selector finds the element that gets the key and the focus
 * @param {RegExp} keys
 * @param {AbortSignal} life
 */
export function takeFirstKey(host, selector, keys, life) {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  life.addEventListener("abort", () => waiting.abort());
  window.addEventListener("pointerdown", () => waiting.abort(), options);
  const take = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (key === "Shift") return;
    waiting.abort();
    const target = host.querySelector(selector);
    const isCommand = event.ctrlKey || event.metaKey || event.altKey;
    const isOnCell = document.activeElement?.matches(".jp-Cell") && wasJustRun(host);
    if (!(target instanceof HTMLElement) || !keys.test(key) || isCommand || !isOnCell) return;
    event.stopImmediatePropagation();
    target.focus();
    if (target instanceof HTMLInputElement) return; // the browser now types the key there
    event.preventDefault();
    target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  };
  window.addEventListener("keydown", take, options);
}

/**
 * Whether this is a cell's first widget, and JupyterLab is where Shift+Enter on that cell leaves it:
 * on the next cell, with nothing typed there.
 * @param {HTMLElement} host
 */
function wasJustRun(host) {
  const cell = host.closest(`${SCROLLER} .jp-Cell`);
  const next = cell?.nextElementSibling;
  if (cell?.querySelector(".gt-host") !== host || !next?.matches(".jp-mod-active")) return false;
  return !next.querySelector(".cm-focused .cm-content")?.textContent;
}

/** Show all of a widget, or its top if it is too tall. @param {HTMLElement} host @param {boolean} atBottom */
function scrollToOutput(host, atBottom) {
  const scroller = /** @type {Element} */ (host.closest(SCROLLER));
  const [screen, { top, bottom }] = [scroller, host].map((it) => it.getBoundingClientRect());
  if (bottom < screen.top || top > screen.bottom) return; // the reader has scrolled away
  const overhang = bottom - screen.bottom + SCREEN_EDGE;
  const wanted = atBottom ? overhang : Math.max(overhang, 0);
  scroller.scrollTop += Math.min(wanted, top - screen.top - SCREEN_EDGE);
}
