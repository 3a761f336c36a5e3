"""What agents and matches need from an opening book, in any game. Othello's is `Book`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gametree.games.game import AnyGame, override


@dataclass(frozen=True)
class Advice:
    """The moves that a book allows, and why. If `decided`, there is no need to search."""

    moves: list[Any]
    decided: bool = False
    reason: str = ""

    def restrict(self, game: AnyGame, state: Any) -> AnyGame:
        """The same game, except that only these moves can be played in `state`."""
        if self.moves == list(game.actions(state)):
            return game
        return override(game, actions=partial(self._actions, game, state))  # so it can be pickled

    def _actions(self, game: AnyGame, restricted: Any, state: Any) -> Sequence[Any]:
        return self.moves if state == restricted else game.actions(state)


class OpeningBook(ABC):
    """Advises a `Search` on its first moves, and learns from the games that it finishes."""

    @abstractmethod
    def _advise(self, state: Any) -> Advice:
        """Which moves to consider in an unfinished position."""

    @abstractmethod
    def _game_finished(self, positions: Sequence[Any], utility: float) -> None:
        """Learn from a game. `positions` begins with the one before the first move."""


def books_of(agents: Iterable[object]) -> list[OpeningBook]:
    """The books that these agents use. A book that several of them share is listed once."""
    books = (getattr(agent, "book", None) for agent in agents)
    return list(dict.fromkeys(book for book in books if isinstance(book, OpeningBook)))


def update_books(agents: Iterable[object], positions: Sequence[Any], utility: float) -> None:
    """Add a finished game to the books of the agents that played it."""
    for book in books_of(agents):
        book._game_finished(positions, utility)
