// Where to put the camera so that a picture, or the part that matters, is in view.

import { clamp } from "./dom.js";

/** @import {Shot} from "./camera.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {{width: number, height: number}} Room in pixels */

const MARGIN = 6;

/** Room on the left for the words MAX and MIN. @param {number} width */
const gutter = (width) => Math.max(40, width / 20);

/** @param {Box} box @param {Room} room */
export const scaleForWidth = ({ left, right }, { width }) =>
  (width - gutter(width) - MARGIN) / (right - left);

/** @param {Box} box @param {Room} room */
export const scaleToFit = (box, room) =>
  Math.min(scaleForWidth(box, room), room.height / (box.bottom - box.top));

/**
 * The positions of the origin at which the box touches each side of the room.
 * @param {Box} box @param {Room} room @param {number} scale
 */
function stops({ left, right, top, bottom }, { width, height }, scale) {
  return {
    left: gutter(width) - left * scale,
    right: width - MARGIN - right * scale,
    top: -top * scale,
    bottom: height - bottom * scale,
  };
}

/**
 * Centred where the picture fits, and otherwise as near to `shot` as leaves no empty space.
 * @param {Shot} shot @param {Box} box @param {Room} room
 * @param {boolean} growing whether to keep to the top, because more plies may unfold
 */
export function framed({ x, y, scale }, box, room, growing) {
  const { left, right, top, bottom } = stops(box, room, scale);
  const middle = growing ? top : (top + bottom) / 2;
  return {
    x: right >= left ? (left + right) / 2 : clamp(x, right, left),
    y: bottom >= top ? middle : clamp(y, bottom, top),
    scale,
  };
}

/** The least move from `shot` that shows a box. @param {Shot} shot @param {Box} box @param {Room} room */
export function including({ x, y, scale }, box, room) {
  const { left, right, top, bottom } = stops(box, room, scale);
  return {
    x: left > right ? (left + right) / 2 : clamp(x, left, right),
    y: top > bottom ? (top + bottom) / 2 : clamp(y, top, bottom),
    scale,
  };
}
