// A replay inside a notebook. It needs nothing more from the kernel once it is shown.

import { initialize, Kernel } from "./kernel.js";
import { prepareOutput } from "./output.js";
import { ReplayView } from "./replay.js";

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const kernel = new Kernel(model, life.signal, { isNeeded: false });
    const view = new ReplayView(model.get("_replay"), (to) => kernel.set("step", to), life.signal);
    const show = () => view.show(model.get("step"));
    model.on("change:step", show);
    prepareOutput(el);
    el.append(view.element);
    show();
    return () => {
      model.off("change:step", show);
      life.abort();
    };
  },
};
