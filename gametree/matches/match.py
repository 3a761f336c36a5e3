"""A game in progress. The board in a notebook and the one in a terminal are views of it."""

import random
from dataclasses import dataclass
from functools import partial
from typing import Any

from gametree.agents.basic import Agent, UntracedSearch, choices, decide, legal
from gametree.agents.opening_book import Advice, update_books
from gametree.games.game import CHANCE, MAX, MIN, AnyGame, Player
from gametree.games.notation import PASS
from gametree.games.playout import roll_dice
from gametree.search.alphabeta import alphabeta
from gametree.search.base import Evaluate, Result, root_state
from gametree.search.base import Search as SearchFunction
from gametree.search.deepening import Pass, passes
from gametree.search.expectiminimax import allowing_chance
from gametree.text import show_count, show_number, show_signed
from gametree.trace.record import record
from gametree.trace.trace import Trace

Opponents = dict[str, Agent | None]
"""Everyone who can be chosen to play a side, by name. `None` stands for a person."""

SECONDS = 1.5


@dataclass(frozen=True)
class Hint:
    values: list[float]  # from MAX's side, in the order of the game's moves
    best: float | None  # `None` if no move is better than another
    meaning: str


def hint(game: AnyGame, state: Any, *, seconds: float = SECONDS) -> Hint:
    """Every move's value, all to one depth: the deepest that there is time for."""
    moves, mover = choices(game, state), game.to_move(state)
    values: dict[int, list[float]] = {}

    def every_move(
        search: SearchFunction, rules: AnyGame, state: Any, *, depth: int, evaluate: Evaluate
    ) -> Result:
        # One alpha-beta search would give only bounds for the worse moves, so each gets its own.
        values[depth] = [
            search(rules, rules.result(state, move), depth=depth - 1, evaluate=evaluate).value
            for move in moves
        ]
        best = (max if mover == MAX else min)(values[depth])
        return Result(best, moves[values[depth].index(best)])

    def deepen(search: SearchFunction) -> list[Pass]:
        return list(passes(game, state, search=partial(every_move, search), seconds=seconds))

    last = allowing_chance(deepen, alphabeta)[-1]
    side = f"Values are from {game._player_name(MAX)}'s side"
    wish = f"{game._player_name(mover)} wants the {'highest' if mover == MAX else 'lowest'}"
    meaning = f"{side}, so {wish}. The search looked {reach(last)}."
    found = values[last.depth]
    return Hint(found, last.result.value if len(set(found)) > 1 else None, meaning)


def reach(last: Pass | UntracedSearch) -> str:
    """How far a pass looked."""
    ahead = f"{show_count(last.depth, 'ply', 'plies')} ahead"
    return "to the end of the game" if last.exact else f"{ahead} and estimated the rest"


PATIENCE = 10  # seconds for a `Search` that has no time limit of its own
MOST_NEWS = 6


@dataclass(frozen=True)
class Turn:
    before: Any
    player: Player
    move: Any
    thought: Pass | UntracedSearch | None = None  # the search that chose the move, if one did
    advice: Advice | None = None  # what an opening book had to say

    @property
    def has_reason(self) -> bool:
        return bool(self.thought or self.advice)


class Match:
    """The moves so far, and who makes the next. A seat holds an agent, or `None` for a person."""

    def __init__(
        self,
        game: AnyGame,
        state: Any = None,
        seats: dict[Player, Agent | None] | None = None,
        *,
        seed: int | str | None = None,
    ) -> None:
        self.game = game
        self.state = root_state(game, state)
        self.seats = seats or {MAX: None, MIN: None}
        self.turns: list[Turn] = []
        self._dice = random.Random(seed)

    @property
    def over(self) -> bool:
        return bool(self.game.is_terminal(self.state))

    @property
    def automatic(self) -> bool:
        """Whether the next move is for an agent or the dice."""
        return not self.over and not self._is_person(self.game.to_move(self.state))

    @property
    def watching(self) -> bool:
        """Whether agents play both sides."""
        return None not in self.seats.values()

    @property
    def choices(self) -> list[Any]:
        """The moves open to a person now."""
        return [] if self.over or self.automatic else list(choices(self.game, self.state))

    def play(
        self, move: Any, thought: Pass | UntracedSearch | None = None, advice: Advice | None = None
    ) -> None:
        """Make a move for whoever has the turn. An illegal one changes nothing."""
        game, before = self.game, self.state
        turn = Turn(before, game.to_move(before), legal(game, before, move), thought, advice)
        self.state = game.result(before, turn.move)
        self.turns.append(turn)
        if self.over:
            positions = [*(each.before for each in self.turns), self.state]
            update_books(self.seats.values(), positions, game.utility(self.state))

    def advance(self) -> None:
        """Make one `automatic` move."""
        player = self.game.to_move(self.state)
        if player == CHANCE:
            return self.play(roll_dice(self.game, self.state, self._dice))
        choices(self.game, self.state)
        agent = self.seats[player]
        if agent is None:
            raise ValueError(f"It is for a person to move for {self.name(player)}.")
        return self.play(*decide(agent, self.game, self.state, PATIENCE))

    @property
    def undo_point(self) -> int | None:
        """The turn that `undo` goes back to: a person's last, or anyone's if none is playing."""
        for index, turn in reversed(list(enumerate(self.turns))):
            if self.watching or self._is_person(turn.player):
                return index
        return None

    def undo(self) -> None:
        if (index := self.undo_point) is None:
            raise ValueError("There is no move of yours to take back.")
        self.rewind(index)

    def rewind(self, index: int = 0) -> None:
        """Go back to just before a turn."""
        if self.turns[index:]:
            self.state = self.turns[index].before
            del self.turns[index:]

    def why(self, index: int | None = None) -> tuple[int, Trace | None, str]:
        """A turn that a search chose (by default the latest), that search, and a summary of it."""
        searched = {i: turn.thought for i, turn in enumerate(self.turns) if turn.has_reason}
        index = max(searched, default=-1) if index is None else index
        if index not in searched:
            raise ValueError(
                "There is no search to show. Only a move by gt.agents.Search, or by a level "
                "above random, has one."
            )
        turn, thought = self.turns[index], searched[index]
        heading = f"Why {self.name(turn.player)} played {turn.move} at move {index + 1}"
        book = turn.advice.reason if turn.advice else ""
        if thought is None:
            return index, None, f"{heading}: it came from the opening book. {book}"
        opening = f"{heading}: it looked {reach(thought)}. {book}".strip()
        if not isinstance(thought, Pass):
            return index, None, f"{opening} {thought.summary}"
        game = turn.advice.restrict(self.game, turn.before) if turn.advice else self.game
        trace = record(thought.repeat, game, turn.before)
        summary = (
            f"{opening} The move is worth {show_signed(trace.value)} from {self.name(MAX)}'s "
            f"side, and the line it expected is {', '.join(map(str, trace.line))}."
        )
        return index, trace, summary

    def name(self, player: Player) -> str:
        return "Chance" if player == CHANCE else self.game._player_name(player)

    def tell(self, turn: Turn) -> str:
        """A turn, as a sentence."""
        if turn.player == CHANCE:
            return f"Chance gave {turn.move}."
        deed = "passed" if turn.move == PASS else f"played {turn.move}"
        return f"{self.name(turn.player)} {deed}."

    @property
    def news(self) -> str:
        """What a person needs to catch up on: their own last move, and all that followed."""
        return " ".join(map(self.tell, self.turns[self.undo_point or 0 :][-MOST_NEWS:]))

    @property
    def status(self) -> str:
        """Whose turn it is, or who won."""
        if self.over:
            score = self.game.utility(self.state)
            margin = "" if abs(score) == 1 else f" by {show_number(abs(score))}"
            return f"{self.name(MAX if score > 0 else MIN)} wins{margin}." if score else "A draw."
        player = self.game.to_move(self.state)
        if player == CHANCE:
            return "Chance to move."
        if list(self.game.actions(self.state)) == [PASS]:
            return f"{self.name(player)} must pass."
        again = self.turns and self.turns[-1].player == player
        return f"{self.name(player)} {'moves again' if again else 'to move'}."

    def _is_person(self, player: Player) -> bool:
        return player in self.seats and self.seats[player] is None
