"""The story of alpha-beta, under each convention."""

from math import inf

from gametree.games.game import MAX, Player
from gametree.search.convention import Convention
from gametree.text import is_null, show_window
from gametree.trace.bounds import as_seen
from gametree.trace.cutoff import Cutoff
from gametree.trace.narration.minimax import Listing, Narrator
from gametree.trace.node import Node
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.visits import Visit


class AlphaBetaNarrator(Narrator):
    title = "Alpha-beta"
    rule: Convention

    def listing(self, player: Player) -> Listing:
        pick, worst, own, other = ("max", "−∞", "α", "β")
        if player != MAX:
            pick, worst, own, other = ("min", "+∞", "β", "α")
        test = f"{own if self.rule.update_first else 'v'} {self.sign(player)} {other}"
        on_cut, at_end = (other, own) if self.rule.fail_hard else ("v", "v")
        cut = (f"    if {test}: return {on_cut}", {Kind.CUT, Kind.TEST})
        narrow = (f"    {own} = {pick}({own}, v)", {Kind.NARROW})
        return [
            (f"def {pick}_value(node, α, β):", set()),
            ("  if leaf: return its value", {Kind.LEAF}),
            (f"  v = {worst}", {Kind.ENTER}),
            ("  for child in node:", set()),
            (f"    v = {pick}(v, value(child, α, β))", {Kind.UPDATE}),
            *([narrow, cut] if self.rule.update_first else [cut, narrow]),
            (f"  return {at_end}", {Kind.FINISH}),
        ]

    def sign(self, player: Player) -> str:
        """The comparison in a player's test."""
        return ("≥≤" if self.rule.prune_ties else "><")[player * self.side(player) != MAX]

    def pointer(self, step: Step) -> tuple[Visit, Sentence] | None:
        node = step.node
        if step._kind != Kind.CUT or (cause := Cutoff(node).cause) is None:
            return super().pointer(step)
        return cause, say("{bound} came from {cause}", bound=self.rival_bound(node), cause=cause)

    def edges(self, node: Visit) -> tuple[str, str]:
        """α and β on entry, as the algorithm holds them."""
        return show_window(as_seen((node.alpha, node.beta), self.side(node.player)))

    def rival_bound(self, node: Visit) -> str:
        """The bound that a node tests against: `β = 6`."""
        alpha, beta = self.edges(node)
        return f"β = {beta}" if node.player * self.side(node.player) == MAX else f"α = {alpha}"

    def enter(self, step: Step) -> Sentence:
        node = step.node
        if node._parent:
            template = "Go down to {node}, where {player} chooses, with α = {a} and β = {b}."
        elif (node.alpha, node.beta) != (-inf, inf):
            template = "Start at {node}, where {player} chooses, with α = {a} and β = {b}."
        else:
            template = (
                "Start at {node}, where {player} chooses; "
                "neither player is sure of anything yet, so α = {a} and β = {b}."
            )
        alpha, beta = self.edges(node)
        return say(template, node=node, player=node.player, a=alpha, b=beta)

    def narrow(self, step: Step) -> Sentence:
        if step.node.player == MAX:
            template = "MAX is now sure of {a} or more at {node}, so α rises to {a}."
        else:
            template = "MIN is now sure of {b} or less at {node}, so β falls to {b}."
        alpha, beta = step._window
        return say(template, node=step.node, a=alpha, b=beta)

    def cut(self, step: Step) -> Sentence:
        node, pruned = step.node, Cutoff(step.node).pruned
        return say(
            "Cut at {node}. {argument}, whatever {pruned} {be} worth{returned}.",
            node=node,
            argument=self.argument(node),
            pruned=several(pruned),
            be="is" if len(pruned) == 1 else "are",
            returned=self.returned(node),
        )

    def test(self, step: Step) -> Sentence:
        node = step.node
        assert step._child is not None
        return say(
            "The test succeeds at {node} ({v} {sign} {bound}), "
            "but that was its last move, so nothing is pruned{returned}.",
            node=node,
            v=self.side(node.player) * step._child.value,
            sign=self.sign(node.player),
            bound=self.rival_bound(node),
            returned=self.returned(node),
        )

    def argument(self, node: Visit) -> Sentence:
        """Why the rest of a node's moves do not matter."""
        low, high = node.bounds
        if node.player == MAX:
            bound, has = node.beta, say("MAX can already get {v} or more at {n}", v=low, n=node)
        else:
            bound, has = node.alpha, say("MIN can already hold {n} to {v} or less", v=high, n=node)
        cutoff = Cutoff(node)
        if cutoff.cause and cutoff.cause.player != node.player:
            template = (
                "{has}. {rival} is sure of {bound} at {cause} by moving to {source}, "
                "so {node} cannot change the result"
            )
        elif cutoff.cause:
            template = (
                "{has}. The test from {cause} only asks for yes or no, and that settles {node}"
            )
        elif is_null((node.alpha, node.beta)):
            template = "{has}. This pass only asks for yes or no, and that settles {node}"
        elif abs(bound) == inf:
            template = "{has}, and nothing can beat that"
        else:
            template = "{has}, which is outside the window that the search was given"
        return say(
            template,
            has=has,
            rival=Player(-node.player),
            bound=bound,
            cause=cutoff.cause,
            source=cutoff._source,
            node=node,
        )

    def returned(self, node: Visit) -> Sentence:
        if self.rule.fail_hard and node.value not in node.bounds:
            return say("; fail-hard returns the edge of the window, {v}", v=node.value)
        return Sentence()


def several(nodes: list[Node]) -> Sentence:
    if len(nodes) > 3:
        return say("its other {count} moves", count=len(nodes))
    template = ["{a}", "{a} and {b}", "{a}, {b} and {c}"][len(nodes) - 1]
    return say(template, **dict(zip("abc", nodes, strict=False)))
