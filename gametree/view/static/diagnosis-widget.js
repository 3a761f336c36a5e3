// The code checker's report inside a notebook: its words, and a stepper for each of its searches.

import { html } from "./dom.js";
import { initialize } from "./kernel.js";
import { addInnerStepper } from "./linked-stepper.js";
import { prepareOutput } from "./output.js";

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const heading = html("div", { class: "gt-diagnosis" });
    heading.innerHTML = model.get("_heading"); // `view/html.py` has escaped the text in it
    const pair = html("div", { class: "gt-pair" });
    prepareOutput(el);
    el.append(heading, pair);
    /** @type {import("./linked-stepper.js").InnerSearch[]} */
    const searches = model.get("_searches");
    for (const [index, search] of searches.entries()) {
      const title = html("b", { class: "gt-pair-title" }, model.get("_titles")[index]);
      const side = html("div", { "data-has-source": Boolean(search.opening.source) }, title);
      pair.append(side);
      addInnerStepper(side, model, search, life.signal);
    }
    return () => life.abort();
  },
};
