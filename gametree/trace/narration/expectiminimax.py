"""The words for expectiminimax: those for minimax, with an average wherever CHANCE moves."""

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
        if step.visit.player != CHANCE:
            return super().enter(step)
        return say(
            "{verb} {node}, where nobody chooses: each outcome counts by its probability.",
            verb="Go down to" if step.visit.parent else "Start at",
            node=step.visit,
        )

    def update(self, step: Step) -> Sentence:
        visit, child = step.visit, step.child
        if visit.player != CHANCE or child is None:
            return super().update(step)
        seen = [other for other in visit.children if other.row <= child.row]
        return say(
            "Back at {node}, {child} gives {value} with probability {p}, so the sum is now {v}.",
            node=visit,
            child=child,
            value=child.value,
            p=show_chance(child.node.probability or 0),
            v=sum(p * other.value for other in seen if (p := other.node.probability)),
        )

    def finish(self, step: Step) -> Sentence:
        if step.visit.player != CHANCE:
            return super().finish(step)
        template = "Every outcome at {node} is counted: on average it is worth {value}."
        return say(template, node=step.visit, value=step.visit.value)
