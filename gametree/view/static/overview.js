// The whole search's work, done and saved, ply by ply.

import { html, showCount } from "./dom.js";

/** @param {import("./types.js").Opening} opening */
export function overviewTable({ overview, prunes }) {
  const sized = overview[0].nodes !== null;
  const most = Math.max(...overview.map((ply) => Math.max(ply.visits, ply.nodes ?? 0)));
  const headings = [
    "Ply",
    "Visits",
    ...(sized ? ["Nodes"] : []),
    ...(prunes ? ["Branches cut"] : []),
  ];
  const rows = overview.map(({ visits, nodes, branches_cut }, ply) => {
    const bar = `--done: ${(100 * visits) / most}%; --all: ${(100 * (nodes ?? visits)) / most}%`;
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, String(ply)),
      html("td", { class: "gt-bar", style: bar }, showCount(visits)),
      sized ? html("td", {}, showCount(nodes ?? 0)) : "",
      prunes ? html("td", {}, showCount(branches_cut)) : "",
    );
  });
  const unknown = "What lies below a cut was never generated, so its size is not known.";
  return html(
    "table",
    { class: "gt-overview" },
    prunes && !sized ? html("caption", {}, unknown) : "",
    html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text))),
    ...rows,
  );
}
