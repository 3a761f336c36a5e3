from random import Random

import pytest

import gametree as gt


def test_a_random_tree_is_full_and_its_leaves_differ():
    leaves = gt.record(gt.minimax, gt.Tree.random(3, 4, seed=7)).leaves
    assert len({leaf.value for leaf in leaves}) == len(leaves) == 81
    assert {len(leaf.path) for leaf in leaves} == {4}


def test_a_seed_gives_its_tree_for_good():
    """Exams are made from seeds, so this rests only on what Python promises to keep."""
    rng = Random()
    rng.seed("1", version=2)
    shuffled = [value for _, value in sorted((rng.random(), value) for value in range(-20, 21))]
    assert gt.Tree.random(2, 3, seed=1) == gt.Tree(shuffled[:8], branching=2)
    assert len({gt.Tree.random(2, 3, seed=seed) for seed in (1, -1, 2, "ada", None)}) == 5


@pytest.mark.parametrize(
    ("branching", "depth", "message"),
    [
        (0, 2, "branching"),
        (2.5, 2, "branching"),
        (2, -1, "depth"),
        (10, 9, "nodes"),
        (2, 10**9, "plies"),
    ],
)
def test_a_shape_that_cannot_be_made_is_refused(branching, depth, message):
    with pytest.raises(ValueError, match=message):
        gt.Tree.random(branching, depth)
