"""Nothing in a tree covers anything else, and what a step is about stays in view."""

import random

import pytest
from boxes import measure
from example_trees import AIMA, DEEP, MIT, PLAAT
from playwright.sync_api import expect

import gametree as gt

LAPTOP, PROJECTOR, PHONE = (960, 530), (1024, 768), (390, 700)  # a laptop's cell, and two screens


def three_plies(low, high):
    draw = random.Random(5).randint
    return gt.Tree([[[draw(low, high) for _ in "abc"] for _ in "abc"] for _ in "abc"])


def ragged(rng, plies):
    """Long and short names, moves and values, on branches of every length."""
    if not plies or rng.random() < 0.15:
        return rng.choice([rng.randint(-2000, 2000), round(rng.uniform(-5, 5), 3), 7])
    children = [ragged(rng, plies - 1) for _ in range(rng.randint(2, 3))]
    name = rng.choice(["WWW", "漢字の名前", "a node with a long name"])
    by_move = dict(zip(["up", "go far to the left", "W"], children, strict=False))
    return rng.choice([children, children, by_move, {"name": name, "children": children}])


NAMED = {"go left": {"a very long move": [1000, -2.25], "b": 3}, "stay": [[-600, -4], [50, 7]]}
TRACES = {
    "textbook": lambda: gt.record(gt.minimax, gt.Tree(AIMA)),
    "27 leaves": lambda: gt.record(gt.alphabeta, three_plies(-10, 20), convention="cs188"),
    "deep cutoff": lambda: gt.record(gt.alphabeta, gt.Tree(DEEP)),
    "uneven": lambda: gt.record(gt.negamax, gt.Tree(MIT)),
    "named moves": lambda: gt.record(gt.alphabeta, gt.Tree(NAMED)),
    "ragged": lambda: gt.record(gt.negascout, gt.Tree(ragged(random.Random(3), 4))),
    "passes": lambda: gt.record(gt.mtdf, gt.Tree(PLAAT)),
    "folded": lambda: gt.record(gt.alphabeta, gt.Tree([[[list(range(8))] * 2] * 2] * 2)),
    "tic-tac-toe": lambda: gt.record(gt.alphabeta, gt.TicTacToe(), "X.O .X. .O.", table=True),
    "mancala": lambda: gt.record(gt.alphabeta, gt.Mancala(4, 3), depth=3),
    "chance": lambda: gt.record(gt.expectiminimax, gt.Pig(3, 1), table=True),
}


@pytest.fixture
def show(page, tmp_path):
    def show(trace, size):
        trace.save(tmp_path / "search.html")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(reduced_motion="reduce")  # so each step is complete at once
        page.goto((tmp_path / "search.html").as_uri())
        expect(page.locator("[data-node]").first).to_be_visible()
        if size == PROJECTOR:
            page.keyboard.press("p")
        return page.locator(".gt-stepper")

    return show


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size"),
    [
        *((name, LAPTOP) for name in TRACES),
        *((name, PROJECTOR) for name in ("deep cutoff", "named moves", "tic-tac-toe", "mancala")),
        *((name, PHONE) for name in ("27 leaves", "named moves", "tic-tac-toe")),
    ],
    ids=str,
)
def test_every_step_is_clear_and_in_view(show, name, size):
    trace = TRACES[name]()
    steps = measure(show(trace, size), "everyStep")
    assert [step["step"] for step in steps] == list(range(len(trace.steps)))
    assert {step["step"]: step["faults"] for step in steps if step["faults"]} == {}
    if size != PHONE:
        assert max(step["height"] for step in steps) <= size[1]


def test_a_long_branch_leaves_out_its_middle_until_follow_is_off(page, show):
    stepper = show(gt.record(gt.alphabeta, gt.Tree([[[[[[[[[[[1, 2]]]]]]]]]]])), LAPTOP)
    page.keyboard.press("End")
    expect(stepper.locator(".gt-skipped")).to_have_text("9 moves later")
    assert measure(stepper, "smallestText") >= 12
    stepper.get_by_role("button", name="Follow").click()
    expect(stepper.locator("[data-node]")).to_have_count(13)


def test_the_measure_finds_what_is_covered_or_out_of_view(page, show):
    stage = show(TRACES["textbook"](), LAPTOP).locator(".gt-stage")
    page.add_style_tag(content=".gt-leaf > rect { scale: 2 } .gt-current { translate: 0 -40px }")
    faults = measure(stage, "faults")
    assert {"gt-body B2 covers gt-body B1", "gt-body A is out of view"} <= set(faults)


@pytest.mark.slow
@pytest.mark.parametrize("leaves", [(-10, 20), (-99, -10), (100, 999)])
def test_27_leaves_can_be_read_from_the_back_of_the_room(page, show, leaves):
    trace = gt.record(gt.alphabeta, three_plies(*leaves))
    stepper = show(trace, PROJECTOR)
    expect(stepper.locator("[data-node]")).to_have_count(40)
    assert stepper.bounding_box() == {"x": 0, "y": 0, "width": 1024, "height": 768}
    expect(stepper.locator(".gt-panel")).to_be_hidden()
    top, leaf = (stepper.locator(f'[data-node="{name}"]').bounding_box() for name in ("A", "E1"))
    assert leaf["y"] + leaf["height"] - top["y"] > 0.65 * 768
    steps = measure(stepper, "everyStep")
    assert [step["step"] for step in steps if step["faults"]] == []
    assert min(step["text"] for step in steps) >= 16
    assert sum(step["captions"] for step in steps) >= len(trace.cutoffs) > 0
