// Where to put the camera so that a picture, or the part that matters, is in view.

import { MARGIN } from "./arrangement.js";
import { clamp } from "./dom.js";

/** @import {Shot} from "./camera.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {{width: number, height: number}} Room in pixels */

/** The smallest box that holds some others. @param {Box[]} boxes @returns {Box} */
export const union = (boxes) => ({
  left: Math.min(...boxes.map((box) => box.left)),
  right: Math.max(...boxes.map((box) => box.right)),
  top: Math.min(...boxes.map((box) => box.top)),
  bottom: Math.max(...boxes.map((box) => box.bottom)),
});

/** @param {Box} a @param {Box} b */
export const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Box} outer @param {Box} inner */
export const contains = (outer, { left, right, top, bottom }) =>
  outer.left < left && right < outer.right && outer.top < top && bottom < outer.bottom;

/** @param {Box} box @param {Room} room */
export const scaleToFit = ({ left, right, top, bottom }, { width, height }) =>
  Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));

/** The part of the picture that a shot shows. @param {Shot} shot @param {Room} room @returns {Box} */
export const inView = ({ x, y, scale }, { width, height }) => ({
  left: -x / scale,
  right: (width - x) / scale,
  top: -y / scale,
  bottom: (height - y) / scale,
});

/**
 * The positions of the origin at which the box touches each side of the room.
 * @param {Box} box @param {Room} room @param {number} scale
 */
function stops({ left, right, top, bottom }, { width, height }, scale) {
  return {
    left: MARGIN - left * scale,
    right: width - MARGIN - right * scale,
    top: MARGIN - top * scale,
    bottom: height - MARGIN - bottom * scale,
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
