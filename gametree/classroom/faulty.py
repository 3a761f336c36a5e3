"""Alpha-beta with a switch for each way of getting it wrong. `mistakes` names the settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from operator import ge, gt
from typing import Any

from gametree.games.game import MAX, MIN, Player
from gametree.games.tree import Tree, TreeNode
from gametree.search.convention import Convention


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


@dataclass
class Run:
    """What a simulated search did. Nodes go by name, so a tree's names must all differ."""

    value: float = 0
    move: Any = None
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
) -> Run:
    """Search with a fault: by alpha-beta under `rule`, or by minimax if that is `None`.

    `worth` gives the leaves other values than their own.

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

    def search(node: TreeNode, ply: int, window: list[float]) -> tuple[float, Any]:
        if not node.moves or ply == depth:
            run.leaves.append(node.name)
            return read(node), None
        maximises = (node.player == MAX) != fault.swapped
        tests = (MAX if maximises else MIN) in cuts_at
        low, high = window
        best, choice = -inf if maximises else inf, node.moves[0]
        for move, child in node.children.items():
            value, _ = search(child, ply + 1, handed_down(window, maximises, ply))
            if value > best if maximises else value < best:
                best, choice = value, move
            if update_first:
                narrow(window, maximises, best)
            if tests and succeeds(window, maximises, best):
                break
            narrow(window, maximises, best)
        if clamps:
            best = min(max(best, low), high)
        run.values[node.name], run.windows[node.name] = best, (window[0], window[1])
        return best, choice

    def handed_down(window: list[float], maximises: bool, ply: int) -> list[float]:
        if fault.fresh_root and ply == 0:
            return [-inf, inf]
        if fault.parent_only:
            return [window[0], inf] if maximises else [-inf, window[1]]
        return window if fault.shared else window.copy()

    def narrow(window: list[float], maximises: bool, best: float) -> None:
        if fault.narrows and (best > window[0] if maximises else best < window[1]):
            window[0 if maximises else 1] = best

    def succeeds(window: list[float], maximises: bool, best: float) -> bool:
        alpha, beta = window
        if fault.tests_window:
            return bool(reaches(alpha, beta))
        return bool(reaches(best, beta) if maximises else reaches(alpha, best))

    run.value, run.move = search(tree.initial, 0, [-inf, inf])
    return run
