// The editor inside a notebook.

import { Editor } from "./editor.js";
import { connect } from "./kernel.js";

export default {
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    const life = new AbortController();
    const editor = new Editor(model.get("_view"), connect(model, life.signal), life.signal);
    const follow = () => editor.show(model.get("_view"));
    model.on("change:_view", follow);
    el.classList.add("gt-host");
    el.append(editor.element);
    return () => {
      model.off("change:_view", follow);
      life.abort();
    };
  },
};
