// A finished game, move by move. It needs nothing more from the kernel once it is shown.

import { Board } from "./board.js";
import { clamp, html } from "./dom.js";
import { initialize, Kernel } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { MoveList } from "./move-list.js";
import { Transport } from "./transport.js";

/** @import {Model, Step} from "./types.js" */

export default {
  initialize,
  /** @param {{model: Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    /** @type {{position: import("./board.js").Position, news: string, status: string}[]} */
    const frames = model.get("_frames");
    const kernel = new Kernel(model, life.signal, { isNeeded: false });
    /** @param {number} step */
    const go = (step) => kernel.set("step", clamp(step, 0, frames.length - 1));
    const timeline = { length: frames.length, marks: [], passes: [], prunes: false };
    const transport = new Transport(timeline, go);
    const [buttons, , track] = transport.parts;
    const board = new Board(life.signal);
    const moves = new MoveList((index) => go(index + 1));
    const news = html("div", { class: "gt-news" });
    const status = html("div", { class: "gt-turn" });
    const told = html("div", { role: "status" }, news, status);
    const root = html(
      "div",
      {
        class: "gt gt-game gt-replay",
        role: "group",
        "aria-label": "A game, move by move. Use the arrow keys.",
        "data-steps": frames.length,
      },
      html("div", { class: "gt-toolbar" }, buttons, track),
      html(
        "div",
        { class: "gt-table" },
        board.element,
        html("div", { class: "gt-aside" }, told, moves.element),
      ),
    );
    const show = () => {
      const step = model.get("step");
      transport.show(step, /** @type {Step} */ ({}));
      board.show(frames[step].position);
      moves.show(model.get("_moves"), step - 1);
      news.textContent = frames[step].news;
      status.textContent = frames[step].status;
      root.dataset.step = String(step);
    };
    const { Home, End, ArrowLeft, ArrowRight, " ": play } = transport.keys;
    bindKeys(root, { Home, End, ArrowLeft, ArrowRight, " ": play }, life.signal);
    model.on("change:step", show);
    el.classList.add("gt-host");
    el.append(root);
    show();
    return () => {
      model.off("change:step", show);
      transport.pause();
      life.abort();
    };
  },
};
