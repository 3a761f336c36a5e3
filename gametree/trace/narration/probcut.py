"""The story of ProbCut, which has to keep its bets apart from its proofs."""

from math import inf

from gametree.games.game import MAX, Player
from gametree.search.base import PROBE
from gametree.text import show_count
from gametree.trace.cutoff import Cutoff
from gametree.trace.narration.minimax import Listing, chosen_move
from gametree.trace.narration.negamax import NegamaxNarrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.visits import Visit

BETS = ["    if v' ≫ β: return β  # a bet", "    if v' ≪ α: return α  # a bet"]


class ProbCutNarrator(NegamaxNarrator):
    title = "ProbCut"

    def listing(self, player: Player) -> Listing:
        plain = super().listing(player)
        probing: Listing = [
            ("  for each shallow depth:", set()),
            ("    v' = predict(shallow value)", {Kind.PROBED}),
            *((line, set()) for line in BETS),
        ]
        return [*plain[:2], *probing, *plain[2:-1]]

    def code(self, step: Step) -> tuple[list[str], int]:
        lines, lit = super().code(step)
        if step._kind == Kind.CUT and _is_bet(step.node):
            lit = lines.index(BETS[not _bets_high(step.node)])
        return lines, lit

    def pointer(self, step: Step) -> tuple[Visit, Sentence] | None:
        return None if _is_bet(step.node) else super().pointer(step)

    def enter(self, step: Step) -> Sentence:
        node = step.node
        if node._parent is None or node._move is not PROBE:
            return super().enter(step)
        return say(
            "Probe {node}: search it only {shallow} deep instead of {deep}, with a null window, "
            "to see whether its value is likely to fall outside α and β.",
            node=node,
            shallow=show_count(int(node._depth), "ply", "plies"),
            deep=node._parent._depth,
        )

    def leaf(self, step: Step) -> Sentence:
        if step.node._move is not PROBE:
            return super().leaf(step)
        template = "Probe {node} in the cheapest way, by its own estimate: {value} for MAX."
        return say(template, node=step.node, value=step.node.value)

    def probed(self, step: Step) -> Sentence:
        node, probe = step.node, step._child
        assert probe is not None
        side = self.side(node.player)
        said = say(
            "The probe of {node} gives {value} for {player}.",
            node=node,
            value=side * probe.value,
            player=node.player,
        )
        if not (_is_bet(node) and probe._row == node._child_rows[-1]):
            return say("{said} That is too close to call.", said=said)
        mark = probe.beta if probe.value >= probe.beta else probe.alpha  # the edge that it crossed
        return say(
            "{said} A bet needs {reach} {mark}: from there, the fit expects a full search to end "
            "outside the window, with a margin for error.",
            said=said,
            reach="at least" if _bets_high(node) else "at most",
            mark=side * mark,
        )

    def cut(self, step: Step) -> Sentence:
        if not _is_bet(step.node):
            return super().cut(step)
        return say(
            "Cut at {node}. A full search would probably give {side}, so it is skipped. "
            "This is a bet, not a proof: nothing is known for certain about {node}.",
            node=step.node,
            side="β or more" if _bets_high(step.node) else "α or less",
        )

    def argument(self, node: Visit) -> Sentence:
        heir = Cutoff(node)._heir
        in_probe = heir is not None and heir._move is PROBE
        if not in_probe and not _has_bets(node._trace._passes[0], before=node._end):
            return super().argument(node)
        return say(
            "For {player}, v = {v} ≥ {bound}, which settles {node} {how}",
            player=node.player,
            v=self.side(node.player) * node.value,
            bound=self.rival_bound(node),
            node=node,
            how="for this probe" if in_probe else "if the bets so far are right",
        )

    def handed_up(self, child: Visit, node: Visit) -> Sentence:
        value = super().handed_up(child, node)
        return value if _is_proved(child) else say("by a bet {value}", value=value)

    def narrow(self, step: Step) -> Sentence:
        if step._child is None or _is_proved(step._child):
            return super().narrow(step)
        template = "{player} now counts on {a} or more at {node}, so α rises to {a}."
        node = step.node
        return say(
            template, player=node.player, node=node, a=self.side(node.player) * step._child.value
        )

    def hit(self, step: Step) -> Sentence:
        if _is_proved(step.node):
            return super().hit(step)
        template = "Table hit at {node}: an earlier visit gave {v}, which may rest on bets."
        return say(template, node=step.node, v=step.node.value)

    def finish(self, step: Step) -> Sentence:
        if _is_proved(step.node):
            return super().finish(step)
        template = "Every move from {node} has been tried. Its value for MAX, {v}, rests on bets."
        return say(template, node=step.node, v=step.node.value)

    def conclusion(self, step: Step) -> Sentence:
        trace, (low, high) = step.node._trace, step._bounds
        if low == high or trace.move is None:
            return super().conclusion(step)
        return say(
            "The search is done: if its bets are right, {root} is worth {value}, "
            "and {player}'s best move is {move}.",
            root=step.node,
            value=trace.value,
            player=step.node.player,
            move=chosen_move(trace),
        )


def _is_bet(visit: Visit) -> bool:
    return visit._best_move is PROBE and bool(visit._child_rows)


def _bets_high(visit: Visit) -> bool:
    """Whether the bet is that the value is too good for the mover."""
    return visit.value == (visit.beta if visit.player == MAX else visit.alpha)


def _has_bets(root: Visit, *, before: int) -> bool:
    """Whether any visit up to a row returned a bet."""
    rows = root._trace._rows
    return PROBE in rows.moves and bool((rows["best"][:before] == rows.moves.index(PROBE)).any())


def _is_proved(visit: Visit) -> bool:
    """Whether the leaves that were read bear out what a visit's value claims."""
    low, high = visit.bounds
    claimed_low = visit.value if visit.value > visit.alpha else -inf
    claimed_high = visit.value if visit.value < visit.beta else inf
    return low >= claimed_low and high <= claimed_high
