import json
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from math import inf
from pathlib import Path

import numpy as np
import pytest
from example_trees import AIMA
from hypothesis import given, settings
from hypothesis import strategies as st

import gametree as gt

FOLDER = Path(__file__).with_name("samples")
SAMPLES = json.loads((FOLDER / "trees.json").read_text(encoding="utf-8"))
SMALL = [[3, 5], [-2, 9]]


@pytest.mark.parametrize("sample", SAMPLES["read"], ids=lambda sample: sample["form"])
def test_each_sample_gives_its_result_however_it_is_saved(sample, tmp_path):
    tree = gt.Tree(sample["text"], **sample["options"])
    trace = gt.record(gt.alphabeta, tree)
    assert (trace.value, len(trace.leaves)) == (sample["value"], sample["leaves_read"])
    lines = f"\n{sample['text']} \n".replace("\r\n", "\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        for end, space in [("\n", "  "), ("\r\n", "\xa0"), ("\r", "\t")]:
            path = tmp_path / "tree.txt"
            path.write_bytes(lines.replace("\n", end).replace(" ", space).encode(encoding))
            assert gt.Tree.load(path, **sample["options"]) == tree


REASONS = [
    "empty",
    "'\\[' at line 1, column 1 is never closed",
    "line 1, column 11 is empty",
    "line 1, column 6 is 'twelve'",
    "nan cannot be compared",
    "decimal commas",
    "7 leaves do not fill a tree of branching 2",
    "cycle: 'A' -> 'B' -> 'A'",
    "'C' at line 1, column 13 has neither children nor a value",
]


@pytest.mark.parametrize(("sample", "reason"), list(zip(SAMPLES["refuse"], REASONS, strict=True)))
def test_each_bad_sample_is_refused_with_its_reason(sample, reason):
    with pytest.raises(ValueError, match=reason):
        gt.Tree(sample["text"], **sample["options"])


@pytest.mark.parametrize(
    "given",
    [
        np.array(SMALL),
        [np.array([3, 5]), (Fraction(-2), Decimal(9))],
        str(np.array(SMALL)),
        repr(np.array(SMALL, dtype=float)),
        "[[np.int64(3), 5], [np.float64(-2.0), 9]]",
        "gt.Tree([[3, 5], [-2, 9]])",
        "int[][] tree = {{3, 5}, {\u20132, 9}}; // Java",
        "tree: list[list[int]] = [[3,5],[\u20142,+9]]",
        "; Lisp\n'((3 5) ; the left\n (-2 9)) ;; 2 plies",
        "[[3; 5]; [-2; 9]] /* OCaml */",
        "```python\n[[3e0, 10/2],\u200b [-2., 9]]\n```",
        "max(min(3, 5), min(-2, 9))",
        "[min(3, 5), np.array([-2, 9])]",
        "(MAX (MIN 3 5) (MIN -2 9))",
        {"max": [{"min": [3, 5]}, {"min": [-2, 9]}]},
        "(A(B 3 5)(C -2 9))",
        "A(B(3, 5), C(-2, 9))",
        "[\u2018A\u2019, [“B”, 3, 5], [„C“, -2, 9]]",
        ("A", [("B", [3, 5]), ("C", [-2, 9])]),
        "{A: [B, C], C: [-2, 9], B: [B1, 5], B1: 3}",
        {"name": "A", "children": [{"children": [{"value": 3, "children": []}, 5]}, [-2, 9]]},
        b"\xff\xfe" + "[[3, 5], [-2, 9]]".encode("utf-16-le"),
        gt.Tree(SMALL),
    ],
)
@pytest.mark.filterwarnings("ignore:Each tuple")
def test_other_ways_to_write_one_tree(given):
    assert gt.Tree(given) == gt.Tree(SMALL)


@pytest.mark.parametrize("word", ["-Infinity", "-math.inf", "float('-inf')", "−∞", "-np.inf"])
def test_infinity(word):
    assert gt.Tree(f"[{word}, 1]") == gt.Tree([-inf, 1])


@pytest.mark.parametrize(
    "row",
    [
        "3,5,-2,9",
        "3;5\n-2;9\n;;",
        '"3","5"\n,,\n"-2","9"',
        "3\n5\n-2\n9",
        [3, 5, -2, 9],
        "[3 5 -2 9]",
    ],
)
def test_a_row_of_leaves(row):
    assert gt.Tree(row, branching=2) == gt.Tree(SMALL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[3, 5],\r\n [2, 9)]", r"line 2, column 2 is never closed: '\)' comes first"),
        ("[3, 5]]", "column 7 closes no bracket"),
        ("[3, 5], [2, 9]", "column 9 is outside the first"),
        ("[[twelve, 3], [2, 4]]", "column 3 is 'twelve'"),
        ("['3', 5]", "column 2 is '3'"),
        ("[3,, 5]", "column 4 is out of place"),
        ("[3-5, 2]", "column 2 is '3-5'"),
        ("[3, - 5]", "column 5 is '-'"),
        ("(1,5 2,5)", "column 6 has no comma"),
        ("[1,5, 2,5]", "decimal comma"),
        ("[1,000, 20]", "such as 1,000"),
        ("[3 12 8; 2 4 6]", "column 10 follows a semicolon"),
        ("3;5;;2;9", "column 5 is out of place"),
        ("3,5\n#DIV/0!,9", "line 2, column 1 is '#DIV/0!'"),
        ("[1/0]", "divides by zero"),
        ("[1e999]", "too large"),
        ("['A, 3]", "quote at line 1, column 2"),
        ("3 5 2 9", "needs a branching factor"),
        ("('A', 5, ('B', 3), ('C', 4))", "column 7 may be a leaf or its node's own value"),
        ("{A: {B: 3, C: 4}}", "name or its only move"),
        ("{0: [1, 2], 1: [5, 6], 2: [7, 8]}", "number of a node"),
        ("{a: 1, a: 2}", "column 8 is there twice"),
        ("{a: 1, b}", "column 8 is not of the form"),
        ("{A: [B, 1], B: 2, Z: [3]}", "'Z' .* cannot be reached from 'A'"),
        ("{children: [1], vaule: 2}", "unknown key 'vaule'"),
        ("{children: [1], player: me}", "column 25 must be max, min or chance"),
        ("[chance, [0.25, 8], [0.75, 4]]", "may hold probabilities"),
        ("{probabilities: [0.33, 0.66], children: [1, 2]}", "sum to 0.99, not 1"),
        ("{probabilities: [2, -1], children: [1, 2]}", "above 0 and at most 1"),
        ("{probabilities: [1], children: [1, 2]}", "one number for each child"),
        ("{probabilities: [1], children: [1], player: min}", "not chance"),
        ("[print('hello'), 2]", "column 2 is 'print'"),
        ("(min(3, 5), 2)", "'min' at line 1, column 2 has no comma"),
        ("Week 3\n[1, 2]", "'Week' at line 1, column 1 is not part"),
        ("week3.txt", "Tree.load"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(text, message):
    with pytest.raises(ValueError, match=message):
        gt.Tree(text)


def test_branching_is_refused_for_a_tree_with_a_shape():
    with pytest.raises(ValueError, match="flat row"):
        gt.Tree(AIMA, branching=3)


def test_moves_are_labels_and_names_are_kept():
    tree = gt.Tree({"S": {"left": "L", "right": 4}, "L": [1, 2]})
    assert tree.actions(tree.initial) == ("left", "right")
    assert [tree.after(moves).name for moves in ("left", "left 1", "right")] == ["L", "L2", "S2"]


def test_automatic_names_avoid_given_ones_in_any_case():
    tree = gt.Tree([["a", 1, 2], [3, ["c1", 4]]])
    names = [visit.name for visit in gt.record(gt.minimax, tree).visited]
    assert names == ["B", "a", "a1", "a2", "C", "C1'", "c1"]


def test_an_inner_value_is_the_estimate_at_a_depth_limit():
    tree = gt.Tree(("A", None, ("B", 7, ("D", 1)), ("C", 2, ("E", 9))))
    assert (gt.minimax(tree, depth=1).value, gt.minimax(tree).value) == (7, 9)


def test_turns_alternate_below_a_stated_player_and_across_chance():
    tree = gt.Tree(["min", ["min", ["chance", [["chance", [1]]]], 0], 0])
    assert [tree.after([0] * n).player for n in range(4)] == [gt.MIN, gt.MIN, gt.CHANCE, gt.CHANCE]
    assert tree.after([0] * 4).player == gt.MAX


def test_root_can_give_each_ply_its_player():
    tree = gt.Tree([[[[[1]]]]], root="max chance min chance")
    assert [tree.after([0] * n).player for n in range(5)] == [1, 0, -1, 0, 1]


def test_chances_are_even_unless_given():
    tree = gt.Tree("[[chance, 1, 2], {probabilities: [1/4, 3/4], children: {six: 8, other: 4}}]")
    assert tree.chances(tree.after([0])) == [(0, 0.5), (1, 0.5)]
    assert tree.chances(tree.after([1])) == [("six", 0.25), ("other", 0.75)]
    assert gt.expectiminimax(tree) == gt.Result(5, 1)
    with pytest.raises(ValueError, match="not a chance node"):
        tree.chances(tree.initial)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "[" * 100_000, "100 plies"),
        (lambda: "[" * 101 + "1" + "]" * 101, "100 plies"),
        (lambda: {f"n{i}": [f"n{i + 1}"] for i in range(2000)} | {"n2000": 1}, "100 plies"),
        (lambda: {f"n{i}": [f"n{i + 1}"] * 2 for i in range(60)} | {"n60": 1}, "1,000,000 nodes"),
        (lambda: np.broadcast_to(0, (10**5, 10**5)), "1,000,000 nodes"),
        (lambda: reduce(lambda half, _: [half, half], range(60), 1), "1,000,000 nodes"),
        (lambda: range(10**9), "1,000,000 nodes"),
        (lambda: ["x" * 1001, 1], "1,000 characters"),
    ],
)
def test_limits(make, message):
    with pytest.raises(ValueError, match=message):
        gt.Tree(make())


PIECES = [
    *"[](){}[](),,,;:=#'\"“”’ \n\r\\-−./e_∞\x00\ud800²٣",
    *["1", "0.5", "007", "inf", "nan", "None", "A", "B", "max", "chance", "array", "float"],
    *["value:", "children:", "name:", "move:", "probabilities:", "player:", "format:", '"\\ud83d"'],
]
SEEDS = [sample["text"] for sample in SAMPLES["read"] + SAMPLES["refuse"]] + [
    (FOLDER / name).read_text(encoding="utf-8") for name in ("saved-v1.json", "two-ghosts.test")
]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at] + draw(st.sampled_from(["", *PIECES])) + text[at + draw(st.integers(0, 4)) :]
        )
    return text


@pytest.mark.slow
@settings(max_examples=600)
@given(
    st.text() | st.lists(st.sampled_from(PIECES)).map("".join) | damaged(),
    st.sampled_from([None, None, 2]),
)
def test_any_text_gives_a_tree_or_one_short_line(text, branching):
    try:
        tree = gt.Tree(text, branching=branching)
    except ValueError as error:
        assert type(error) is ValueError
        assert "\n" not in str(error)
        assert len(str(error)) < 400
    else:
        assert gt.Tree(str(tree)) == tree
