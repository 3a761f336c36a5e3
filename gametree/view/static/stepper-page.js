// The stepper in an exported HTML file.

import { Stepper } from "./stepper.js";

const exported = JSON.parse(document.getElementById("data")?.textContent ?? "");
const stepper = new Stepper(exported.opening, {
  ask: null,
  moved() {},
  signal: new AbortController().signal,
});
document.querySelector("main")?.append(stepper.element);
stepper.show(exported.step);
stepper.element.focus();
