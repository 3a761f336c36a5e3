"""The words for ProbCut. They say which values are proved, and which rest on a prediction."""

from math import inf

from gametree.games.game import MAX, Player
from gametree.search.base import PROBE, Result
from gametree.text import show_count
from gametree.trace.narration.minimax import Listing, chosen_move
from gametree.trace.narration.negamax import NegamaxNarrator
from gametree.trace.sentence import Sentence, say
from gametree.trace.steps import Kind, Step
from gametree.trace.timeline import Arrow, Code
from gametree.trace.visits import Visit, highest_with_same_bound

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

    def code(self, step: Step) -> Code:
        code = super().code(step)
        if step.kind == Kind.CUT and _is_bet(step.visit):
            return Code(code.lines, code.lines.index(BETS[not _bets_high(step.visit)]))
        return code

    def arrow(self, step: Step) -> Arrow | None:
        return None if _is_bet(step.visit) else super().arrow(step)

    def enter(self, step: Step) -> Sentence:
        visit = step.visit
        if visit.parent is None or visit.move is not PROBE:
            return super().enter(step)
        return say(
            "Probe {node}: search it only {shallow} deep instead of {deep}, with a null window, "
            "to see whether its value is likely to fall outside α and β.",
            node=visit,
            shallow=show_count(int(visit.depth), "ply", "plies"),
            deep=visit.parent.depth,
        )

    def leaf(self, step: Step) -> Sentence:
        if step.visit.move is not PROBE:
            return super().leaf(step)
        template = "Probe {node} in the cheapest way, by its own estimate: {value} for MAX."
        return say(template, node=step.visit, value=step.visit.value)

    def probed(self, step: Step) -> Sentence:
        visit, probe = step.visit, step.child
        assert probe is not None
        side = self.side(visit.player)
        said = say(
            "The probe of {node} gives {value} for {player}.",
            node=visit,
            value=side * probe.value,
            player=visit.player,
        )
        if not (_is_bet(visit) and probe.row == visit.child_rows[-1]):
            return say("{said} That is too close to call.", said=said)
        mark = probe.beta if probe.value >= probe.beta else probe.alpha  # the edge that it crossed
        return say(
            "{said} A bet needs {reach} {mark}: from there, the fit expects a full search to end "
            "outside the window, with a margin for error.",
            said=said,
            reach="at least" if _bets_high(visit) else "at most",
            mark=side * mark,
        )

    def cut(self, step: Step) -> Sentence:
        if not _is_bet(step.visit):
            return super().cut(step)
        return say(
            "Cut at {node}. A full search would probably give {side}, so it is skipped. "
            "This is a bet, not a proof: nothing is known for certain about {node}.",
            node=step.visit,
            side="β or more" if _bets_high(step.visit) else "α or less",
        )

    def why_skipped(self, visit: Visit) -> Sentence:
        in_probe = highest_with_same_bound(visit).move is PROBE
        if not in_probe and not _has_bets_so_far(visit):
            return super().why_skipped(visit)
        return say(
            "For {player}, v = {v} ≥ {bound}, which settles {node} {how}",
            player=visit.player,
            v=self.side(visit.player) * visit.value,
            bound=self.tested_bound(visit),
            node=visit,
            how="for this probe" if in_probe else "if the bets so far are right",
        )

    def received(self, child: Visit, visit: Visit) -> Sentence:
        value = super().received(child, visit)
        return value if _is_proved(child) else say("by a bet {value}", value=value)

    def narrow(self, step: Step) -> Sentence:
        if step.child is None or _is_proved(step.child):
            return super().narrow(step)
        template = "{player} now counts on {a} or more at {node}, so α rises to {a}."
        visit = step.visit
        return say(
            template, player=visit.player, node=visit, a=self.side(visit.player) * step.child.value
        )

    def hit(self, step: Step) -> Sentence:
        if _is_proved(step.visit):
            return super().hit(step)
        template = "Table hit at {node}: an earlier visit gave {v}, which may rest on bets."
        return say(template, node=step.visit, v=step.visit.value)

    def finish(self, step: Step) -> Sentence:
        if _is_proved(step.visit):
            return super().finish(step)
        template = "Every move from {node} has been tried. Its value for MAX, {v}, rests on bets."
        return say(template, node=step.visit, v=step.visit.value)

    def conclusion(self, step: Step, result: Result) -> Sentence:
        low, high = self.proved(step)
        if low == high or result.move is None:
            return super().conclusion(step, result)
        return say(
            "The search is done: if its bets are right, {root} is worth {value}, "
            "and {player}'s best move is {move}.",
            root=step.visit,
            value=result.value,
            player=step.visit.player,
            move=chosen_move(step.visit, result.move),
        )


def _is_bet(visit: Visit) -> bool:
    """Whether a visit returned because of a probe, without searching its moves."""
    return visit.best_move is PROBE and bool(visit.child_rows)


def _bets_high(visit: Visit) -> bool:
    """Whether the bet is that the value is too good for the mover."""
    return visit.value == (visit.beta if visit.player == MAX else visit.alpha)


def _has_bets_so_far(visit: Visit) -> bool:
    """Whether any visit that began before this one ended returned a bet."""
    rows, before = visit.visits.rows, visit.end
    return PROBE in rows.moves and bool((rows["best"][:before] == rows.moves.index(PROBE)).any())


def _is_proved(visit: Visit) -> bool:
    """Whether the leaves that were read prove what a visit's value claims."""
    low, high = visit.bounds
    claimed_low = visit.value if visit.value > visit.alpha else -inf
    claimed_high = visit.value if visit.value < visit.beta else inf
    return low >= claimed_low and high <= claimed_high
