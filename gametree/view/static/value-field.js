// A box for a number, in the worksheet and the editor. It behaves like a cell of a spreadsheet.

import { html } from "./dom.js";

const NUMBER =
  /^(?:[-+]?inf|[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+]?(?:\d+ )?\d+\/0*[1-9]\d*)$/;

/**
 * What was typed, in the spelling of an answer. Blank stays blank, and anything else throws.
 * @param {unknown} typed
 * @param {boolean} allowsBound whether it may be a bound, such as <=2
 */
export function readValue(typed, allowsBound) {
  const text = String(typed ?? "")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC")) // from a Chinese or Japanese keyboard
    .toLowerCase()
    .replace(/^\s*[≈~]|(?<=\d)(…|\.\.\.)\s*$/g, "")
    .replace(/[¼-¾⅐-⅞]/, (fraction) => ` ${fraction.normalize("NFKC").replace("\u2044", "/")}`)
    .replace(/(?<!\d)\s+|\s+(?!\d)/g, "")
    .replace(/[−–—]/g, "-")
    .replace(/∞|infinity/, "inf")
    .replace(/^(≤|=<)/, "<=")
    .replace(/^(≥|=>)/, ">=");
  if (!text || NUMBER.test(allowsBound ? text.replace(/^[<>]=/, "") : text)) return text;
  const examples = allowsBound ? "7, -2.5, 2/3 or a bound, <=2" : "7, -2.5 or inf";
  throw new Error(`“${typed}” is not a value. Type one such as ${examples}.`);
}

/**
 * Enter, or leaving the box, commits what was typed, and Escape drops it. Text that is no value
 * stays in the box to be corrected.
 */
export class ValueField {
  /** Whether the box holds text that has not been committed. */
  isEdited = false;
  /** Whether the arrow keys go on to another node, and do not move the caret. */
  arrowsLeave = false;
  committed = "";

  /**
   * @param {string} label
   * @param {object} host
   * @param {(text: string) => void} host.keep is given a value, or blank text
   * @param {boolean} [host.allowsBound]
   * @param {(typed: string) => string} [host.read] for what is no number; it throws like `readValue`
   * @param {(message: string) => void} host.refuse shows why some text is no value
   * @param {(arrow?: string) => void} host.leave takes the focus back, and acts on an arrow key
   * @param {() => void} [host.typed] called when the uncommitted text changes
   */
  constructor(label, host) {
    this.host = host;
    // There is no `inputmode`, because a phone's number pad lacks the minus sign, or < and >.
    const input = html("input", {
      type: "text",
      "aria-label": label,
      autocomplete: "off",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "done",
    });
    this.input = input;
    input.addEventListener("focus", () => this.isEdited || input.select());
    input.addEventListener("input", () => {
      if (/^[<>]==/.test(input.value)) input.value = input.value.replace("==", "="); // < types <=
      this.setEdited(true);
    });
    input.addEventListener("pointerdown", () => {
      this.arrowsLeave = false;
    });
    input.addEventListener("blur", () => {
      this.arrowsLeave = false;
      this.tryToKeep();
    });
    input.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key } = event;
    const isArrow = this.arrowsLeave && key.startsWith("Arrow") && !event.shiftKey;
    if (event.isComposing || !(isArrow || key === "Enter" || key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (key === "Escape") this.discard();
    if (this.commit()) this.host.leave(isArrow ? key : undefined);
  }

  /** Start typing from the keyboard. @param {string} [text] replaces what the box holds */
  start(text) {
    this.input.focus();
    this.arrowsLeave = true;
    if (text !== undefined) this.type(text);
  }

  /** Put text in the box, as if it had been typed. @param {string} text */
  type(text) {
    this.input.value = text;
    this.input.readOnly = false;
    this.setEdited(true);
  }

  /** Show a committed value, unless that would wipe out what is being typed. */
  show(text = "", isReadOnly = false) {
    this.committed = text;
    if (this.isEdited) return;
    if (this.input.value !== text) this.input.value = text;
    this.input.readOnly = isReadOnly;
  }

  /** Keep what was typed. If it is no value, go back to the box and give false. */
  commit() {
    if (this.tryToKeep()) return true;
    this.input.reportValidity(); // the message appears at the box, where a phone shows it too
    this.arrowsLeave = false;
    return false;
  }

  tryToKeep() {
    if (!this.isEdited) return true;
    let text;
    try {
      const { read, allowsBound = false } = this.host;
      text = read ? read(this.input.value) : readValue(this.input.value, allowsBound);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      this.input.setCustomValidity(message);
      this.host.refuse(message);
      return false;
    }
    this.setEdited(false);
    this.host.keep(text);
    return true;
  }

  discard() {
    if (!this.isEdited) return;
    this.input.value = this.committed;
    this.setEdited(false);
  }

  /** @param {boolean} isEdited */
  setEdited(isEdited) {
    this.isEdited = isEdited;
    this.input.setCustomValidity("");
    this.host.typed?.();
  }
}
