// The page: it keeps the settings, and makes the address, the controls and the picture follow them.

import { lengthProblem, readAddress, SEARCH_SETTINGS, TREE_SETTINGS } from "./address.js";
import { AddressBar, isInFrame } from "./address-bar.js";
import { clamp } from "./dom.js";
import { byId, messageOf, setParagraphs } from "./elements.js";
import { listenForFiles, readFile } from "./files.js";
import { OwnCode } from "./own-code.js";
import { Pane } from "./pane.js";
import { Python } from "./python.js";
import { cleared, exampleFor, Setup } from "./setup.js";
import { Share } from "./share.js";

/** @import {Built, Settings, View} from "./types.js" */
/** @import {Model} from "./widgets.js" */

/** @type {Record<string, string[]>} the settings on which each mode's view depends */
const DEPENDENCIES = {
  step: [...TREE_SETTINGS, ...SEARCH_SETTINGS],
  edit: [...TREE_SETTINGS, ...SEARCH_SETTINGS],
  practise: [...TREE_SETTINGS, ...SEARCH_SETTINGS],
  play: ["game"],
  code: TREE_SETTINGS,
};
/** @type {Record<string, string>} */
const INSTRUCTIONS = {
  step: "Press ▶ or the right arrow key for the next step. The sentence under the tree says what happens.",
  edit: "Click a node to change it. The values and the pruning follow at once.",
  practise:
    "Work the tree by hand, then press Check. Guide me takes you through it one question at a time.",
  play: "Play the computer. After any move, press Why?",
  code: "",
};

/** @param {string} mode @param {Settings} settings */
const keyOf = (mode, settings) => JSON.stringify(DEPENDENCIES[mode].map((name) => settings[name]));

export class Playground {
  /** @type {Settings} */
  settings = {};
  /** @type {string[]} what went wrong outside a view, as with a link or a file */
  problems = [];
  address = new AddressBar(() => this.settings);
  /** @type {Record<string, Pane>} */
  panes = {};
  /** The view that was last asked for is drawn when this settles. */
  showing = Promise.resolve(true);
  wantsFocus = false;
  /** Whether the user's last action was with a pointer. The keyboard is then free to be moved. */
  isPointing = false;

  /** @param {Built} built */
  constructor(built) {
    this.built = built;
    const progress = (/** @type {number | null} */ share) => this.showProgress(share);
    this.python = new Python(built.pythonBytes, { progress, crashed: (it) => this.recover(it) });
    this.setup = new Setup(built.examples, {
      change: (changes, how) => this.change(changes, how),
      random: (branching, depth) => this.random(branching, depth),
      leave: () => this.focusView(),
    });
    const current = () => this.current();
    this.share = new Share(this.python, current, () => this.currentStep());
    this.code = new OwnCode(built.sample, new Python(built.pythonBytes, { progress }), current);
    byId("panes").append(this.code.element);
    for (const button of byId("modes").querySelectorAll("button")) {
      button.addEventListener("click", () => this.change({ mode: button.value }));
    }
    listenForFiles((file, wantsCode) => this.openFile(file, wantsCode));
    addEventListener("hashchange", () => this.openAddress());
    for (const type of ["pointerdown", "keydown"]) {
      const note = () => {
        [this.isPointing, this.wantsFocus] = [type === "pointerdown", false];
      };
      addEventListener(type, note, { capture: true });
    }
  }

  get mode() {
    return this.settings.mode ?? "step";
  }

  /** The present mode's pane. Each game has its own, so that a look at another loses no game. */
  get pane() {
    const { mode } = this;
    const name = mode === "play" ? `play ${this.settings.game ?? ""}` : mode;
    if (!this.panes[name]) {
      this.panes[name] = new Pane(mode, this.python, (model) =>
        this.follow(mode, this.panes[name], model),
      );
      byId("panes").prepend(this.panes[name].element);
    }
    return this.panes[name];
  }

  /** The settings, with anything that is still being typed. */
  current() {
    this.setup.applyText();
    return this.settings;
  }

  /** The stepper's step, once it has been drawn. @returns {Promise<number>} */
  async currentStep() {
    await this.showing;
    return this.panes.step?.model?.get("step") ?? 0;
  }

  /** Show what the address asks for. Python is started after the first picture, if that needs none. */
  async openAddress() {
    this.address.cancel();
    const { settings, problems } = readAddress(location.hash);
    this.settings = { ...this.built.examples[0].settings, ...settings };
    this.problems = problems;
    this.setup.inherit(settings);
    this.wantsFocus = !isInFrame; // a frame must not take the keys from its slides
    await this.update();
    // A page with several frames should not load Python in each, unless it is needed.
    if (!settings.embed) this.python.start().catch((error) => this.complain(error));
  }

  /**
   * Change some settings. "" removes one. The Back button undoes a change, unless it was typed.
   * @param {Settings} changes
   * @param {{isTyped?: boolean}} how
   */
  change(changes, { isTyped = false } = {}) {
    if (!isTyped) this.address.write();
    const before = this.settings;
    this.merge(changes);
    if (keyOf("step", before) !== keyOf("step", this.settings) && !("step" in changes)) {
      // Someone who is looking at the result wants to see how the change affects it.
      this.merge({ step: before.step === "end" ? "end" : "" });
    }
    this.problems = [];
    this.wantsFocus = this.isPointing && !isTyped;
    if (isTyped) this.address.writeSoon();
    else this.address.write("pushState");
    return this.update();
  }

  /** @param {Settings} changes */
  merge(changes) {
    const entries = Object.entries({ ...this.settings, ...changes });
    const isGiven = (/** @type {string[]} */ [name, value]) =>
      value && !(name === "mode" && value === "step");
    this.settings = Object.fromEntries(entries.filter(isGiven));
  }

  /** Bring the page up to date with the settings. */
  async update() {
    const { mode, settings, pane } = this;
    document.body.dataset.mode = mode;
    document.body.toggleAttribute("data-embedded", Boolean(settings.embed));
    this.address.showFullPageLink();
    for (const button of byId("modes").querySelectorAll("button")) {
      button.ariaCurrent = button.value === mode ? "page" : null;
    }
    for (const other of Object.values(this.panes)) other.element.hidden = other !== pane;
    byId("code-form").hidden = this.code.element.hidden = mode !== "code";
    this.code.followTree(keyOf("code", settings));
    this.setup.showSettings(settings);
    this.share.show(mode);

    const key = keyOf(mode, settings);
    if (key !== pane.key) {
      this.showing = pane.show(key, (isWanted) => this.load(mode, settings, isWanted));
      this.showMessages();
      if (!(await this.showing) || pane !== this.pane) return;
    }
    this.showMessages();
    if (pane.isBusy) return;
    this.setup.showFields(pane.view.fields ?? {}, Boolean(pane.view.error));
    if (mode === "step" && pane.model && !pane.view.error) this.goToStep(pane.model);
    if (mode === "code") this.code.python.start().catch(() => {}); // a run would report it
    if (this.wantsFocus) this.focusView();
  }

  /**
   * An example's search was recorded by the build. Any other view comes from Python.
   * @param {string} mode @param {Settings} settings @param {() => boolean} isWanted
   * @returns {Promise<View>}
   */
  async load(mode, settings, isWanted) {
    const error = mode === "play" ? "" : lengthProblem(settings.tree);
    if (error) return { error };
    const key = keyOf("step", settings);
    const index = this.built.examples.findIndex((it) => keyOf("step", it.settings) === key);
    if (mode === "step" && index === 0) return this.built.opening;
    if (mode === "step" && index > 0 && !this.python.isReady) {
      const response = await fetch(new URL(`examples/${index}.json`, import.meta.url));
      if (response.ok) return response.json();
    }
    await this.python.start();
    return isWanted() ? this.python.ask("show", { settings }) : {};
  }

  /**
   * Keep the settings up to date with what the user does in a widget.
   * @param {string} mode @param {Pane} pane @param {Model} model
   */
  follow(mode, pane, model) {
    const isCurrent = () => !pane.isBusy && pane.key === keyOf(mode, this.settings);
    if (mode === "step") {
      this.goToStep(model);
      model.on("change:step", () => {
        // A stepper may still be playing when another tree has been chosen.
        if (!isCurrent()) return;
        const step = model.get("step");
        const isLast = step === model.get("_opening").length - 1;
        this.merge({ step: isLast ? "end" : String(step || "") });
        this.share.show(mode);
        this.address.writeSoon();
      });
    }
    model.on("settings", (/** @type {Settings} */ changes) => {
      if (!isCurrent()) return;
      this.merge({ ...changes, step: "" });
      pane.key = keyOf(mode, this.settings);
      this.setup.showSettings(this.settings);
      this.share.show(this.mode);
      this.address.writeSoon();
      if (pane !== this.pane) this.update(); // another mode was chosen before the edit arrived
    });
  }

  /** A negative step counts from the end, as in Python. @param {Model} stepper */
  goToStep(stepper) {
    const { length } = stepper.get("_opening");
    const step = this.settings.step === "end" ? -1 : Number(this.settings.step ?? 0);
    stepper.set("step", clamp(step < 0 ? length + step : step, 0, length - 1));
  }

  focusView() {
    const { pane } = this;
    this.wantsFocus = pane.isBusy;
    if (!pane.isBusy) pane.focus();
  }

  showMessages() {
    const { pane } = this;
    const { error, notes = [] } = pane.isBusy ? {} : pane.view;
    const example = this.mode === "step" && exampleFor(this.built.examples, this.settings);
    byId("about").textContent = example
      ? example.about
      : pane.view.about || INSTRUCTIONS[this.mode];
    const isWaiting = pane.isBusy && !this.python.isReady && this.mode !== "code";
    pane.element.toggleAttribute("data-waiting", isWaiting);
    if (pane.isBusy && !isWaiting) return; // the answer is near, and the page should not jump twice
    setParagraphs(byId("problem"), [...new Set([...this.problems, ...(error ? [error] : [])])]);
    setParagraphs(byId("notes"), notes);
  }

  /** @param {unknown} error */
  complain(error) {
    this.problems = [messageOf(error)];
    this.showMessages();
  }

  /** Python's widgets have ended with it, so each is made anew when it is next wanted. @param {Error} error */
  recover(error) {
    for (const pane of Object.values(this.panes)) pane.key = "";
    this.complain(`${error.message} Choose a mode at the top to start it again.`);
  }

  /** @param {number | null} share */
  showProgress(share) {
    byId("loading").hidden = share === null;
    if (share !== null) byId("progress", HTMLProgressElement).value = share;
    const unready = share === null ? "stopped" : "loading";
    document.body.dataset.python = this.python.isReady ? "ready" : unready;
    document.body.style.setProperty("--loaded", `${Math.round(100 * (share ?? 1))}%`);
  }

  /** @param {number} branching @param {number} depth */
  async random(branching, depth) {
    const search = this.pane.view.fields?.search?.value ?? "alphabeta";
    const button = byId("random");
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    try {
      const { tree } = await this.python.ask("random", { search, branching, depth });
      const namesItsPlayers = ["expectiminimax", "maxn"].includes(search);
      const root = this.settings.root === "min" && !namesItsPlayers ? "min" : "";
      this.change({ ...cleared([...TREE_SETTINGS, "bounds", "step"]), tree, root });
    } catch (error) {
      this.complain(error);
    } finally {
      button.ariaBusy = "false";
    }
  }

  /** @param {File} file @param {boolean} wantsCode */
  async openFile(file, wantsCode) {
    try {
      const text = await readFile(file, this.python);
      if (wantsCode) {
        this.change({ mode: "code" });
        this.code.load(text, file.name);
        this.code.run("check");
      } else if (lengthProblem(text) || !text.trim()) {
        this.complain(`${file.name} was not opened. ${lengthProblem(text) || "It is empty."}`);
      } else {
        const mode = this.mode === "play" ? "step" : this.mode;
        const others = cleared([...TREE_SETTINGS, ...this.setup.inherited, "step"]);
        this.change({ ...others, mode, tree: text });
      }
    } catch (error) {
      this.complain(error);
    }
  }
}
