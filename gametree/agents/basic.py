"""What an agent is, and the two that play any game: one at random, and one by searching."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from gametree.games.game import MAX, MIN, AnyGame, override
from gametree.options import check_limits
from gametree.othello.book import Advice, Book
from gametree.search.alphabeta import alphabeta
from gametree.search.base import Evaluate, Result, no_move_error, plies, root_state
from gametree.search.deepening import Pass, passes
from gametree.search.expectiminimax import allowing_chance
from gametree.timeouts import supervised

Agent = Callable[[AnyGame, Any], Any]
"""A function of `(game, state)` that returns a move."""


def choices(game: AnyGame, state: Any) -> Sequence[Any]:
    """The moves that an agent chooses from. It is an error if there is nothing to choose."""
    if game.is_terminal(state):
        raise ValueError(f"The game is over at {state!r}, so there is no move to choose.")
    moves = list(game.actions(state))
    if not moves or game.to_move(state) not in (MAX, MIN):
        raise no_move_error(game, state)
    return moves


def legal(game: AnyGame, state: Any, move: Any) -> Any:
    """The game's own form of an agent's move. It is an error if the move cannot be played."""
    if isinstance(move, Result):
        raise ValueError(
            f"An agent returns a move, not {move!r}. Return its .move, "
            "or make an agent of the search with gt.agents.Search(search=...)."
        )
    for option in () if game.is_terminal(state) else game.actions(state):
        if option == move:
            return option
    raise game._illegal(state, move)


class Random:
    """Plays any legal move. Two with the same `seed` make the same series of choices.

    >>> from gametree import TicTacToe
    >>> game = TicTacToe()
    >>> Random(seed=1)(game, game.initial) == Random(seed=1)(game, game.initial)
    True
    """

    def __init__(self, *, seed: int | str | None = None) -> None:
        self.seed = seed
        self._dice = random.Random(seed)

    def __call__(self, game: AnyGame, state: Any = None) -> Any:
        return self._dice.choice(choices(game, root_state(game, state)))

    def __repr__(self) -> str:
        return "Random()" if self.seed is None else f"Random(seed={self.seed!r})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Search:
    """Deepens `search` to the end of the game, or until `depth`, `seconds` or `nodes` runs out.

    Of equal moves it plays the quickest win or the slowest loss. `evaluate(state)` scores an
    unfinished game at the depth limit. `reward(state)` does so too, and also scores a finished
    game in place of `utility`. Both are from MAX's side, whichever side the agent plays.
    By default `search` is `alphabeta`, or `expectiminimax` in a game with chance.
    With an opening `book`, it plays the book's move if there is one, and avoids lines that lost.

    >>> from gametree import TicTacToe
    >>> Search()(TicTacToe(), "X.. ... ...")
    5
    >>> Search(depth=4, seconds=0.5)
    Search(depth=4, seconds=0.5)
    """

    search: Callable[..., Result] | None = None
    depth: int | None = None
    evaluate: Evaluate | None = None
    reward: Evaluate | None = None
    seconds: float | None = None
    nodes: int | None = None
    book: Book | None = None

    def __post_init__(self) -> None:
        if self.search is not None and not callable(self.search):
            raise TypeError(f"search={self.search!r} must be a function, such as gt.alphabeta.")
        for name, given in (("evaluate", self.evaluate), ("reward", self.reward)):
            if given is not None and not callable(given):
                raise TypeError(f"{name}={given!r} must be a function of a state.")
        if self.book is not None and not isinstance(self.book, Book):
            raise TypeError(
                f"book={self.book!r} must be a gt.agents.Book. For a file, use Book.load(path)."
            )
        if self.evaluate and self.reward:
            raise ValueError("Give evaluate= or reward=, not both: each scores the depth limit.")
        if plies(self.depth) == 0:
            raise ValueError("depth=0 looks at no move, so it cannot choose one. Use 1 or more.")
        check_limits(seconds=self.seconds, nodes=self.nodes)

    def __call__(self, game: AnyGame, state: Any = None) -> Any:
        return self._choose(game, state)[0]

    def _choose(self, game: AnyGame, state: Any) -> tuple[Any, Pass | None, Advice | None]:
        """The move, the pass that chose it unless the book did, and what the book had to say."""
        state = root_state(game, state)
        choices(game, state)
        advice = self.book._advise(state) if self.book else None
        if advice and advice.decided:
            return advice.moves[0], None, advice
        thought = self._think(advice.narrow(game, state) if advice else game, state)
        return thought.result.move, thought, advice

    def _think(self, game: AnyGame, state: Any) -> Pass:
        """The pass that chooses the move."""

        def deepen(search: Callable[..., Result]) -> Pass:
            *_, last = passes(
                override(game, utility=self.reward) if self.reward else game,
                state,
                search=search,
                depth=self.depth,
                evaluate=self.reward or self.evaluate,
                seconds=self.seconds,
                nodes=self.nodes,
            )
            return last

        with supervised(self.depth, quiet=self.seconds is not None):
            return deepen(self.search) if self.search else allowing_chance(deepen, alphabeta)

    def __repr__(self) -> str:
        options = [
            f"{option.name}={getattr(given, '__name__', given)}"
            for option in fields(self)
            if (given := getattr(self, option.name)) is not option.default
        ]
        return f"Search({', '.join(options)})"
