// What a saved notebook keeps of its widgets, so that none reopens as "model not found".
//
// With "Save Widget State Automatically", Jupyter saves every widget that the kernel has. That
// includes those from earlier runs of a cell, and leaves out those from an earlier kernel. Without
// the setting it saves none. After each save by Jupyter, this file corrects the list.

/** @import {Model} from "./types.js" */

/** @typedef {Record<string, {model_name: string}>} SavedWidgets by their ids */

const STATE_TYPE = "application/vnd.jupyter.widget-state+json";
const VIEW_TYPE = "application/vnd.jupyter.widget-view+json";
const WIDGET_REFERENCE = /(?:IPY_MODEL_|anywidget:|"model_id":")([\w-]+)/g;
const IS_WATCHED = Symbol.for("gametree: saves are watched");

/** Correct each save of a widget's notebook. Only JupyterLab and Notebook 7 allow it. @param {Model} model */
export function watchSaves(model) {
  const manager = model.widget_manager;
  const context = manager?.context;
  if (!context?.saveState || manager[IS_WATCHED]) return;
  manager[IS_WATCHED] = true;
  /** @returns {SavedWidgets} */
  const saved = () => context.model.getMetadata("widgets")?.[STATE_TYPE]?.state ?? {};
  const known = saved();

  context.sessionContext.statusChanged.connect(async () => {
    const isRestarting = context.sessionContext.session?.kernel?.status === "restarting";
    if (!isRestarting || !manager._settings?.saveState) return;
    Object.assign(known, (await manager.get_state({ drop_defaults: true })).state);
  });

  context.saveState.connect((/** @type {unknown} */ _, /** @type {string} */ stage) => {
    if (stage !== "started") return;
    const current = saved();
    Object.assign(known, current);
    const shown = [];
    for (const { outputs = [] } of context.model.toJSON().cells) {
      for (const { data } of outputs) {
        const id = data?.[VIEW_TYPE]?.model_id;
        if (!id) continue;
        shown.push(id);
        const still = [data["text/html"]].flat().join("");
        if (still.includes("gt-still")) known[id] ??= stillWidget(model, still);
      }
    }
    // No output leads to a link between two widgets, but it is in use.
    const links = Object.keys(current).filter((id) => current[id].model_name.endsWith("LinkModel"));
    const state = withParts([...shown, ...links], known);
    const widgets = { [STATE_TYPE]: { version_major: 2, version_minor: 0, state } };
    if (Object.keys(state).length) context.model.setMetadata("widgets", widgets);
    else context.model.deleteMetadata("widgets");
  });
}

/** Some widgets, and all that they are made of. @param {string[]} ids @param {SavedWidgets} known */
function withParts(ids, known) {
  /** @type {SavedWidgets} */
  const found = {};
  /** @param {string} id */
  const add = (id) => {
    if (found[id] || !known[id]) return;
    found[id] = known[id];
    for (const [, part] of JSON.stringify(known[id]).matchAll(WIDGET_REFERENCE)) add(part);
  };
  ids.forEach(add);
  return found;
}

/**
 * A widget that only shows a still picture, to save in place of one whose state is not saved.
 * @param {Model} model any of our widgets
 * @param {string} still the HTML from `view/still.py`
 */
function stillWidget(model, still) {
  const version = model.get("_model_module_version");
  return {
    model_name: "AnyModel",
    model_module: "anywidget",
    model_module_version: version,
    state: {
      _model_name: "AnyModel",
      _model_module: "anywidget",
      _model_module_version: version,
      _view_name: "AnyView",
      _view_module: "anywidget",
      _view_module_version: version,
      _esm: model.get("_still_esm") ?? model.get("_esm"), // a still widget has only its own script
      _still: still,
    },
  };
}
