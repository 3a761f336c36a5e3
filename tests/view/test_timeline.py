"""The views need only a `Timeline`. This one has no α, no β, no gauge and no recursion."""

from dataclasses import dataclass

import numpy as np
from playwright.sync_api import expect

import gametree as gt
from gametree.trace.node import Node
from gametree.trace.sentence import say
from gametree.trace.timeline import (
    Arrow,
    Code,
    Focus,
    Label,
    NodeHistory,
    NodeState,
    PlyCounts,
    Timeline,
)
from gametree.view.export import save
from gametree.view.stepper import Stepper

TREE = gt.Tree([4, 9])
SAMPLED = [0, 1, 1]  # the leaf that each step samples


@dataclass(eq=False)
class Samples(NodeHistory):
    node: Node
    is_leaf: bool = True
    children: tuple = ()
    states: tuple = ()
    arrivals: tuple = ()
    nodes_below: int = 0

    def estimate(self):
        return ""


class Sampling(Timeline):
    title, label_names, prunes = "Sampling", ("n",), False
    root = None

    def __init__(self):
        top = Node(TREE, TREE.initial)
        left = Samples(top.child(0), states=(NodeState(0, "done"),), arrivals=(0,))
        states = NodeState(0, "unseen"), NodeState(1, "done")
        right = Samples(top.child(1), states=states, arrivals=(1, 2))
        states = [NodeState(step, "open", *self.value_and_labels(step)) for step in range(3)]
        self.root = Samples(top, False, [left, right], states, (0,), 2)

    def __len__(self):
        return len(SAMPLED)

    def kind(self, step):
        return "sample"

    def focus(self, step):
        leaf = self.root.children[SAMPLED[step]].node
        return Focus(leaf, None, leaf, None)

    def sentence(self, step):
        return say("Sample {leaf}.", leaf=self.focus(step).node)

    def code(self, step):
        return Code(["repeat:", "  sample a leaf"], 1)

    def value_and_labels(self, step):
        return "", (Label("n", str(step + 1)),)

    def counts(self, step):
        return [f"{step + 1} sampled"]

    def arrow(self, step):
        return Arrow(self.root.node, say("chosen here"), "n")

    def step_over(self, step):
        return min(step + 1, 2)

    step_out = step_over

    def step_plies(self):
        return np.ones(3, int)

    def steps_of_kind(self, kind):
        return np.zeros(0, int)

    def work_by_ply(self):
        return [PlyCounts(1, 0, 0, 1), PlyCounts(3, 3, 0, 2)]

    def outcome(self):
        return ["Samples: 3"]


def test_every_figure_shows_its_labels_and_words(tmp_path):
    for suffix in ("dot", "tex", "txt"):
        save(Sampling(), path := tmp_path / f"figure.{suffix}", step=1)
        text = path.read_text(encoding="utf-8")
        assert "Sample A2." in text
        assert "n 2" in text
        assert not {"α", "β"} & set(text)
        assert "\\alpha" not in text


def test_a_question_has_blanks_for_its_labels(tmp_path):
    save(Sampling(), path := tmp_path / "question.txt", question=True)
    assert "A: MAX, value _____, n _____" in path.read_text(encoding="utf-8")


def test_the_widget_gets_its_steps():
    opening = Stepper(Sampling())._opening
    assert [step["node"] for step in opening["steps"].values()] == ["r.0", "r.1", "r.1"]
    assert [look["window"] for look in opening["nodes"]["r"]["looks"]] == [
        ["n 1"],
        ["n 2"],
        ["n 3"],
    ]


def test_the_browser_steps_through_it_without_a_gauge(page, tmp_path):
    save(Sampling(), path := tmp_path / "page.html")
    page.goto(path.as_uri())
    page.locator("[data-step]").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-step]")).to_have_attribute("data-step", "1")
    expect(page.get_by_text("2 sampled")).to_be_visible()
    expect(page.locator(".gt-scale")).to_be_hidden()
