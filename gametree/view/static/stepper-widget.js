// The stepper inside a notebook.

import { initialize } from "./kernel.js";
import { addLinkedStepper } from "./linked-stepper.js";
import { prepareOutput, takeFirstKey } from "./output.js";

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const link = { trait: "step", read: Number, write: Number };
    prepareOutput(el);
    takeFirstKey(el, ".gt-stepper", /^(ArrowLeft|ArrowRight|Home|End|n)$/i, life.signal);
    addLinkedStepper(el, model, model.get("_opening"), link, life.signal);
    return () => life.abort();
  },
};
