// The steps and nodes that the browser has, and the fetching of those that it lacks.

/** @import {Look, Opening, Page, SceneNode} from "./types.js" */

const PREFETCH = [24, -8];

export class Store {
  /** @type {Promise<void> | null} */
  pending = null;

  /**
   * @param {Opening} opening
   * @param {((request: object) => Promise<{page: Page}>) | null} ask null in an exported page
   */
  constructor(opening, ask) {
    this.steps = { ...opening.steps };
    this.nodes = { ...opening.nodes };
    this.length = opening.length;
    this.ask = ask;
  }

  /** @param {object} request */
  async fetch(request) {
    if (!this.ask) throw new Error("This page leaves that part of the search out.");
    const { page } = await this.ask(request);
    Object.assign(this.steps, page.steps);
    for (const [id, node] of Object.entries(page.nodes)) this.nodes[id] ??= node;
  }

  /**
   * Fetch the page around a step. There is one request at a time, so dragging the timeline
   * does not pile them up: a caller that had to wait checks again for its step.
   * @param {number} step
   */
  fetchAround(step) {
    this.pending ??= this.fetch({ step }).finally(() => {
      this.pending = null;
    });
    return this.pending;
  }

  /** Get the next page before it is needed. @param {number} step */
  prefetch(step) {
    const soon = PREFETCH.map((offset) => step + offset);
    const missing = soon.find((other) => other >= 0 && other < this.length && !this.steps[other]);
    // A failure is reported if and when that step is asked for.
    if (missing !== undefined) this.fetchAround(missing).catch(() => {});
  }

  /** @param {string} id @param {number} step @returns {Look} */
  look(id, step) {
    const { looks } = this.nodes[id];
    return looks.findLast((look) => look.step <= step) ?? looks[0];
  }
}
