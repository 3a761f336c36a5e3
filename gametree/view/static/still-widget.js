// What a saved notebook shows in place of a widget whose state was not saved.

import { watchSaves } from "./saving.js";

export default {
  /** @param {{model: import("./types.js").Model}} context */
  initialize({ model }) {
    watchSaves(model);
  },
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} context */
  render({ model, el }) {
    el.classList.add("jp-RenderedHTMLCommon");
    el.classList.remove("jupyter-widgets-disconnected"); // it would add a red mark
    el.innerHTML = model.get("_still"); // `view/still.py` has escaped the text in it
  },
};
