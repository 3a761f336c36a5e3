import json
from math import inf
from pathlib import Path

import pytest
from example_trees import AIMA
from hypothesis import given, settings
from hypothesis import strategies as st

import gametree as gt
from gametree.trees.draft import Draft

SAVED = Path(__file__).with_name("samples") / "saved-v1.json"
AWKWARD = ["A", "B1", "max", "inf", "3", "None", "value", "format", "a\nb", '"\\n', "“q”", "😀 #"]
LABELS = (
    st.sampled_from(["x", "y", "z"])
    | st.sampled_from(AWKWARD)
    | st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), min_size=1).filter(str.strip)
)
VALUES = st.integers(-(2**53), 2**53) | st.sampled_from([0.5, 1, inf]) | st.floats(allow_nan=False)


@st.composite
def drafts(draw):
    """Trees that use some of the things that a node can have, so that short forms are met too."""
    used = draw(st.sets(st.sampled_from(["name", "player", "move", "value"])))

    def some(field, values):
        return draw(st.none() | values | values) if field in used else None

    def grow(plies):
        children = [grow(plies - 1) for _ in range(draw(st.integers(0, 3)) if plies else 0)]
        player = some("player", st.sampled_from([gt.MAX, gt.MIN, gt.CHANCE]))
        if "move" in used:
            many = {"min_size": len(children), "max_size": len(children), "unique_by": str}
            moves = draw(st.lists(LABELS | st.integers(0, 5), **many))
            for child, move in zip(children, moves, strict=True):
                child.move = move
        if player == gt.CHANCE and draw(st.booleans()):
            for weight, child in enumerate(children, 1):
                child.probability = weight / sum(range(len(children) + 1))
        value = some("value", VALUES) if children else draw(VALUES)
        return Draft(value, children, some("name", LABELS), player)

    return grow(3)


@pytest.mark.slow
@settings(max_examples=200)
@given(drafts())
def test_save_then_load_and_str_then_read_change_nothing(tmp_path_factory, draft):
    tree, path = gt.Tree(draft), tmp_path_factory.getbasetemp() / "round-trip.json"
    tree.save(path)
    json.loads(path.read_bytes(), parse_constant=pytest.fail)  # strict JSON has no Infinity
    for again in (gt.Tree.load(path), gt.Tree(str(tree)), gt.Tree(json.loads(path.read_bytes()))):
        assert (again, hash(again), again._draft()) == (tree, hash(tree), draft)


def test_the_deepest_tree_is_saved_and_loaded(tmp_path):
    tree = gt.Tree.random(1, 100, seed=1, root="min min")
    tree.save(tmp_path / "deep.json")
    assert gt.Tree.load(tmp_path / "deep.json") == gt.Tree(str(tree)) == tree


def test_version_1_of_the_saved_format(tmp_path):
    tree = gt.Tree.load(SAVED)
    assert gt.expectiminimax(tree) == gt.Result(0.25 * 8 + 0.75 * 4, "roll")
    assert (tree.initial.name, tree.after("stay").name) == ("départ", "50%_&#")
    tree.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(SAVED.read_bytes())


def test_a_later_version_is_refused():
    with pytest.raises(ValueError, match=r"version 3.*Upgrade"):
        gt.Tree({"format": "gametree-tree", "version": 3, "tree": {"value": 1}})


def test_a_tree_is_not_saved_under_the_name_of_a_figure(tmp_path):
    with pytest.raises(ValueError, match="record"):
        gt.Tree(AIMA).save(tmp_path / "tree.pdf")


@pytest.mark.parametrize(
    "text",
    [
        "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]",
        '["min", [3, inf], 0.5]',
        '["S", ["L", 3, 5], ["R", 2]]',
        '{"left": {"up": 3, "down": 5}, "right": [2, 9]}',
    ],
)
def test_str_is_no_longer_than_it_needs_to_be(text):
    assert str(gt.Tree(text)) == text


def test_trees_differ_by_anything_that_a_search_can_see():
    texts = ["[1, 2]", "[2, 1]", "[min, 1, 2]", "[S, 1, 2]", "{a: 1, b: 2}", "[chance, 1, 2]"]
    texts += ["{probabilities: [0.1, 0.9], children: [1, 2]}", "{value: 0, children: [1, 2]}"]
    assert len({gt.Tree(text) for text in texts * 2}) == len(texts)


def test_what_was_automatic_stays_so_in_an_edit_and_the_original_is_untouched():
    tree = gt.Tree(AIMA)
    draft = tree._draft()
    draft.player = gt.MIN
    del draft.children[0]
    assert gt.Tree(draft) == gt.Tree(AIMA[1:], root="min")
    assert str(tree) == str(AIMA)
    draft.children[0].children.clear()
    with pytest.raises(ValueError, match=r"tree\[0\] has neither"):
        gt.Tree(draft)
