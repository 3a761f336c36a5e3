"""The story of minimax. Other algorithms' narrators change only what differs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gametree.games.game import MAX, Player
from gametree.search.convention import Convention
from gametree.search.table import Entry
from gametree.trace.bounds import Bounds, as_seen
from gametree.trace.rows import Mark
from gametree.trace.sentence import Sentence, say, worth
from gametree.trace.steps import BETWEEN_PASSES, Kind, Step
from gametree.trace.visits import Visit

if TYPE_CHECKING:
    from gametree.trace.narration.drivers import Driver
    from gametree.trace.trace import Trace

Listing = list[tuple[str, set[Kind]]]
"""Lines of pseudocode, each with the kinds of step that light it."""


class Narrator:
    title = "Minimax"
    source: list[tuple[int | None, str]] | None = None
    """Real code with its line numbers, to show at every step in place of pseudocode."""

    def __init__(
        self, rule: Convention | None, *, driver: Driver | None = None, tabled: bool = False
    ) -> None:
        self.rule = rule  # None if the search has no window
        self.driver = driver
        self.tabled = tabled

    @property
    def heading(self) -> tuple[str, str]:
        """The name of the whole search, and a few words on its options."""
        if self.driver:
            return self.driver.title, f"each pass is {self.title}"
        return self.title, str(self.rule or "")

    def side(self, player: Player) -> int:
        """-1 where the algorithm's own numbers are the negatives of MAX's."""
        return 1

    def window(self, step: Step) -> Bounds | None:
        """α and β at a step, as the algorithm holds them."""
        return as_seen(step._window, self.side(step.node.player)) if self.rule else None

    def code(self, step: Step) -> tuple[list[str], int]:
        """The pseudocode that is running at a step, and the number of its current line."""
        if self.driver and step._kind in BETWEEN_PASSES:
            return self.driver.code(step)
        listing = self.listing(step.node.player)
        if self.tabled:
            listing.insert(1, ("  if the table knows: return that", {Kind.HIT}))
        lit = next(line for line, (_, kinds) in enumerate(listing) if step._kind in kinds)
        return [text for text, _ in listing], lit

    def variables(self, step: Step) -> list[tuple[str, str, bool]]:
        """For real code: each variable's name, its value, and whether this step changed it."""
        return []

    def listing(self, player: Player) -> Listing:
        pick, worst = ("max", "−∞") if player == MAX else ("min", "+∞")
        return [
            (f"def {pick}_value(node):", set()),
            ("  if leaf: return its value", {Kind.LEAF}),
            (f"  v = {worst}", {Kind.ENTER}),
            ("  for child in node:", set()),
            (f"    v = {pick}(v, value(child))", {Kind.UPDATE}),
            ("  return v", {Kind.FINISH}),
        ]

    def sentence(self, step: Step) -> Sentence:
        """What happens at a step. Each kind of step has a method of the same name."""
        teller = self.driver if step._kind in BETWEEN_PASSES else self
        told: Sentence = getattr(teller, step._kind.name.lower())(step)
        if step._index < len(step.node._trace.steps) - 1 or step._kind == Kind.LEAF:
            return told
        return (
            self.conclusion(step)
            if step._kind == Kind.FINISH
            else told + say(" ") + self.conclusion(step)
        )

    def pointer(self, step: Step) -> tuple[Visit, Sentence] | None:
        """Another visit that explains this step, and a few words for the arrow from it."""
        node = step.node
        if step._kind == Kind.HIT and (origin := _origin(node)) and origin.path != node.path:
            return origin, say("first searched here")
        return None

    def enter(self, step: Step) -> Sentence:
        node = step.node
        return say(
            "{verb} {node}, where {player} chooses the {best} value.",
            verb="Go down to" if node._parent else "Start at",
            node=node,
            player=node.player,
            best="highest" if node.player == MAX else "lowest",
        )

    def leaf(self, step: Step) -> Sentence:
        node = step.node
        if node._node._moves:
            template = "The depth limit stops the search at {node}, with an estimate of {value}."
        elif node._trace._is_tree:
            template = "Read the leaf {node}: it is worth {value}."
        else:
            template = "The game is over at {node}: it is worth {value}."
        return say(template, node=node, value=node.value)

    def hit(self, step: Step) -> Sentence:
        node, origin = step.node, _origin(step.node)
        if origin is None:
            when = "an earlier search"
        elif origin.path == node.path:
            when = "an earlier visit"
        else:
            when = "the visit to {origin}, the same position,"
        low, high = node.bounds
        return say(
            "Table hit at {node}: " + when + " showed that it is worth {worth}{enough}.",
            node=node,
            origin=origin,
            worth=worth(node.bounds),
            enough="" if low == high else ", which is outside the window",
        )

    def update(self, step: Step) -> Sentence:
        node, child = step.node, step._child
        assert child is not None
        best = node._best_after(child)
        assert best is not None
        if best != child:
            effect = "which is no better for {player}, so v stays {v}"
        elif child._elder and node._best_after(child._elder):
            effect = "which is better for {player}, so v becomes {v}"
        else:
            effect = "the first value for {player} to consider, so v = {v}"
        return say(
            "Back at {node}, {child} gives {value}{caveat}, " + effect + ".",
            node=node,
            child=child,
            value=self.handed_up(child, node),
            caveat="" if child.bounds == (child.value, child.value) else " (only a bound)",
            player=node.player,
            v=self.side(node.player) * best.value,
        )

    def handed_up(self, child: Visit, node: Visit) -> Sentence:
        """A child's value, as its parent receives it."""
        return say("{value}", value=child.value)

    def finish(self, step: Step) -> Sentence:
        node = step.node
        return say(
            "Every move from {node} has been tried: it is worth {worth}{returned}.",
            node=node,
            worth=worth(node.bounds),
            returned=self.returned(node),
        )

    def returned(self, node: Visit) -> Sentence:
        """A remark on the value that a node returns, where that is not plain from its bounds."""
        return Sentence()

    def conclusion(self, step: Step) -> Sentence:
        trace, (low, high) = step.node._trace, step._bounds
        done = say(
            "The search is done: {root} is worth {worth}", root=step.node, worth=worth((low, high))
        )
        if trace.move is None or low < high:
            return done + say(".")
        template = ", and {player}'s best move is {move}."
        return done + say(template, player=step.node.player, move=chosen_move(trace))


def _origin(hit: Visit) -> Visit | None:
    """The visit that first searched the position which the table answered for."""
    origin = hit._trace._rows.noted(Entry)[hit._row].origin
    return hit._trace._visit(origin.row) if isinstance(origin, Mark) else None


def chosen_move(trace: Trace) -> Sentence:
    template = "to {child}" if trace._is_tree else "{move}"
    return say(template, child=trace._root._child(trace.move), move=str(trace.move))
