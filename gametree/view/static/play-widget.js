// A game to play inside a notebook. The kernel keeps the game; this shows it and sets the pace.

import { Board } from "./board.js";
import { oncePerDoubleClick } from "./clicks.js";
import { button, html, setAttributes } from "./dom.js";
import { initialize, Kernel } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { MoveList } from "./move-list.js";

/**
 * What `matches/board.py` sends.
 * @typedef {object} Situation
 * @property {number} version a request made of an older situation is ignored
 * @property {import("./board.js").Position} position
 * @property {import("./board.js").Choice[]} choices empty unless a person is to move
 * @property {import("./move-list.js").Played[]} moves
 * @property {{name: string, seat: string}[]} sides
 * @property {string[]} seats who can be chosen to play a side
 * @property {string} news the moves since a person last had the turn
 * @property {string} status
 * @property {string} hint what the hints mean, if they are shown
 * @property {string} error
 * @property {string} why what the stepper below shows, if it is open
 * @property {number | null} explained the move that it explains
 * @property {boolean} automatic whether the next move is a program's or the dice's
 * @property {boolean} paused
 * @property {boolean} watching whether no person is playing
 * @property {boolean} canUndo
 */

const LOOK_MS = 650; // time to see a program's move before the next one
const REPLY_MS = 200;
const THINKING_MS = 12000; // the board already says that a program is thinking

class PlayView {
  timer = 0;
  news = html("div", { class: "gt-news" });
  status = html("div", { class: "gt-turn" });
  hint = html("div", { class: "gt-hint-note" });
  error = html("pre", { class: "gt-error", role: "alert" });
  why = html("div", { class: "gt-note", "aria-live": "polite" });
  moves = new MoveList((turn) => this.request({ do: "why", turn }));

  /** @param {Situation} now @param {Kernel} kernel @param {AbortSignal} signal */
  constructor(now, kernel, signal) {
    this.now = now;
    this.kernel = kernel;
    this.board = new Board(signal);
    const { board } = this;
    /** @param {string} label @param {string} action @param {string} [key] */
    const control = (label, action, key) => {
      const press = () => element.ariaDisabled === "true" || this.request({ do: action });
      const element = button(label, press, { key });
      return action === "undo" ? element : oncePerDoubleClick(element);
    };
    this.controls = {
      undo: control("Undo", "undo", "U"),
      hint: control("Hint", "hint", "H"),
      why: control("Why?", "why", "W"),
      pause: control("Pause", "pause", "P"),
    };
    this.pickers = now.sides.map((_, side) => {
      const picker = html("select", {}, ...now.seats.map((seat) => html("option", {}, seat)));
      picker.addEventListener("change", () =>
        this.request({ do: "seat", side, seat: picker.value }),
      );
      return picker;
    });
    const seats = now.sides.map(({ name }, side) => html("label", {}, name, this.pickers[side]));
    const told = html("div", { role: "status" }, this.news, this.status, this.hint);
    this.element = html(
      "div",
      {
        class: "gt gt-game",
        role: "group",
        "aria-label": "A game. Choose a move with the arrow keys, and play it with Enter.",
      },
      kernel.notice,
      html(
        "div",
        { class: "gt-toolbar" },
        html("div", { class: "gt-group gt-seats" }, ...seats, control("Swap sides", "swap")),
        html(
          "div",
          { class: "gt-group" },
          ...Object.values(this.controls),
          control("New game", "restart"),
        ),
      ),
      html(
        "div",
        { class: "gt-table" },
        board.element,
        html("div", { class: "gt-aside" }, told, this.moves.element),
      ),
      this.error,
      this.why,
    );
    /** @param {Element | undefined} target */
    const click = (target) => target?.dispatchEvent(new MouseEvent("click"));
    const digits = [..."0123456789"].map((digit) => [
      digit,
      () => click(board.targets.find((target) => target.dataset.move === digit)),
    ]);
    const keys = {
      ...Object.fromEntries(digits),
      ArrowLeft: () => board.moveFocus(-1, 0),
      ArrowRight: () => board.moveFocus(1, 0),
      ArrowUp: () => board.moveFocus(0, -1),
      ArrowDown: () => board.moveFocus(0, 1),
      Enter: () => click(board.focused),
      " ": () => click(board.focused),
      u: () => click(this.controls.undo),
      h: () => click(this.controls.hint),
      w: () => click(this.controls.why),
      p: () => click(this.controls.pause),
    };
    bindKeys(this.element, keys, signal);
    signal.addEventListener("abort", () => clearTimeout(this.timer));
    this.show(now);
  }

  /** @param {Situation} now */
  show(now) {
    const afterProgram = this.now.automatic;
    const hadFocus = this.element.contains(document.activeElement);
    const chosen = this.board.focused?.dataset.move;
    this.now = now;
    this.board.show(now.position, now.choices, (move) => this.request({ do: "play", move }));
    this.moves.show(now.moves, now.explained);
    if (hadFocus && !this.element.contains(document.activeElement)) {
      const same = this.board.targets.find((target) => target.dataset.move === chosen);
      (same ?? this.element).focus({ preventScroll: true });
    }
    for (const part of /** @type {const} */ (["news", "status", "hint", "error", "why"])) {
      if (this[part].textContent !== now[part]) this[part].textContent = now[part];
    }
    for (const [side, picker] of this.pickers.entries()) picker.value = now.sides[side].seat;
    this.showControls(now);
    this.element.dataset.moves = String(now.moves.length);
    clearTimeout(this.timer);
    if (now.automatic && !now.paused) {
      const advance = () => this.request({ do: "advance" });
      this.timer = window.setTimeout(advance, afterProgram ? LOOK_MS : REPLY_MS);
    }
  }

  /** @param {Situation} now */
  showControls(now) {
    const { undo, hint, why, pause } = this.controls;
    /** @param {HTMLElement} element @param {unknown} usable @param {string} [shown] */
    const mark = (element, usable, shown) =>
      setAttributes(element, {
        "aria-disabled": String(!usable),
        "aria-pressed": shown === undefined ? null : String(shown !== ""),
      });
    mark(undo, now.canUndo);
    mark(hint, now.choices.length, now.hint);
    const searched = now.moves.some(({ link }) => link);
    mark(why, searched, now.why);
    why.title = searched
      ? "Why? (W)"
      : "Only a move by a Search, or by a level above random, has a search to show";
    mark(pause, now.automatic);
    pause.hidden = !now.automatic || !(now.watching || now.paused);
    pause.textContent = now.paused ? "Resume" : "Pause";
    pause.title = `${pause.textContent} (P)`;
  }

  /** @param {{do: string} & Record<string, unknown>} request */
  async request(request) {
    clearTimeout(this.timer);
    this.element.ariaBusy = "true";
    try {
      const patience = request.do === "advance" ? THINKING_MS : undefined;
      await this.kernel.ask({ version: this.now.version, ...request }, patience);
    } catch (error) {
      const status = this.now.status.replace(": thinking…", ".");
      this.show({ ...this.now, status, paused: true, error: /** @type {Error} */ (error).message });
    } finally {
      this.element.ariaBusy = null;
    }
  }
}

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const kernel = new Kernel(model, life.signal, { advice: "That starts a new game." });
    const view = new PlayView(model.get("_situation"), kernel, life.signal);
    const follow = () => view.show(model.get("_situation"));
    model.on("change:_situation", follow);
    el.classList.add("gt-host");
    el.append(view.element);
    return () => {
      model.off("change:_situation", follow);
      life.abort();
    };
  },
};
