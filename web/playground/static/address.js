// The page's state, as it is written after the # of its address. `docs/web.md` has the format.

import { showCount } from "./dom.js";

/** @import {Settings} from "./types.js" */

export const MOST_TREE_CHARACTERS = 100_000;
const MOST_SETTING_CHARACTERS = 200;
const FORMAT_VERSION = "1";
const MODES = ["step", "edit", "practise", "play", "code"];

/** The settings that say which tree is meant, and those that say how to search it. */
export const TREE_SETTINGS = ["tree", "players", "branching", "root"];
export const SEARCH_SETTINGS = ["search", "bounds", "convention", "order"];
// The step is last, so a tree's closing bracket is seldom the end of a link.
const NAMES = ["mode", "game", "embed", ...TREE_SETTINGS, ...SEARCH_SETTINGS, "step"];

/** The message for a tree's text that is too long to read, or "". @param {string} text */
export function lengthProblem(text) {
  if (text.length <= MOST_TREE_CHARACTERS) return "";
  const [size, most] = [text.length, MOST_TREE_CHARACTERS].map(showCount);
  return `This tree’s text has ${size} characters, and the playground takes up to ${most}. A notebook can step through a larger tree.`;
}

/** A little of a link's text, to name it in a message. @param {string} text */
const quoted = (text) => `“${text.length > 24 ? `${text.slice(0, 24)}…` : text}”`;

/**
 * The settings in a link, and a sentence for each part of it that cannot be used.
 * @param {string} hash
 * @returns {{settings: Settings, problems: string[]}}
 */
export function readAddress(hash) {
  const given = new URLSearchParams(hash.replace(/^#/, "").replaceAll("&amp;", "&"));
  if ((given.get("v") ?? FORMAT_VERSION) !== FORMAT_VERSION) {
    return { settings: {}, problems: ["This link is for a newer version of the playground."] };
  }
  const tooLong = lengthProblem(given.get("tree") ?? "");
  if (tooLong) return { settings: {}, problems: [`The link was not opened. ${tooLong}`] };

  /** @type {Settings} */
  const settings = {};
  const problems = [];
  for (const name of NAMES) {
    const value = given.get(name);
    if (value) settings[name] = name === "tree" ? value : value.slice(0, MOST_SETTING_CHARACTERS);
  }
  if (settings.mode) settings.mode = settings.mode.toLowerCase().replace("practice", "practise");
  if (settings.mode && !MODES.includes(settings.mode)) {
    problems.push(`The link’s mode, ${quoted(settings.mode)}, is not one of ${MODES.join(", ")}.`);
    delete settings.mode;
  }
  if (settings.step && !/^(-?\d+|end)$/.test(settings.step)) {
    problems.push(`The link’s step, ${quoted(settings.step)}, is neither a number nor “end”.`);
    delete settings.step;
  }
  if (given.has("code")) problems.push("A link cannot bring code, so that part was left out.");
  const unknown = [...given.keys()].find((name) => ![...NAMES, "v", "code"].includes(name));
  if (unknown) problems.push(`The link’s ${quoted(unknown)} is no setting, so it was left out.`);
  return { settings, problems };
}

/** @param {Settings} settings @param {(value: string) => string} encode */
function hashOf(settings, encode) {
  const names = NAMES.filter((name) => settings[name]);
  return names.length ? `#${names.map((it) => `${it}=${encode(settings[it])}`).join("&")}` : "";
}

/** @param {string} value */
const encoded = (value) => new URLSearchParams({ "": value }).toString().slice(1);

/** The page's address with no settings. */
const pageAddress = () => location.href.replace(/#.*/s, "");

/** For the address bar, where a tree should be easy to read and to change. @param {Settings} settings */
export function readableLink(settings) {
  const readable = (/** @type {string} */ value) =>
    encoded(value).replace(/%(5B|5D|2C)/g, decodeURIComponent);
  return pageAddress() + hashOf(settings, readable);
}

/** For mail, Markdown and slides, which may end a link at a bracket. @param {Settings} settings */
export const safeLink = (settings) => pageAddress() + hashOf(settings, encoded);
