// The editor's buttons, fields and keys.

import { oncePerDoubleClick } from "./clicks.js";
import { button, html } from "./dom.js";
import { parentOf } from "./layout.js";
import { ValueField } from "./value-field.js";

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
  /** The tree as text, as the kernel last sent it. */
  treeText = "";
  /** What the text box held before it was edited. If it holds something else, that is unapplied. */
  textBeforeEdits = "";
  name = html("b", { class: "gt-selected" });
  root = html("select", { "aria-label": "Root" });
  convention = html("select", { "aria-label": "Convention" });
  summary = html("b", { class: "gt-summary" });
  unapplied = html("span", { class: "gt-unapplied" });
  text = html("textarea", { "aria-label": "The tree as text", spellcheck: "false" });

  /**
   * @param {object} editor
   * @param {(action: string, ...given: (string | number)[]) => Promise<boolean>} editor.change
   * @param {(text: string) => void} editor.setValue
   * @param {() => void} editor.copy
   * @param {(text: string, kind?: string) => void} editor.say
   * @param {(arrow?: string) => void} editor.leave takes the keyboard back from a field
   */
  constructor(editor) {
    this.editor = editor;
    const { change } = editor;
    this.value = new ValueField("Value", {
      keep: editor.setValue,
      allowsBound: false,
      refuse: (message) => editor.say(message, "error"),
      leave: editor.leave,
    });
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
      remove: oncePerDoubleClick(command("Remove", "Delete", () => change("remove"))),
      left: command("Move left", "<", () => change("shift", -1)),
      right: command("Move right", ">", () => change("shift", 1)),
      undo: command("Undo", "Z", () => change("undo")),
      redo: command("Redo", "Y", () => change("redo")),
      copy: command("Copy", "C", editor.copy),
      apply: oncePerDoubleClick(button("Apply", () => this.applyText())),
      discard: button("Discard", () => this.discardText()),
    };
    const { lower, raise, child, sibling, remove, left, right, undo, redo } = this.buttons;
    const { copy, apply, discard } = this.buttons;
    for (const key of "0123456789-.") this.keys[key] = () => this.value.start(key);
    this.keys.Enter = () => this.value.input.focus();
    this.keys.Backspace = this.keys.Delete;
    this.keys["Ctrl+z"] = this.keys.z;
    this.keys["Ctrl+y"] = this.keys["Ctrl+Shift+z"] = this.keys.y;
    this.keys.p = () => change("swap");
    this.root.addEventListener("change", () => change("swap"));
    this.convention.addEventListener("change", () => change("convention", this.convention.value));
    this.text.addEventListener("input", () => this.showText());

    this.toolbar = html(
      "div",
      { class: "gt-toolbar" },
      grouped(this.name, this.value.input, lower, raise),
      grouped(child, sibling, remove),
      grouped(left, right),
      grouped(undo, redo),
    );
    const menus = [labelled("Root", this.root), labelled("Convention", this.convention)];
    this.footer = html(
      "div",
      { class: "gt-typed" },
      html("div", { class: "gt-search" }, this.summary, ...menus),
      this.text,
      grouped(apply, discard, copy),
      this.unapplied,
    );
  }

  get hasUnappliedText() {
    return this.text.value !== this.textBeforeEdits;
  }

  /** Whether to apply the text would take back changes that were made in the picture since. */
  get isTextOutdated() {
    return this.hasUnappliedText && this.textBeforeEdits !== this.treeText;
  }

  async applyText() {
    const sent = this.text.value;
    if (!(await this.editor.change("text", sent))) return;
    this.textBeforeEdits = this.text.value === sent ? sent : this.treeText; // more may be typed
    this.showText();
  }

  discardText() {
    this.text.value = this.textBeforeEdits;
    this.showText();
  }

  /** Show the tree as text, unless the box holds text that is not applied. */
  showText() {
    if (!this.hasUnappliedText && this.text.value !== this.treeText) {
      this.text.value = this.textBeforeEdits = this.treeText;
      this.text.rows = Math.min(this.treeText.split("\n").length, 6);
    }
    const { apply, discard } = this.buttons;
    apply.disabled = discard.disabled = this.unapplied.hidden = !this.hasUnappliedText;
    this.unapplied.textContent = this.isTextOutdated
      ? "This text is not applied, and the picture has changed since. Apply keeps the text, and Discard keeps the picture."
      : "This text is not applied yet.";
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
    this.treeText = view.text;
    this.showText();
  }

  /** @param {View} view @param {string} id */
  showNode({ nodes, canUndo, canRedo }, id) {
    const { name, width, typed } = nodes[id];
    this.name.textContent = this.name.title = name;
    this.value.show(typed, Boolean(width));
    this.value.input.placeholder = width ? "no leaf" : "";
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
