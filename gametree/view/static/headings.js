// The words MAX and MIN at the left of the rows. They stay there while the tree moves.

import { MARGIN } from "./arrangement.js";
import { setAttributes, svg } from "./dom.js";
import { overlap } from "./framing.js";

/** @import {Row} from "./arrangement.js" */
/** @import {Shot} from "./camera.js" */
/** @import {Box} from "./framing.js" */

export class Headings {
  /** @type {Row[]} */
  rows = [];
  size = 0;
  element = svg("g", { class: "gt-rows" });

  /** @param {Row[]} rows @param {number} size of the text, in pixels */
  set(rows, size) {
    [this.rows, this.size] = [rows, size];
    this.element.setAttribute("font-size", String(size));
    this.element.replaceChildren(...rows.map(({ word }) => svg("text", { x: MARGIN }, word)));
  }

  /** The part of the picture that lies under each heading. @param {Shot} shot @returns {Box[]} */
  boxes({ x, scale }) {
    const half = (0.7 * this.size) / scale;
    return this.rows.map(({ y, gutter }) => ({
      left: -x / scale,
      right: (MARGIN + gutter - 2 - x) / scale,
      top: y - half,
      bottom: y + half,
    }));
  }

  /** Keep each heading level with its row, and hide it if that row reaches it. @param {Shot} shot */
  follow(shot) {
    for (const [i, box] of this.boxes(shot).entries()) {
      const { left, right, y } = this.rows[i];
      const visibility = overlap(box, { ...box, left, right }) ? "hidden" : "visible";
      setAttributes(this.element.children[i], { y: shot.y + y * shot.scale, visibility });
    }
  }
}
