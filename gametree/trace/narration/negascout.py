"""The words for NegaScout: the null-window test, and the search that follows if it is passed."""

from gametree.text import is_null
from gametree.trace.narration.minimax import Listing
from gametree.trace.narration.negamax import NegamaxNarrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step


class NegaScoutNarrator(NegamaxNarrator):
    title = "NegaScout"

    def loop_body(self) -> Listing:
        return [
            ("    b = β if first child else α + ε", set()),
            ("    t = −value(child, −b, −α)", set()),
            ("    if b ≤ t < β and not a leaf:", set()),
            ("      t = −value(child, −β, −α)", {Kind.RETRY}),
            ("    v = max(v, t)", {Kind.UPDATE}),
        ]

    def enter(self, step: Step) -> Sentence:
        visit, parent, previous = step.visit, step.visit.parent, step.visit.previous_sibling
        if parent is None or previous is None or is_null((parent.alpha, parent.beta)):
            return super().enter(step)
        if previous.path == visit.path:
            template = "Search {node} again, now with the full window: α = {a} and β = {b}."
        else:
            template = (
                "Test {node} with a null window, α = {a} and β = {b}. "
                "It only asks whether this move beats what {player} already has."
            )
        alpha, beta = self.edges(visit)
        return say(template, node=visit, a=alpha, b=beta, player=parent.player)

    def retry(self, step: Step) -> Sentence:
        visit, child = step.visit, step.child
        assert child is not None
        return say(
            "Back at {node}, {child} passes the test with {value}. That is better for {player}, "
            "but a null window does not promise to say by how much, so it is searched again.",
            node=visit,
            child=child,
            value=self.received(child, visit),
            player=visit.player,
        )
