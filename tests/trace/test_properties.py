"""What a trace derives from its columns, against a search that writes everything down."""

from math import inf

import pytest
from example_trees import CONVENTIONS, Fork, Forks, below, forks, replaced, true_value
from hypothesis import given

import gametree as gt
from gametree.text import show_bounds, show_window

every_search = pytest.mark.parametrize("rule", [None, *CONVENTIONS], ids=str)
every_convention = pytest.mark.parametrize("rule", CONVENTIONS, ids=str)


def record(root, rule):
    if rule is None:
        return gt.record(gt.minimax, Forks(root))
    return gt.record(gt.alphabeta, Forks(root), convention=rule)


class Diary:
    """The stepper's pseudocode, run line by line. With no rule it is minimax."""

    def __init__(self, root, rule):
        self.root, self.rule = root, rule
        self.visits = {}  # by path: α and β on entry, and the value returned
        self.cuts = []  # the node, what it skipped, and who set the bound
        self.steps = []  # the kind, the node, and its window
        self.search(root, (), {gt.MAX: (-inf, None), gt.MIN: (inf, None)})

    def search(self, node, path, sure):
        """`sure` holds each player's bound and the node that set it."""
        self.visits[path] = [sure[gt.MAX][0], sure[gt.MIN][0]]
        if isinstance(node, Fork):
            value = self.choose(node, path, dict(sure))
        else:
            value = node
            self.note("LEAF", path, sure)
        self.visits[path].append(value)
        return value

    def choose(self, node, path, sure):
        rule, me = self.rule, node.player
        limit, cause = sure[-me]
        v = -me * inf

        def narrow():
            if me * v > me * sure[me][0]:
                sure[me] = v, path
                self.note("NARROW", path, sure)

        self.note("ENTER", path, sure)
        for move, child in enumerate(node.children):
            v = (max if me == gt.MAX else min)(v, self.search(child, (*path, move), sure))
            self.note("UPDATE", path, sure)
            if rule is None:
                continue
            if rule.update_first:
                narrow()
            tested = sure[me][0] if rule.update_first else v
            if me * tested > me * limit or (rule.prune_ties and tested == limit):
                skipped = [(*path, later) for later in range(move + 1, len(node.children))]
                self.note("CUT" if skipped else "TEST", path, sure)
                if skipped:
                    self.cuts.append((path, skipped, cause))
                return limit if rule.fail_hard else v
            narrow()
        self.note("FINISH", path, sure)
        return sure[me][0] if rule and rule.fail_hard else v

    def note(self, kind, path, sure):
        self.steps.append((kind, path, (sure[gt.MAX][0], sure[gt.MIN][0])))


def proved(node, path, read):
    """A node's value if every leaf not yet read were as low, and then as high, as can be."""
    if not isinstance(node, Fork):
        return (node, node) if path in read else (-inf, inf)
    bounds = [proved(child, (*path, move), read) for move, child in enumerate(node.children)]
    return tuple(map(max if node.player == gt.MAX else min, zip(*bounds, strict=True)))


@every_search
@given(forks())
def test_visits_and_their_windows_and_values(rule, root):
    found = [(v.path, [v.alpha, v.beta, v.value]) for v in record(root, rule).visited]
    assert found == list(Diary(root, rule).visits.items())


@every_search
@given(forks())
def test_bounds_hold_the_true_value_and_are_as_tight_as_the_leaves_allow(rule, root):
    trace = record(root, rule)
    read = {leaf.path for leaf in trace.leaves}
    for visit in trace.visited:
        low, high = visit.bounds
        assert low <= true_value(visit.state) <= high
        assert (low, high) == proved(visit.state, visit.path, read)
    assert trace.visited[0].bounds == (trace.value, trace.value)


@every_search
@given(forks())
def test_the_best_line_keeps_the_value_down_to_a_leaf(rule, root):
    trace, node = record(root, rule), root
    assert trace.line[0] == trace.move
    for move in trace.line:
        node = node.children[move]
        assert true_value(node) == trace.value
    assert node == trace.value


@every_convention
@given(forks())
def test_changing_pruned_leaves_changes_nothing(rule, root):
    trace = record(root, rule)
    for new in (-inf, 1, inf):
        changed = root
        for top in trace.pruned:
            for path, node in below(top.state, top.path):
                changed = changed if isinstance(node, Fork) else replaced(changed, path, new)
        assert gt.minimax(Forks(changed)) == gt.Result(trace.value, trace.move)
        assert Diary(changed, rule).visits == Diary(root, rule).visits
        again = record(changed, rule)
        assert [(v.path, v.value) for v in again.visited] == [
            (v.path, v.value) for v in trace.visited
        ]


@every_convention
@given(forks())
def test_cutoffs_and_their_causes(rule, root):
    trace, cuts = record(root, rule), Diary(root, rule).cuts
    assert [
        (cut.node.path, [node.path for node in cut.pruned], cut.cause and cut.cause.path)
        for cut in trace.cutoffs
    ] == cuts
    assert [node.path for node in trace.pruned] == [path for cut in cuts for path in cut[1]]


@every_convention
@given(forks())
def test_what_a_reason_claims_is_true(rule, root):
    for cut in record(root, rule).cutoffs:
        if cut.cause is None:
            assert abs(true_value(cut.node.state)) == inf and "nothing can beat" in cut.reason
            continue
        rival = cut.cause.player
        bound = cut.node.alpha if rival == gt.MAX else cut.node.beta
        earlier = cut.cause.state.children[: cut.node.path[len(cut.cause.path)]]
        assert rival == -cut.node.player
        assert true_value(Fork(rival, earlier)) == bound
        assert rival * true_value(cut.node.state) <= rival * bound
        place = f"[{cut.cause.name}]" if cut.cause.path else "the root"
        number = {inf: "+∞", -inf: "−∞"}.get(bound, str(bound).replace("-", "−"))
        assert f"{rival} is sure of {number} at {place} " in cut.reason


@every_search
@given(forks())
def test_steps_come_in_the_order_of_the_pseudocode(rule, root):
    trace = record(root, rule)
    steps = trace.timeline.steps
    assert [(s.kind.name, s.visit.path, s.window) for s in steps] == Diary(root, rule).steps
    steps = trace.steps
    assert all(step.sentence.endswith(".") and "{" not in step.sentence for step in steps)


@pytest.mark.slow
@every_search
@given(forks())
def test_how_each_node_looks_at_each_step(rule, root):
    history, diary, nodes = record(root, rule).timeline.root, Diary(root, rule), dict(below(root))
    skipped = {path: tops for path, tops, _ in diary.cuts}
    expected = dict.fromkeys(nodes, ("unseen", "", (), False))
    histories, read = {path: history.find(path) for path in nodes}, set()
    for step, (kind, path, window) in enumerate(diary.steps):
        if kind == "LEAF":
            read.add(path)
        status = "open" if kind in ("ENTER", "UPDATE", "NARROW") else "done"
        shown = (
            tuple(zip("αβ", show_window(window), strict=True)) if rule and kind != "LEAF" else ()
        )
        expected[path] = status, show_bounds(proved(nodes[path], path, read)), shown, False
        for top in skipped[path] if kind == "CUT" else ():
            for lost, _ in below(nodes[top], top):
                expected[lost] = "pruned", "", (), lost == top
        looks = {path: it.at(step) for path, it in histories.items()}
        assert {p: (x.status, x.value, x.labels, x.cut) for p, x in looks.items()} == expected
