"""The first step at which a student's search and the right one part."""

from math import isnan
from typing import NamedTuple

from gametree.games.game import MIN
from gametree.text import show_number
from gametree.trace.trace import Trace
from gametree.trace.visit import Visit


class Divergence(NamedTuple):
    their_step: int
    right_step: int
    sentence: str = ""  # none if they part only in the final answer, or by an error


def find_divergence(theirs: Trace, right: Trace) -> Divergence:
    """Nodes are matched by path, so to try the moves in another order is not yet to part."""
    rights = {visit.path: visit for visit in right.visited}
    searched = {leaf.path[:ply] for leaf in theirs.leaves for ply in range(len(leaf.path) + 1)}
    entered = {visit.path for visit in theirs.visited}
    error = getattr(theirs, "error", None)
    divergences = []
    for visit in theirs.visited:
        if (counterpart := rights.get(visit.path)) is None:
            if visit.path in searched and (above := rights.get(visit.path[:-1])):
                said = f"the right search returns from {above.name}, and yours goes on to"
                divergences.append(Divergence(_first(visit), _last(above), f"{said} {visit.name}"))
        elif error and error.path[: len(visit.path)] == visit.path:
            continue  # it never returned from here
        elif missed := [child for child in counterpart._children if child.path not in entered]:
            said = f"yours returns from {visit.name}, and the right search goes on to"
            divergences.append(
                Divergence(_last(visit), _first(missed[0]), f"{said} {missed[0].name}")
            )
        elif visit.path and not _agree(visit, counterpart):
            values = (
                f"{show_number(visit.value)}, and the right search {show_number(counterpart.value)}"
            )
            said = f"for {visit.name}, yours gets {values}"
            divergences.append(Divergence(_last(visit), _last(counterpart), said))
    if divergences:
        first = min(
            divergences, key=lambda divergence: (divergence.their_step, divergence.right_step)
        )
        return first._replace(sentence=f"They part here: {first.sentence}.")
    there = rights.get(error.path) if error else None
    return Divergence(len(theirs.steps) - 1, _first(there) if there else len(right.steps) - 1)


def _agree(visit: Visit, right: Visit) -> bool:
    """All values beyond one edge of the window say the same, and negamax turns MIN's round."""

    def clamped(value: float) -> float:
        return min(max(value, right.alpha), right.beta)

    readings = (visit.value, -visit.value) if right.player == MIN else (visit.value,)
    return isnan(visit.value) or clamped(right.value) in map(clamped, readings)


def _first(visit: Visit) -> int:
    return int(visit._trace.steps._first[visit._row])


def _last(visit: Visit) -> int:
    return int(visit._trace.steps._last[visit._row])
