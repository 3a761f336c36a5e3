// A widget's link to the kernel: asking it questions, and telling the user when it cannot answer.

import { html } from "./dom.js";
import { hasKernel, isOffline, jupyterModel, recoverFromSlowStart } from "./jupyter.js";
import { watchSaves } from "./saving.js";

/** @import {Model} from "./types.js" */

const KERNEL_CHECK_MS = 500;
const KERNEL_PATIENCE_MS = 1500;
const KERNEL_NOTICES = {
  stopped:
    "The kernel was stopped or restarted. To go on, run the cells above and then run this cell again: click its code and press Shift+Enter.",
  busy: "Waiting for the kernel, which is busy.",
  offline: "Waiting for a connection to Jupyter. Check that it is still running.",
};

/** anywidget calls this once for each widget, before it is drawn. @param {{model: Model}} context */
export function initialize({ model }) {
  recoverFromSlowStart(model);
  watchSaves(model);
}

export class Kernel {
  /** Says why the kernel does not answer. The widget puts it at its top. */
  notice = html("div", { class: "gt-kernel", "aria-live": "polite" });
  /** @type {Map<string, {settle: (reply: any) => void, lateAt: number, handledAt?: number}>} */
  requests = new Map();
  /** Whether the kernel has ignored a request, as one does that was restarted from another page. */
  hasForgotten = false;
  /** When to ask again whether the kernel still knows the widget. */
  probeAt = 0;

  /**
   * @param {Model} model
   * @param {AbortSignal} signal
   * @param {object} options
   * @param {boolean} [options.isNeeded] false if the widget works without a kernel; it then says
   *   nothing of a stopped one until a request fails
   * @param {string} [options.advice] what else to know before running the cell again
   */
  constructor(model, signal, { isNeeded = true, advice = "" } = {}) {
    this.model = model;
    this.own = jupyterModel(model);
    this.isNeeded = isNeeded;
    this.advice = advice;
    /** @param {{id: string}} reply */
    const receive = (reply) => {
      this.hasForgotten = false;
      this.requests.get(reply.id)?.settle(reply);
      this.requests.delete(reply.id);
      this.check();
    };
    model.on("msg:custom", receive);
    // Jupyter has no one event for all the ways in which a kernel can end.
    const timer = setInterval(() => this.check(), KERNEL_CHECK_MS);
    signal.addEventListener("abort", () => {
      model.off("msg:custom", receive);
      clearInterval(timer);
    });
    this.check();
  }

  get isStopped() {
    return this.hasForgotten || !hasKernel(this.own);
  }

  /**
   * The Python side answers `{id, ...request}` with `{id, ...reply}` or `{id, error}`.
   * @param {object} request
   * @param {number} patience the milliseconds after which to say that the kernel is busy
   * @returns {Promise<any>}
   */
  ask(request, patience = KERNEL_PATIENCE_MS) {
    return new Promise((resolve, reject) => {
      const id = Math.random().toString(36).slice(2); // every view of the model hears each reply
      /** @param {any} reply */
      const settle = (reply) => (reply.error ? reject(new Error(reply.error)) : resolve(reply));
      this.requests.set(id, { settle, lateAt: performance.now() + patience });
      /** @param {{content: {execution_state: string}}} message */
      const status = ({ content }) => {
        const open = this.requests.get(id);
        if (open && content.execution_state === "idle") open.handledAt = performance.now();
      };
      if (!this.isStopped) this.model.send({ id, ...request }, { iopub: { status } });
      this.check();
    });
  }

  /** Change a value that Python shares, and tell Python if it is there. @param {string} name @param {unknown} value */
  set(name, value) {
    this.model.set(name, value);
    if (!this.isStopped) this.model.save_changes();
  }

  /** Fail the requests that will never be answered, and bring the notice up to date. */
  check() {
    const now = performance.now();
    const open = [...this.requests.values()];
    // A reply comes before the kernel says that it has handled the request.
    this.hasForgotten ||= open.some(({ handledAt = now }) => now - handledAt > KERNEL_CHECK_MS);
    if (this.isStopped) {
      for (const { settle } of open)
        settle({ error: "This needs the kernel. Run the cells above, and then this cell again." });
      this.requests.clear();
      this.isNeeded ||= open.length > 0;
      this.show(this.isNeeded ? "stopped" : "");
    } else if (open.some(({ lateAt }) => lateAt < now)) {
      this.show(isOffline(this.own) ? "offline" : "busy");
      if (this.own && now > this.probeAt) this.probe(now, open.length);
    } else {
      this.show("");
    }
  }

  /**
   * Just after a restart, Jupyter may lose the news that a request was handled, and the kernel then
   * seems busy for ever. An empty request finds that out. The more that wait, the later the next.
   * @param {number} now @param {number} waiting
   */
  probe(now, waiting) {
    this.probeAt = now + waiting * KERNEL_PATIENCE_MS;
    this.ask({ probe: true }, Infinity).catch(() => {});
  }

  /** @param {keyof typeof KERNEL_NOTICES | ""} state */
  show(state) {
    if (this.notice.dataset.kernel === state) return;
    this.notice.dataset.kernel = state;
    const advice = state === "stopped" && this.advice ? ` ${this.advice}` : "";
    this.notice.replaceChildren(...(state ? [html("p", {}, KERNEL_NOTICES[state], advice)] : []));
  }
}
