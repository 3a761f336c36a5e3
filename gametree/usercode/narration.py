"""Sentences about a student's own code. They say what happened, and no more than was proved."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from gametree.games.game import MAX, Player
from gametree.search.convention import Convention
from gametree.text import show_count, show_window
from gametree.trace.cutoff import Cutoff
from gametree.trace.narration.alphabeta import several
from gametree.trace.narration.minimax import Narrator
from gametree.trace.node import Node
from gametree.trace.sentence import Sentence, say, worth
from gametree.trace.steps import Kind, Step
from gametree.trace.visits import Visit
from gametree.usercode.infer import UNKNOWN, NodeLog
from gametree.usercode.source import Listing, show
from gametree.usercode.spy import Question, SeenNode
from gametree.usercode.tracer import LineEvent

if TYPE_CHECKING:
    from gametree.usercode.infer import InferredSearch

MOST_CLAUSES = 3  # of one kind, in a sentence
ANSWERS = {
    "to_move": "{answer} moves at {node}",
    "actions": "{node} has {moves}",
    "chances": "{node} has {moves}",
    "utility": "{node} is worth {answer}",
    "evaluate": "the estimate for {node} is {answer}",
}


class CodeNarrator(Narrator):
    def __init__(self, timeline: InferredSearch, listing: Listing) -> None:
        has_window = any(account.windows for account in timeline.accounts.values())
        super().__init__(Convention() if has_window else None)  # which rule it follows is unknown
        self.timeline, self._listing, self.source = timeline, listing, listing.lines
        self.title = timeline.run.parameters.name
        self.root = Node(timeline.game, timeline.run.spy.root.state)

    @property
    def heading(self) -> tuple[str, str]:
        return self.title, "its numbers are the mover's" if self.timeline.negamax else ""

    def side(self, player: Player) -> int:
        return self.timeline.side(player)

    def code(self, step: Step) -> tuple[list[str], int]:
        moment = self.timeline.moments[step._index]
        return [], self._listing.place(moment.call.source, moment.line)

    def variables(self, step: Step) -> list[tuple[str, str, bool]]:
        moment = self.timeline.moments[step._index]
        return [(name, text, name in moment.changed) for name, text in moment.variables.items()]

    def pointer(self, step: Step) -> tuple[Visit, Sentence] | None:
        account = self.timeline.at(self.timeline.moments[step._index])
        if step._kind != Kind.CUT or not (proof := account.proof()):
            return None
        cause = proof[1]
        bound = cause.bounds_at(step._index)[cause.player != MAX]
        words = say("{player} is sure of {bound}", player=cause.player, bound=bound)
        return step.node._trace._visit(cause.row), words

    def sentence(self, step: Step) -> Sentence:
        moment, failure = self.timeline.moments[step._index], self.timeline.run.failure
        if failure and moment.event == "fail":
            place = say("At {node}{line}", node=step.node, line=failure.on_line)
            return place + say(", {name} {what}", name=failure.function, what=failure.what)
        told = [] if moment.event == "leave" else [self._told(moment, step)]
        if step._kind == Kind.CUT:
            told.append(self._cut(self.timeline.at(moment), step))
        if step._index == len(self.timeline.moments) - 1:
            template = "The search is done, and its leaves show that {root} is worth {worth}."
            template = template if step._bounds != UNKNOWN else "The search is done."
            told.append(say(template, root=step.node, worth=worth(step._bounds)))
        return _joined(told, " ")

    def _node(self, spot: SeenNode) -> Node:
        return reduce(Node._child, spot.path, self.root)

    def _told(self, moment: LineEvent, step: Step) -> Sentence:
        call, other, places = moment.call, moment.other, self.timeline.places
        if moment.event == "enter":
            template = "{name} starts at {node}"
            if moment.window and places.searches(call):
                template += ", with α = {} and β = {}".format(*show_window(moment.window))
            return say(template + ".", name=call.name, node=step.node)
        clauses = []
        if other and moment.event != "call":
            clauses.append(say("{name} gave {value}", name=other.name, value=other.returned))
        clauses += _few([self._answer(question) for question in moment.questions], "question")
        changes = [
            say("{a} is now {b}", a=name, b=moment.variables[name]) for name in moment.changed
        ]
        clauses += _few(changes, "change")
        if moment.held is not None:
            clauses.append(say("the test is {held}", held=str(moment.held).lower()))
        if other and moment.event == "call":
            node = self._node(places.of.get(other, places.of[call]))
            clauses.append(say("call {name} for {node}", name=other.name, node=node))
        if moment.event == "return":
            template = "{name} returns {value} for {node}"
            clauses.append(say(template, name=call.name, value=call.returned, node=step.node))
        if not clauses:
            text = call.source and call.source.lines.get(moment.line, "").strip()
            template = "Line {line} runs: {text}" if text else "Line {line} runs."
            return say(template, line=moment.line, text=text)
        start = say("Line {line}: " if moment.line else "The code runs: ", line=moment.line)
        return start + _joined(clauses, "; ") + say(".")

    def _answer(self, question: Question) -> Sentence:
        spot, method, answer = question
        node = self._node(spot)
        if method == "result":
            [child] = [child for child in spot.children if child.handed is answer][:1]
            move = show(child.path[-1])
            return say("move {move} leads to {child}", move=move, child=self._node(child))
        if method == "is_terminal":
            return say("{node} is terminal" if answer else "{node} is not terminal", node=node)
        moves = show_count(len(node._moves), "move")
        return say(ANSWERS[method], node=node, answer=show(answer), moves=moves)

    def _cut(self, account: NodeLog, step: Step) -> Sentence:
        pruned = Cutoff(step.node).pruned
        cut = say(
            "Cut at {node}: {pruned} {be} never looked at.",
            node=step.node,
            pruned=several(pruned),
            be="is" if len(pruned) == 1 else "are",
        )
        if not (proof := account.proof()):
            return cut + say(" The leaves read so far do not prove that this is safe.")
        lower, upper = (self._sure(node, step._index) for node in proof)
        return cut + say(" That is safe: {lower}, and {upper}.", lower=lower, upper=upper)

    def _sure(self, account: NodeLog, step: int) -> Sentence:
        (low, high), node = account.bounds_at(step), self._node(account.spot)
        if account.player == MAX:
            return say("MAX is sure of {low} or more at {node}", low=low, node=node)
        return say("MIN is sure of {high} or less at {node}", high=high, node=node)


def _few(clauses: list[Sentence], noun: str) -> list[Sentence]:
    if len(clauses) <= MOST_CLAUSES:
        return clauses
    rest = show_count(len(clauses) - MOST_CLAUSES + 1, f"more {noun}")
    return [*clauses[: MOST_CLAUSES - 1], say(rest)]


def _joined(parts: list[Sentence], separator: str) -> Sentence:
    return reduce(lambda told, part: told + say(separator) + part, parts)
