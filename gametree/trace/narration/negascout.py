"""The story of NegaScout: the null-window test, and the search that follows if it is passed."""

from gametree.text import is_null
from gametree.trace.narration.minimax import Listing
from gametree.trace.narration.negamax import NegamaxNarrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step


class NegaScoutNarrator(NegamaxNarrator):
    title = "NegaScout"

    def descent(self) -> Listing:
        return [
            ("    b = β if first child else α + ε", set()),
            ("    t = −value(child, −b, −α)", set()),
            ("    if b ≤ t < β and not a leaf:", set()),
            ("      t = −value(child, −β, −α)", {Kind.RETRY}),
            ("    v = max(v, t)", {Kind.UPDATE}),
        ]

    def enter(self, step: Step) -> Sentence:
        node, parent, elder = step.node, step.node._parent, step.node._elder
        if parent is None or elder is None or is_null((parent.alpha, parent.beta)):
            return super().enter(step)
        if elder.path == node.path:
            template = "Search {node} again, now with the full window: α = {a} and β = {b}."
        else:
            template = (
                "Test {node} with a null window, α = {a} and β = {b}. "
                "It only asks whether this move beats what {player} already has."
            )
        alpha, beta = self.edges(node)
        return say(template, node=node, a=alpha, b=beta, player=parent.player)

    def retry(self, step: Step) -> Sentence:
        node, child = step.node, step._child
        assert child is not None
        return say(
            "Back at {node}, {child} passes the test with {value}. That is better for {player}, "
            "but a null window does not promise to say by how much, so it is searched again.",
            node=node,
            child=child,
            value=self.handed_up(child, node),
            player=node.player,
        )
