"""Working out what a student's search did in the tree: its leaves, cuts, bounds and windows."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any

from gametree.games.game import CHANCE, MAX, MIN, AnyGame, Player
from gametree.trace.bounds import Bounds, as_seen
from gametree.usercode.run import Run, is_number
from gametree.usercode.source import Source, as_float
from gametree.usercode.spy import READS, Question, SeenNode
from gametree.usercode.tracer import Call, LineEvent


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


UNKNOWN = (-inf, inf)


@dataclass(eq=False, slots=True)
class NodeLog:
    """A student's search has one visit for each node, however often it comes back."""

    spot: SeenNode
    row: int
    parent: NodeLog | None
    player: Player
    moves: list[Any]
    children: list[NodeLog] = field(default_factory=list)  # those visited, in that order
    returned: float | None = None  # by the last call, with the function's own sign
    worth: float | None = None  # of a leaf, for MAX
    first: int = -1  # steps
    last: int = -1
    closed: bool = False  # whether the last step is its own, and not just one below it
    is_cut: bool = False
    bounds: list[tuple[int, Bounds]] = field(default_factory=list)  # each from a step onwards
    windows: list[tuple[int, Bounds]] = field(default_factory=list)  # likewise, from MAX's side

    def upwards(self) -> Iterator[NodeLog]:
        """Itself, and then its ancestors."""
        account: NodeLog | None = self
        while account:
            yield account
            account = account.parent

    def bounds_at(self, step: float = inf) -> Bounds:
        return _latest(self.bounds, step) or UNKNOWN

    def window_at(self, step: float) -> Bounds | None:
        return _latest(self.windows, step)

    def backed_up(self, game: AnyGame) -> Bounds:
        """What the children's bounds so far prove. A move not yet tried could be worth anything."""
        known = [child.bounds_at() for child in self.children]
        known += [UNKNOWN] * (len(known) < len(self.moves) or not known)
        if self.player != CHANCE:
            lows, highs = zip(*known, strict=True)
            return (max(lows), max(highs)) if self.player == MAX else (min(lows), min(highs))
        if any(low < high for low, high in known):
            return UNKNOWN
        mean = sum(
            chance * child.bounds_at()[0]
            for move, chance in game.chances(self.spot.state)
            for child in self.children
            if child.spot.path[-1] == move
        )
        return mean, mean

    def proof(self) -> tuple[NodeLog, NodeLog] | None:
        """Why the moves that were skipped here could not matter, if the leaves read showed it.

        That takes two nodes on the way here, the lower one first: at one, MAX is sure of as much
        as MIN can hold the other to. Whatever α and β the function held plays no part.
        """
        way = []
        for account in self.upwards():
            if account.player == CHANCE:
                break
            way.append(account)

        def sure(account: NodeLog) -> float:
            low, high = account.bounds_at(self.last)
            return low if account.player == MAX else -high

        for place, lower in enumerate(way):
            rivals = [account for account in way[:place:-1] if account.player != lower.player]
            upper = max(rivals, key=sure, default=None)
            if upper and min(sure(lower), sure(upper)) > -inf and sure(lower) >= -sure(upper):
                return lower, upper
        return None


def _latest(changes: list[tuple[int, Bounds]], step: float) -> Bounds | None:
    place = bisect_right(changes, step, key=lambda change: change[0])
    return changes[place - 1][1] if place else None


class InferredSearch:
    """`moments` are the steps, and `accounts` the visited nodes in order of entry."""

    def __init__(self, run: Run, moments: list[LineEvent]) -> None:
        self.run, self.game = run, run.game
        self.places = Places(moments, run.spy.root)
        self.moments = self.places.moments
        self.accounts: dict[SeenNode, NodeLog] = {}
        self.unfinished: set[NodeLog] = set()  # on the way to a failure
        self._open_accounts()
        self.negamax = self._is_negamax()
        self._find_leaves()
        self._find_ends()
        self._find_cuts()
        self._find_ends()  # again, since a cut may have needed a step of its own
        self.reads: dict[NodeLog, int] = {}  # the step at which each leaf is read
        self._follow()

    def at(self, moment: LineEvent) -> NodeLog:
        assert moment.spot is not None
        return self.accounts[moment.spot]

    def side(self, player: Player) -> int:
        """-1 where the function's numbers are the negatives of MAX's."""
        return -1 if self.negamax and player == MIN else 1

    def _account(self, spot: SeenNode) -> NodeLog:
        if spot not in self.accounts:
            game, parent = self.game, self._account(spot.parent) if spot.parent else None
            moves = [] if game.is_terminal(spot.state) else list(game.actions(spot.state))
            player = Player(game.to_move(spot.state))
            self.accounts[spot] = NodeLog(spot, len(self.accounts), parent, player, moves)
            if parent:
                parent.children.append(self.accounts[spot])
        return self.accounts[spot]

    def _answers(self, moment: LineEvent) -> bool:
        """Whether a search function returns from the moment's node."""
        call = moment.call
        is_there = self.places.of[call] is moment.spot
        return moment.event == "return" and is_there and self.places.searches(call)

    def _open_accounts(self) -> None:
        if self.run.spot:
            self.moments[-1].spot = self.run.spot
        for moment in self.moments:
            assert moment.spot is not None
            account = self._account(moment.spot)
            if self._answers(moment) and (value := moment.call.answer.value) is not None:
                account.returned = as_float(value)
        if self.run.failure:
            self.unfinished = set(self.at(self.moments[-1]).upwards())

    def _is_negamax(self) -> bool:
        """Whether values more often change sign on their way up than keep it."""
        votes = 0
        for account in self.accounts.values():
            if not account.returned:
                continue
            given = [c.returned for c in account.children if c.player == -account.player]
            if not account.children and account.player == MIN:
                given = [account.spot.value]
            votes += (-account.returned in given) - (account.returned in given)
        return votes > 0

    def _find_leaves(self) -> None:
        """An estimate makes a leaf only where the search ends. Elsewhere it just orders moves."""
        accounts, depth = self.accounts.values(), self.run.depth
        deepest = max(len(spot.path) for spot in self.accounts)
        self.horizon = depth if depth is not None and depth >= deepest else inf
        peeks = any(a.children and a.spot.value is not None for a in accounts)
        has_limit = "limit" in self.run.parameters.roles
        for account in (account for account in accounts if not account.children):
            read, returned = account.spot.value, account.returned
            at_the_end = len(account.spot.path) == deepest
            if not account.moves:
                utility = self.game.utility(account.spot.state)
                if is_number(utility) and (returned is not None or read == utility):
                    account.worth = as_float(read if is_number(read) else utility)
            elif is_number(read):
                if at_the_end or (not peeks and returned in (read, -read)):
                    account.worth = as_float(read)
            elif returned is not None and at_the_end and has_limit and deepest:
                account.worth = self.side(account.player) * returned  # by a heuristic of its own
            if account.worth is not None and account.moves:
                self.horizon = deepest

    def _find_ends(self) -> None:
        """A node ends when a call first returns from it, after the last that happens below it."""
        previous = None
        for account in self.accounts.values():
            account.first, account.closed = -1, False
        for step, moment in enumerate(self.moments):
            account = self.at(moment)
            if account is not previous:
                for above in account.upwards():
                    above.first = step if above.first < 0 else above.first
                    above.closed = False
            if not account.closed:
                account.last = step
                account.closed = moment.event == "leave" or self._answers(moment)
            previous = account
        for account in reversed(self.accounts.values()):
            if account in self.unfinished:
                account.last, account.closed = len(self.moments) - 1, False
            if account.parent:
                account.parent.last = max(account.parent.last, account.last)

    def _find_cuts(self) -> None:
        ranked = [((float(step), 0), moment) for step, moment in enumerate(self.moments)]
        for account in self.accounts.values():
            parent, ply = account.parent, len(account.spot.path)
            skips = len(account.children) < len(account.moves) and ply < self.horizon
            glanced = not account.children and not account.closed
            pending = account in self.unfinished or (glanced and parent in self.unfinished)
            account.is_cut = skips and account.worth is None and not pending
            if account.is_cut and not account.closed:
                # A node that was only glanced at is given up together with its parent.
                end = parent if glanced and parent else account
                near = self.moments[end.last]
                leave = LineEvent("leave", near.call, near.line, near.variables, spot=account.spot)
                ranked.append(((end.last + (-0.5 if end.closed else 0.5), -ply), leave))
        self.moments = [moment for _, moment in sorted(ranked, key=lambda pair: pair[0])]

    def _follow(self) -> None:
        """A node's bounds change when the search is there, as its own variables do."""
        ending: dict[int, list[NodeLog]] = {}
        for account in reversed(self.accounts.values()):
            ending.setdefault(account.last, []).append(account)
        stale: set[NodeLog | None] = set()
        for step, moment in enumerate(self.moments):
            here = self.at(moment)
            if here.worth is not None and here not in self.reads and self._reads(moment):
                self.reads[here] = step
                here.bounds.append((step, (here.worth, here.worth)))
                stale.add(here.parent)
            for account in (here, *ending.get(step, ())):
                if account in stale:
                    stale.discard(account)
                    account.bounds.append((step, account.backed_up(self.game)))
                    stale.add(account.parent)
            if moment.window and self.places.recursive and self.places.searches(moment.call):
                owner = self.accounts[self.places.of[moment.call]]
                window = as_seen(moment.window, self.side(owner.player))
                if window != owner.window_at(step):
                    owner.windows.append((step, window))

    def _reads(self, moment: LineEvent) -> bool:
        """Whether the moment gets the value that its leaf ends up with."""
        return self._answers(moment) or any(
            spot is moment.spot and method in READS and answer == spot.value
            for spot, method, answer in moment.questions
        )
