// Beside the tree: the code and its variables, the number line and the counts.

import { DetailView } from "./detail.js";
import { clamp, html, svg } from "./dom.js";
import { overviewTable } from "./overview.js";

/** @import {Opening, Scale, Step} from "./types.js" */

const LINE = { width: 280, margin: 6, y: 30, letter: 8 };

/** @param {Scale} scale */
function numberLine({ window: edges, edges: labels, bounds, label }) {
  const { width, margin, y, letter } = LINE;
  const at = (/** @type {number} */ place) => margin + place * (width - 2 * margin);
  /** @param {string} kind @param {number} x @param {number} row @param {string} anchor @param {string} text */
  const word = (kind, x, row, anchor, text) =>
    svg("text", { class: kind, x, y: row, "text-anchor": anchor }, text);
  const parts = [];
  if (edges) {
    const [a, b] = edges.map(at);
    const finite = edges.map((place) => place > 0 && place < 1);
    parts.push(
      svg("rect", { class: "gt-band", x: a, y: y - 9, width: Math.max(b - a, 0), height: 18 }),
    );
    for (const [i, x] of [a, b].entries()) {
      if (finite[i]) parts.push(svg("path", { class: "gt-tick", d: `M${x} ${y - 12}v24` }));
    }
    if (a > b || (a === b && !finite[0])) {
      parts.push(
        word("gt-edge-label", clamp(b, 80, width - 80), y + 27, "middle", labels.join(", ")),
      );
    } else {
      // A long number, such as a student's 99999, moves in from the edge to be whole.
      const [least, most] = [labels[0].length * letter, width - labels[1].length * letter];
      const left = finite[0] ? clamp(a - 3, least, most - 6) : a - 3;
      const right = finite[1] ? clamp(b + 3, least + 6, most) : b + 3;
      parts.push(word("gt-edge-label", left, y + 27, finite[0] ? "end" : "start", labels[0]));
      parts.push(word("gt-edge-label", right, y + 27, finite[1] ? "start" : "end", labels[1]));
    }
  } else {
    parts.push(
      word("gt-end", at(0), y + 27, "start", "−∞"),
      word("gt-end", at(1), y + 27, "end", "+∞"),
    );
  }
  parts.push(svg("path", { class: "gt-axis", d: `M${at(0)} ${y}H${at(1)}` }));
  if (bounds) {
    const ends = bounds.filter((place) => bounds[0] === bounds[1] || (place > 0 && place < 1));
    const middle = at((ends[0] + ends[ends.length - 1]) / 2);
    parts.push(
      svg("path", { class: "gt-range", d: `M${at(bounds[0])} ${y}H${at(bounds[1])}` }),
      ...ends.map((place) => svg("circle", { class: "gt-dot", cx: at(place), cy: y, r: 5 })),
      word("gt-range-label", clamp(middle, 45, width - 45), y - 17, "middle", label),
    );
  }
  return parts;
}

/**
 * A line of real code. If it is too long, the rest goes below it, further in.
 * @param {[number | null, string]} line
 */
function sourceLine([number, text]) {
  const code = text.trimStart();
  const style = `--indent: ${text.length - code.length}`;
  return html("div", { "data-line": number ?? "", style }, html("span", {}, code || " "));
}

export class Panel {
  code = html("pre", { class: "gt-code" });
  variables = html("div", { class: "gt-variables", role: "list", "aria-label": "Variables" });
  heading = html("div", { class: "gt-heading" });
  line = svg("svg", { class: "gt-scale", viewBox: `0 0 ${LINE.width} 64`, role: "img" });
  counts = html("div", { class: "gt-counts" });
  detail = new DetailView();
  listing = "";
  rows = 0;

  /** @param {Opening} opening */
  constructor(opening) {
    const { title, subtitle, prunes, source, bestLine } = opening;
    if (source) {
      this.code.classList.add("gt-source");
      this.code.tabIndex = 0; // it scrolls
      this.code.append(...source.map(sourceLine));
      // The first step is shown before the page has given the code a size.
      new ResizeObserver(() => this.scrollTo(this.code.querySelector("[aria-current]"))).observe(
        this.code,
      );
    }
    const legend = html(
      "div",
      { class: "gt-legend" },
      html("span", { class: "gt-key-best" }, bestLine),
      prunes ? html("span", { class: "gt-key-cut" }, "cut") : "",
    );
    this.element = html(
      "div",
      { class: "gt-panel" },
      html(
        "div",
        {},
        html("div", { class: "gt-heading" }, title, " ", html("small", {}, subtitle)),
        this.code,
        this.variables,
      ),
      this.detail.element,
      html("div", {}, this.heading, this.line, this.counts, legend),
      html(
        "details",
        {},
        html("summary", {}, "Work by ply, in the whole search"),
        overviewTable(opening),
      ),
    );
  }

  /** @param {Step} step */
  show({ code, lit, variables, scale, counts, detail }) {
    if (code.join("\n") !== this.listing) {
      this.listing = code.join("\n");
      this.code.replaceChildren(...code.map((line) => html("div", {}, line || " ")));
      // A shorter listing keeps the room of the longest, so that nothing below it jumps.
      this.rows = Math.max(this.rows, code.length);
      this.code.style.minHeight = `${this.rows}lh`;
    }
    for (const [i, line] of [...this.code.children].entries()) {
      if (i === lit) line.setAttribute("aria-current", "step");
      else line.removeAttribute("aria-current");
    }
    // Measuring makes the browser lay out the page early, so only code that can scroll is measured.
    if (this.code.matches(".gt-source")) this.scrollTo(this.code.children[lit]);
    this.showVariables(variables);
    this.showScale(scale);
    this.detail.show(detail);
    this.counts.replaceChildren(
      ...counts.map((count) => {
        const [number, ...words] = count.split(" ");
        return html("span", {}, html("b", {}, number), ` ${words.join(" ")}`);
      }),
    );
  }

  /** @param {Scale | null} scale none if the search has no number line */
  showScale(scale) {
    this.heading.textContent = scale?.title ?? "";
    this.line.style.display = scale ? "" : "none";
    if (!scale) return;
    this.line.replaceChildren(...numberLine(scale));
    const spoken = [scale.title, ...(scale.window ? scale.edges : []), scale.label];
    this.line.setAttribute("aria-label", spoken.filter(Boolean).join(", "));
  }

  /** Keep a line and its neighbours in view, and leave the page where it is. @param {Element | null} [line] */
  scrollTo(line) {
    if (!(line instanceof HTMLElement)) return;
    const { scrollTop, clientHeight } = this.code;
    const margin = clientHeight / 8;
    const lowest = line.offsetTop + line.offsetHeight + margin - clientHeight;
    this.code.scrollTop = clamp(scrollTop, lowest, line.offsetTop - margin);
  }

  /** @param {Step["variables"]} variables */
  showVariables(variables) {
    const items = variables.map(([name, value, changed]) =>
      html(
        "span",
        { role: "listitem", class: changed ? "gt-changed" : "" },
        `${name} = `,
        html("b", {}, value),
      ),
    );
    // They keep the room of the most that there have been, so that nothing below them jumps.
    const { style, childElementCount } = this.variables;
    if (childElementCount) style.minHeight = `${this.variables.offsetHeight}px`;
    this.variables.replaceChildren(...items);
  }
}
