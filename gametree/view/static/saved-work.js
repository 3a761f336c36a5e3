// Keeping an exercise's work. `classroom/exercise/saved_work.py` is the other end.
//
// Each change goes into the metadata of the exercise's cell, so it is saved with the notebook even
// if the kernel is busy or gone. The kernel writes a copy to the user's folder, in case the notebook
// is not saved. Until it has done so, that copy waits in the browser's storage.

const WORK_METADATA = "gametree_work";
const DELIVERY_WAIT_MS = 1000;

/**
 * The fields of Python's `SavedWork` that the browser uses.
 * @typedef {object} SavedWork
 * @property {number} version
 * @property {string} owner
 * @property {number} time
 * @property {Record<string, any>} answer
 * @property {Record<string, any>} sheet
 * @property {{index?: number, missed?: number[]}} guide
 */

/**
 * The part of JupyterLab's model of a cell that is used here.
 * @typedef {object} CellModel
 * @property {string} id
 * @property {(key: string) => Record<string, SavedWork> | undefined} getMetadata
 * @property {(key: string, value: object) => void} setMetadata
 */

export class WorkStore {
  /** @type {Promise<{written: boolean} | null> | null} the kernel's reply about the last change */
  reply = null;

  /** @param {import("./types.js").Model} model @param {import("./kernel.js").Kernel} kernel */
  constructor(model, kernel) {
    this.model = model;
    this.kernel = kernel;
    /** @type {{cell?: string, name: string, key?: string}} empty if no cell made the widget */
    this.place = model.get("_place");
    /** @type {SavedWork} */
    this.work = model.get("_work");
    for (const copy of [this.inCell(), this.unwritten()]) this.takeIfNewer(copy);
  }

  /** The exercise's cell. JupyterLab and Notebook 7 give it, and other editors do not. */
  cell() {
    /** @type {Iterable<CellModel>} */
    const cells = this.model.widget_manager?.context?.model?.cells ?? [];
    return [...cells].find((cell) => cell.id === this.place.cell);
  }

  /** Whether saving the notebook saves the work. */
  get isInNotebook() {
    return Boolean(this.cell());
  }

  inCell() {
    return this.cell()?.getMetadata(WORK_METADATA)?.[this.place.name];
  }

  /** Take a copy of this user's work, if it is newer. @param {SavedWork | undefined} copy */
  takeIfNewer(copy) {
    const { version, owner, time } = this.work;
    if (copy?.version !== version || copy.owner !== owner || !(copy.time > time)) return false;
    this.work = copy;
    return true;
  }

  /** Keep a change. @param {Partial<SavedWork>} change */
  update(change) {
    // The earlier work may come from a computer whose clock is ahead.
    const time = Math.max(Date.now(), this.work.time + 1, Number(this.inCell()?.time) + 1 || 0);
    this.work = { ...this.work, ...change, time };
    this.write();
  }

  /** Put the work wherever it is kept. Work that was never changed is kept nowhere. */
  async write() {
    const { work, place } = this;
    if (!work.time) return;
    const cell = this.cell();
    if (cell && !(Number(this.inCell()?.time) >= work.time)) {
      cell.setMetadata(WORK_METADATA, { ...cell.getMetadata(WORK_METADATA), [place.name]: work });
    }
    this.inBrowser((key) => localStorage.setItem(key, JSON.stringify(work)));
    if (this.model.get("_work").time < work.time) this.model.set("_work", work); // for other views
    this.reply = this.kernel.ask({ action: "keep", work }, Infinity).catch(() => null);
    if ((await this.reply)?.written && this.unwritten()?.time === work.time) {
      this.inBrowser((key) => localStorage.removeItem(key));
    }
  }

  /** Wait until the kernel has the work. A busy kernel gets it later, before it runs a new cell. */
  delivered() {
    const late = new Promise((resolve) => setTimeout(resolve, DELIVERY_WAIT_MS));
    return Promise.race([this.reply, late]);
  }

  /** The work that the kernel has not yet written. @returns {SavedWork | undefined} */
  unwritten() {
    return this.inBrowser((key) => JSON.parse(localStorage.getItem(key) ?? "null"));
  }

  /**
   * Use the browser's storage. Users and notebooks share it, so the key stands for both.
   * @param {(key: string) => any} action
   */
  inBrowser(action) {
    // A copy of a notebook that was saved with its widgets has the same `place`, but another path.
    const path = this.model.widget_manager?.context?.path ?? "";
    try {
      return this.place.key && action(`gametree work ${this.place.key} ${path}`);
    } catch {
      return undefined; // The storage is full or switched off. The cell still has the work.
    }
  }
}
