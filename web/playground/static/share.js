// Copying a link or a frame, and downloading a figure.

import { safeLink } from "./address.js";
import { copyText, html } from "./dom.js";
import { byId, messageOf } from "./elements.js";

/** @import {Python} from "./python.js" */
/** @import {Settings} from "./types.js" */

const FRAME_HEIGHT = 600;
const MEDIA_TYPES = { svg: "image/svg+xml", tex: "application/x-tex" };

export class Share {
  mode = "";
  status = byId("share-status");
  text = byId("shared-text", HTMLTextAreaElement);
  shows = byId("shows", HTMLSelectElement);

  /** @param {Python} python @param {() => Settings} current @param {() => Promise<number>} currentStep */
  constructor(python, current, currentStep) {
    this.currentStep = currentStep;
    this.python = python;
    this.current = current;
    byId("copy-link").addEventListener("click", async () => {
      const settings = await this.settings();
      this.copy(
        safeLink(settings),
        settings.mode === "code" ? "A link never holds your code." : "",
      );
    });
    byId("copy-frame").addEventListener("click", async () => {
      const frame = html("iframe", {
        src: safeLink({ ...(await this.settings()), embed: "1" }),
        title: "A game tree",
        width: "100%",
        height: FRAME_HEIGHT,
        style: "border: 0",
        allow: "fullscreen",
      });
      this.copy(frame.outerHTML, "Paste it into the HTML of a page or a slide.");
    });
    for (const button of byId("download").querySelectorAll("button")) {
      const suffix = /** @type {keyof typeof MEDIA_TYPES} */ (button.value);
      button.addEventListener("click", () => this.download(suffix));
    }
  }

  /** The settings to share. An edit to the tree reaches them only when Python has replied. */
  async settings() {
    if (this.mode === "edit") await this.python.untilIdle();
    return this.current();
  }

  /** Offer what suits a mode, and take away a link to earlier settings. @param {string} mode */
  show(mode) {
    const [step, solution, question] = this.shows.options;
    byId("download").hidden = mode === "play" || mode === "code";
    if (mode !== this.mode) {
      step.hidden = step.disabled = mode !== "step";
      this.shows.value = (mode === "step" ? step : mode === "edit" ? solution : question).value;
    }
    this.mode = mode;
    this.text.hidden = true;
    this.status.textContent = "";
  }

  /** @param {string} text @param {string} advice */
  async copy(text, advice) {
    this.text.hidden = false;
    this.text.value = text;
    this.status.textContent = await copyText(this.text, advice);
  }

  /** @param {keyof typeof MEDIA_TYPES} suffix */
  async download(suffix) {
    const [settings, shows] = [await this.settings(), this.shows.value];
    this.status.textContent = this.python.isReady ? "Drawing…" : "Waiting for Python to load…";
    const step = await this.currentStep();
    const how = this.mode === "edit" ? [] : [settings.search, settings.order];
    const parts = ["tree", ...how, settings.convention, shows, shows === "step" && `${step}`];
    const name = `${parts.filter(Boolean).join("-")}.${suffix}`;
    try {
      const { text } = await this.python.ask("figure", { settings, shows, step, suffix });
      const href = URL.createObjectURL(new Blob([text], { type: MEDIA_TYPES[suffix] }));
      html("a", { href, download: name }).click();
      this.status.textContent = `Downloaded ${name}.`;
    } catch (error) {
      this.status.textContent = messageOf(error);
    }
  }
}
