"""The words for NegaScout: the null-window test, and the search that follows if it is passed."""

from gametree.text import is_null
from gametree.trace.narration.minimax import Listing
from gametree.trace.narration.negamax import NegamaxNarrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.visits import Visit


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
        visit, parent = step.visit, step.visit.parent
        if parent is None or not _follows_first_move(visit):
            return super().enter(step)
        if _is_second_search(visit):
            template = "Search {node} again, now with the full window: α = {a} and β = {b}."
        else:
            template = (
                "Test {node} with a null window, α = {a} and β = {b}. "
                "It only asks whether this move beats what {player} already has."
            )
        alpha, beta = self.edges(visit)
        return say(template, node=visit, a=alpha, b=beta, player=parent.player)

    def update(self, step: Step) -> Sentence:
        sentence, child = super().update(step), step.child
        assert child is not None
        is_test = child.child_rows and _follows_first_move(child) and not _is_second_search(child)
        if is_test and step.visit.best_after(child) != child:
            sentence += say(" {child} fails the test, and is not searched again.", child=child)
        return sentence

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


def _follows_first_move(visit: Visit) -> bool:
    """Whether this is a later move of a parent that has a real window, so that it gets a test."""
    parent = visit.parent
    return bool(parent and visit.previous_sibling and not is_null((parent.alpha, parent.beta)))


def _is_second_search(visit: Visit) -> bool:
    previous = visit.previous_sibling
    return previous is not None and previous.path == visit.path
