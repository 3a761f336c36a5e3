"""Settling the node at which each moment of a run happens."""

from collections.abc import Iterator

from gametree.usercode.moment import Call, LineEvent
from gametree.usercode.source import Source
from gametree.usercode.spy import READS, Question, SeenNode


class Places:
    """A line runs at its function's node, unless it brings news of another one.

    `moments` each have their `spot`, and a line that brings news of several nodes is split.
    """

    def __init__(self, moments: list[LineEvent], root: SeenNode) -> None:
        self.of: dict[Call, SeenNode] = {}
        self._searchers: set[Source | None] = set()
        for moment in moments:
            if moment.call not in self.of:
                self._settle(moment.call, root)
            for question in moment.questions:
                self._note_descent(moment.call, question.spot)
        # A search with a stack of its own is wherever its last question was.
        self.recursive = any(spot.path for spot in self.of.values()) or all(
            len(question.spot.path) < 2 for moment in moments for question in moment.questions
        )
        self._seen: set[SeenNode] = {root}
        self._read: set[SeenNode] = set()
        self.moments = list(self._placed(moments, root))

    def searches(self, call: Call) -> bool:
        """Whether the function ever goes down the tree, which a mere helper does not."""
        return call.caller is None or call.source in self._searchers

    def _settle(self, call: Call, root: SeenNode) -> None:
        above = self.of[call.caller] if call.caller else root
        self.of[call] = call.spot if call.spot and call.spot not in above.upwards() else above
        self._note_descent(call.caller, self.of[call])

    def _note_descent(self, call: Call | None, spot: SeenNode) -> None:
        start = call and self.of[call]
        while call and self.of[call] is start and start is not spot:
            self._searchers.add(call.source)
            call = call.caller

    def _placed(self, moments: list[LineEvent], here: SeenNode) -> Iterator[LineEvent]:
        for moment in moments:
            own = self.of[moment.call]
            if self.recursive or moment is moments[-1]:
                here = own
            elif moment.questions:
                here = moment.questions[-1].spot
            self._seen.add(own)
            news = [question for question in moment.questions if self._is_news(question)]
            parts = [
                tuple(question for question in moment.questions if question.spot is spot)
                for spot in dict.fromkeys(question.spot for question in news)
                if spot is not here
            ]
            # The last piece of news shares its step with the end of the line.
            ends_elsewhere = self.recursive and parts and moment.event == "line"
            moment.spot = parts.pop()[0].spot if ends_elsewhere else here
            for part in parts:
                yield LineEvent(
                    "ask", moment.call, moment.line, moment.variables,
                    questions=part, spot=part[0].spot,
                )  # fmt: skip
            if parts:
                told = {part[0].spot for part in parts}
                moment.questions = tuple(q for q in moment.questions if q.spot not in told)
            yield moment

    def _is_news(self, question: Question) -> bool:
        """Whether it is the first question about its node, or the first reading of its value."""
        known = self._read if question.method in READS else self._seen
        news = question.spot not in known
        known.add(question.spot)
        self._seen.add(question.spot)
        return news
