"""The one catalogue of mistakes, for traces by hand and for code.

A mistake is recognised by behaviour: the work matches what `simulate` does with one of its forms.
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

    cuts_at: tuple[Player, ...] = (MAX, MIN)  # whose nodes make the test
    narrows: bool = True  # α and β are updated
    other_ties: bool = False  # the convention's rule for ties is reversed
    tests_window: bool = False  # the test is α ≥ β, and not v against the bound
    update_first: bool = False  # α or β moves before the test, whatever the convention says
    parent_only: bool = False  # a child is given its parent's own bound, and not the other
    fresh_root: bool = False  # each child of the root is given (−∞, +∞)
    shared: bool = False  # there is one α and one β for the whole search
    swapped: bool = False  # MAX minimises and MIN maximises

    # Only code does the rest. The first three slips are made `by` some players, on some `plies`.
    start: float = -inf  # the best value before any child, from the chooser's side
    keeps: Literal["best", "returns last", "last"] = "best"  # "last" also cuts on the last value
    first_only: bool = False
    by: tuple[Player, ...] = (MAX, MIN)
    plies: Literal["all", "root", "below"] = "all"
    any_tie: bool = False  # any move will do whose result equals the best, be it only a bound
    gives_up: float = -inf  # no move is chosen if the root is worth less than this to its mover
    negamax: Literal["right", "negated", "unchanged"] = "right"  # the window that is passed down
    max_first: bool = False  # the root is taken for MAX
    alternates: bool = False  # the player is flipped at each ply...
    leaves_ask: bool = False  # ...but a negamax leaf takes its sign from the game
    extra_plies: int = 0

    # Habits that are no mistake by themselves, but change what a mistake does.
    strict_at: tuple[Player, ...] = ()  # whose nodes do not cut on a tie
    by_child: bool = False  # the test and the window go by the child's value, and not by the best
    best_is_bound: bool = False  # the root's best value serves as its α from the start
    floor: bool = False  # a node returns no less than the bound that its player came with
    ceiling: bool = False  # a cut returns the bound, and not the value that passed it
    for_mover: bool = False  # the root's value is given from its mover's side


@dataclass
class Run:
    """What a simulated search did. Nodes go by name, so a tree's names must all differ."""

    value: float = 0
    move: Any = None
    ties: list[Any] = field(default_factory=list)  # the root's moves that gave its best value
    leaves: list[str] = field(default_factory=list)  # in the order of reading
    values: dict[str, float] = field(default_factory=dict)  # what each inner node returned
    windows: dict[str, tuple[float, float]] = field(default_factory=dict)  # its α and β by then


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

    `worth` gives the leaves other values than their own. `window` is the root's α and β, and
    is changed in place.

    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> len(simulate(tree, Fault(), Convention()).leaves)
    7
    >>> simulate(tree, Fault(swapped=True), None).value
    6
    """
    run, read = Run(), worth or tree.evaluate
    cuts_at = fault.cuts_at if rule else ()
    reaches = ge if rule and rule.prune_ties != fault.other_ties else gt
    clamps = rule and rule.fail_hard and not fault.other_ties
    update_first = fault.update_first or fault.tests_window or (rule and rule.update_first)
    if fault.shared:  # here the order changes what is read, so the convention has no say
        update_first = fault.update_first or fault.tests_window

    def search(node: TreeNode, ply: int, window: list[float], due: int) -> float:
        """`due` is the player who would move if turns alternated."""
        if not node.moves or ply == depth + fault.extra_plies:
            run.leaves.append(node.name)
            return read(node) * due * node.player if fault.leaves_ask else read(node)
        player = due if fault.alternates or ply == 0 else node.player
        maximises = (player == MAX) != fault.swapped
        side = MAX if maximises else MIN
        slips = side in fault.by and fault.plies in ("all", "below" if ply else "root")
        keeps = fault.keeps if slips else "best"
        low, high = window
        best, ties = side * (fault.start if slips else -inf), []
        if fault.floor:
            best = max(best, low) if maximises else min(best, high)
        if fault.best_is_bound and ply == 0:
            narrow(window, maximises, best)
        for move, child in node.children.items():
            value = search(child, ply + 1, handed_down(window, maximises, ply), -player)
            if side * value > side * best or keeps == "last":
                best, ties = value, [move]
            elif value == best and ties:
                ties.append(move)
            latest = value if fault.by_child else best
            if update_first:
                narrow(window, maximises, latest)
            if side in cuts_at and succeeds(window, side, latest):
                best = (high if maximises else low) if fault.ceiling else best
                break
            narrow(window, maximises, latest)
            if slips and fault.first_only:
                break
        if keeps == "returns last":
            best = value
        if clamps:
            best = min(max(best, low), high)
        run.values[node.name], run.windows[node.name] = best, (window[0], window[1])
        run.ties = ties if side * best >= fault.gives_up else []  # the root is the last to return
        return best

    def handed_down(window: list[float], maximises: bool, ply: int) -> list[float]:
        if fault.fresh_root and ply == 0:
            return [-inf, inf]
        if fault.parent_only:
            return [window[0], inf] if maximises else [-inf, window[1]]
        if fault.negamax != "right":  # the same windows, as MAX sees them
            return window[::-1] if fault.negamax == "negated" else [-window[1], -window[0]]
        return window if fault.shared else window.copy()

    def narrow(window: list[float], maximises: bool, best: float) -> None:
        if fault.narrows and (best > window[0] if maximises else best < window[1]):
            window[0 if maximises else 1] = best

    def succeeds(window: list[float], side: Player, value: float) -> bool:
        alpha, beta = window
        passes = gt if side in fault.strict_at else reaches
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
    """Which of the two searches that are set as work is meant, however its name is written."""
    name = re.sub(r"[\s_-]", "", str(getattr(given, "__name__", given))).lower()
    if name not in ("alphabeta", "minimax"):
        raise ValueError(f"algorithm must be 'minimax' or 'alphabeta', not {given!r}.")
    return name


@dataclass(frozen=True)
class Mistake:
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


def _anywhere(slip: Fault) -> tuple[Fault, ...]:
    """Code often has one loop for MAX, one for MIN and one for the root, and any can slip."""
    players = ((MAX, MIN), (MAX,), (MIN,))
    return (
        *(replace(slip, by=by) for by in players),
        *(replace(slip, by=by, plies="below") for by in players),
        replace(slip, plies="root"),
    )


# Only code makes these. A new form needs a switch in `Fault`.
IN_CODE = {
    "best-starts-at-zero": Mistake(
        "The best value starts at 0",
        "A node can return 0 although none of its moves is worth 0.",
        "What does your function return when every move is bad for the player who chooses?",
        (
            *_anywhere(Fault(start=0)),
            Fault(start=0, best_is_bound=True),
            Fault(start=0, best_is_bound=True, plies="root"),
        ),
    ),
    "returns-last": Mistake(
        "The last value is returned",
        "A node returns the value of the last child that it looked at, and not the best one.",
        "Which variable holds the best value so far, and which one is returned?",
        _anywhere(Fault(keeps="returns last")) + _anywhere(Fault(keeps="last")),
    ),
    "return-in-loop": Mistake(
        "Only the first move is tried",
        "A node returns after its first child, so the other moves are never compared with it.",
        "Is every move tried? If there is a loop over them, what ends it?",
        _anywhere(Fault(first_only=True)),
    ),
    "returns-move": Mistake(
        "A move is returned for a value",
        "A node hands its parent a move, where the parent needs a value to compare.",
        "What does the recursive call return, and what does its caller do with that?",
    ),  # a simulation has no use for a move as a value, so `naming` tries this one out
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

# No simulation gives these.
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
