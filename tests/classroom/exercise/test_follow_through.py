"""Who earns follow-through, and whether what is said about each slip is true."""

import re
from math import inf
from random import Random
from statistics import mean

import pytest
from example_trees import CONVENTIONS

import gametree as gt
from gametree.classroom.exercise.answer import leaves
from gametree.classroom.exercise.every_slip import every_slip
from gametree.classroom.mistakes import BY_HAND, simulate
from gametree.trees.variants import below

TREES = [gt.Exercise.random(seed).tree for seed in range(40)]


def by_hand(tree, cuts=lambda node, should: should, misread=(), rule=CONVENTIONS[0]):
    """A student's answer. `cuts` decides after each child, and a `misread` node is out by 10."""
    answer = {"pruned": [], "values": {}, "windows": {}}

    def search(node, alpha, beta):
        if not node.moves:
            return node.value
        side, children, best = int(node.player), list(node.children.values()), None
        low, high = alpha, beta
        for place, child in enumerate(children, 1):
            value = search(child, alpha, beta)
            if best is None or side * value > side * best:
                best, move = value, child.name
            past = best - beta if side > 0 else alpha - best
            is_cut = cuts(node, past > 0 or (past == 0 and rule.prune_ties))
            if rule.update_first or not is_cut:
                alpha, beta = (max(alpha, best), beta) if side > 0 else (alpha, min(beta, best))
            if is_cut:
                answer["pruned"] += [other.name for other in children[place:]]
                break
        best = min(max(best, low), high) if rule.fail_hard else best
        best += 10 * (node.name in misread)
        answer["values"][node.name], answer["windows"][node.name] = best, [alpha, beta]
        answer.update(value=best, move=move)
        return best

    search(tree.initial, -inf, inf)
    return answer


def test_crossing_out_half_the_tree_scores_below_a_right_value_and_move():
    exercise = gt.Exercise(
        [[[[2, 19], [22, 6]], [[21, 9], [16, 1]]], [[[4, 20], [25, 27]], [[23, 28], [11, 15]]]]
    )
    crossed_out = exercise.grade({"value": 6, "move": "B", "pruned": ["K", "C"]})
    assert crossed_out.score < 0.25
    assert exercise.grade({"value": 23, "move": "C", "pruned": ["K"]}).score > 0.5


LAZY = {
    "the first leaf": lambda node, should: True,
    "the first leaf of each move": lambda node, should: node.name != "A",
    "every first leaf": lambda node, should: node.size == 3,
    "the first move": lambda node, should: should or node.name == "A",
    "a cut wherever there is a bound": lambda node, should: node.name not in "ABDH",
}


@pytest.mark.parametrize("reads", LAZY)
def test_a_lazy_answer_averages_below_40_percent(reads):
    assert mean(gt.Exercise(it).grade(by_hand(it, LAZY[reads])).score for it in TREES) < 0.4


def test_invented_windows_justify_no_cut():
    exercise = gt.Exercise(TREES[0], values=True, windows=True)
    answer = by_hand(TREES[0], LAZY["the first leaf"])
    answer["windows"] = {name: [answer["value"]] * 2 for name in answer["windows"]}
    assert exercise.grade(answer).score < 0.4


@pytest.mark.parametrize("tree", TREES[:10])
def test_one_honest_slip_costs_once(tree):
    exercise = gt.Exercise(tree, values=True, windows=True)
    for name in exercise.key["values"]:
        flipped = by_hand(tree, lambda node, should, name=name: should != (node.name == name))
        for answer in (flipped, by_hand(tree, misread=[name])):
            assert {slip.node.name for slip in exercise.question.mark(answer).slips} <= {name}


@pytest.mark.parametrize("tree", TREES[:10])
def test_a_known_mistake_keeps_its_follow_through(tree):
    exercise = gt.Exercise(tree, values=True)
    for form in (form for mistake in BY_HAND.values() for form in mistake.forms):
        run = simulate(tree, form, exercise.convention)
        pruned = [leaf for leaf in leaves(tree.initial) if leaf not in run.leaves]
        assert exercise.question.mark({"pruned": pruned, "values": run.values}).follows_through


def check_is_true(paragraph, answer, right, tree):
    """Check what a paragraph says of a node that the right search visits."""
    nodes = {node.name: node for node in below(tree.initial)}

    def is_pruned(name, by):
        return set(leaves(nodes[name])) <= {it for top in by["pruned"] for it in leaves(nodes[top])}

    name = re.match(r"(?:First mistake, at|At) (\w+)", paragraph)[1]
    assert is_pruned(name, right) == ("after an earlier mistake" in paragraph)
    if is_pruned(name, right):
        assert not paragraph.startswith("First")
    elif found := re.search(r"you pruned (\w+)", paragraph):
        assert is_pruned(found[1], answer) and not is_pruned(found[1], right)
    elif found := re.search(r": ([\w, ]+) should be pruned", paragraph):
        for child in re.split(", | and ", found[1]):
            assert is_pruned(child, right) and not is_pruned(child, answer)
    elif "α =" in paragraph:
        assert answer["windows"][name] != right["windows"][name]
    elif "you have" in paragraph.lower():
        assert answer["values"][name] != right["values"][name]
    else:
        assert answer["move"] != right["move"]
    return name


@pytest.mark.slow
@pytest.mark.parametrize("rule", CONVENTIONS, ids=str)
def test_every_slip_is_told_and_nothing_false_is_said(rule):
    rng = Random(1)
    for seed in range(120):
        tree = gt.Tree.random(
            *rng.choice([(2, 4), (3, 3)]), seed=seed, root=rng.choice(["max", "min"])
        )
        exercise = gt.Exercise(tree, convention=rule, values=True, windows=True)
        right, rate = by_hand(tree, rule=rule), rng.choice([0.05, 0.1, 0.4])
        misread = rng.sample(sorted(right["values"]), rng.randrange(3))
        answer = by_hand(tree, lambda _, it, rate=rate: it != (rng.random() < rate), misread, rule)
        marking = exercise.question.mark(answer)
        for reveal in (False, True):
            told = every_slip(marking, reveal=reveal)
            about_nodes = [it for it in told if it.startswith(("First mistake", "At "))]
            names = [check_is_true(it, answer, right, tree) for it in about_nodes]
            assert names == [slip.node.name for slip in marking.slips]
