// The editor's buttons, fields and keys.

import { button, html, setAttributes } from "./dom.js";
import { parentOf } from "./layout.js";

/** @import {View} from "./editor.js" */

/** @param {string} text @param {HTMLElement} control */
const labelled = (text, control) => html("label", { class: "gt-group" }, text, control);

/** @param {HTMLElement[]} parts */
const grouped = (...parts) => html("div", { class: "gt-group" }, ...parts);

/** @param {HTMLSelectElement} menu @param {Record<string, string>} options @param {string} chosen */
function fillMenu(menu, options, chosen) {
  const entries = Object.entries(options);
  menu.replaceChildren(...entries.map(([value, text]) => html("option", { value }, text)));
  menu.value = chosen;
}

export class Controls {
  /** @type {Record<string, () => void>} */
  keys = {};
  /** Whether the value field holds something that has not been sent. */
  typing = false;
  name = html("b", { class: "gt-selected" });
  value = html("input", { type: "text", "aria-label": "Value", spellcheck: "false" });
  root = html("select", { "aria-label": "Root" });
  convention = html("select", { "aria-label": "Convention" });
  summary = html("b", { class: "gt-summary" });
  text = html("textarea", { "aria-label": "The tree as text", spellcheck: "false" });

  /**
   * @param {object} editor
   * @param {(action: string, ...given: (string | number)[]) => void} editor.change
   * @param {(text: string, kind?: string) => void} editor.say
   * @param {() => void} editor.done takes the keyboard back from a field
   */
  constructor(editor) {
    this.editor = editor;
    const { change } = editor;
    /** @param {string} label @param {string} key @param {() => void} action */
    const command = (label, key, action) => {
      this.keys[key.length === 1 ? key.toLowerCase() : key] = action;
      return button(label, action, { key });
    };
    this.buttons = {
      lower: command("−1", "[", () => change("nudge", -1)),
      raise: command("+1", "]", () => change("nudge", 1)),
      child: command("Add child", "A", () => change("child")),
      sibling: command("Add sibling", "S", () => change("sibling")),
      remove: command("Remove", "Delete", () => change("remove")),
      left: command("Move left", "<", () => change("shift", -1)),
      right: command("Move right", ">", () => change("shift", 1)),
      undo: command("Undo", "Z", () => change("undo")),
      redo: command("Redo", "Y", () => change("redo")),
      copy: command("Copy", "C", () => this.copy()),
      apply: button("Apply", () => change("text", this.text.value)),
    };
    const { lower, raise, child, sibling, remove, left, right, undo, redo, copy, apply } =
      this.buttons;
    this.keys.Backspace = this.keys.Delete;
    this.keys.p = () => change("swap");
    this.root.addEventListener("change", () => change("swap"));
    this.convention.addEventListener("change", () => change("convention", this.convention.value));
    this.text.addEventListener("input", () => setAttributes(apply, { disabled: false }));
    this.listenForValues();

    this.toolbars = [
      [labelled("Root", this.root), labelled("Convention", this.convention), grouped(undo, redo)],
      [
        grouped(this.name, this.value, lower, raise),
        grouped(child, sibling, remove),
        grouped(left, right),
      ],
    ].map((parts) => html("div", { class: "gt-toolbar" }, ...parts));
    this.footer = html("div", { class: "gt-typed" }, this.summary, this.text, grouped(apply, copy));
  }

  /** A digit starts a new value, Enter or leaving the field sends it, and Escape drops it. */
  listenForValues() {
    const { value, editor } = this;
    for (const key of "0123456789-.") {
      this.keys[key] = () => {
        value.focus();
        value.value = key;
        this.typing = true;
      };
    }
    this.keys.Enter = () => value.focus();
    value.addEventListener("focus", () => value.select());
    value.addEventListener("input", () => {
      this.typing = true;
    });
    value.addEventListener("blur", () => {
      if (this.typing) editor.change("value", value.value);
      this.typing = false;
    });
    value.addEventListener("keydown", (event) => {
      if (event.key === "Escape") [this.typing, value.value] = [false, value.defaultValue];
      else if (event.key !== "Enter" || event.shiftKey) return;
      event.stopPropagation();
      editor.done();
    });
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text.value);
      this.editor.say("Copied. gt.Tree reads this text back.");
    } catch {
      this.text.focus();
      this.text.select();
      this.editor.say("This page may not use the clipboard. The text is selected: copy it.");
    }
  }

  /** @param {View} view */
  showTree(view) {
    const { player } = view.nodes.r;
    fillMenu(
      this.root,
      player === "chance" ? { chance: "CHANCE" } : { max: "MAX", min: "MIN" },
      player,
    );
    fillMenu(this.convention, view.conventions, view.convention);
    this.convention.disabled = !view.prunes;
    this.summary.textContent = view.summary;
    this.text.value = view.text;
    this.text.rows = Math.min(view.text.split("\n").length, 6);
    this.buttons.apply.disabled = true;
  }

  /** @param {View} view @param {string} id */
  showNode({ nodes, canUndo, canRedo }, id) {
    const { name, width, typed } = nodes[id];
    this.name.textContent = this.name.title = name;
    this.value.defaultValue = typed;
    this.value.placeholder = width ? "no leaf" : "";
    this.value.readOnly = Boolean(width);
    if (!this.typing) this.value.value = typed;
    const place = Number(id.split(".").at(-1));
    const isBelowRoot = id !== "r";
    const possible = {
      lower: !width,
      raise: !width,
      sibling: isBelowRoot,
      remove: isBelowRoot,
      left: place > 0,
      right: isBelowRoot && place < nodes[parentOf(id)].width - 1,
      undo: canUndo,
      redo: canRedo,
    };
    // A button that was truly disabled would drop the keyboard's focus. This one can say why.
    for (const [key, can] of Object.entries(possible)) {
      this.buttons[/** @type {keyof typeof possible} */ (key)].setAttribute(
        "aria-disabled",
        String(!can),
      );
    }
  }
}
