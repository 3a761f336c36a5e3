// The stepper inside a notebook.

import { connect } from "./kernel.js";
import { Stepper } from "./stepper.js";

export default {
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const stepper = new Stepper(model.get("_opening"), {
      ask: connect(model, life.signal),
      moved(index) {
        model.set("step", index);
        model.save_changes();
      },
      signal: life.signal,
    });
    const follow = () => model.get("step") !== stepper.index && stepper.show(model.get("step"));
    model.on("change:step", follow);
    el.classList.add("gt-host");
    el.append(stepper.element);
    follow();
    return () => {
      model.off("change:step", follow);
      life.abort();
    };
  },
};
