"""The words for alpha-beta, under each convention. This is where a cut is explained."""

from math import inf

from gametree.games.game import MAX, MIN, Player
from gametree.search.convention import Convention
from gametree.text import is_null
from gametree.trace.bounds import as_seen
from gametree.trace.narration.minimax import Listing, Narrator
from gametree.trace.sentence import Sentence, say, several
from gametree.trace.steps import Kind, Step
from gametree.trace.timeline import Arrow, Label
from gametree.trace.visits import Visit

CUT_NAMES = {MIN: "α-cut", MAX: "β-cut"}
A_CUT = {MIN: "an α-cut", MAX: "a β-cut"}


class AlphaBetaNarrator(Narrator):
    """At a CUT step, `Narrator.sentence` calls `cut`, and the timeline also asks for `arrow`."""

    title = "Alpha-beta"
    rule: Convention

    def listing(self, player: Player) -> Listing:
        # These are pieces of text. A player moves their own bound, and tests against the other.
        pick, worst, own, other = ("max", "−∞", "α", "β")
        if player != MAX:
            pick, worst, own, other = ("min", "+∞", "β", "α")
        test = f"{own if self.rule.update_first else 'v'} {self.sign(player)} {other}"
        on_cut, at_end = (other, own) if self.rule.fail_hard else ("v", "v")
        cut = (f"    if {test}: return {on_cut}  # {other}-cut", {Kind.CUT, Kind.TEST})
        narrow = (f"    {own} = {pick}({own}, v)", {Kind.NARROW})
        return [
            *self.value_function("node, α, β"),
            (f"def {pick}_value(node, α, β):", set()),
            (f"  v = {worst}", {Kind.ENTER}),
            ("  for child in node:", set()),
            (f"    v = {pick}(v, value(child, α, β))", {Kind.UPDATE}),
            *([narrow, cut] if self.rule.update_first else [cut, narrow]),
            (f"  return {at_end}", {Kind.FINISH}),
        ]

    def sign(self, player: Player) -> str:
        """The comparison in a player's test."""
        if self.maximises(player):
            return "≥" if self.rule.prune_ties else ">"
        return "≤" if self.rule.prune_ties else "<"

    def maximises(self, player: Player) -> bool:
        """Only MAX does here, but in negamax both players do."""
        return player * self.side(player) == MAX

    def edges(self, visit: Visit) -> tuple[str, str]:
        """α and β on entry, as the algorithm holds them."""
        return self.numbers.window(as_seen((visit.alpha, visit.beta), self.side(visit.player)))

    def tested_bound(self, visit: Visit) -> Label:
        """The bound in a node's test for a cut: β where the node maximises, and otherwise α."""
        alpha, beta = self.edges(visit)
        return Label("β", beta) if self.maximises(visit.player) else Label("α", alpha)

    def rules(self, *, labels: bool) -> list[str]:
        when = "before" if self.rule.update_first else "after"
        return [f"A node moves its α or β {when} the test for a cut."] * labels

    def enter(self, step: Step) -> Sentence:
        visit = step.visit
        if visit.parent:
            template = "Go down to {node}, where {player} chooses, with α = {a} and β = {b}."
        elif (visit.alpha, visit.beta) != (-inf, inf):
            template = "Start at {node}, where {player} chooses, with α = {a} and β = {b}."
        else:
            template = (
                "Start at {node}, where {player} chooses; "
                "neither player is sure of anything yet, so α = {a} and β = {b}."
            )
        alpha, beta = self.edges(visit)
        return say(template, node=visit, player=visit.player, a=alpha, b=beta)

    def update(self, step: Step) -> Sentence:
        return super().update(step) + self.about_tie(step)

    def about_tie(self, step: Step) -> Sentence:
        visit, child = step.visit, step.child
        bound = visit.beta if visit.player == MAX else visit.alpha
        if self.rule.prune_ties or child is None or child.value != bound:
            return Sentence()
        template = " That only equals {bound}, and in this convention a tie does not prune."
        return say(template, bound=self.tested_bound(visit))

    def narrow(self, step: Step) -> Sentence:
        if step.visit.player == MAX:
            template = "MAX is now sure of {a} or more at {node}, so α rises to {a}."
        else:
            template = "MIN is now sure of {b} or less at {node}, so β falls to {b}."
        alpha, beta = step.window
        return say(template, node=step.visit, a=alpha, b=beta)

    def cut(self, step: Step) -> Sentence:
        """Courses disagree about which cut has which name, so the sentence says what we mean."""
        visit = step.visit
        return say(
            "{name} at {node}, {meaning}. {reason}",
            name=CUT_NAMES[visit.player],
            node=visit,
            meaning=self.meaning(visit.player),
            reason=self.reason(visit),
        )

    def meaning(self, player: Player) -> str:
        """The kind of node at which a player's cut happens."""
        if player == MAX:
            return f"a MAX node whose value is {'β or more' if self.rule.prune_ties else 'above β'}"
        return f"a MIN node whose value is {'α or less' if self.rule.prune_ties else 'below α'}"

    def reason(self, visit: Visit) -> Sentence:
        """The whole explanation of a cut. An exercise's feedback quotes it too."""
        return say(
            "{why_skipped}, whatever {pruned} {be} worth{returned}.",
            why_skipped=self.why_skipped(visit),
            pruned=several(visit.skipped),
            be="is" if len(visit.skipped) == 1 else "are",
            returned=self.returned(visit),
        )

    def known(self, visit: Visit) -> Sentence:
        """What the moves that a node has tried prove."""
        low, high = visit.bounds
        if visit.player == MAX:
            return say("MAX can already get {v} or more at {n}", v=low, n=visit)
        return say("MIN can already hold {n} to {v} or less", v=high, n=visit)

    def why_skipped(self, visit: Visit) -> Sentence:
        """Why the rest of a node's moves do not matter."""
        bound = visit.beta if visit.player == MAX else visit.alpha
        cause = self.cause(visit)
        if cause and cause.ancestor.player != visit.player:  # the usual case
            template = (
                "{known}. {opponent} is sure of {bound} at {ancestor} by moving to {child}, "
                "so {node} cannot change the result"
            )
        elif cause:  # NegaScout asks yes or no, with a window that has no number inside it
            template = (
                "{known}. The test from {ancestor} only asks for yes or no, and that settles {node}"
            )
        elif is_null((visit.alpha, visit.beta)):  # so does each pass of MTD(f)
            template = "{known}. This pass only asks for yes or no, and that settles {node}"
        elif abs(bound) == inf:
            template = "{known}, and nothing can beat that"
        else:
            template = "{known}, which is outside the window that the search was given"
        return say(
            template,
            known=self.known(visit),
            opponent=Player(-visit.player),
            bound=bound,
            ancestor=cause and cause.ancestor,
            child=cause and cause.best_child,
            node=visit,
        )

    def arrow(self, step: Step) -> Arrow | None:
        """At a cut, the arrow comes from the ancestor that set the bound."""
        if step.kind != Kind.CUT or (cause := self.cause(step.visit)) is None:
            return super().arrow(step)
        bound = self.tested_bound(step.visit)
        words = say("{bound} came from {ancestor}", bound=bound, ancestor=cause.ancestor)
        return Arrow(cause.ancestor.node, words, label=bound.name)

    def test(self, step: Step) -> Sentence:
        visit = step.visit
        assert step.child is not None
        return say(
            "At {node}, {v} {sign} {bound} would cause {cut}, "
            "but that was its last move, so nothing is pruned{returned}.",
            node=visit,
            v=self.side(visit.player) * step.child.value,
            sign=self.sign(visit.player),
            cut="a cut" if self.side(visit.player) < 0 else A_CUT[visit.player],
            bound=self.tested_bound(visit),
            returned=self.returned(visit),
        )

    def returned(self, visit: Visit) -> Sentence:
        if self.rule.fail_hard and visit.value not in visit.bounds:
            return say("; fail-hard returns the edge of the window, {v}", v=visit.value)
        return Sentence()
