"""The catalogue of mistakes that students make, in searches by hand and in code.

A `Mistake` has one or more forms, and each form is a `Fault`: a set of switches that make a search
go wrong in one way. `simulate` searches with those switches. If a student's work matches the
result, the student is taken to have made that mistake.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf
from operator import ge, gt
from typing import Any, Literal

from gametree.games.game import MAX, MIN, Player
from gametree.search.convention import Convention
from gametree.trees.tree import Tree, TreeNode


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One form of a mistake. With every switch at its default, the search is right."""

    cuts_at: tuple[Player, ...] = (MAX, MIN)  # the players whose nodes test for a cutoff
    narrows: bool = True  # α and β are updated
    other_ties: bool = False  # the convention's rule for ties is reversed
    tests_window: bool = False  # the test is α ≥ β, and not v against the bound
    update_first: bool = False  # α or β is updated before the test, in every convention
    parent_only: bool = False  # a child gets only α from a MAX parent, and only β from MIN
    fresh_root: bool = False  # each child of the root is given (−∞, +∞)
    shared: bool = False  # there is one α and one β for the whole search
    swapped: bool = False  # MAX minimises and MIN maximises

    # These occur only in code. The first three apply to the players in `by`, at the given `plies`.
    start: float = -inf  # the first value of `best`, from the side of the player to move
    keeps: Literal["best", "returns last", "last"] = "best"  # "last" also cuts on the last value
    first_only: bool = False  # a node returns after its first child
    by: tuple[Player, ...] = (MAX, MIN)
    plies: Literal["all", "root", "below"] = "all"
    any_tie: bool = False  # a move may be chosen because its bound equals the best value
    gives_up: float = -inf  # no move is chosen if the root is worth less than this to its mover
    negamax: Literal["right", "negated", "unchanged"] = "right"  # the window that is passed down
    max_first: bool = False  # MAX is assumed to move at the root
    alternates: bool = False  # the players are assumed to alternate
    leaves_ask: bool = False  # with `alternates`: a negamax leaf asks the game for its sign
    extra_plies: int = 0  # how far past the depth limit the search goes

    # Styles of correct code. They are not mistakes, but they change the effect of a mistake.
    strict_at: tuple[Player, ...] = ()  # the players whose nodes do not cut on a tie
    by_child: bool = False  # the test and the update use the child's value, and not the best
    best_is_bound: bool = False  # the root's best value serves as its α from the start
    floor: bool = False  # `best` starts at α for MAX, and at β for MIN
    ceiling: bool = False  # a cut returns the bound, and not the value that passed it
    for_mover: bool = False  # the root's value is given from its mover's side


@dataclass(frozen=True)
class Mistake:
    """One entry of the catalogue."""

    title: str
    explanation: str  # for the student: what was done, and why that is wrong
    hint: str  # where to look, without the solution
    forms: tuple[Fault, ...] = ()


# These occur in searches done by hand, and in code.
BY_HAND = {
    "no-pruning": Mistake(
        "Nothing is pruned",
        "Every leaf is read, as in plain minimax. Alpha-beta leaves a node as soon as its value "
        "shows that play will not go there.",
        "After each child, compare the node's value so far with what the other player is already "
        "sure of. Do α and β ever change?",
        (Fault(cuts_at=()), Fault(narrows=False)),
    ),
    "tie-rule": Mistake(
        "The other rule for ties",
        "Courses differ on whether to cut when a value only equals the bound, and this follows "
        "the other rule.",
        "Look at where a value is exactly α or β. What does your course do there?",
        (Fault(other_ties=True),),
    ),
    "no-deep-cutoff": Mistake(
        "Deep cutoffs are missed",
        "Each node is compared with its parent alone. But α and β are both passed all the way "
        "down, so a bound from far above can cause a cut too.",
        "Low in the tree, what are both players already sure of from higher up?",
        (Fault(parent_only=True),),
    ),
    "fresh-root-window": Mistake(
        "Each of the root's moves starts afresh",
        "Every move from the root is searched with α = −∞ and β = +∞, so what the earlier moves "
        "showed is never used to cut the later ones.",
        "Once the root's first move has a value, what window does its second move get?",
        (Fault(fresh_root=True),),
    ),
    "one-sided-pruning": Mistake(
        "Only one player cuts",
        "Cuts are made at one player's nodes only. MAX nodes cut against β, and MIN nodes cut "
        "against α.",
        "Whose nodes are your cuts at? What is the matching test for the other player?",
        tuple(
            Fault(cuts_at=(player,), tests_window=tests_window)
            for player in (MAX, MIN)
            for tests_window in (False, True)
        ),
    ),
    "shared-window": Mistake(
        "One α and one β for the whole tree",
        "A bound that was found in one branch is still used after the search has left it. Each "
        "node has its own α and β: they are copied down, and only a value comes back up.",
        "When the search returns to a node, which α and β should hold there?",
        (
            Fault(shared=True),
            Fault(shared=True, update_first=True),
            Fault(shared=True, tests_window=True),
        ),
    ),
    "players-swapped": Mistake(
        "MAX and MIN are swapped",
        "The lowest value is taken where MAX chooses, and the highest where MIN does.",
        "Who moves at the root, and which values does that player like?",
        (Fault(swapped=True),),
    ),
}


def _in_each_loop(fault: Fault) -> tuple[Fault, ...]:
    """A fault in each place it can be. Code often has separate loops for MAX, MIN and the root."""
    players = ((MAX, MIN), (MAX,), (MIN,))
    return (
        *(replace(fault, by=by) for by in players),
        *(replace(fault, by=by, plies="below") for by in players),
        replace(fault, plies="root"),
    )


# These occur only in code. A new form needs a switch in `Fault`.
IN_CODE = {
    "best-starts-at-zero": Mistake(
        "The best value starts at 0",
        "A node can return 0 although none of its moves is worth 0.",
        "What does your function return when every move is bad for the player who chooses?",
        (
            *_in_each_loop(Fault(start=0)),
            Fault(start=0, best_is_bound=True),
            Fault(start=0, best_is_bound=True, plies="root"),
        ),
    ),
    "returns-last": Mistake(
        "The last value is returned",
        "A node returns the value of the last child that it looked at, and not the best one.",
        "Which variable holds the best value so far, and which one is returned?",
        _in_each_loop(Fault(keeps="returns last")) + _in_each_loop(Fault(keeps="last")),
    ),
    "return-in-loop": Mistake(
        "Only the first move is tried",
        "A node returns after its first child, so the other moves are never compared with it.",
        "Is every move tried? If there is a loop over them, what ends it?",
        _in_each_loop(Fault(first_only=True)),
    ),
    "returns-move": Mistake(
        "A move is returned for a value",
        "A node hands its parent a move, where the parent needs a value to compare.",
        "What does the recursive call return, and what does its caller do with that?",
    ),  # this cannot be simulated, so `codecheck/diagnose.py` tests for it directly
    "bound-as-exact": Mistake(
        "A bound is taken for a value",
        "A later move is chosen because its result ties the best value. After a cut that result "
        "is only a bound, and the move may be much worse.",
        "When two moves return the same number, which of them is sure to be worth it?",
        (Fault(any_tie=True),),
    ),
    "no-move-when-lost": Mistake(
        "No move in a lost position",
        "When every move loses, none is chosen, although the player still has to move.",
        "What is the best move if no value ever beats the one that you start with?",
        (
            Fault(gives_up=0),
            Fault(gives_up=1),
            Fault(start=-1),
            Fault(start=-1, plies="root"),
            Fault(start=-1, plies="root", best_is_bound=True),
        ),
    ),
    "window-not-swapped": Mistake(
        "The window is not turned round",
        "In negamax a child sees every value from the other side, and so it needs the window "
        "from the other side too.",
        "If a value lies between α and β, between which two numbers does its negative lie?",
        (Fault(negamax="negated"), Fault(negamax="unchanged")),
    ),
    "assumes-alternation": Mistake(
        "Turns are assumed to alternate",
        "The player is worked out from the depth. But MIN can be first, and a player can move "
        "twice in a row.",
        "How can the game tell you whose turn it is?",
        (
            Fault(alternates=True),
            Fault(max_first=True),
            Fault(alternates=True, max_first=True),
            Fault(alternates=True, leaves_ask=True),
            Fault(alternates=True, leaves_ask=True, max_first=True),
        ),
    ),
    "depth-off-by-one": Mistake(
        "The depth is off by one",
        "The search stops one ply before the depth limit, or one ply after it.",
        "With a depth of 1, which states should be evaluated?",
        (Fault(extra_plies=-1), Fault(extra_plies=1)),
    ),
}

# These have no forms, because they cannot be simulated.
OTHERS = {
    "crash": Mistake(
        "An error is raised",
        "The function raised an exception before it had an answer.",
        "Read the error, and look at the node where it happened.",
    ),
    "too-long": Mistake(
        "The search does not finish",
        "The function was still running long after a right one would have returned.",
        "Does every call get closer to a leaf, and does every loop end?",
    ),
    "unknown": Mistake(
        "Another mistake",
        "The work is wrong in a way that matches none of the usual mistakes.",
        "Go through the search a step at a time, and find the first place where yours differs.",
    ),
}

MISTAKES: dict[str, Mistake] = BY_HAND | IN_CODE | OTHERS


@dataclass
class Run:
    """What a simulated search did. Nodes are given by name, so each needs a name of its own."""

    value: float = 0
    move: Any = None
    ties: list[Any] = field(default_factory=list)  # the root's moves that gave its best value
    leaves: list[str] = field(default_factory=list)  # in the order of reading
    values: dict[str, float] = field(default_factory=dict)  # what each inner node returned
    windows: dict[str, tuple[float, float]] = field(default_factory=dict)  # its α and β on return


def simulate(
    tree: Tree,
    fault: Fault,
    rule: Convention | None,
    *,
    depth: float = inf,
    worth: Callable[[TreeNode], float] | None = None,
    window: list[float] | None = None,
) -> Run:
    """Search with a fault: by alpha-beta under `rule`, or by minimax if that is `None`.

    `worth`, if given, replaces the values of the leaves. `window` is the root's α and β, and
    is changed in place.

    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> len(simulate(tree, Fault(), Convention()).leaves)
    7
    >>> simulate(tree, Fault(swapped=True), None).value
    6
    """
    run, read = Run(), worth or tree.evaluate
    cuts_at = fault.cuts_at if rule else ()
    tie_test = ge if rule and rule.prune_ties != fault.other_ties else gt
    clamps = rule and rule.fail_hard and not fault.other_ties
    update_first = fault.update_first or fault.tests_window or (rule and rule.update_first)
    if fault.shared:  # here the order changes which leaves are read, so ignore the convention
        update_first = fault.update_first or fault.tests_window

    def search(node: TreeNode, ply: int, window: list[float], alternating_player: int) -> float:
        """`alternating_player` is the player who would move here if the turns alternated."""
        if not node.moves or ply == depth + fault.extra_plies:
            run.leaves.append(node.name)
            return read(node) * alternating_player * node.player if fault.leaves_ask else read(node)
        player = alternating_player if fault.alternates or ply == 0 else node.player
        maximises = (player == MAX) != fault.swapped
        side = MAX if maximises else MIN
        is_faulty = side in fault.by and fault.plies in ("all", "below" if ply else "root")
        keeps = fault.keeps if is_faulty else "best"
        low, high = window
        best, ties = side * (fault.start if is_faulty else -inf), []
        if fault.floor:
            best = max(best, low) if maximises else min(best, high)
        if fault.best_is_bound and ply == 0:
            narrow(window, maximises, best)
        for move, child in node.children.items():
            value = search(child, ply + 1, child_window(window, maximises, ply), -player)
            if side * value > side * best or keeps == "last":
                best, ties = value, [move]
            elif value == best and ties:
                ties.append(move)
            latest = value if fault.by_child else best
            if update_first:
                narrow(window, maximises, latest)
            if side in cuts_at and is_cutoff(window, side, latest):
                best = (high if maximises else low) if fault.ceiling else best
                break
            narrow(window, maximises, latest)
            if is_faulty and fault.first_only:
                break
        if keeps == "returns last":
            best = value
        if clamps:
            best = min(max(best, low), high)
        run.values[node.name], run.windows[node.name] = best, (window[0], window[1])
        run.ties = ties if side * best >= fault.gives_up else []  # the root is the last to return
        return best

    def child_window(window: list[float], maximises: bool, ply: int) -> list[float]:
        if fault.fresh_root and ply == 0:
            return [-inf, inf]
        if fault.parent_only:
            return [window[0], inf] if maximises else [-inf, window[1]]
        if fault.negamax != "right":  # negamax's wrong windows, written from MAX's side
            return window[::-1] if fault.negamax == "negated" else [-window[1], -window[0]]
        return window if fault.shared else window.copy()

    def narrow(window: list[float], maximises: bool, best: float) -> None:
        if fault.narrows and (best > window[0] if maximises else best < window[1]):
            window[0 if maximises else 1] = best

    def is_cutoff(window: list[float], side: Player, value: float) -> bool:
        alpha, beta = window
        passes = gt if side in fault.strict_at else tie_test
        if fault.tests_window:
            return bool(passes(alpha, beta))
        return bool(passes(value, beta) if side == MAX else passes(alpha, value))

    root = tree.initial
    first = MAX if fault.max_first else root.player
    run.value = search(root, 0, window or [-inf, inf], first)
    if fault.for_mover and (first == MAX) == fault.swapped:
        run.value = -run.value
    run.move = next(iter(run.ties or root.moves), None)
    return run


def algorithm_called(given: object) -> str:
    """`"minimax"` or `"alphabeta"`, from any usual spelling of the name or from the function."""
    name = re.sub(r"[\s_-]", "", str(getattr(given, "__name__", given))).lower()
    if name not in ("alphabeta", "minimax"):
        raise ValueError(f"algorithm must be 'minimax' or 'alphabeta', not {given!r}.")
    return name
