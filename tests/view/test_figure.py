"""Figures, read back from their own SVG and from what Graphviz makes of them."""

import json
import os
import random
import re
import subprocess
import sys
from base64 import b64decode
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import graphviz
import numpy as np
import pygraphviz
import pytest

import gametree as gt
from gametree.view.figure.build import tree_figure
from gametree.view.figure.canvas import draw_bundled

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]  # Russell and Norvig, AIMA 3e, Fig. 5.2
DEEP = [10, [20, [1, [4, 2]]]]  # MIT 6.034: the root causes a cut three plies down
DICE = {"player": "chance", "probabilities": [0.25, 0.75], "children": [4, -8.5], "move": "roll"}
STAY = {"name": "A name that needs two lines", "value": 5, "children": [1, 2], "move": "stay"}
PNG = b"\x89PNG"


def search(data):
    return gt.record(gt.alphabeta, gt.Tree(data))


def texts(figure):
    """A figure's lines of text, which must be the same in our SVG and in Graphviz's."""
    ours, theirs = (
        [it.text.replace("\xa0", " ") for it in ElementTree.fromstring(svg).iterfind(".//{*}text")]
        for svg in (figure.pipe(format="svg"), draw_bundled(figure.source, figure.engine, "svg"))
    )
    assert sorted(ours) == sorted(text for text in theirs if text.strip())
    return ours


def symbols(figure):
    """The tree's own nodes, breadth first."""
    graph = pygraphviz.AGraph(string=figure.source)
    return [dict(node.attr) for node in graph if node.startswith("node")]


def cut_step(trace):
    return [step.sentence for step in trace.steps].index(trace.cutoffs[0].reason)


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([rng.randint(-9, 9), rng.randint(-999, 999), 0.125])
    return [random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3))]


def drawn(figure):
    """Each node's shapes by name, and every text, as boxes. Graphviz measures the real font."""
    shapes, words = {}, []
    for item in json.loads(figure.pipe(format="json"))["objects"]:
        for part in item.get("_draw_", ()):
            if "rect" in part:
                x, y, dx, dy = part["rect"]
                shapes[item["name"]] = Rect(x - dx, y - dy, x + dx, y + dy)
            elif "points" in part:
                xs, ys = zip(*part["points"], strict=True)
                shapes[item["name"]] = Rect(min(xs), min(ys), max(xs), max(ys))
        for part in item.get("_ldraw_", ()):
            if part["op"] == "F":
                size = part["size"]
            elif part["op"] == "T" and item["name"].startswith("mark"):
                (x, y), width = part["pt"], part["width"]
                x -= width * "lcr".index(part["align"]) / 2
                words.append((part["text"], Rect(x, y - 0.1 * size, x + width, y + 0.7 * size)))
    return {name: box for name, box in shapes.items() if "node" in name}, words


class Rect(NamedTuple):
    """As in Graphviz, y runs up."""

    left: float
    bottom: float
    right: float
    top: float

    def covers(self, other):
        across = min(self.right, other.right) - max(self.left, other.left)
        return min(across, min(self.top, other.top) - max(self.bottom, other.bottom)) > 1

    def holds(self, other):
        margins = (*np.subtract(other[:2], self[:2]), *np.subtract(self[2:], other[2:]))
        return min(margins) > -1


def assert_nothing_is_covered(figure):
    """No two shapes or texts overlap, and no outline of a shape runs through a text."""
    shapes, words = drawn(figure)
    assert shapes and words
    for (a, first), (b, second) in [*combinations(shapes.items(), 2), *combinations(words, 2)]:
        assert not first.covers(second), (a, b)
    for (name, shape), (text, box) in product(shapes.items(), words):
        assert shape.holds(box) or not shape.covers(box), (name, text)


def texts_in(figure):
    shapes, words = drawn(figure)
    return {name: [text for text, at in words if box.holds(at)] for name, box in shapes.items()}


@pytest.fixture
def no_graphviz(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "pygraphviz", None)


def test_the_finished_search():
    figure = search(AIMA).to_graphviz()
    assert isinstance(figure, graphviz.Digraph)
    nodes = symbols(figure)
    assert [n["shape"] for n in nodes] == ["triangle", *["invtriangle"] * 3, *["box"] * 9]
    assert [i for i, n in enumerate(nodes) if "dashed" in n["style"]] == [8, 9]
    shown = texts(figure)
    assert {"≤ 2", "C2", "4", "6", "best line", "cut"} <= set(shown)
    windows = [text for text in shown if text[0] in "αβ"]  # at A, B, C and D
    assert windows == ["α 3", "β +∞", "α −∞", "β 3", "α 3", "β +∞", "α 3", "β 5"]


def test_the_best_line_is_the_thick_one():
    graph = pygraphviz.AGraph(string=search(AIMA).to_graphviz().source)
    thick = [tuple(e) for e in graph.edges() if e[0] != e[1] and float(e.attr["penwidth"]) > 3]
    assert thick == [("node0", "node1"), ("node1", "node4")]  # A, B, B1


def test_the_first_step_gives_nothing_away():
    figure = search(AIMA).to_graphviz(0)
    assert [n["class"] for n in symbols(figure)] == ["open"] + ["unseen"] * 12
    assert {"α −∞", "β +∞"} <= set(texts(figure))
    assert not {"≤ 2", "best line", "cut"} & set(texts(figure))


def test_a_cut_shows_its_cause_and_its_sentence():
    trace = search(DEEP)
    shown = texts(trace.to_graphviz(cut_step(trace)))
    assert shown.count("α 10") == 4
    assert "α = 10 came from A" in shown
    assert trace.cutoffs[0].reason in " ".join(shown)


def test_minimax_has_no_window():
    trace = gt.record(gt.minimax, gt.Tree(AIMA))
    assert not any("α" in trace.to_graphviz(step).source for step in range(len(trace.steps)))


def test_nothing_moves_between_steps():
    trace, frames = search(DEEP), set()
    for step in range(len(trace.steps)):
        figure = trace.to_graphviz(step)
        svg = figure.pipe(format="svg", encoding="utf-8")
        width, shift = re.search(r'width="(\d+)pt".*?translate\((\S+) ', svg, re.S).groups()
        frames.add((width, shift, tuple(n["pos"] for n in symbols(figure))))
    assert len(frames) == 1


@pytest.mark.parametrize("seed", range(12))
def test_parents_are_centred_and_labels_are_apart(seed):
    rng = random.Random(seed)
    trace = search([random_tree(rng, 3), random_tree(rng, 3)])
    figure = trace.to_graphviz(rng.randrange(len(trace.steps)))
    graph = pygraphviz.AGraph(string=figure.source)
    at = {node: [float(n) for n in node.attr["pos"].split(",")] for node in graph}
    for node in graph:
        if xs := [at[child][0] for child in graph.successors(node) if child != node]:
            assert xs == sorted(xs)
            assert at[node][0] == pytest.approx((xs[0] + xs[-1]) / 2, abs=0.2)
    assert_nothing_is_covered(figure)


def test_names_moves_estimates_and_chance():
    tree = gt.Tree({"children": [DICE, STAY]})
    for figure in (gt.record(gt.expectiminimax, tree).to_graphviz(), tree_figure(tree)):
        assert [n["shape"] for n in symbols(figure)][:3] == ["triangle", "circle", "invtriangle"]
        assert {"roll", "stay", "1/4", "3/4", "own value 5"} <= set(texts(figure))
        assert STAY["name"] in " ".join(texts(figure))


SMALL = gt.Tree([[[1, -200], [3]], 0.125, [[4], [5, 16]]])
TRACES = {
    "alphabeta": lambda: search(AIMA),
    "negamax": lambda: gt.record(gt.negamax, SMALL),
    "negascout": lambda: gt.record(gt.negascout, SMALL),
    "mtdf": lambda: gt.record(gt.mtdf, gt.Tree([[1, 2], [0, 3]])),
    "deepening": lambda: gt.record(gt.iterative_deepening, SMALL, evaluate=lambda node: node.size),
    "chance": lambda: gt.record(gt.expectiminimax, gt.Tree({"children": [DICE, 1, STAY]})),
    "boards": lambda: gt.record(gt.alphabeta, gt.TicTacToe(), "XOX O.. XO."),
    "pig": lambda: gt.record(gt.expectiminimax, gt.Pig(), depth=2, evaluate=lambda state: 0.25),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRACES)
def test_nothing_is_covered_or_moves_at_any_step(name):
    trace = TRACES[name]()
    figures = [trace.to_graphviz(step) for step in range(len(trace.steps))]
    assert len({tuple(node["pos"] for node in symbols(figure)) for figure in figures}) == 1
    for figure in (*figures, trace.to_graphviz(depth=1), trace.to_graphviz(question=True)):
        assert_nothing_is_covered(figure)


def outlines(svg):
    """The box around each node in our SVG, with y running up."""
    for shape in ElementTree.fromstring(svg).iterfind(".//*[@class]"):
        if points := shape.get("points"):
            xs, ys = np.array([point.split(",") for point in points.split()], float).T
        elif shape.get("r"):
            x, y, radius = (float(shape.get(name)) for name in ("cx", "cy", "r"))
            xs, ys = (x - radius, x + radius), (y - radius, y + radius)
        else:
            x, y, dx, dy = (float(shape.get(name)) for name in ("x", "y", "width", "height"))
            xs, ys = (x, x + dx), (y, y + dy)
        yield Rect(min(xs), -max(ys), max(xs), -min(ys))


@pytest.mark.parametrize("name", TRACES)
def test_our_svg_has_each_node_where_graphviz_draws_it(name):
    figure = TRACES[name]().to_graphviz()
    ours = np.array(list(outlines(figure.pipe(format="svg"))))
    theirs = np.array([box for key, box in drawn(figure)[0].items() if key.startswith("node")])
    assert len(ours) == len(symbols(figure))
    assert ours - np.tile(ours[0, :2], 2) == pytest.approx(
        theirs - np.tile(theirs[0, :2], 2), abs=1.5
    )
    assert texts(figure)


def test_a_figure_that_was_changed_is_drawn_by_graphviz():
    figure = search(AIMA).to_graphviz()
    changed = figure.copy()
    assert changed.pipe(format="svg") == figure.pipe(format="svg")
    changed.node("note", "Look here", pos="0,40")
    assert b"Look here" in changed.pipe(format="svg")
    assert b"Look here" not in figure.pipe(format="svg")


@pytest.mark.parametrize("name", ["alphabeta", "chance", "boards"])
def test_a_value_box_touches_its_node_and_the_edges_start_below_it(name):
    figure = TRACES[name]().to_graphviz()
    shapes, _ = drawn(figure)
    graph = json.loads(figure.pipe(format="json"))
    edges = [edge for edge in graph["edges"] if edge["tail"] != edge["head"]]
    assert len(edges) == len(symbols(figure)) - 1
    for edge in edges:
        parent = graph["objects"][edge["tail"]]["name"]
        body, box = shapes[parent], shapes[f"value_{parent}"]
        middle = (body.left + body.right) / 2
        assert ((box.left + box.right) / 2, box.top) == pytest.approx((middle, body.bottom), abs=1)
        assert edge["_draw_"][-1]["points"][0] == pytest.approx([middle, box.bottom], abs=1)


def test_each_node_has_its_own_value_and_window():
    figure = search(AIMA).to_graphviz()
    inside, (shapes, _) = texts_in(figure), drawn(figure)
    assert [inside[f"value_node{i}"] for i in range(4)] == [["3"], ["3"], ["≤ 2"], ["2"]]
    assert inside["plate_node1"] == ["α −∞", "β 3"]
    for own, neighbour in ((1, 2), (2, 3)):
        plate = shapes[f"plate_node{own}"]
        gap = plate.left - shapes[f"node{own}"].right
        assert 0 < gap < shapes[f"node{neighbour}"].left - plate.right


def test_a_question_has_labelled_boxes_that_a_bound_fits_in():
    trace = search(AIMA)
    question = trace.to_graphviz(question=True)
    inside, blank = texts_in(question), drawn(question)[0]["value_node2"]
    assert (inside["value_node2"], inside["plate_node2"]) == (["v"], ["α", "β"])
    printed = drawn(trace.to_graphviz())[0]["value_node2"]  # it holds "≤ 2"
    assert blank.right - blank.left > printed.right - printed.left
    assert blank.top - blank.bottom > printed.top - printed.bottom


def test_an_empty_box_does_not_give_away_a_long_value():
    shapes, _ = drawn(search([[3], [-1000, 4]]).to_graphviz(0))
    assert (
        len({round(box.right - box.left) for name, box in shapes.items() if "value" in name}) == 1
    )


def test_a_tree_without_a_search_has_no_boxes():
    assert list(drawn(tree_figure(gt.Tree(AIMA)))[0]) == [f"node{i}" for i in range(13)]


def test_no_line_crosses_a_pruned_leaf():
    figure = search(AIMA).to_graphviz()
    shapes, _ = drawn(figure)
    for edge in json.loads(figure.pipe(format="json"))["edges"]:
        xs, ys = zip(*edge["_draw_"][-1]["points"], strict=True)
        line = Rect(min(xs), min(ys), max(xs), max(ys))
        assert not (line.covers(shapes["node8"]) or line.covers(shapes["node9"]))


def test_tic_tac_toe_has_boards_and_moves():
    trace = gt.record(gt.alphabeta, gt.TicTacToe(), "XXO OX. O..", depth=1)
    shown = texts(trace.to_graphviz())
    assert (shown.count("X"), shown.count("O")) == (3 + 3 * 4, 4 * 3)
    assert {"6", "8", "9", "MAX"} <= set(shown)


class Echo(gt.Game):
    """One move, whose text is also the state that it leads to."""

    initial = "start"

    def __init__(self, text):
        self.text = text

    def to_move(self, state):
        return gt.MAX

    def actions(self, state):
        return [self.text]

    def result(self, state, move):
        return move

    def is_terminal(self, state):
        return state != "start"

    def utility(self, state):
        return 1


@pytest.mark.parametrize(
    "text", ["<b>", '"', r"\N", "&", "&lt;", "</script>", "<<i>x</i>>", "a\\", r"\"", "a:b", "象"]
)
def test_labels_stay_text(text):
    shown = texts(gt.record(gt.minimax, Echo(text)).to_graphviz(1))
    assert shown.count(text) == 2  # the move and the state
    assert f"[{text}]" in " ".join(shown)  # the sentence


@pytest.mark.parametrize("text", ["", "\x00\x1b[0m", "a\n\nb", "x" * 20_000, "y\n" * 500, "\ud800"])
def test_awkward_labels_still_draw(text):
    shown = texts(gt.record(gt.minimax, Echo(text)).to_graphviz(1))
    assert "start" in shown
    assert len(shown) < 50


def test_limits_leave_a_note():
    trace = search(AIMA)
    for figure in (trace.to_graphviz(depth=1), trace.to_graphviz(max_nodes=12)):
        assert len(symbols(figure)) == 4
        assert "Shown to depth 1: 7 deeper visits left out." in texts(figure)
    assert len(symbols(trace.to_graphviz(cut_step(trace), depth=0))) == 1


@pytest.mark.parametrize("option", [{"step": 999}, {"depth": -1}, {"max_nodes": 0}])
def test_bad_options(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        search(AIMA).to_graphviz(**option)


def shown_svg(thing):
    source = re.search(
        r'src="data:image/svg\+xml;base64,(.*?)"', thing._repr_mimebundle_()["text/html"]
    )
    return b64decode(source[1]).decode("utf-8")


def test_a_tree_displays_itself():
    assert gt.Tree(AIMA)._repr_mimebundle_()["image/png"].startswith(PNG)
    assert ">D3<" in shown_svg(gt.Tree(AIMA))
    assert ">7<" in shown_svg(gt.Tree(7))
    big = gt.Tree([[[0] * 10] * 10] * 10)._repr_mimebundle_(include=["image/svg+xml"])
    assert list(big) == ["image/svg+xml"]
    assert "Shown to depth 2: 1,000 deeper nodes left out." in big["image/svg+xml"]


def test_render_and_copy(tmp_path):
    figure = search(AIMA).to_graphviz().copy()
    made = figure.render("a", directory=tmp_path, format="png", cleanup=True)
    assert Path(made).read_bytes().startswith(PNG)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
    figure.render(outfile=tmp_path / "b.pdf")
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")


def fallback(trace, step):
    """What the stepper shows where widgets cannot run."""
    bundle, _ = trace.show(step)._repr_mimebundle_()
    return {kind: data for kind, data in bundle.items() if "widget" not in kind}


def test_fallback():
    trace = search(AIMA)
    bundle = fallback(trace, 0)
    assert bundle["image/png"].startswith(PNG)
    assert bundle["text/plain"] == repr(trace)
    assert bundle != fallback(trace, 5)


def test_without_any_graphviz(no_graphviz, tmp_path):
    trace = search(AIMA)
    bundle = fallback(trace, 0)
    assert set(bundle) == {"image/svg+xml", "text/html", "text/plain"}
    assert "data:image/svg+xml" in bundle["text/html"]
    for shown in (trace.to_graphviz(), gt.Tree(AIMA)):
        assert ">D3<" in shown_svg(shown)
    for saved in (trace, gt.Exercise(gt.Tree(AIMA))):
        saved.save(tmp_path / "a.svg")
        assert ">D3<" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(RuntimeError, match="pip install"):
        trace.save(tmp_path / "a.png")
    changed = trace.to_graphviz()
    changed.node("note", pos="0,40")
    assert "pip install" in changed._repr_mimebundle_()["text/plain"]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for dot is a shell script")
@pytest.mark.parametrize(("script", "start"), [("echo mine", b"mine"), ("exit 1", PNG)])
def test_the_system_dot_comes_first_if_it_works(script, start, tmp_path, monkeypatch):
    dot = tmp_path / "dot"
    dot.write_text(f"#!/bin/sh\nwhile read -r line; do :; done\n{script}\n", encoding="utf-8")
    dot.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert search(AIMA).to_graphviz().pipe(format="png").startswith(start)


def test_graphviz_loads_late_and_quietly():
    code = (
        "import sys, gametree as gt; assert 'graphviz' not in sys.modules;"
        "gt.Tree([[1, 2]] * 40)._repr_mimebundle_();"
        "gt.record(gt.alphabeta, gt.TicTacToe(), depth=2).to_graphviz(9, depth=2).pipe('svg')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert run.stderr == b""
