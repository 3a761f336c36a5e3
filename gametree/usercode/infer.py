"""From the moments of a run to what they mean in the tree: leaves, cuts, bounds and windows."""

from math import inf

from gametree.games.game import MIN, Player
from gametree.trace.bounds import as_seen
from gametree.usercode.account import NodeLog
from gametree.usercode.answer import is_number
from gametree.usercode.moment import LineEvent
from gametree.usercode.places import Places
from gametree.usercode.run import Run
from gametree.usercode.spy import READS, SeenNode
from gametree.usercode.variables import as_float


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
