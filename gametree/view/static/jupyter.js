// What our widgets need from Jupyter's own widget model, which anywidget keeps out of sight.

/** @import {Model} from "./types.js" */

/**
 * The ipywidgets model behind anywidget's. Its `set` returns the model itself, and this call of it
 * changes nothing. A host that is not built on ipywidgets gives `undefined`.
 * @param {Model} model
 * @returns {any}
 */
export function jupyterModel(model) {
  return model.set("_anywidget_id", model.get("_anywidget_id"));
}

/**
 * Let a widget hear the kernel even if its script was slow to load.
 *
 * anywidget holds each message from the kernel until the script has loaded. If that takes more than
 * two seconds, it still draws the widget, but it drops every message from then on.
 * @param {Model} model
 */
export function recoverFromSlowStart(model) {
  const own = jupyterModel(model);
  const emptyMessage = { content: { data: {} } };
  own?._handle_comm_msg?.(emptyMessage).catch(() => {
    const ipywidgetsModel = Object.getPrototypeOf(Object.getPrototypeOf(own));
    own.comm?.on_msg(ipywidgetsModel._handle_comm_msg.bind(own));
    if (hasKernel(own)) own.comm.send({ method: "request_state" }); // for the changes it dropped
  });
}

/**
 * Whether the kernel that made a widget may still be running. A widget from a saved notebook has no
 * `comm`, a restart clears `comm_live`, and a shutdown or a crash disposes of the connection.
 * @param {any} own what `jupyterModel` gave
 */
export function hasKernel(own) {
  return !own || Boolean(own.comm && own.comm_live && !own.comm.jsServicesComm?.isDisposed);
}

/** Whether the page has lost its connection to Jupyter's server. @param {any} own */
export function isOffline(own) {
  return ["connecting", "disconnected"].includes(own?.widget_manager?.kernel?.connectionStatus);
}
