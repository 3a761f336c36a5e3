"""Marking by following the student's own search, so that a slip is paid for only once.

Each cut, value and window is right if it is the key's, or if it follows from what the student had
by then. Below a branch that should have been cut, nothing is marked.
"""

from collections import Counter
from dataclasses import dataclass
from math import inf

from gametree.classroom.exercise.answer import Answer, below, leaves
from gametree.games.game import MAX
from gametree.search.convention import Convention, cut_tests
from gametree.trace.bounds import Bounds
from gametree.trace.trace import Trace
from gametree.trace.visits import Visit
from gametree.trees.tree import TreeNode

WEIGHTS = {"value": 1, "move": 1, "pruned": 2, "values": 2, "windows": 2}


@dataclass(frozen=True)
class Slip:
    part: str  # of the answer
    node: TreeNode
    child: TreeNode | None = None  # the first that was wrongly read, or wrongly skipped


def last_window(visit: Visit) -> Bounds:
    """α and β when a node returns."""
    steps = visit._trace.steps
    return steps[int(steps._last[visit._row])]._window


def spellings(visit: Visit, rule: Convention | None) -> set[Bounds]:
    """The right ways to write a node's value: as returned, as proved, or as the bound it is."""
    (low, high), value = visit.bounds, visit.value
    right = {(value, value), (low, high)}
    if rule is None:
        return right
    at_least, at_most = cut_tests(rule)
    if at_most(value, visit.alpha):
        right |= {(-inf, value), (-inf, high)}
    if at_least(value, visit.beta):
        right |= {(value, inf), (low, inf)}
    return right


def number_in(claim: Bounds, otherwise: float) -> float:
    """The number that a value or a bound hands up to the parent."""
    low, high = claim
    return low if high in (low, inf) else high if low == -inf else otherwise


def inherited(node: TreeNode, last: Bounds, alpha: float, beta: float) -> Bounds:
    """The window that a student must have brought to a node, to end with `last` there.

    A player moves only their own edge, and only inwards. If that edge ends too far out, and at a
    value from below the node, then what should have come down was lost altogether.
    """
    found = {leaf.value for leaf in below(node) if not leaf.moves}
    if node.player == MAX:
        return alpha if last[0] >= alpha else -inf if last[0] in found else last[0], last[1]
    return last[0], beta if last[1] <= beta else inf if last[1] in found else last[1]


class Marking:
    """`slips` come in the order in which the search meets them. `parts` are what is asked for."""

    def __init__(self, trace: Trace, answer: Answer, parts: tuple[str, ...]) -> None:
        self.answer, self.parts = answer, parts
        self.rule = trace._narrator.rule
        self.visits = {visit.name: visit for visit in trace.visited}
        self.slips: list[Slip] = []
        self.right: Counter[str] = Counter()
        self.handed_up: dict[str, float] = {}

        root: TreeNode = trace._root.state
        followed = self.follow(root, -inf, inf, marked=True)
        # Or to cross out nearly everything, and read off what is left, would earn half the marks.
        self.in_earnest = bool(self.right["pruned"]) or self.count("pruned") <= 1
        self.conclude(root, followed)

    @property
    def score(self) -> float:
        def share(part: str) -> float:
            right, wrong = self.right[part], self.count(part)
            return right / (right + wrong) if wrong else 1

        marked = [part for part in WEIGHTS if self.right[part] or self.count(part)]
        return sum(WEIGHTS[p] * share(p) for p in marked) / sum(WEIGHTS[p] for p in marked)

    def count(self, part: str) -> int:
        return sum(slip.part == part for slip in self.slips)

    def mark(self, part: str, node: TreeNode, is_right: bool) -> None:
        if is_right:
            self.right[part] += 1
        else:
            self.slips.append(Slip(part, node))

    def is_skipped(self, node: TreeNode) -> bool:
        return self.answer.pruned.issuperset(leaves(node))

    def follow(self, node: TreeNode, alpha: float, beta: float, *, marked: bool) -> float | None:
        """Go through a node as the student did, and return what they must hand up."""
        if not node.moves:
            return node.value
        visit = self.visits.get(node.name)
        window = self.answer.windows.get(node.name) if "windows" in self.parts else None
        window_is_open = marked and "windows" in self.parts  # still to be marked
        if window and window != (visit and last_window(visit)):
            entry = inherited(node, window, alpha, beta)
            if entry != (alpha, beta) and window_is_open:
                self.mark("windows", node, False)
                window_is_open = False
            alpha, beta = entry

        best, last = self.follow_children(node, alpha, beta, marked=marked)
        if window_is_open:
            self.mark("windows", node, window in (last, last_window(visit) if visit else last))
        if best is not None and self.rule and self.rule.fail_hard:
            best = min(max(best, alpha), beta)
        if "values" not in self.parts or (visit and visit._parent is None):
            return best
        claim = self.answer.values.get(node.name)
        if claim and visit and claim in spellings(visit, self.rule):
            self.right["values"] += marked
            return visit.value
        if marked:
            slipped_before = not visit or best != visit.value
            follows = claim and best is not None and number_in(claim, best) == best
            self.mark("values", node, bool(slipped_before and follows))
        return number_in(claim, best) if claim and best is not None else best

    def follow_children(
        self, node: TreeNode, alpha: float, beta: float, *, marked: bool
    ) -> tuple[float | None, Bounds]:
        """Mark where the student stops. Returns the best value, and the window by then."""
        maximises, best, is_due = node.player == MAX, None, False
        cut_is_open = marked  # still to be marked: a node has one cut, and so one slip at most
        was_cut = False
        for child in node.children.values():
            in_key = child.name in self.visits
            key_cuts = node.name in self.visits and not in_key
            if self.is_skipped(child):
                was_cut = True
                if cut_is_open and not (is_due or key_cuts):
                    self.slips.append(Slip("pruned", node, child))
                    cut_is_open = False
                continue
            is_missed = is_due and not in_key
            if cut_is_open and is_missed:
                self.slips.append(Slip("pruned", node, child))
                cut_is_open = False
            value = self.follow(child, alpha, beta, marked=marked and not is_missed)
            assert value is not None  # it has a leaf that is read
            self.handed_up[child.name] = value
            best = value if best is None else (max if maximises else min)(best, value)
            if self.rule:
                at_least, at_most = cut_tests(self.rule)
                is_due = at_least(best, beta) if maximises else at_most(best, alpha)
                if self.rule.update_first or not is_due:
                    alpha, beta = (
                        (max(alpha, best), beta) if maximises else (alpha, min(beta, best))
                    )
        self.right["pruned"] += cut_is_open and was_cut
        return best, (alpha, beta)

    def conclude(self, root: TreeNode, followed: float | None) -> None:
        """Mark the root's value and the move."""
        visit, claim, move = (
            self.visits[root.name],
            self.answer.values.get(root.name),
            self.answer.move,
        )
        follows = self.in_earnest and claim == (followed, followed)
        is_right = claim == visit.bounds
        self.mark("value", root, is_right or follows)

        side = 0 if root.player == MAX else 1
        best = {child.name for child in visit._tried if child.bounds[side] == visit.value}
        if self.in_earnest:
            children = [child.name for child in root.children.values()]
            for value in (followed, claim and number_in(claim, visit.value)):
                giving = [name for name in children if self.handed_up.get(name, ...) == value]
                best.update(giving[:1])
        self.mark("move", root, move in best)
