// The moves of a game so far.

import { button, html } from "./dom.js";

/**
 * @typedef {object} Played
 * @property {string} player
 * @property {string} move
 * @property {string | null} [link] what a click on it does, if anything
 */

export class MoveList {
  element = html("ol", { class: "gt-moves", "aria-label": "Moves" });

  /** @param {(index: number) => void} pick */
  constructor(pick) {
    this.pick = pick;
  }

  /** @param {Played[]} moves @param {number | null} current */
  show(moves, current) {
    const items = moves.map(({ player, move, link }, index) => {
      const face = link ? button(link, () => this.pick(index)) : html("span");
      face.replaceChildren(html("small", {}, `${index + 1}. ${player} `), move);
      return html("li", { "aria-current": index === current && "true" }, face);
    });
    this.element.replaceChildren(...items);
    const shown = items[current ?? items.length - 1];
    if (shown) this.element.scrollTop = shown.offsetTop - this.element.clientHeight / 2;
  }
}
