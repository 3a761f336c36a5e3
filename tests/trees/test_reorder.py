from itertools import permutations, product
from random import Random

import pytest

import gametree as gt


def leaves_read(tree):
    return len(gt.record(gt.alphabeta, tree).leaves)


def orderings(node):
    if not isinstance(node, dict):
        return [node]
    choices = product(*map(orderings, node["children"]))
    return [{**node, "children": order} for chosen in choices for order in permutations(chosen)]


def uneven(rng, leaves):
    """A tree with ties, early leaves and extra turns."""
    if leaves == 1:
        return rng.randint(0, 6)
    cuts = sorted(rng.sample(range(1, leaves), min(leaves - 1, rng.choice([1, 1, 2]))))
    children = [uneven(rng, b - a) for a, b in zip([0, *cuts], [*cuts, leaves], strict=True)]
    return {"player": rng.choice([None, None, None, "max", "min"]), "children": children}


@pytest.mark.parametrize("seed", range(25))
def test_no_order_of_the_moves_reads_fewer_leaves_or_more(seed):
    data = uneven(Random(seed), 7)
    counts = [leaves_read(gt.Tree(other)) for other in orderings(data)]
    best, worst = (gt.reorder(gt.Tree(data), order) for order in ("best", "worst"))
    assert (leaves_read(best), leaves_read(worst)) == (min(counts), max(counts))
    assert {best, worst} <= {gt.Tree(other) for other in orderings(data)}


@pytest.mark.parametrize(("b", "d"), [(2, 1), (3, 2), (3, 3), (2, 6), (4, 5), (13, 3)])
def test_the_counts_of_knuth_and_moore(b, d):
    tree = gt.Tree.random(b, d, seed=b + d)
    assert leaves_read(gt.reorder(tree, "best")) == b ** -(-d // 2) + b ** (d // 2) - 1
    if d <= 3:  # deeper, some values allow a cut in every order
        assert leaves_read(gt.reorder(tree, "worst")) == b**d


def test_names_and_moves_go_with_their_nodes():
    tree = gt.reorder(gt.Tree({"S": {"left": "L", "right": "R"}, "L": 1, "R": 2}), "best")
    assert (tree.actions(tree.initial), tree.after("right").name) == (("right", "left"), "R")


def test_the_deepest_tree_can_be_reordered():
    tree = gt.Tree.random(1, 100, seed=0)
    assert gt.reorder(tree, "worst") == gt.reorder(tree, "best") == tree


def test_a_tree_too_tangled_to_search_gets_its_worst_moves_first(monkeypatch):
    monkeypatch.setitem(gt.reorder.__globals__, "MAX_STEPS", 3)
    assert gt.reorder(gt.Tree([[3, 12], [2, 4]]), "worst") == gt.Tree([[4, 2], [12, 3]])


def test_chance_and_an_unknown_order_are_refused():
    with pytest.raises(ValueError, match="B is a chance node"):
        gt.reorder(gt.Tree([[1, 2], 3], root="max chance"), "best")
    with pytest.raises(ValueError, match="'best' or 'worst'"):
        gt.reorder(gt.Tree([1, 2]), "good")
