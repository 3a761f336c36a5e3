"""The story of expectiminimax: minimax's, with an average wherever CHANCE moves."""

from gametree.games.game import CHANCE, Player
from gametree.text import show_chance
from gametree.trace.narration.minimax import Listing, Narrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step


class ChanceNarrator(Narrator):
    title = "Expectiminimax"

    def listing(self, player: Player) -> Listing:
        if player != CHANCE:
            return super().listing(player)
        return [
            ("def chance_value(node):", set()),
            ("  if leaf: return its value", {Kind.LEAF}),
            ("  v = 0", {Kind.ENTER}),
            ("  for child, p in node:", set()),
            ("    v = v + p × value(child)", {Kind.UPDATE}),
            ("  return v", {Kind.FINISH}),
        ]

    def enter(self, step: Step) -> Sentence:
        if step.node.player != CHANCE:
            return super().enter(step)
        return say(
            "{verb} {node}, where nobody chooses: each outcome counts by its probability.",
            verb="Go down to" if step.node._parent else "Start at",
            node=step.node,
        )

    def update(self, step: Step) -> Sentence:
        node, child = step.node, step._child
        if node.player != CHANCE or child is None:
            return super().update(step)
        seen = [other for other in node._children if other._row <= child._row]
        return say(
            "Back at {node}, {child} gives {value} with probability {p}, so the sum is now {v}.",
            node=node,
            child=child,
            value=child.value,
            p=show_chance(child._node._chance or 0),
            v=sum(p * other.value for other in seen if (p := other._node._chance)),
        )

    def finish(self, step: Step) -> Sentence:
        if step.node.player != CHANCE:
            return super().finish(step)
        template = "Every outcome at {node} is counted: on average it is worth {value}."
        return say(template, node=step.node, value=step.node.value)
