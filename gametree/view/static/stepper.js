// The stepper: it joins the transport, the stage, the panel and the sentence to one step number.

import { ZOOM_OUT } from "./camera.js";
import { allowedSlip, pixelsBetween } from "./clicks.js";
import { clamp, html } from "./dom.js";
import { bindKeys } from "./keys.js";
import { parentOf } from "./layout.js";
import { Panel } from "./panel.js";
import { Presenter } from "./presenting.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";
import { Transport } from "./transport.js";
import { bringIntoView } from "./viewport.js";

/** @import {Opening, Step} from "./types.js" */

export class Stepper {
  index = -1;
  /** The step on the screen. It differs from `index` while that step is being fetched. */
  drawn = -1;
  sentence = html("div", { class: "gt-sentence", role: "status", "aria-live": "polite" });
  /** Holds the longest sentence, unseen, so that the tree keeps its size from step to step. */
  sentenceRoom = html("div", { class: "gt-sentence-room", "aria-hidden": "true" });
  /** Whether the user has stepped since the stepper got the focus. */
  hasStepped = false;
  /** @type {PointerEvent | null} */
  lastPress = null;
  /** Whether the page has scrolled, and the pointer has stayed where it was. */
  hasSlidAway = false;
  /** @type {Set<string>} the nodes whose children's looks are being fetched */
  lacking = new Set();

  /**
   * @param {Opening} opening
   * @param {object} host
   * @param {Store["ask"]} host.ask how to reach the kernel, if there is one
   * @param {(index: number) => void} host.moved called when the user changes the step
   * @param {AbortSignal} host.signal ends the stepper
   */
  constructor(opening, { ask, moved, signal }) {
    this.moved = moved;
    this.store = new Store(opening, ask);
    this.panel = new Panel(opening);
    this.transport = new Transport(opening, (index) => this.go(index));
    const { grows } = opening;
    /** @param {string} id */
    const pick = (id) => (grows ? this.stage.toggle(id) : this.jumpTo(id));
    this.stage = new Stage({ pick, load: (id) => this.unfold([id]), steps: true, grows }, signal);
    this.store.unfolded = () => [...this.stage.drawing.unfolded];
    this.element = html(
      "div",
      {
        class: "gt gt-stepper",
        role: "group",
        "aria-label": `${opening.title}, step by step. Use the arrow keys.`,
        "data-steps": opening.length,
        "data-grows": grows,
      },
      html("div", { class: "gt-toolbar" }, ...this.transport.parts),
      html(
        "div",
        { class: "gt-main" },
        this.stage.element,
        this.panel.element,
        this.sentenceRoom,
        this.sentence,
      ),
      opening.note ? html("div", { class: "gt-note" }, opening.note) : "",
    );
    const { stage } = this;
    const presenter = new Presenter(this.element, {
      resized: (enlarged) => stage.setEnlarged(enlarged),
      say: (text) => this.notify(text),
    });
    this.transport.parts.at(-1)?.append(...presenter.buttons);
    this.element.addEventListener("focusout", ({ relatedTarget: next }) => {
      if (!(next instanceof Node && this.element.contains(next))) this.hasStepped = false;
    });
    this.element.addEventListener("pointerdown", (press) => {
      const { lastPress: last } = this;
      this.hasSlidAway &&= last !== null && pixelsBetween(press, last) < allowedSlip(press);
      this.lastPress = press;
    });
    const keys = {
      ...this.transport.keys,
      "+": () => stage.camera.zoom(1 / ZOOM_OUT),
      "=": () => stage.camera.zoom(1 / ZOOM_OUT),
      "-": () => stage.camera.zoom(ZOOM_OUT),
      0: () => stage.fit(),
      f: () => presenter.toggleFullScreen(),
      p: () => presenter.toggle(),
      Enter: () => stage.focus && stage.toggle(stage.drawing.nearest(stage.focus.node)),
    };
    bindKeys(this.element, keys, signal);
    signal.addEventListener("abort", () => this.transport.pause());
    for (const step of Object.values(opening.steps)) this.makeRoomFor(step);
    stage.setTree(this.store.nodes, opening.unfolded, opening.plies);
  }

  /** The user's move to a step. @param {number} index */
  go(index) {
    const before = this.index;
    this.show(index);
    if (this.index !== before) this.moved(this.index);
    if (!this.hasStepped && bringIntoView(this.element)) this.hasSlidAway = true;
    this.hasStepped = true;
  }

  /** Say whether a step's sentence is the longest so far, and leave room for it. @param {Step} step */
  makeRoomFor({ sentence }) {
    // A node's name is bold, which takes about one letter more.
    const text = sentence
      .map((part) => (typeof part === "string" ? part : `${part.text}_`))
      .join("");
    const isLongest = text.length > (this.sentenceRoom.dataset.text ?? "").length;
    if (isLongest) this.sentenceRoom.dataset.text = text;
    return isLongest;
  }

  /** @param {number} index */
  show(index) {
    const shown = clamp(index, 0, this.store.length - 1);
    const step = this.store.steps[shown];
    if (!step && this.drawn < 0) this.show(Number(Object.keys(this.store.steps)[0]));
    this.index = shown;
    this.transport.show(shown, step);
    if (!step) {
      this.fetchStep(shown);
      return;
    }
    this.drawn = shown;
    this.stage.show((id) => this.store.look(id, shown) ?? this.fetchLook(id), step);
    if (this.makeRoomFor(step)) this.stage.refit();
    this.panel.show(step);
    this.tell(step);
    this.element.dataset.step = String(shown);
    this.store.prefetch(shown);
  }

  /** @param {Step} step */
  tell({ kind, sentence }) {
    this.element.dataset.kind = kind;
    const words = sentence.map((part) => {
      if (typeof part === "string") return part;
      const word = html("b", { class: "gt-mention" }, part.text);
      const point = (/** @type {boolean} */ on) => () =>
        this.stage.drawing.views.get(part.node)?.element.classList.toggle("gt-pointed", on);
      word.addEventListener("pointerenter", point(true));
      word.addEventListener("pointerleave", point(false));
      return word;
    });
    for (const node of this.element.querySelectorAll(".gt-pointed")) {
      node.classList.remove("gt-pointed");
    }
    this.sentence.replaceChildren(html("p", {}, ...words));
  }

  /** @param {string} text */
  notify(text) {
    this.element.dataset.kind = "notice";
    this.sentence.replaceChildren(html("p", {}, text));
  }

  /** Show a step when it comes, or go back to the one on the screen. @param {number} index */
  async fetchStep(index) {
    try {
      await this.store.fetchAround(index);
      if (this.index === index) this.show(index);
    } catch (error) {
      if (this.index !== index) return;
      this.transport.pause();
      this.go(this.drawn);
      this.notify(/** @type {Error} */ (error).message);
    }
  }

  /** Ask for a node's look, and until it comes, give the one that it starts with. @param {string} id */
  fetchLook(id) {
    if (!this.lacking.size) queueMicrotask(() => this.unfold([...this.lacking]));
    this.lacking.add(parentOf(id));
    return this.store.nodes[id].looks[0];
  }

  /** Fetch the children of some nodes. @param {string[]} ids */
  async unfold(ids) {
    try {
      await this.store.fetch(
        this.store.spans ? { unfold: ids, step: this.drawn } : { unfold: ids },
      );
    } catch (error) {
      this.notify(/** @type {Error} */ (error).message);
      return false;
    } finally {
      this.lacking.clear();
    }
    this.show(this.index);
    return true;
  }

  /** Go to a node's next visit, or to the cut that prunes it. @param {string} id */
  jumpTo(id) {
    if (this.hasSlidAway) return; // the click was meant for the button that was there before
    const { jumps } = this.store.nodes[id];
    this.transport.pause();
    if (jumps.length) this.go(jumps.find((step) => step > this.index) ?? jumps[0]);
  }
}
