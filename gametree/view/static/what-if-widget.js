// A tree with an unknown leaf, and a number line on which to drag that leaf's value.

import { html } from "./dom.js";
import { initialize } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { prepareOutput } from "./output.js";
import { Stage } from "./stage.js";
import { ValueField } from "./value-field.js";

/** @import {Glyph, Look, Model} from "./types.js" */

/** @typedef {{high: number | null, includesHigh: boolean}} UpTo where an interval of x ends */
/** @typedef {UpTo & {title: string, value: string, move: string, pruned: string, isPoint: boolean, includesLow: boolean}} Case */

/**
 * @typedef {object} View
 * @property {Record<string, Glyph>} nodes
 * @property {number} plies
 * @property {string} leaf the id of the unknown one
 * @property {Case[]} cases in rising order
 * @property {(UpTo & {looks: Record<string, Look>, line: string[] | null})[]} pictures in rising
 *   order, with "x" where a node shows the leaf's value
 * @property {number[]} stops the x at each position of the slider
 */

const ADVICE = "Type a finite number for x, such as 7, -2.5 or 1/3.";
const MOST_DESCRIBED = 5; // with more cases, there is room only for their intervals

/** @param {number} x */
const shown = (x) => String(Number(x.toPrecision(6))).replace("-", "−");

/** @param {UpTo[]} intervals @param {number} x */
const placeOf = (intervals, x) =>
  intervals.findIndex(
    ({ high, includesHigh }) => high === null || (includesHigh ? x <= high : x < high),
  );

class WhatIf {
  sentence = html("div", { role: "status", "aria-live": "polite" });

  /** @param {View} view @param {(x: number) => void} move @param {AbortSignal} signal */
  constructor(view, move, signal) {
    const { nodes, plies, leaf, cases, pictures, stops } = view;
    this.view = view;
    this.stage = new Stage({ pick() {}, scrolls: true }, signal);
    // Room is left for the longest x, so that the tree stays still while it is dragged.
    const longest = stops
      .map(shown)
      .reduce((one, other) => (other.length > one.length ? other : one));
    const roomy = Object.entries(nodes).map(([id, glyph]) => {
      const looks = pictures.map(({ looks }) => this.lookOf(looks, id, longest));
      return [id, { ...glyph, looks, ...(id === leaf && { name: "x", value: longest }) }];
    });
    this.stage.setTree(Object.fromEntries(roomy), Object.keys(nodes), plies);

    this.field = new ValueField("x", {
      keep: (text) => {
        const [top, bottom = 1] = text.split("/").map(Number);
        if (text && Number.isFinite(top / bottom)) move(top / bottom);
        else this.sentence.textContent = ADVICE;
      },
      allowsBound: false,
      refuse: () => this.sentence.replaceChildren(ADVICE),
      leave: () => this.slider.focus(),
    });
    this.slider = html("input", {
      type: "range",
      min: 0,
      max: stops.length - 1,
      "aria-label": "x on the number line",
    });
    this.slider.addEventListener("input", () => move(stops[Number(this.slider.value)]));
    this.segments = cases.map((it, place) => {
      const what = `value ${it.value} · move ${it.move} · prunes ${it.pruned}`;
      const attributes = {
        class: "gt-case",
        title: `${it.title}: ${what}`,
        "data-point": it.isPoint,
        "data-low": place > 0 && String(it.includesLow),
        "data-high": it.high !== null && String(it.includesHigh),
      };
      const segment = html(
        "div",
        attributes,
        html("b", {}, it.title),
        cases.length > MOST_DESCRIBED ? "" : html("small", {}, what),
      );
      const own = stops.filter((x) => placeOf(cases, x) === place);
      segment.addEventListener("click", () => move(own[own.length >> 1]));
      return segment;
    });
    const entry = html(
      "label",
      { class: "gt-group" },
      `${nodes[leaf].name} = x =`,
      this.field.input,
    );
    this.element = html(
      "div",
      { class: "gt gt-what-if", role: "group", "aria-label": "A tree with an unknown leaf, x" },
      html("div", { class: "gt-toolbar" }, entry, this.sentence),
      this.stage.element,
      html("div", { class: "gt-cases" }, html("div", {}, ...this.segments), this.slider),
    );
    const nudge = (/** @type {number} */ by) => () => {
      const next = stops[Number(this.slider.value) + by];
      if (next !== undefined) move(next);
    };
    const keys = {
      ArrowLeft: nudge(-1),
      ArrowRight: nudge(1),
      Home: () => move(stops[0]),
      End: () => move(stops[stops.length - 1]),
    };
    bindKeys(this.element, keys, signal, async () => this.field.commit());
  }

  /** @param {Record<string, Look>} looks @param {string} id @param {string} x */
  lookOf(looks, id, x) {
    const look = looks[id];
    return { ...look, bounds: id === this.view.leaf ? x : look.bounds.replaceAll("x", x) };
  }

  /** @param {number} x */
  show(x) {
    const { cases, pictures, stops, leaf } = this.view;
    const [{ looks, line }, place] = [pictures[placeOf(pictures, x)], placeOf(cases, x)];
    const glyph = this.stage.planner.glyphs[leaf];
    glyph.value = shown(x); // a pruned leaf shows this, and not its look's value
    this.stage.show((id) => this.lookOf(looks, id, shown(x)), {
      node: leaf,
      child: "r",
      reveal: leaf,
      line,
    });
    for (const [at, segment] of this.segments.entries()) {
      segment.setAttribute("aria-current", String(at === place));
    }
    const distances = stops.map((stop) =>
      placeOf(cases, stop) === place ? Math.abs(stop - x) : Infinity,
    );
    this.slider.value = String(distances.indexOf(Math.min(...distances)));
    this.slider.setAttribute("aria-valuetext", shown(x));
    this.field.show(shown(x));
    const { title, value, move, pruned } = cases[place];
    this.sentence.textContent = `For ${title}, the value is ${value}, the move is ${move}, and the search prunes ${pruned}.`;
    this.element.dataset.case = String(place);
  }
}

export default {
  initialize,
  /** @param {{model: Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const move = (/** @type {number} */ x) => {
      model.set("x", x);
      model.save_changes();
      follow();
    };
    const whatIf = new WhatIf(model.get("_view"), move, life.signal);
    const follow = () => whatIf.show(model.get("x"));
    model.on("change:x", follow);
    prepareOutput(el);
    el.append(whatIf.element);
    follow();
    return () => {
      model.off("change:x", follow);
      life.abort();
    };
  },
};
