"""What a tournament found, as plain data. `view/standings.py` shows it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import nan
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gametree.files import csv_text, write_atomically
from gametree.games.game import AnyGame
from gametree.games.notation import list_moves
from gametree.matches.referee import Played
from gametree.matches.score import Score, score
from gametree.options import whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from gametree.matches.replay import Replay

SEATS = ("first", "second")
COLUMNS = ["game", "round", "first", "second", "winner", "utility", "forfeit", "opening", "moves"]
COLUMNS += ["first_seconds", "second_seconds"]


class Results:
    """The `games` of a tournament, and the scores that follow from them.

    `stopped` says why it ended early, and is `None` if every game was played.
    """

    def __init__(
        self,
        game: AnyGame,
        state: Any,
        names: Sequence[str],
        games: Iterable[Played],
        seed: int | str,
        stopped: str | None = None,
    ) -> None:
        self.game, self.state, self.names = game, state, list(names)
        self.seed, self.stopped = seed, stopped
        self.games = sorted(games, key=lambda played: played.number)
        self._games_of: dict[str, list[Played]] = {name: [] for name in names}
        for played in self.games:
            self._games_of[played.first].append(played)
            self._games_of[played.second].append(played)

    def score(
        self, name: str | None = None, against: str | None = None, *, seat: str | None = None
    ) -> Score:
        """An agent's score: in all its games, or `against` one agent, or in one `seat`.

        With no name, `score(seat="first")` is the score of whoever had the first seat.
        """
        for given in (name, against):
            if given is not None and given not in self._games_of:
                known = list_moves([*map(repr, self.names)])
                raise ValueError(f"{given!r} did not play. Use {known}.")
        if seat not in (None, *SEATS):
            raise ValueError(f"seat={seat!r} must be 'first' or 'second'.")
        if name is None and seat is None:
            raise ValueError("Give an agent's name, or seat='first' or seat='second'.")
        seats = (
            (game, one)
            for game in (self.games if name is None else self._games_of[name])
            for place, one, other in (
                ("first", game.first, game.second),
                ("second", game.second, game.first),
            )
            if name in (None, one) and against in (None, other) and seat in (None, place)
        )
        return score(seats, by_round=seat is not None)

    @cached_property
    def ranking(self) -> list[str]:
        """The names, best score first."""
        scores = {name: self.score(name) for name in self.names}
        return sorted(scores, key=lambda name: -scores[name].mean if scores[name].games else 1)

    @property
    def forfeits(self) -> list[Played]:
        return [game for game in self.games if game.forfeit]

    @property
    def standings(self) -> list[dict[str, Any]]:
        """A row for each agent, best first."""
        rows = []
        for name in self.ranking:
            total, games = self.score(name), self._games_of[name]
            turns = sum(game.turns[name] for game in games)
            seconds = sum(game.seconds[name] for game in games)
            rows.append(
                {"agent": name, "score": total.mean}
                | {key: getattr(total, key) for key in ("low", "high", "wins", "draws", "losses")}
                | {seat: self.score(name, seat=seat).mean for seat in SEATS}
                | {"forfeits": sum(bool(game.forfeit) and game.loser == name for game in games)}
                | {"seconds_a_move": seconds / turns if turns else nan}
            )
        return rows

    @property
    def cross_table(self) -> dict[str, dict[str, float]]:
        """`cross_table[a][b]` is a's score against b."""
        return {
            name: {other: self.score(name, other).mean for other in self.ranking if other != name}
            for name in self.ranking
        }

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each game."""
        return [dict(zip(COLUMNS, _row(game), strict=True)) for game in self.games]

    def save(self, path: str | PathLike[str], *, table: str = "games") -> None:
        """Write a CSV file of the `"games"`, the `"standings"` or the `"cross"` table."""
        if Path(path).suffix.lower() != ".csv":
            raise ValueError(f"Cannot write {path}: results are saved as CSV. End it with .csv.")
        rows: list[Sequence[Any]]
        if table == "games":
            rows = [COLUMNS, *map(_row, self.games)]
        elif table == "standings":
            standings = self.standings
            rows = [list(standings[0]), *(list(row.values()) for row in standings)]
        elif table == "cross":
            rows = [["agent", *self.ranking]]
            rows += [[name, *map(row.get, self.ranking)] for name, row in self.cross_table.items()]
        else:
            raise ValueError(f"table={table!r} must be 'games', 'standings' or 'cross'.")
        rows = [[None if cell != cell else cell for cell in row] for row in rows]  # nan is blank
        write_atomically(path, csv_text(rows))

    def plot(self) -> Figure:
        """Each agent's score with its interval, and its score in each seat."""
        from gametree.matches.score_plot import score_plot

        return score_plot(self)

    def replay(self, game: int | Played) -> Replay:
        """A board on which to go through a game. Give its number, or one of `games`."""
        from gametree.matches.replay import Replay

        if not isinstance(game, Played):
            by_number = {played.number: played for played in self.games}
            number = whole_number("The game's number", game, 1, max(by_number, default=1))
            if number not in by_number:
                raise ValueError(f"Game {number} was not finished when the tournament stopped.")
            game = by_number[number]
        return Replay(self.game, self.state, game.moves, step=len(game.opening))

    def _repr_html_(self) -> str:
        from gametree.matches.standings import as_html

        return as_html(self)

    def __repr__(self) -> str:
        from gametree.matches.standings import as_text

        return as_text(self)


def _row(game: Played) -> list[Any]:
    result = [game.first, game.second, game.winner, game.utility, game.forfeit]
    moves = [" ".join(map(str, moves)) for moves in (game.opening, game.moves)]
    seconds = [game.seconds[game.first], game.seconds[game.second]]
    return [game.number, game.round, *result, *moves, *seconds]
