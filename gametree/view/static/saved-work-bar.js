// The bar under an exercise in a notebook. It says where the work is saved, and can clear it.

import { oncePerDoubleClick } from "./clicks.js";
import { button, copyText, html } from "./dom.js";
import { Work } from "./work.js";

const SAVING_ADVICE = {
  practice: "Your work is saved with the notebook.",
  homework: "Save the notebook and hand it in. Your work is saved with it.",
  inBrowser: "Your work is kept in this browser.",
  offered: "This cell holds work from another user, another computer or another cell.",
  unsavedPractice: "Your work cannot be saved with the notebook here. Copy it into a cell.",
  unsavedHomework:
    "Your work cannot be saved with the notebook here. To hand it in, paste this line into the answer cell below this picture, and save the notebook.",
};

/** JSON with the spaces that a person would type. It is a Python literal too. @param {unknown} data */
const asLiteral = (data) =>
  JSON.stringify(data, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

export class SavedWorkBar {
  advice = html("span");
  text = html("textarea", { "aria-label": "Your answer as Python", readonly: true, rows: 2 });
  literal = html(
    "div",
    { class: "gt-literal", hidden: true },
    this.text,
    button("Copy", async () => this.sheet.say(await copyText(this.text, "Paste it into a cell."))),
  );
  literalButton = button("As Python", () => this.showLiteral(Boolean(this.literal.hidden)));
  loadButton = button("Load that work", () => this.loadOffered());

  /**
   * @param {import("./worksheet.js").Worksheet} sheet
   * @param {object} options
   * @param {boolean} options.isHomework
   * @param {boolean} options.hasNoNotebook as on a web page, which keeps the work in the browser
   * @param {Record<string, any>} options.offered work that is loaded only if the user asks for it
   */
  constructor(sheet, { isHomework, hasNoNotebook, offered }) {
    this.sheet = sheet;
    this.isHomework = isHomework;
    this.unsavedPractice = hasNoNotebook ? SAVING_ADVICE.inBrowser : SAVING_ADVICE.unsavedPractice;
    this.literalButton.hidden = hasNoNotebook;
    this.offered = offered;
    this.loadButton.hidden = !Object.keys(offered).length;
    this.showLiteral(false);
    const afresh = oncePerDoubleClick(button("Start again", () => this.startAfresh()));
    const buttons = [this.loadButton, this.literalButton, afresh];
    this.element = html("div", { class: "gt-saved" }, this.advice, ...buttons, this.literal);
  }

  /** @param {Work} work @param {boolean} isInNotebook whether saving the notebook saves it */
  show(work, isInNotebook) {
    const [saved, unsaved] = this.isHomework
      ? [SAVING_ADVICE.homework, SAVING_ADVICE.unsavedHomework]
      : [SAVING_ADVICE.practice, this.unsavedPractice];
    const [isOffering, mustPaste] = [!this.loadButton.hidden, this.isHomework && !isInNotebook];
    this.advice.textContent = isOffering ? SAVING_ADVICE.offered : isInNotebook ? saved : unsaved;
    this.element.toggleAttribute("data-urgent", isOffering || mustPaste);
    this.text.value = `answer = ${asLiteral(work.answer(false))}`;
    if (mustPaste) this.showLiteral(true);
  }

  /** @param {boolean} isShown */
  showLiteral(isShown) {
    this.literal.hidden = !isShown;
    this.literalButton.setAttribute("aria-pressed", String(isShown));
  }

  startAfresh() {
    const { sheet } = this;
    const wasBlank = sheet.work.equals(new Work(sheet.work.asked));
    sheet.replace({});
    sheet.say(wasBlank ? "The tree is blank." : "The tree is blank. Undo brings your work back.");
  }

  loadOffered() {
    this.loadButton.hidden = true;
    try {
      this.sheet.replace(this.offered);
      this.sheet.say("The work is loaded. Undo brings back what was here before.");
    } catch (error) {
      this.sheet.say(`The work is damaged. ${/** @type {Error} */ (error).message}`, "error");
    }
  }
}
