// Fitting a laid-out tree to the room on screen: its scale, and the height and size of each row.

import { clamp } from "./dom.js";

/** @import {Box, Room} from "./framing.js" */
/** @import {Place} from "./layout.js" */

export const SMALLEST_GAP = 24; // between two rows; a fold's handle or a caption fits in it
export const MARGIN = 6; // in pixels, around the picture
const READABLE = 0.85; // below this scale, the rows that have room are enlarged to match it

/** One row of nodes. */
export class Row {
  y = 0;
  /** How much its nodes are enlarged. */
  size = 1;

  /**
   * @param {Place[]} places
   * @param {string} word its heading, such as MAX, if it has one
   * @param {number} gutter the pixels that the heading needs
   */
  constructor(places, word, gutter) {
    this.places = places;
    this.word = word;
    this.gutter = gutter;
    this.top = Math.min(...places.map((place) => place.top));
    this.height = Math.max(...places.map((place) => place.bottom)) - this.top;
  }

  get left() {
    const [{ x, bands }] = this.places;
    return x + Math.min(...bands.flat()) * this.size;
  }

  get right() {
    const { x, bands } = this.places[this.places.length - 1];
    return x + Math.max(...bands.flat()) * this.size;
  }

  /** The left edge, with the heading. @param {number} scale */
  start(scale) {
    return this.left - this.gutter / scale;
  }

  /** Enlarge the nodes as far as they can go without touching. @param {number} most @param {number} left @param {number} right */
  enlarge(most, left, right) {
    const { places } = this;
    const [first, last] = [places[0].x, places[places.length - 1].x];
    const limits = places.slice(1).flatMap((next, i) => {
      const { x, bands } = places[i];
      return bands.map((band, b) => (next.x - x) / (band[1] - next.bands[b][0]));
    });
    limits.push((first - left) / (first - this.left), (right - last) / (this.right - last));
    this.size = Math.max(Math.min(most, ...limits), 1);
  }
}

/** The largest scale at which rows fit a width. @param {Row[]} rows @param {number} width */
export function scaleForWidth(rows, width) {
  const right = Math.max(...rows.map((row) => row.right));
  return Math.min(...rows.map((row) => (width - 2 * MARGIN - row.gutter) / (right - row.left)));
}

/** The height of rows that are as close as they can be. @param {Row[]} rows */
export const tightHeight = (rows) =>
  rows.reduce((sum, row) => sum + (row.height + SMALLEST_GAP) * row.size, -SMALLEST_GAP);

/** Use spare width to spread the nodes out, and enlarge the rows of a small picture. @param {Row[]} rows @param {number} scale @param {Room} room @param {number} widest */
export function spread(rows, scale, room, widest) {
  const factor = clamp((0.98 * scaleForWidth(rows, room.width)) / scale, 1, widest);
  for (const place of rows.flatMap((row) => row.places)) place.x *= factor;
  const { left, right } = boxOf(rows, scale);
  const tallest = (room.height - 2 * MARGIN) / scale / (tightHeight(rows) + SMALLEST_GAP);
  for (const row of rows) {
    row.enlarge(Math.min(READABLE / scale, tallest), left + row.gutter / scale, right);
  }
}

/**
 * Slide each row sideways until it is in the room, so that a long branch does not drift out.
 * @param {Row[]} rows @param {number} scale @param {Room} room
 */
export function slideIntoRoom(rows, scale, room) {
  const half = (room.width / 2 - MARGIN) / scale;
  let [shift, isTooWide] = [0, false];
  for (const row of rows) {
    const [least, most] = [-half - row.start(scale), half - row.right];
    isTooWide ||= least > most;
    if (!isTooWide) shift = clamp(shift, least, most);
    for (const place of row.places) place.x += shift;
  }
}

/** Give each row its y. @param {Row[]} rows @param {number} extra height to add to each gap */
export function stack(rows, extra) {
  let top = 0;
  for (const row of rows) {
    row.y = top - row.top * row.size;
    top += (row.height + SMALLEST_GAP) * row.size + extra;
  }
}

/** The edges of the picture. @param {Row[]} rows @param {number} scale @returns {Box} */
export function boxOf(rows, scale) {
  const { y, top, height, size } = rows[rows.length - 1];
  return {
    left: Math.min(...rows.map((row) => row.start(scale))),
    right: Math.max(...rows.map((row) => row.right)),
    top: 0,
    bottom: y + (top + height) * size,
  };
}
