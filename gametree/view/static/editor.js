// The tree editor. It keeps the selection; every change, and the search, happens in `editor.py`.

import { copyText, holdsFocus, html } from "./dom.js";
import { Controls } from "./editor-controls.js";
import { bindKeys } from "./keys.js";
import { parentOf } from "./layout.js";
import { Stage } from "./stage.js";

/** @import {SceneNode} from "./types.js" */

/**
 * @typedef {object} View
 * @property {number} revision counts the changes
 * @property {Record<string, SceneNode & {story: string, typed: string}>} nodes breadth first, each
 *   with a sentence on what the search did there, and a leaf's value as it would be typed
 * @property {number} plies
 * @property {string[] | null} line the two ends of the best line
 * @property {string} summary
 * @property {boolean} prunes
 * @property {string} selected
 * @property {string} text the whole tree
 * @property {Record<string, string>} conventions a description of each, by name
 * @property {string} convention
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 */

export class Editor {
  selected = "r";
  /** @type {Promise<unknown>} what the user has asked for so far */
  queue = Promise.resolve();
  /** @type {Record<string, () => void>} */
  arrows = {
    ArrowLeft: () => this.go((id) => this.beside(id, -1)),
    ArrowRight: () => this.go((id) => this.beside(id, 1)),
    ArrowUp: () => this.go(parentOf),
    ArrowDown: () => this.go((id) => `${id}.0`),
  };
  sentence = html("div", { class: "gt-sentence", role: "status", "aria-live": "polite" });

  /**
   * @param {View} view
   * @param {(request: object) => Promise<{view: View}>} ask
   * @param {AbortSignal} signal
   */
  constructor(view, ask, signal) {
    this.view = view;
    this.ask = ask;
    this.stage = new Stage({ pick: (id) => this.go(() => id) }, signal);
    const controls = new Controls({
      change: (action, ...given) => this.change(action, given),
      setValue: (text) => this.setValue(text),
      copy: () => this.copy(),
      say: (text, kind) => this.say(text, kind),
      leave: (arrow) => {
        this.element.focus({ preventScroll: true });
        if (arrow) this.arrows[arrow]();
      },
    });
    this.controls = controls;
    this.element = html(
      "div",
      {
        class: "gt gt-editor",
        role: "group",
        "aria-label": "Tree editor. Select a node with the arrow keys, and type a leaf's value.",
      },
      controls.toolbar,
      this.stage.element,
      this.sentence,
      controls.footer,
    );
    bindKeys(this.element, { ...controls.keys, ...this.arrows }, signal, () => this.commit());
    this.draw();
    if (view.canRedo && view.revision === 1) {
      this.say("This is the tree in the cell's code. Redo brings back your earlier edits.");
    }
  }

  /** @param {View} view */
  show(view) {
    if (view.revision <= this.view.revision) return;
    if (Object.keys(view.nodes).join() !== Object.keys(this.view.nodes).join()) {
      this.stage.unfolding.chosen.clear(); // what was folded has moved
    }
    this.view = view;
    this.draw();
  }

  draw() {
    const { nodes, plies, selected, revision } = this.view;
    this.stage.setTree(nodes, Object.keys(nodes), plies);
    this.controls.showTree(this.view);
    this.select(selected);
    this.element.dataset.revision = String(revision);
  }

  /** @param {string} id */
  select(id) {
    const { nodes, line } = this.view;
    this.selected = id;
    this.element.dataset.selected = nodes[id].name;
    this.stage.unfolding.chosen.delete(parentOf(id));
    const focus = { node: id, child: "r", reveal: id, line };
    this.stage.show((other) => this.view.nodes[other].looks[0], focus);
    this.controls.showNode(this.view, id);
    const isPruned = nodes[id].looks[0].status === "pruned";
    this.say(`${isPruned ? `${nodes[id].name} is pruned. ` : ""}${nodes[id].story}`);
  }

  /** The next node in the same ply. @param {string} id @param {number} way */
  beside(id, way) {
    const depth = id.split(".").length;
    const ply = Object.keys(this.view.nodes).filter((other) => other.split(".").length === depth);
    return ply[ply.indexOf(id) + way];
  }

  /**
   * Move the selection. This waits its turn too, so that fast typing edits the intended nodes.
   * @param {(id: string) => string} next
   */
  go(next) {
    if (!this.controls.value.commit()) return;
    this.queue = this.queue.then(() => {
      const id = next(this.selected);
      if (id in this.view.nodes) this.select(id);
    });
  }

  /**
   * Ask for a change at the selected node, and give whether it was made.
   * @param {string} action
   * @param {(string | number)[]} given
   * @returns {Promise<boolean>}
   */
  change(action, given) {
    const { controls } = this;
    if (action === "undo" && !controls.value.tryToKeep()) {
      controls.value.discard(); // text that is no value is the first thing to undo
      this.select(this.selected);
      return Promise.resolve(true);
    }
    if (!controls.value.commit()) {
      controls.showTree(this.view); // a menu may show a choice that will not be made
      return Promise.resolve(false);
    }
    const made = this.queue.then(async () => {
      try {
        const { revision } = this.view;
        this.show((await this.ask({ action, given, node: this.selected, revision })).view);
        return true;
      } catch (error) {
        controls.showTree(this.view);
        controls.showNode(this.view, this.selected);
        this.say(/** @type {Error} */ (error).message, "error");
        return false;
      }
    });
    this.queue = made;
    return made;
  }

  /** A value that the kernel does not take goes back in its box. @param {string} text */
  async setValue(text) {
    if (!text) return this.controls.showNode(this.view, this.selected);
    const { value } = this.controls;
    const made = this.change("value", [text]);
    if ((await made) || made !== this.queue) return;
    if (!value.isEdited && !this.view.nodes[this.selected].width) value.type(text);
  }

  /** Copy the tree's text, once it has every change that was asked for. */
  async copy() {
    const hadFocus = holdsFocus(this.element);
    await this.queue;
    if (hadFocus && !holdsFocus(this.element)) return; // the reader has gone on to something else
    this.say(await copyText(this.controls.text, "gt.Tree reads this text back."));
  }

  /** Apply all that is typed, and wait for the kernel. Gives false if something is left over. */
  async commit() {
    const { controls } = this;
    if (!controls.value.commit()) return false;
    await this.queue;
    if (controls.isTextOutdated) {
      this.say("The text below differs from the picture. Press Apply or Discard first.", "error");
    } else if (controls.hasUnappliedText) {
      await controls.applyText();
    }
    return !controls.value.isEdited && !controls.hasUnappliedText;
  }

  /** @param {string} text @param {string} kind */
  say(text, kind = "story") {
    this.element.dataset.kind = kind;
    this.sentence.replaceChildren(html("p", {}, text));
  }
}
