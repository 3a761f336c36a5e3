"""The story of minimax. Other algorithms' narrators change only what differs."""

from math import inf

from gametree.games.game import MAX, Player
from gametree.search.convention import Convention
from gametree.trace.bounds import Bounds
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.visit import Visit

Listing = list[tuple[str, set[Kind]]]
"""Lines of pseudocode, each with the kinds of step that light it."""


class Narrator:
    title = "Minimax"

    def __init__(self, rule: Convention | None) -> None:
        self.rule = rule

    @property
    def subtitle(self) -> str:
        return str(self.rule or "")

    def code(self, step: Step) -> tuple[list[str], int]:
        """The pseudocode that is running at a step, and the number of its current line."""
        listing = self.listing(step.node.player)
        lit = next(line for line, (_, kinds) in enumerate(listing) if step._kind in kinds)
        return [text for text, _ in listing], lit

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
        told: Sentence = getattr(self, step._kind.name.lower())(step)
        if step._kind in (Kind.CUT, Kind.TEST) and step.node._parent is None:
            return told + say(" ") + self.conclusion(step.node)
        return told

    def pointer(self, step: Step) -> tuple[Visit, Sentence] | None:
        """Another visit that explains this step, and a few words for the arrow from it."""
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

    def update(self, step: Step) -> Sentence:
        node, child = step.node, step._child
        assert child is not None
        best = node._best_after(child)
        if best != child:
            effect = "which is no better for {player}, so v stays {v}"
        elif child._row == node._row + 1:
            effect = "the first value for {player} to consider, so v = {v}"
        else:
            effect = "which is better for {player}, so v becomes {v}"
        return say(
            "Back at {node}, {child} gives {value}{caveat}, " + effect + ".",
            node=node,
            child=child,
            value=child.value,
            caveat="" if child.bounds == (child.value, child.value) else " (only a bound)",
            player=node.player,
            v=best.value,
        )

    def finish(self, step: Step) -> Sentence:
        node = step.node
        if node._parent is None:
            return self.conclusion(node)
        return say(
            "Every move from {node} has been tried: it is worth {worth}{returned}.",
            node=node,
            worth=worth(node.bounds),
            returned=self.returned(node),
        )

    def returned(self, node: Visit) -> Sentence:
        """A remark on the value that a node returns, where that is not plain from its bounds."""
        return Sentence()

    def conclusion(self, root: Visit) -> Sentence:
        return say(
            "The search is done: {root} is worth {worth}, and {player}'s best move is {move}.",
            root=root,
            worth=worth(root.bounds),
            player=root.player,
            move=say(
                "to {child}" if root._trace._is_tree else "{move}",
                child=root._node._child(root._best_move),
                move=str(root._best_move),
            ),
        )


def worth(bounds: Bounds) -> Sentence:
    """`3`, `at most 2`, `at least 7` or `between 2 and 5`."""
    low, high = bounds
    if low == high:
        template = "{low}"
    elif low == -inf:
        template = "at most {high}"
    else:
        template = "at least {low}" if high == inf else "between {low} and {high}"
    return say(template, low=low, high=high)
