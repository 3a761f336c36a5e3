// A worksheet in an offline HTML file. It keeps the work in the browser, and saves it as a file.

import { html } from "./dom.js";
import { Worksheet } from "./worksheet.js";

const ANSWER_VERSION = 1;
const LARGEST_FILE = 1e6;

const { question, student, name, tree } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
const slot = `gametree ${JSON.stringify([document.title, student, question])}`;
const picker = html("input", { type: "file", accept: ".json", hidden: true });
const sheet = new Worksheet(question, {
  changed: remember,
  commands: [
    ["Save answer", "S", save],
    ["Load answer", "", () => picker.click()],
  ],
  signal: new AbortController().signal,
});

function remember() {
  try {
    localStorage.setItem(slot, JSON.stringify(sheet.work.answer(true)));
  } catch {
    // This browser keeps nothing for local files. Saving and loading still work.
  }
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
    sheet.load(answer);
    remember();
    sheet.say(`Loaded ${file.name}.`);
  } catch (error) {
    sheet.say(`${file.name} was not loaded. ${/** @type {Error} */ (error).message}`, "error");
  }
}

picker.addEventListener("change", async () => {
  if (picker.files?.length) await load(picker.files[0]);
  picker.value = ""; // or the same file could not be picked twice
});
try {
  sheet.load(JSON.parse(localStorage.getItem(slot) ?? "{}"));
} catch {
  sheet.say("This browser does not keep your work. Save it before you close the page.");
}
const owner = html("p", {}, name && name !== student ? `${name} (${student})` : student);
document.querySelector("main")?.append(owner, sheet.element, picker);
