"""Figures, read back from the SVG that Graphviz makes of them."""

import os
import random
import re
import subprocess
import sys
from html import escape
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import graphviz
import pygraphviz
import pytest

import gametree as gt
from gametree.view.figure.build import tree_figure

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]  # Russell and Norvig, AIMA 3e, Fig. 5.2
DEEP = [10, [20, [1, [4, 2]]]]  # MIT 6.034: the root causes a cut three plies down
PNG = b"\x89PNG"


def search(data):
    return gt.record(gt.alphabeta, gt.Tree(data))


def texts(figure):
    svg = ElementTree.fromstring(figure.pipe(format="svg"))
    return [text.text.replace("\xa0", " ") for text in svg.iterfind(".//{*}text")]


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


def assert_labels_are_apart(graph):
    labels = [node.attr for node in graph if node.attr["label"]]
    boxes = [(*map(float, label["pos"].split(",")), float(label["width"])) for label in labels]
    for (x1, y1, width1), (x2, y2, width2) in combinations(boxes, 2):
        assert abs(x1 - x2) >= (width1 + width2) * 36 or abs(y1 - y2) >= 11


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
    graph = pygraphviz.AGraph(string=trace.to_graphviz(rng.randrange(len(trace.steps))).source)
    at = {node: [float(n) for n in node.attr["pos"].split(",")] for node in graph}
    for node in graph:
        if xs := [at[child][0] for child in graph.successors(node) if child != node]:
            assert xs == sorted(xs)
            assert at[node][0] == pytest.approx((xs[0] + xs[-1]) / 2, abs=0.2)
    assert_labels_are_apart(graph)


def test_names_moves_estimates_and_chance():
    dice = {"player": "chance", "probabilities": [0.25, 0.75], "children": [4, 8], "move": "roll"}
    stay = {"name": "A name that needs two lines", "value": 5, "children": [1], "move": "stay"}
    tree = gt.Tree({"children": [dice, stay]})
    for figure in (gt.record(gt.expectiminimax, tree).to_graphviz(), tree_figure(tree)):
        assert [n["shape"] for n in symbols(figure)][:3] == ["triangle", "circle", "invtriangle"]
        assert {"roll", "stay", "1/4", "3/4", "own value 5"} <= set(texts(figure))
        assert stay["name"] in " ".join(texts(figure))


@pytest.mark.parametrize("name", ["negamax", "negascout", "mtdf", "iterative_deepening"])
def test_labels_are_apart_at_every_step_of_other_searches(name):
    options = {"evaluate": lambda node: node.size} if name == "iterative_deepening" else {}
    trace = gt.record(getattr(gt, name), gt.Tree([[[1, 2], [3]], [[4], [5, 16]]]), **options)
    for step in range(0, len(trace.steps), 7):
        assert_labels_are_apart(pygraphviz.AGraph(string=trace.to_graphviz(step).source))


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


def test_a_tree_displays_itself():
    bundle = gt.Tree(AIMA)._repr_mimebundle_()
    assert bundle["image/png"].startswith(PNG)
    assert ">D3<" in bundle["image/svg+xml"]
    assert ">7<" in gt.Tree(7)._repr_mimebundle_()["image/svg+xml"]
    big = gt.Tree([[[0] * 10] * 10] * 10)._repr_mimebundle_(include=["image/svg+xml"])
    assert "Shown to depth 2: 1,000 deeper nodes left out." in big["image/svg+xml"]


def test_only_a_wide_figure_takes_its_size_from_the_cell():
    for data, sized in (([1, 2], True), ([0] * 30, False)):
        svg = ElementTree.fromstring(gt.Tree(data)._repr_mimebundle_()["image/svg+xml"])
        assert ("width" in svg.attrib) == sized
        assert "viewBox" in svg.attrib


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


def test_without_any_graphviz(no_graphviz):
    trace = search(AIMA)
    bundle = fallback(trace, 0)
    assert f"<pre>{escape(repr(trace))}</pre>" in bundle.pop("text/html")
    assert bundle == {"text/plain": repr(trace)}
    for shown in (trace.to_graphviz(), gt.Tree(AIMA)):
        assert "pip install" in shown._repr_mimebundle_()["text/plain"]
    with pytest.raises(RuntimeError, match="pip install"):
        trace.to_graphviz().pipe(format="svg")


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
