"""The story of negamax, whose lesson is the change of sign."""

from gametree.games.game import MIN, Player
from gametree.trace.narration.alphabeta import AlphaBetaNarrator
from gametree.trace.narration.minimax import Listing
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.visits import Visit


class NegamaxNarrator(AlphaBetaNarrator):
    title = "Negamax"

    @property
    def heading(self) -> tuple[str, str]:
        return super().heading if self.driver else (self.title, "α and β are the mover's")

    def side(self, player: Player) -> int:
        return -1 if player == MIN else 1

    def listing(self, player: Player) -> Listing:
        on_cut, at_end = ("β", "α") if self.rule.fail_hard else ("v", "v")
        tested = "α" if self.rule.update_first else "v"
        cut = (f"    if {tested} {self.sign(player)} β: return {on_cut}", {Kind.CUT, Kind.TEST})
        narrow = ("    α = max(α, v)", {Kind.NARROW})
        return [
            ("def value(node, α, β):", set()),
            ("  if leaf: return the mover's value", {Kind.LEAF}),
            ("  v = −∞", {Kind.ENTER}),
            ("  for child in node:", set()),
            *self.descent(),
            *([narrow, cut] if self.rule.update_first else [cut, narrow]),
            (f"  return {at_end}", {Kind.FINISH}),
            ("# same mover again: keep the signs", set()),
        ]

    def descent(self) -> Listing:
        return [("    v = max(v, −value(child, −β, −α))", {Kind.UPDATE})]

    def enter(self, step: Step) -> Sentence:
        node = step.node
        if node._parent is None:
            return super().enter(step)
        if node.player == node._parent.player:
            change = "{player} moves again, so the window keeps its signs"
        else:
            change = "it is {player}'s turn, so the window is negated and swapped"
        alpha, beta = self.edges(node)
        template = "Go down to {node}: " + change + ", giving α = {a} and β = {b}."
        return say(template, node=node, player=node.player, a=alpha, b=beta)

    def leaf(self, step: Step) -> Sentence:
        told, node = super().leaf(step), step.node
        if node.player != MIN:
            return told
        return told + say(" For its mover, MIN, that is {value}.", value=-node.value)

    def handed_up(self, child: Visit, node: Visit) -> Sentence:
        given, taken = (self.side(visit.player) * child.value for visit in (child, node))
        same = self.side(child.player) == self.side(node.player)
        return say("{given}" if same else "{given}, negated to {taken}", given=given, taken=taken)

    def narrow(self, step: Step) -> Sentence:
        node = step.node
        if node.player != MIN:
            return super().narrow(step)
        template = "From its own side MIN is now sure of {a} or more at {node}, so α rises to {a}."
        return say(template, node=node, a=-step._window[1])

    def argument(self, node: Visit) -> Sentence:
        last = node._children[-1]
        return say(
            "For {player}, v = {v} {sign} {bound}. In MAX's numbers: {argument}",
            player=node.player,
            v=self.side(node.player) * last.value,
            sign=self.sign(node.player),
            bound=self.rival_bound(node),
            argument=super().argument(node),
        )

    def returned(self, node: Visit) -> Sentence:
        if node.player != MIN:
            return super().returned(node)
        return say("; from MIN's side it returns {value}", value=-node.value)
