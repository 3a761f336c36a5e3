// A worksheet in an offline HTML file. It keeps the work in the browser, and saves it as a file.

import { html } from "./dom.js";
import { Worksheet } from "./worksheet.js";

const ANSWER_VERSION = 1;
const DRAFTS_VERSION = 1;
const LARGEST_FILE = 1e6;
const NOT_KEPT = "This browser does not keep your work. Save it before you close the page.";

const { question, student, name, tree } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
const slot = `gametree ${JSON.stringify([document.title, student, question])}`;
const draftsSlot = `${slot} drafts`;
let shown = ""; // the stored work, as this tab last read or wrote it
const picker = html("input", { type: "file", accept: ".json", hidden: true });
const sheet = new Worksheet(question, {
  changed: () => remember(slot, sheet.work.withHiddenNotes()),
  typed: () => remember(draftsSlot, { version: DRAFTS_VERSION, drafts: sheet.drafts }),
  commands: [
    ["Save answer", "S", save],
    ["Load answer", "", () => picker.click()],
  ],
  signal: new AbortController().signal,
});

/** @param {string} key @param {object} data */
function remember(key, data) {
  try {
    localStorage.setItem(key, JSON.stringify(data));
    if (key === slot) shown = JSON.stringify(data);
  } catch {
    sheet.say(NOT_KEPT, "error");
  }
}

/** Show the stored work, if another tab or an earlier visit has changed it. */
function catchUp() {
  const stored = localStorage.getItem(slot);
  if (stored === null || stored === shown) return;
  shown = stored;
  sheet.load(JSON.parse(stored));
  sheet.say(sheet.work.describe(sheet.selected));
}

function save() {
  const answer = sheet.work.answer(true);
  const saved = { version: ANSWER_VERSION, student, ...answer, tree: tree ?? undefined };
  const text = `${JSON.stringify(saved)}\n`;
  const file = `answer-${student.replace(/[^\w-]/g, "_").slice(0, 60)}.json`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: file }).click();
  const blank = ["value", "move"].filter((part) => !(part in answer)).join(" and no ");
  if (blank) sheet.say(`Saved ${file}, but it has no ${blank} yet.`, "error");
  else sheet.say(`Saved ${file} among your downloads. Hand in that file.`, "right");
}

/** @param {File} file */
async function load(file) {
  try {
    if (file.size > LARGEST_FILE) throw new Error("It is too large to be an answer.");
    const answer = await file
      .text()
      .then(JSON.parse)
      .catch(() => null);
    if (answer?.student === undefined) throw new Error("It is not a file that a sheet saved.");
    if ((answer.version ?? ANSWER_VERSION) !== ANSWER_VERSION) {
      throw new Error(`It has version ${answer.version}, and this sheet reads ${ANSWER_VERSION}.`);
    }
    if (answer.student !== student) {
      throw new Error(`It belongs to ${answer.student}, and this sheet to ${student}.`);
    }
    if (tree && answer.tree && JSON.stringify(answer.tree) !== JSON.stringify(tree)) {
      throw new Error("It is about another tree, so it belongs to another assignment.");
    }
    sheet.replace(answer);
    sheet.say(`Loaded ${file.name}. Undo brings back what was here before.`);
  } catch (error) {
    sheet.say(`${file.name} was not loaded. ${/** @type {Error} */ (error).message}`, "error");
  }
}

picker.addEventListener("change", async () => {
  if (picker.files?.length) await load(picker.files[0]);
  picker.value = ""; // or the same file could not be picked twice
});
const owner = html("p", {}, name && name !== student ? `${name} (${student})` : student);
document.querySelector("main")?.append(owner, sheet.element, picker);
try {
  catchUp();
  const { version, drafts } = JSON.parse(localStorage.getItem(draftsSlot) ?? "{}");
  if (version === DRAFTS_VERSION) sheet.resume(drafts);
  // Every tab of this sheet shows the same work, so none can write older work over newer.
  // A tab that was asleep misses "storage", and catches up when it is shown again.
  for (const type of ["storage", "focus", "pageshow", "visibilitychange"]) {
    window.addEventListener(type, catchUp);
  }
} catch {
  sheet.say(NOT_KEPT, "error");
}

// The browser's own Ctrl+S would save the page without the work.
window.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  if (!event.repeat && sheet.commit()) save();
});
