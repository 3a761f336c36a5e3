// The page's link to Python, which runs in `worker.js`. `host.py` answers the requests.

const DOWNLOAD_SHARE = 0.8; // of the progress bar; the rest is Python's start

/** @typedef {{message?: object, traits?: object, settings?: Record<string, string>}} News */

export class Python {
  /** @type {Worker | null} */
  worker = null;
  isReady = false;
  /** @type {Promise<void>} */
  ready = Promise.resolve();
  lastId = 0;
  /** @type {Promise<unknown>} */
  lastReply = Promise.resolve();
  /** @type {Map<number, {resolve: (reply?: any) => void, reject: (error: Error) => void}>} */
  requests = new Map();
  /** @type {Map<number, (news: News) => void>} who hears from each widget, by its number */
  listeners = new Map();

  /**
   * @param {number} bytes the size of the files that the worker fetches
   * @param {object} page
   * @param {(share: number | null) => void} page.progress null when nothing is being loaded
   * @param {(error: Error) => void} [page.crashed] Python has ended, and its widgets with it
   */
  constructor(bytes, page) {
    this.bytes = bytes;
    this.page = page;
  }

  /** Start Python, unless it has been started. After a failure, this tries again. */
  start() {
    if (this.worker) return this.ready;
    this.ready = new Promise((resolve, reject) => this.requests.set(0, { resolve, reject }));
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.worker.onerror = (event) => this.fail(event.message ?? "worker.js could not be fetched");
    this.page.progress(0);
    return this.ready;
  }

  /** @param {string} action @param {object} given @returns {Promise<any>} */
  async ask(action, given) {
    await this.start();
    const id = ++this.lastId;
    this.worker?.postMessage(JSON.stringify({ id, action, given }));
    this.lastReply = new Promise((resolve, reject) => this.requests.set(id, { resolve, reject }));
    return this.lastReply;
  }

  /** Wait until every request has its reply, also those that are made meanwhile. */
  async untilIdle() {
    let awaited;
    while (awaited !== this.lastReply) {
      awaited = this.lastReply;
      await Promise.allSettled([awaited]);
    }
  }

  /** End Python, whatever it is doing. Each open request fails with `error`. @param {Error} error */
  stop(error) {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null; // it may fail as it ends
    this.worker?.terminate();
    [this.worker, this.isReady] = [null, false];
    for (const { reject } of this.requests.values()) reject(error);
    this.requests.clear();
    this.listeners.clear();
    this.page.progress(null);
  }

  /** @param {string} cause */
  fail(cause) {
    const { isReady } = this;
    const reason = /call stack|too much recursion/i.test(cause)
      ? "A function went on calling itself until there was no room left."
      : cause.trim().split("\n").at(-1);
    const error = new Error(
      isReady
        ? `Python stopped unexpectedly. ${reason}`
        : `Python could not be loaded: ${cause}. Check the connection, and try again.`,
    );
    this.stop(error);
    if (isReady) this.page.crashed?.(error);
  }

  /** @param {any} message */
  receive(message) {
    if ("failure" in message) return this.fail(message.failure);
    if ("widget" in message) return this.listeners.get(message.widget)?.(message);
    if ("loadedBytes" in message) {
      return this.page.progress(DOWNLOAD_SHARE * Math.min(message.loadedBytes / this.bytes, 1));
    }
    if (message.isReady) {
      this.isReady = true;
      this.page.progress(null);
    }
    const id = message.id ?? 0; // the start is request 0
    const request = this.requests.get(id);
    this.requests.delete(id);
    if ("error" in message) request?.reject(new Error(message.error));
    else request?.resolve(message.reply);
  }
}
