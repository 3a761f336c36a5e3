"""Recording max^n, and its words.

Its steps are those of minimax. But a row of a recording has room for one number, and max^n returns
a tuple. So the tuples are kept in a list, and each row holds the place of its tuple in that list.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Any

from gametree.games.game import MAX, AnyGame, Player, override
from gametree.search.base import Recursion, Result, ValueAndMove
from gametree.search.convention import Convention
from gametree.text import show_payoffs, show_turn
from gametree.trace.bounds import UNKNOWN, Bounds
from gametree.trace.narration.minimax import Listing, Narrator
from gametree.trace.node import Node
from gametree.trace.record import Recorder
from gametree.trace.recursive import RecursiveTimeline
from gametree.trace.rows import Rows
from gametree.trace.sentence import Sentence, say, several
from gametree.trace.steps import Kind, Step
from gametree.trace.timeline import Label, NodeState, Status
from gametree.trace.trace import Trace
from gametree.trace.visits import Visit, Visits


def record_search(
    search: Callable[..., Any], /, game: AnyGame, state: Any, *, max_visits: int, **options: Any
) -> Trace:
    """Run max^n, and return its trace. `gt.record` calls this."""
    if getattr(state, "players", None) and state.size > max_visits:
        raise ValueError(
            f"Max^n visits all {state.size:,} nodes, and max_visits is {max_visits:,}. Raise it."
        )
    recorder = PayoffRecorder(game, max_visits)
    with recorder.switched_on():
        result = search(game, state, **options)
    rows = Rows(recorder.packed.as_array(), recorder.moves)
    visits = PayoffVisits(Node(game, state), rows, recorder.payoffs)
    return PayoffTrace._of(PayoffTimeline(visits, result, None, MaxnNarrator(None)), None)


class PayoffRecorder(Recorder):
    def __init__(self, game: AnyGame, max_visits: int) -> None:
        super().__init__(override(game, to_move=lambda state: MAX), max_visits)  # all maximise
        self.payoffs: list[Any] = []

    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion:
        def with_place(*arguments: Any) -> ValueAndMove:
            payoffs, move = search(*arguments)
            self.payoffs.append(payoffs)
            return len(self.payoffs) - 1, move

        write_row = super().wrap(with_place, algorithm, rule)

        def with_payoffs(*arguments: Any) -> ValueAndMove:
            place, move = write_row(*arguments)
            return self.payoffs[int(place)], move

        return with_payoffs


class PayoffVisits(Visits):
    def __init__(self, root: Node, rows: Rows, payoffs: list[Any]) -> None:
        super().__init__(root, rows)
        self.payoffs = payoffs

    @cached_property
    def _recent(self) -> Callable[[int], Visit]:
        return lru_cache(maxsize=4096)(partial(PayoffVisit, self))


class PayoffVisit(Visit):
    """A visit whose `value` is a tuple. Nothing is pruned, so both its `bounds` are that tuple."""

    def __init__(self, visits: PayoffVisits, row: int) -> None:
        super().__init__(visits, row)
        self.value = visits.payoffs[int(self.value)]

    @property
    def bounds(self) -> Bounds:
        return self.value, self.value

    @cached_property
    def _after_each_child(self) -> dict[int, tuple[int | None, Bounds]]:
        best, after = self.children[0], dict[int, tuple[int | None, Bounds]]()
        for child in self.children:
            best = max(best, child, key=partial(_gain, self))  # of equals, `max` gives the first
            after[child.row] = best.row, UNKNOWN
        return after

    def __repr__(self) -> str:
        return f"<Visit {self.name}: {_payoffs(self)}>"


class MaxnNarrator(Narrator):
    title = "Maxⁿ"

    @property
    def heading(self) -> tuple[str, str]:
        return self.title, "a tie goes to the first move"

    def listing(self, player: Player) -> Listing:
        return [
            ("def value(node):", set()),
            ("  if leaf: return its payoffs", {Kind.LEAF}),
            ("  p = the player who moves", {Kind.ENTER}),
            ("  best = none", set()),
            ("  for child in node:", set()),
            ("    v = value(child)", set()),
            ("    if no best or v[p] > best[p]:", {Kind.UPDATE}),
            ("      best = v", set()),
            ("  return best", {Kind.FINISH}),
        ]

    def enter(self, step: Step) -> Sentence:
        visit = step.visit
        return say(
            "{verb} {node}, where {player} moves, and wants payoff number {place} to be highest.",
            verb="Go down to" if visit.parent else "Start at",
            node=visit,
            player=show_turn(visit.state.turn),
            place=visit.state.turn + 1,
        )

    def leaf(self, step: Step) -> Sentence:
        template = "Read the leaf {node}: its payoffs are {payoffs}."
        return say(template, node=step.visit, payoffs=_payoffs(step.visit))

    def update(self, step: Step) -> Sentence:
        visit, child = step.visit, step.child
        assert child is not None
        before = child.previous_sibling and visit.best_after(child.previous_sibling)
        if before is None:
            effect = "It is the first move, so it is the best so far."
        elif _gain(visit, child) > _gain(visit, before):
            effect = "That is more than the {other} from {before}, so {child} is the best so far."
        elif _gain(visit, child) < _gain(visit, before):
            effect = "That is less than the {other} from {before}, so {before} stays the best."
        else:
            effect = "That ties with {before}, which came first and so stays the best."
        return say(
            "Back at {node}, {child} gives {payoffs}, of which {player} gets {gain}. " + effect,
            node=visit,
            child=child,
            payoffs=_payoffs(child),
            player=show_turn(visit.state.turn),
            gain=_gain(visit, child),
            before=before,
            other=before and _gain(visit, before),
        )

    def finish(self, step: Step) -> Sentence:
        template = "Every move from {node} has been tried: {player} chooses {child}, "
        return _about_choice(template + "so {node} is worth {payoffs}.", step.visit)

    def conclusion(self, step: Step, result: Result) -> Sentence:
        template = "The search is done: {node} is worth {payoffs}, "
        return _about_choice(template + "and {player}'s best move is to {child}.", step.visit)


class PayoffTimeline(RecursiveTimeline):
    """While a node is open, it shows the payoffs of its best move so far."""

    def value_and_labels(self, step: int) -> tuple[str, tuple[Label, ...]]:
        now = self.steps[step]
        if now.kind == Kind.ENTER:
            return "", ()
        best = now.child and now.visit.best_after(now.child)
        return _payoffs(best or now.visit), ()

    def states_during(self, visit: Visit, *, is_leaf: bool) -> Iterator[NodeState]:
        for step in self.steps.of(visit):
            status: Status = "done" if step == self.last_step(visit) else "open"
            yield NodeState(step, status, self.value_and_labels(step)[0])

    def gauge(self, step: int) -> None:  # type: ignore[override]
        """A tuple has no place on a number line."""

    def outcome(self) -> list[str]:
        root, line = self.visits[0], []
        visit = root
        while chosen := visit.child_by(visit.best_move):
            line.append(chosen.move if isinstance(chosen.move, str) else chosen.name)
            visit = chosen
        return [
            f"Payoffs: {_payoffs(root)}",
            f"Best line: {', '.join(line) or 'none'}",
            f"Leaves read: {len(self.visits.leaf_rows):,}",
        ]


class PayoffTrace(Trace):
    def __repr__(self) -> str:
        outcome = f"value {_payoffs(self.visited[0])}, move {self.move!r}"
        counts = ", ".join(self.timeline.counts(len(self.timeline) - 1))
        return f"<Trace of {self.timeline.title}: {outcome}; {counts}>"


def _payoffs(visit: Any) -> str:
    return show_payoffs(visit.value)


def _gain(visit: Visit, child: Any) -> float:
    """What the player who moves at `visit` gets from one of its children."""
    gain: float = child.value[visit.state.turn]
    return gain


def _about_choice(template: str, visit: Visit) -> Sentence:
    """A sentence on the move that was chosen, and another if a different one is as good."""
    chosen = visit.child_by(visit.best_move)
    assert chosen is not None
    tied = [c for c in visit.children if c != chosen and _gain(visit, c) == _gain(visit, chosen)]
    if tied:
        template += " Moving to {tied} is just as good for {player}"
        differs = any(child.value != chosen.value for child in tied)
        template += ", but the tie matters to someone else." if differs else "."
    return say(
        template,
        node=visit,
        player=show_turn(visit.state.turn),
        child=chosen,
        payoffs=_payoffs(visit),
        tied=tied and several([child.node for child in tied], "or", "any of {count} others"),
    )
