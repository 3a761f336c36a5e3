"""The words for expectiminimax: those for minimax, with an average wherever CHANCE moves."""

from gametree.games.game import CHANCE, Player
from gametree.text import show_chance, show_number
from gametree.trace.narration.minimax import Listing, Narrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.timeline import Label
from gametree.trace.visits import Visit

MOST_TERMS = 4  # of a sum that is written out; a longer one starts from the sum so far


class ChanceNarrator(Narrator):
    title = "Expectiminimax"

    def listing(self, player: Player) -> Listing:
        if player != CHANCE:
            return super().listing(player)
        return [
            *self.value_function("node"),
            ("def chance_value(node):", set()),
            ("  v = 0", {Kind.ENTER}),
            ("  for child, p in node:", set()),
            ("    v = v + p × value(child)", {Kind.UPDATE}),
            ("  return v", {Kind.FINISH}),
        ]

    def value_function(self, parameters: str) -> Listing:
        return [*super().value_function(parameters), ("  otherwise: use chance_value", set())]

    def more_labels(self, step: Step) -> tuple[Label, ...]:
        if step.visit.player != CHANCE or step.kind not in (Kind.ENTER, Kind.UPDATE):
            return ()
        return (Label("sum", show_number(_weighted_sum(_outcomes_so_far(step)))),)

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
        seen = _outcomes_so_far(step)
        terms = [_term(outcome) for outcome in seen]
        if len(terms) > MOST_TERMS:
            terms[:-1] = [show_number(_weighted_sum(seen[:-1]))]
        return say(
            "Back at {node}, {child} gives {value} with probability {p}, "
            "so the sum is now {terms} = {v}.",
            node=visit,
            child=child,
            value=child.value,
            p=show_chance(child.node.probability or 0),
            terms=" + ".join(terms),
            v=_weighted_sum(seen),
        )

    def finish(self, step: Step) -> Sentence:
        if step.visit.player != CHANCE:
            return super().finish(step)
        template = "Every outcome at {node} is counted: on average it is worth {value}."
        return say(template, node=step.visit, value=step.visit.value)


def _outcomes_so_far(step: Step) -> list[Visit]:
    return [other for other in step.visit.children if step.child and other.row <= step.child.row]


def _weighted_sum(outcomes: list[Visit]) -> float:
    return sum(p * outcome.value for outcome in outcomes if (p := outcome.node.probability))


def _term(outcome: Visit) -> str:
    """One outcome's share of the sum, such as `1/2 × (−3)`."""
    value = show_number(outcome.value)
    chance = show_chance(outcome.node.probability or 0)
    return f"{chance} × ({value})" if outcome.value < 0 else f"{chance} × {value}"
