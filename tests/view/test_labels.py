"""The drawing code takes any number of named labels, whatever their names."""

import pytest

from gametree.games.game import MAX, MIN
from gametree.view.figure.diagram import Diagram
from gametree.view.figure.latex import Forest
from gametree.view.figure.layout import Layout
from gametree.view.figure.spec import FigureNode, FigureSpec

LABELS = [("n", "12"), ("wins", "7"), ("mean", "0.58"), ("UCB", "1.31"), ("rank", "2")]


def spec_with(count):
    child = FigureNode(MIN, labels=LABELS[:count], children=[FigureNode(None, value="1")])
    root = FigureNode(MAX, result="3", labels=LABELS[:count], stressed="n", children=[child])
    return FigureSpec(root)


@pytest.mark.parametrize("count", range(1, len(LABELS) + 1))
def test_both_formats_draw_every_label(count):
    dot, tex = Diagram(spec_with(count)).draw().source, Forest(spec_with(count)).draw("9cm")
    for name, text in LABELS[:count]:
        assert dot.count(f'"{name} {text}') == tex.count(f"{{{name} {text}}}") == 2
    assert tex.count("gt cause") == 1


@pytest.mark.parametrize("count", range(1, len(LABELS) + 1))
def test_labels_stay_above_the_edges_to_the_children(count):
    layout = Layout(spec_with(count))
    for place in layout.places.values():
        assert all(label.at.imag < place.outlet.imag for label in place.labels())
