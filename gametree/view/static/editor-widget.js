// The editor inside a notebook.

import { Editor } from "./editor.js";
import { initialize, Kernel } from "./kernel.js";
import { prepareOutput } from "./output.js";

export default {
  initialize,
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const advice =
      "That starts from the tree in its code, so first copy your tree's text from below.";
    const kernel = new Kernel(model, life.signal, { advice });
    const editor = new Editor(model.get("_view"), (request) => kernel.ask(request), life.signal);
    editor.element.prepend(kernel.notice);
    const follow = () => editor.show(model.get("_view"));
    model.on("change:_view", follow);
    prepareOutput(el);
    el.append(editor.element);
    return () => {
      model.off("change:_view", follow);
      life.abort();
    };
  },
};
