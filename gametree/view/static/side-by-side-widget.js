// Two finished searches beside each other. Folding a node in one folds it in the other.

import { html, showCount, svg } from "./dom.js";
import { initialize, Kernel } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { prepareOutput } from "./output.js";
import { Stage } from "./stage.js";

/** @import {Glyph, Look, Model} from "./types.js" */

/**
 * `only` says that the other search never came to the node, and `onlyBelow` to how many below it.
 * @typedef {Glyph & {looks: Look[], only: boolean, onlyBelow: number}} StarredNode
 */

/**
 * What `comparison/side_by_side.py` sends for each search.
 * @typedef {object} Half
 * @property {string} title
 * @property {string} summary
 * @property {number} only how many nodes are this search's alone
 * @property {Record<string, StarredNode>} nodes
 * @property {string[]} unfolded
 * @property {number} plies
 * @property {number} room the width that it needs, in pixels
 */

const STAR = "M0-10L2.6-3.6 9.5-3.1 4.3 1.4 5.9 8.1 0 4.5-5.9 8.1-4.3 1.4-9.5-3.1-2.6-3.6z";

class StarredStage extends Stage {
  /** @type {StarredStage | undefined} */
  twin;

  /** @param {boolean} smooth @param {string} [subject] */
  update(smooth, subject) {
    super.update(smooth, subject ?? (this.camera.manual ? undefined : this.subject));
    for (const { element, geometry, fold } of this.drawing.views.values()) {
      const { half } = geometry;
      const { only, onlyBelow } = /** @type {StarredNode} */ (geometry.glyph);
      if (element.dataset.only) continue;
      element.dataset.only = String(only);
      const corner = `translate(${half[0] - 5} ${-4 - half[1]})`;
      if (only) element.append(svg("path", { class: "gt-star", d: STAR, transform: corner }));
      if (!onlyBelow) continue;
      const place = {
        class: "gt-stars",
        y: 17,
        "font-size": 13,
        transform: fold.getAttribute("transform"),
      };
      element.append(svg("text", place, `★${showCount(onlyBelow)}`));
    }
  }

  /** The node to keep in view: the first difference, until the user unfolds another. */
  get subject() {
    return this.latest || this.unfolding.reveal;
  }

  latest = "";

  /** @param {string} id */
  async toggle(id) {
    const unfolded = this.drawing.unfolded.has(id);
    for (const stage of [this, this.twin]) {
      if (!stage?.drawing.views.has(id) || stage.drawing.unfolded.has(id) !== unfolded) continue;
      stage.latest = id;
      await Stage.prototype.toggle.call(stage, id);
    }
  }
}

export default {
  initialize,
  /** @param {{model: Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const kernel = new Kernel(model, life.signal);
    /** @type {{halves: Half[], reveal: string}} */
    const { halves, reveal } = model.get("_opening");
    const key = "★ marks a node that only this search visited, or counts those below a folded one.";
    const note = html("div", { class: "gt-note", role: "status" }, key);
    const both = html("div", { class: "gt-halves" });
    both.style.setProperty("--room", `${Math.max(...halves.map((half) => half.room))}px`);
    prepareOutput(el);
    const named = { role: "group", "aria-label": "Two searches, side by side" };
    const root = html("div", { class: "gt gt-versus", ...named }, kernel.notice, both, note);
    bindKeys(root, {}, life.signal);
    el.append(root);

    const stages = halves.map((half, side) => {
      const nodes = { ...half.nodes };
      /** @param {string} node */
      const load = async (node) => {
        try {
          const reply = await kernel.ask({ side, node });
          for (const [id, more] of Object.entries(reply.nodes)) nodes[id] ??= more;
          note.textContent = key;
          return true;
        } catch (error) {
          note.textContent = /** @type {Error} */ (error).message;
          return false;
        }
      };
      /** @type {StarredStage} */
      const stage = new StarredStage(
        { pick: (id) => stage.toggle(id), load, gap: 16 },
        life.signal,
      );
      stage.unfolding.reveal = reveal;
      const heading = html(
        "div",
        { class: "gt-toolbar" },
        html("b", {}, half.title),
        html("span", {}, half.summary),
        html("span", { class: "gt-alone" }, `★ ${showCount(half.only)} only here`),
      );
      both.append(html("section", { "aria-label": half.title }, heading, stage.element));
      stage.setTree(nodes, half.unfolded, half.plies);
      stage.show((id) => nodes[id].looks[0], null);
      return stage;
    });
    [stages[0].twin, stages[1].twin] = [stages[1], stages[0]];
    return () => life.abort();
  },
};
