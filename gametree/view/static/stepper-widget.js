// The stepper inside a notebook.

import { initialize, Kernel } from "./kernel.js";
import { Stepper } from "./stepper.js";

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const opening = model.get("_opening");
    const isNeeded = Object.keys(opening.steps).length < opening.length;
    const kernel = new Kernel(model, life.signal, { isNeeded });
    const stepper = new Stepper(opening, {
      ask: (request) => kernel.ask(request),
      moved: (index) => kernel.set("step", index),
      signal: life.signal,
    });
    const follow = () => model.get("step") !== stepper.index && stepper.show(model.get("step"));
    model.on("change:step", follow);
    el.classList.add("gt-host");
    stepper.element.prepend(kernel.notice);
    el.append(stepper.element);
    follow();
    return () => {
      model.off("change:step", follow);
      life.abort();
    };
  },
};
