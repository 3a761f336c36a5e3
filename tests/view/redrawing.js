// For `test_redrawing.py`: a stage that is used for a while, beside stages that are drawn once.
// It runs in an exported page, after the package's own scripts.

const { opening } = JSON.parse(document.getElementById("data").textContent);
const store = new Store(opening, null);

/** A stage in a box of its own, which has drawn nothing yet. */
function newStage(width, signal) {
  const stage = new Stage({ pick() {}, steps: true, grows: opening.grows }, signal);
  document.body.append(html("div", { class: "gt", style: `width: ${width}px` }, stage.element));
  stage.setTree(store.nodes, opening.unfolded, opening.plies);
  return stage;
}

function showStep(stage, index) {
  stage.show((id) => store.look(id, index) ?? store.nodes[id].looks[0], store.steps[index]);
}

/** An element as text, in which the order of attributes and of classes makes no difference. */
function describe(element) {
  const attributes = [...element.attributes].map(({ name, value }) =>
    name === "class" ? `class=${[...element.classList].sort()}` : `${name}=${value}`,
  );
  const inside = [...element.childNodes].map((child) => child.data ?? describe(child));
  return `<${element.tagName} ${attributes.sort().join(" ")}>${inside.join("")}</>`;
}

/** One line for each node and edge, and for each other part of the picture. */
function pictureOf({ drawing, headings, frame, box }) {
  const lines = [...drawing.views].flatMap(([id, view]) => [
    `${id} ${describe(view.element)} ${JSON.stringify(view.extent)}`,
    `edge to ${id} ${describe(view.edge)}`,
  ]);
  lines.push(
    `${drawing.nodes.children.length} nodes and ${drawing.edges.children.length} edges`,
    `${drawing.element.getAttribute("transform")} ${JSON.stringify(box)}`,
    [...frame.classList].sort().join(),
    describe(drawing.overlay),
    describe(headings.element),
  );
  // A node that has moved can be a rounding error away from its place.
  const rounded = (number) => String(Math.round(Number(number) * 1000 + 0.123) / 1000);
  return lines.map((line) => line.replace(/(?<![\w.])-?\d+(\.\d+)?(e-\d+)?/g, rounded));
}

/** The picture of a new stage that has the same step, width, folds and camera. */
function freshPicture(used, index) {
  const life = new AbortController();
  const fresh = newStage(used.element.parentElement.offsetWidth, life.signal);
  fresh.following = used.following;
  fresh.unfolding.chosen = used.unfolding.chosen;
  fresh.unfolding.reveal = used.unfolding.reveal;
  fresh.camera.limit = () => used.camera.goal;
  showStep(fresh, index);
  const lines = pictureOf(fresh);
  life.abort();
  fresh.element.parentElement.remove();
  return lines;
}

/** The hidden nodes and edges that would be on the screen if they were displayed. */
function hiddenInView({ frame }) {
  const hidden = [...frame.querySelectorAll("[display=none]")];
  for (const element of hidden) element.removeAttribute("display");
  const room = frame.getBoundingClientRect();
  const seen = hidden.filter((element) => overlap(element.getBoundingClientRect(), room));
  for (const element of hidden) element.setAttribute("display", "none");
  return seen.map(describe);
}

/**
 * Do some actions, each with a number from 0 to 1 that chooses its step, node or size. After each
 * group of actions, note how the picture differs from a fresh one.
 */
window.differencesAfter = async (groups, unfoldAll) => {
  const stage = newStage(900, new AbortController().signal);
  if (unfoldAll) for (const id in store.nodes) stage.unfolding.chosen.set(id, true);
  let index = 0;
  const go = (step) => {
    index = clamp(step, 0, store.length - 1);
    showStep(stage, index);
  };
  const choose = (items, at) => items[Math.floor(at * items.length)];
  const inner = () => [...stage.drawing.views.keys()].filter((id) => store.nodes[id].width);
  const arrows = Object.keys(store.steps).filter((step) => store.steps[step].pointer);
  const actions = {
    forward: () => go(index + 1),
    back: () => go(index - 1),
    jump: (at) => go(Math.floor(at * store.length)),
    arrow: (at) => go(Number(choose(arrows, at) ?? index)),
    fold: (at) => stage.toggle(choose(inner().slice(1), at) ?? "r"),
    zoom: (at) => stage.camera.zoom(0.5 + at),
    resize: (at) => {
      stage.element.parentElement.style.width = `${Math.round(500 + 700 * at)}px`;
      stage.refit();
    },
  };
  go(0);
  const results = [];
  for (const group of groups) {
    for (const [name, at] of group) await actions[name](at);
    const [lines, fresh] = [pictureOf(stage), freshPicture(stage, index)].map((all) => new Set(all));
    results.push({
      stale: [...lines.difference(fresh)],
      missing: [...fresh.difference(lines), ...hiddenInView(stage)],
      nodes: stage.drawing.views.size,
    });
  }
  return results;
};
