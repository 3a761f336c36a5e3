"""Marking by following the student's own search, so that one error loses marks only once.

Each cut, value and window is right if it is the key's, or if it follows from what the student had
by then. Below a branch that should have been cut, nothing is marked. This follow-through is only
for slips that a search could make. Any other answer is compared with the key alone.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf

from gametree.classroom.exercise.answer import Answer, Slip, leaves, should_be_pruned
from gametree.classroom.mistakes import BY_HAND, simulate
from gametree.games.game import MAX
from gametree.search.convention import Convention, cut_tests
from gametree.trace.bounds import Bounds
from gametree.trace.recursive import RecursiveTimeline
from gametree.trace.visits import Visit
from gametree.trees.tree import Tree, TreeNode
from gametree.trees.variants import below

WEIGHTS = {"value": 1, "move": 1, "pruned": 2, "values": 2, "windows": 2}
# A detour is a slip that changes what the search does next: a false cut, a wrong value, or a window
# that is wrongly passed down. An answer with more than this many is taken for a guess.
MOST_DETOURS = 2
IMPOSSIBLE = inf  # the count of detours for a slip that no search could make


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

    is_mirrored = False  # whether the student sees the tree the other way round
    overlooked: Sequence[str] = ()  # the question's own rules without which it has these cuts

    def __init__(
        self,
        tree: Tree,
        solution: RecursiveTimeline,
        answer: Answer,
        parts: tuple[str, ...],
        leaf_range: Bounds | None = None,
    ) -> None:
        self.tree, self.solution, self.answer, self.parts = tree, solution, answer, parts
        self.leaf_range = leaf_range  # if it is known, reaching its best end is a cut too
        self.rule = solution.rule
        self.visits = {visit.name: visit for visit in solution.visits}
        self.mark_all(follows_through=True)
        if self.detours > MOST_DETOURS and not self.is_known_mistake():
            self.mark_all(follows_through=False)

    def mark_all(self, *, follows_through: bool) -> None:
        self.follows_through = follows_through
        self.slips: list[Slip] = []
        self.detours: float = 0
        self.met: set[float | None] = {-inf, inf}  # the numbers that the search has met so far
        self.undone: Counter[str] = Counter()  # the key's entries inside falsely cut branches
        self.right: Counter[str] = Counter()
        self.child_values: dict[str, float] = {}
        self.partly_cut = 0.0  # the credit for cuts that lack only a mistyped name

        root: TreeNode = self.solution.visits.root.state
        followed = self.follow(root, -inf, inf, marked=True)
        # A value and a move that follow from wrong cuts earn marks only if the cuts were a real
        # attempt. Otherwise a student could cross out nearly everything and get half the marks.
        self.is_real_attempt = follows_through and (
            bool(self.right["pruned"]) or self.count("pruned") <= 1
        )
        self.conclude(root, followed)
        if "pruned" in self.parts:
            # A mistyped name counts as a false cut, unless it has already cost a missed one.
            missed = [it.node for it in self.slips if it.child and not self.is_skipped(it.child)]
            mistyped = self.answer.count_unread("pruned")
            self.slips += [Slip("pruned", root)] * (mistyped - len(missed))
            self.partly_cut = sum(sorted(map(self.share_cut, missed), reverse=True)[:mistyped])

    def share_cut(self, node: TreeNode) -> float:
        """The share of the key's cut at a node that is named, if one name could complete it."""
        if node.name not in self.visits:
            return 0
        cut = [child for child in node.children.values() if child.name not in self.visits]
        named = sum(map(self.is_skipped, cut))
        return named / len(cut) if named == len(cut) - 1 else 0

    def is_known_mistake(self) -> bool:
        """Whether a mistake from the catalogue gives these cuts, and these inner nodes' values."""
        tree, root, answer = self.tree, self.tree.initial, self.answer
        read = [leaf for leaf in leaves(root) if leaf not in answer.pruned]
        runs = (simulate(tree, form, self.rule) for it in BY_HAND.values() for form in it.forms)
        return any(
            run.leaves == read
            and all(
                number_in(answer.values[name], value) == value
                for name, value in run.values.items()
                if name in answer.values and name != root.name
            )
            for run in runs
        )

    @property
    def score(self) -> float:
        def share(part: str) -> float:
            right, wrong = self.right[part], self.count(part) + self.undone[part]
            partly = self.partly_cut if part == "pruned" else 0
            return (right + partly) / (right + wrong) if wrong else 1

        marked = [part for part in WEIGHTS if self.right[part] or share(part) < 1]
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

    def about_missed_cut(self, node: TreeNode, first: TreeNode) -> str:
        """Name the children that the student should have pruned, from the `first` of them on."""
        children = [node.children[move] for move in node.moves]
        later = children[children.index(first) :]
        return should_be_pruned([it.name for it in later if not self.is_skipped(it)])

    def follow(self, node: TreeNode, alpha: float, beta: float, *, marked: bool) -> float | None:
        """Go through a node as the student did, and return the value that its parent then gets."""
        if not node.moves:
            self.met.add(node.value)
            return node.value
        visit = self.visits.get(node.name)
        window = self.answer.windows.get(node.name) if "windows" in self.parts else None
        window_unmarked = marked and "windows" in self.parts  # still to be marked
        if window and window != (visit and last_window(self.solution, visit)):
            entry = inherited(node, window, alpha, beta)
            if entry != (alpha, beta) and window_unmarked:
                self.mark("windows", node, False)
                self.detours += 1 if self.met.union((alpha, beta)).issuperset(entry) else IMPOSSIBLE
                window_unmarked = False
            alpha, beta = entry

        best, last = self.follow_children(node, alpha, beta, marked=marked)
        if window_unmarked:
            is_key = visit is not None and window == last_window(self.solution, visit)
            self.mark("windows", node, is_key or (self.follows_through and window == last))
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
            self.mark("values", node, bool(self.follows_through and slipped_before and follows))
            self.detours += bool(claim and not follows)
        return number_in(claim, best) if claim and best is not None else best

    def follow_children(
        self, node: TreeNode, alpha: float, beta: float, *, marked: bool
    ) -> tuple[float | None, Bounds]:
        """Mark where the student stops. Returns the best value, and the window by then."""
        maximises, best, must_cut = node.player == MAX, None, False
        cut_unmarked = marked  # still to be marked: a node has one cut, and so one slip at most
        was_cut, has_bound = False, (alpha, beta) != (-inf, inf) or bool(self.leaf_range)
        for child in node.children.values():
            in_key = child.name in self.visits
            key_cuts = node.name in self.visits and not in_key
            if not self.follows_through:
                must_cut = key_cuts
            if self.is_skipped(child):
                was_cut = True
                if cut_unmarked and not (must_cut or key_cuts):
                    self.mark_false_cut(node, child, has_bound=has_bound)
                    cut_unmarked = False
                if not self.follows_through:
                    self.count_undone(child)
                continue
            is_missed = must_cut and not in_key
            if cut_unmarked and is_missed:
                self.slips.append(Slip("pruned", node, child))
                cut_unmarked = False
            value = self.follow(child, alpha, beta, marked=marked and not is_missed)
            assert value is not None  # it has a leaf that is read
            self.child_values[child.name] = value
            self.met.add(value)
            best = value if best is None else (max if maximises else min)(best, value)
            if self.rule:
                at_least, at_most = cut_tests(self.rule)
                must_cut = at_least(best, beta) if maximises else at_most(best, alpha)
                must_cut |= self.leaf_range is not None and best == self.leaf_range[maximises]
                if self.rule.update_first or not must_cut:
                    alpha, beta = (
                        (max(alpha, best), beta) if maximises else (alpha, min(beta, best))
                    )
        self.right["pruned"] += cut_unmarked and was_cut
        return best, (alpha, beta)

    def about_first_child(self, child: str) -> str:
        told = f"you pruned {child}, but a cut can only come after a node's first child"
        return told + ", which in this search is its rightmost" * self.is_mirrored + "."

    def range_test(self, node: TreeNode) -> str:
        """The words that a known range adds to a node's test for a cut."""
        if self.leaf_range is None or abs(self.leaf_range[node.player == MAX]) == inf:
            return ""
        return f", or at the {'highest' if node.player == MAX else 'lowest'} possible value"

    def mark_false_cut(self, node: TreeNode, child: TreeNode, *, has_bound: bool) -> None:
        """A search cuts only below the root, after a child, and then skips all the rest.

        A cut with no bound to compare with keeps its follow-through only as the one detour.
        """
        self.slips.append(Slip("pruned", node, child))
        skips = [self.is_skipped(other) for other in node.children.values()]
        is_root = node.name == self.solution.visits.root.name
        if self.rule is None or is_root or skips != sorted(skips):
            self.detours = IMPOSSIBLE
        else:
            self.detours += 1 if has_bound else MOST_DETOURS

    def count_undone(self, skipped: TreeNode) -> None:
        """Count what the key has in a branch that was crossed out."""
        for node in below(skipped):
            if node.moves and (visit := self.visits.get(node.name)):
                self.undone["pruned"] += bool(visit.skipped)
                self.undone.update({"values", "windows"}.intersection(self.parts))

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
