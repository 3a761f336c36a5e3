"""Marking by following the student's own search, so that one error loses marks only once.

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
from gametree.trace.recursive import RecursiveTimeline
from gametree.trace.visits import Visit
from gametree.trees.tree import TreeNode

WEIGHTS = {"value": 1, "move": 1, "pruned": 2, "values": 2, "windows": 2}


@dataclass(frozen=True)
class Slip:
    """One thing that is wrong in an answer."""

    part: str  # of the answer
    node: TreeNode
    child: TreeNode | None = None  # the first that was wrongly read, or wrongly skipped


def last_window(solution: RecursiveTimeline, visit: Visit) -> Bounds:
    """α and β when a node returns."""
    return solution.steps[solution.last_step(visit)].window


def right_forms(visit: Visit, rule: Convention | None) -> set[Bounds]:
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
    """The number that the parent gets from a node with this value or bound."""
    low, high = claim
    return low if high in (low, inf) else high if low == -inf else otherwise


def inherited(node: TreeNode, last: Bounds, alpha: float, beta: float) -> Bounds:
    """The window that a student must have brought to a node, to end with `last` there.

    MAX can only raise α, and MIN can only lower β. So if α ends lower than it came down, the
    student did not pass it down correctly. If it ends at a value from below the node, they must
    have started again from −∞. The same holds for β.
    """
    found = {leaf.value for leaf in below(node) if not leaf.moves}
    if node.player == MAX:
        return alpha if last[0] >= alpha else -inf if last[0] in found else last[0], last[1]
    return last[0], beta if last[1] <= beta else inf if last[1] in found else last[1]


class Marking:
    """`slips` come in the order in which the search meets them. `parts` are what is asked for."""

    def __init__(self, solution: RecursiveTimeline, answer: Answer, parts: tuple[str, ...]) -> None:
        self.solution, self.answer, self.parts = solution, answer, parts
        self.rule = solution.rule
        self.visits = {visit.name: visit for visit in solution.visits}
        self.slips: list[Slip] = []
        self.right: Counter[str] = Counter()
        self.child_values: dict[str, float] = {}

        root: TreeNode = solution.visits.root.state
        followed = self.follow(root, -inf, inf, marked=True)
        # A value and a move that follow from wrong cuts earn marks only if the cuts were a real
        # attempt. Otherwise a student could cross out nearly everything and get half the marks.
        self.is_real_attempt = bool(self.right["pruned"]) or self.count("pruned") <= 1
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
        """Go through a node as the student did, and return the value that its parent then gets."""
        if not node.moves:
            return node.value
        visit = self.visits.get(node.name)
        window = self.answer.windows.get(node.name) if "windows" in self.parts else None
        window_unmarked = marked and "windows" in self.parts  # still to be marked
        if window and window != (visit and last_window(self.solution, visit)):
            entry = inherited(node, window, alpha, beta)
            if entry != (alpha, beta) and window_unmarked:
                self.mark("windows", node, False)
                window_unmarked = False
            alpha, beta = entry

        best, last = self.follow_children(node, alpha, beta, marked=marked)
        if window_unmarked:
            self.mark(
                "windows",
                node,
                window in (last, last_window(self.solution, visit) if visit else last),
            )
        if best is not None and self.rule and self.rule.fail_hard:
            best = min(max(best, alpha), beta)
        if "values" not in self.parts or (visit and visit.parent is None):
            return best
        claim = self.answer.values.get(node.name)
        if claim and visit and claim in right_forms(visit, self.rule):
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
        maximises, best, must_cut = node.player == MAX, None, False
        cut_unmarked = marked  # still to be marked: a node has one cut, and so one slip at most
        was_cut = False
        for child in node.children.values():
            in_key = child.name in self.visits
            key_cuts = node.name in self.visits and not in_key
            if self.is_skipped(child):
                was_cut = True
                if cut_unmarked and not (must_cut or key_cuts):
                    self.slips.append(Slip("pruned", node, child))
                    cut_unmarked = False
                continue
            is_missed = must_cut and not in_key
            if cut_unmarked and is_missed:
                self.slips.append(Slip("pruned", node, child))
                cut_unmarked = False
            value = self.follow(child, alpha, beta, marked=marked and not is_missed)
            assert value is not None  # it has a leaf that is read
            self.child_values[child.name] = value
            best = value if best is None else (max if maximises else min)(best, value)
            if self.rule:
                at_least, at_most = cut_tests(self.rule)
                must_cut = at_least(best, beta) if maximises else at_most(best, alpha)
                if self.rule.update_first or not must_cut:
                    alpha, beta = (
                        (max(alpha, best), beta) if maximises else (alpha, min(beta, best))
                    )
        self.right["pruned"] += cut_unmarked and was_cut
        return best, (alpha, beta)

    def conclude(self, root: TreeNode, followed: float | None) -> None:
        """Mark the root's value and the move."""
        visit, claim, move = (
            self.visits[root.name],
            self.answer.values.get(root.name),
            self.answer.move,
        )
        follows = self.is_real_attempt and claim == (followed, followed)
        is_right = claim == visit.bounds
        self.mark("value", root, is_right or follows)

        side = 0 if root.player == MAX else 1
        best = {child.name for child in visit.tried if child.bounds[side] == visit.value}
        if self.is_real_attempt:
            children = [child.name for child in root.children.values()]
            for value in (followed, claim and number_in(claim, visit.value)):
                giving = [name for name in children if self.child_values.get(name, ...) == value]
                best.update(giving[:1])
        self.mark("move", root, move in best)
