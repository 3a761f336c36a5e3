// A game to play inside a notebook. The kernel keeps the game; this shows it and sets the pace.

import { Board } from "./board.js";
import { oncePerDoubleClick } from "./clicks.js";
import { button, holdsFocus, html, setAttributes } from "./dom.js";
import { initialize, Kernel } from "./kernel.js";
import { bindKeys } from "./keys.js";
import { addInnerStepper } from "./linked-stepper.js";
import { MoveList } from "./move-list.js";
import { prepareOutput } from "./output.js";
import { bringIntoView } from "./viewport.js";
import { WhyPanel } from "./why.js";

/**
 * What `matches/board.py` sends.
 * @typedef {object} Situation
 * @property {number} version a request made of an older situation is ignored
 * @property {import("./board.js").Position} position
 * @property {import("./board.js").Choice[]} choices empty unless a person is to move
 * @property {import("./move-list.js").Played[]} moves
 * @property {{name: string, seat: string}[]} sides
 * @property {string[]} seats who can be chosen to play a side
 * @property {[number, string][]} news each move since a person last had the turn, and its words
 * @property {string} status
 * @property {string} ending how the game came to its result
 * @property {string} hint what the hints mean, if they are shown
 * @property {string} error
 * @property {import("./why.js").Why | null} why
 * @property {boolean} automatic whether the next move is a program's or the dice's
 * @property {boolean} rolling whether it is the dice's
 * @property {boolean} paused
 * @property {boolean} watching whether no person is playing
 * @property {boolean} canUndo
 */

const LOOK_MS = 900; // time to see a move, after its animation and before the next move
const COMPARING = "Comparing the moves…";
const ROLL_MS = 350;
const THINKING_MS = 12000; // the board already says that a program is thinking

class PlayView {
  timer = 0;
  /** When the last move will have been seen, on the clock of `performance.now()`. */
  seenAt = 0;
  /** @type {Set<{do: string}>} the requests that the kernel has yet to answer */
  pending = new Set();
  news = html("div", {
    class: "gt-news",
    role: "log",
    "aria-label": "The last moves",
    tabindex: 0,
  });
  status = html("div", { class: "gt-turn" });
  ending = html("div");
  hint = html("div", { class: "gt-hint-note" });
  error = html("pre", { class: "gt-error", role: "alert" });
  /** Holds the stepper of the search that "Why?" explains. It goes below `element`. */
  search = html("div");

  /** @param {Situation} now @param {Kernel} kernel @param {AbortSignal} signal */
  constructor(now, kernel, signal) {
    this.now = now;
    this.kernel = kernel;
    this.board = new Board(signal);
    const { board } = this;
    this.moves = new MoveList(
      now.sides.map(({ name }) => name),
      "Click a move to compare it with the others.",
      (turn) => this.request({ do: "why", turn }),
    );
    this.why = new WhyPanel(
      board,
      {
        fetchLine: (option) => this.fetchLine(option),
        showStepper: () => this.showStepper(),
        close: () => this.request({ do: "close" }),
      },
      signal,
    );
    /** @param {string} label @param {string} action @param {string} [key] */
    const control = (label, action, key) => {
      const press = () =>
        element.ariaDisabled === "true" ||
        this.request({ do: action === "why" && this.now.why ? "close" : action });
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
    const told = html("div", { role: "status" }, this.status, this.ending, this.hint);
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
        this.why.strip,
        this.why.element,
        html("div", { class: "gt-aside" }, told, this.news, this.moves.element),
      ),
      this.error,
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
    const before = this.now;
    const hadFocus = holdsFocus(this.element);
    const chosen = this.board.focused?.dataset.move;
    this.now = now;
    this.element.classList.toggle("gt-explaining", Boolean(now.why));
    this.why.show(now.why);
    if (!now.why) {
      const animate = now.moves.length === before.moves.length + 1;
      const play = (/** @type {number} */ move) => this.request({ do: "play", move });
      const animation = this.board.show(now.position, { animate, choices: now.choices, play });
      if (animate) this.seenAt = performance.now() + animation + LOOK_MS;
    }
    this.showWords();
    this.showNews(now.news);
    this.moves.show(now.moves, now.why?.turn ?? null);
    if (hadFocus && !holdsFocus(this.element)) {
      const same = this.board.targets.find((target) => target.dataset.move === chosen);
      (same ?? this.element).focus({ preventScroll: true });
    }
    const wanted = now.error ? this.error : now.why && this.element;
    if (hadFocus) wanted?.scrollIntoView({ block: "nearest", behavior: "instant" });
    for (const [side, picker] of this.pickers.entries()) picker.value = now.sides[side].seat;
    this.showControls(now);
    this.element.dataset.moves = String(now.moves.length);
    clearTimeout(this.timer);
    if (now.automatic && !now.paused && !now.why) {
      const wait = now.rolling ? ROLL_MS : Math.max(ROLL_MS, this.seenAt - performance.now());
      this.timer = window.setTimeout(() => this.request({ do: "advance" }), wait);
    }
  }

  showWords() {
    const { status, ending, hint, error, why } = this.now;
    const waitsFor = (/** @type {string} */ action) =>
      [...this.pending].some((it) => it.do === action);
    const words = { status, ending, hint, error };
    if (waitsFor("why")) words.status = COMPARING;
    if (waitsFor("hint") && !hint) words.hint = "Searching…";
    for (const part of /** @type {const} */ (["status", "ending", "hint", "error"])) {
      if (this[part].textContent !== words[part]) this[part].textContent = words[part];
    }
    if (why) this.why.heading.textContent = waitsFor("why") ? COMPARING : why.heading;
    this.element.ariaBusy = this.pending.size ? "true" : null;
  }

  /** Lines that are already there stay, so a screen reader reads only the new ones.
   * @param {Situation["news"]} news */
  showNews(news) {
    const wanted = new Map(news.map((line) => [line.join(" "), line[1]]));
    for (const line of [...this.news.querySelectorAll("div")]) {
      if (!wanted.delete(line.dataset.key ?? "")) line.remove();
    }
    // After an undo the missing lines are older ones, which must not go below the others.
    const isNewest = wanted.has(news.at(-1)?.join(" ") ?? "");
    const lines = [...wanted].map(([key, words]) => html("div", { "data-key": key }, words));
    if (isNewest) this.news.append(...lines);
    else this.news.prepend(...lines);
    this.news.scrollTop = this.news.scrollHeight;
  }

  /** @param {Situation} now */
  showControls(now) {
    const { undo, hint, why, pause } = this.controls;
    /** @param {HTMLElement} element @param {unknown} usable @param {boolean} [isOn] */
    const mark = (element, usable, isOn) =>
      setAttributes(element, {
        "aria-disabled": String(!usable),
        "aria-pressed": isOn === undefined ? null : String(isOn),
      });
    mark(undo, now.canUndo);
    mark(hint, now.choices.length, Boolean(now.hint));
    const anyChosen = now.moves.some(({ side }) => side !== null);
    mark(why, anyChosen, Boolean(now.why));
    mark(pause, now.automatic);
    pause.hidden = !now.automatic || !(now.watching || now.paused) || Boolean(now.why);
    pause.textContent = now.paused ? "Resume" : "Pause";
    pause.title = `${pause.textContent} (P)`;
  }

  showStepper() {
    const stepper = this.search.querySelector(".gt-stepper");
    if (!(stepper instanceof HTMLElement)) return;
    bringIntoView(stepper);
    stepper.focus({ preventScroll: true });
  }

  /** @param {number} option @returns {Promise<import("./why.js").ExpectedLine | null>} */
  async fetchLine(option) {
    const line = await this.request({ do: "line", option });
    return line?.frames ? line : null;
  }

  /** @param {{do: string} & Record<string, unknown>} request */
  async request(request) {
    clearTimeout(this.timer);
    this.pending.add(request);
    this.showWords();
    try {
      const searches = ["advance", "hint", "why", "line"].includes(request.do);
      const patience = searches ? THINKING_MS : undefined;
      return await this.kernel.ask({ version: this.now.version, ...request }, patience);
    } catch (error) {
      const status = this.now.status.replace(": thinking…", ".");
      this.show({ ...this.now, status, paused: true, error: /** @type {Error} */ (error).message });
    } finally {
      this.pending.delete(request);
      this.showWords();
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
    let searchLife = new AbortController();
    const showSearch = () => {
      searchLife.abort();
      searchLife = new AbortController();
      view.search.replaceChildren();
      for (const search of model.get("_searches")) {
        addInnerStepper(view.search, model, search, searchLife.signal);
      }
    };
    model.on("change:_situation", follow);
    model.on("change:_searches", showSearch);
    prepareOutput(el);
    el.append(view.element, view.search);
    showSearch();
    return () => {
      model.off("change:_situation", follow);
      model.off("change:_searches", showSearch);
      searchLife.abort();
      life.abort();
    };
  },
};
