"""Wraps one of OpenSpiel's games as a `Game`. OpenSpiel is imported only when it is needed."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from gametree.games.game import MAX, MIN, AnyGame, Game, Player

# Text in a printed state that is not part of the position: colour codes for a terminal, and the
# move counter of OpenSpiel's mancala.
NOT_POSITION = re.compile(r"\x1b\[[\d;]*m|\nMove number: \d+")


def from_openspiel(name: str) -> AnyGame:
    """One of OpenSpiel's games, such as `"breakthrough"` or `"hex(board_size=3)"`.

    It must be for two players who take turns, zero-sum, of perfect information and without
    chance. The first player is MAX, and moves go by OpenSpiel's names for them.

    >>> import gametree as gt
    >>> game = gt.from_openspiel("tic_tac_toe")  # doctest: +SKIP
    >>> game.after("x(1,1) o(0,0)")  # doctest: +SKIP
    o..
    .x.
    ...
    """
    try:
        import pyspiel
    except ImportError as error:
        raise ImportError("from_openspiel needs OpenSpiel: pip install open_spiel") from error
    if not isinstance(name, str):
        raise TypeError(f"Give the game's name, such as 'breakthrough', not {name!r:.40}.")
    name, known = name.strip(), pyspiel.registered_names()
    if (short := name.partition("(")[0]) not in known:
        close = get_close_matches(short.lower(), known, 1)
        advice = f"Did you mean {close[0]!r}?" if close else "See pyspiel.registered_names()."
        raise ValueError(f"OpenSpiel has no game called {short!r}. {advice}")
    try:
        game = pyspiel.load_game(name)
    except (RuntimeError, ValueError, IndexError) as error:
        raise ValueError(f"OpenSpiel could not load {name!r}: {error}") from None
    if reasons := _unmet_needs(game, pyspiel.GameType):
        raise ValueError(
            f"{name!r} cannot be searched: {'; '.join(reasons)}. "
            "Try a game such as 'breakthrough', 'hex' or 'oware'."
        )
    return SpielGame(name, game.new_initial_state())


@dataclass(frozen=True, eq=False)
class SpielState:
    """An OpenSpiel state that is never changed, because each move is played on a copy."""

    _state: Any
    mover: Player

    @cached_property
    def _actions(self) -> dict[str, int]:
        """OpenSpiel's action number for each move's name. A repeated name gets its number added."""
        names = {a: self._state.action_to_string(a).strip() for a in self._state.legal_actions()}
        uses = Counter(names.values())
        return {name if uses[name] == 1 else f"{name} #{a}": a for a, name in names.items()}

    @cached_property
    def _position(self) -> tuple[object, ...]:
        """All that can be seen of the position. OpenSpiel cannot compare two, so `==` uses this."""
        return str(self), self.mover, *self._state.legal_actions(), tuple(self._state.returns())

    def to_openspiel(self) -> Any:
        """A copy of OpenSpiel's own state."""
        return self._state.clone()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpielState) and self._position == other._position

    def __hash__(self) -> int:
        return hash(self._position)

    def __repr__(self) -> str:
        return NOT_POSITION.sub("", str(self._state)).strip("\n")


class SpielGame(Game[SpielState, str]):
    """An OpenSpiel game. Its first player is MAX."""

    def __init__(self, name: str, start: Any) -> None:
        self.name = name
        self.first = start.current_player()  # not always 0: in chess, White is 1
        self.initial = SpielState(start, MAX)

    def __repr__(self) -> str:
        return f"from_openspiel({self.name!r})"

    def to_move(self, state: SpielState) -> Player:
        return state.mover

    def actions(self, state: SpielState) -> list[str]:
        return list(state._actions)

    def result(self, state: SpielState, move: str) -> SpielState:
        if not isinstance(move, str) or move not in state._actions:
            raise self._illegal(state, move)
        child = state._state.child(state._actions[move])
        if child.is_terminal():  # OpenSpiel gives a finished game no mover
            return SpielState(child, Player(-state.mover))
        return SpielState(child, MAX if child.current_player() == self.first else MIN)

    def is_terminal(self, state: SpielState) -> bool:
        return bool(state._state.is_terminal())

    def utility(self, state: SpielState) -> float:
        return float(state._state.player_return(self.first))


def _unmet_needs(game: Any, kinds: Any) -> list[str]:
    """The reasons why our searches cannot play an OpenSpiel game. It is empty if they can."""
    kind, players = game.get_type(), game.num_players()
    needs = {
        f"it is not for two players, but for {players}": players == 2,
        "its players do not take turns": kind.dynamics == kinds.Dynamics.SEQUENTIAL,
        "it is not zero-sum": kind.utility == kinds.Utility.ZERO_SUM,
        "it lacks perfect information": kind.information == kinds.Information.PERFECT_INFORMATION,
        "it has chance": kind.chance_mode == kinds.ChanceMode.DETERMINISTIC,
    }
    return [reason for reason, is_met in needs.items() if not is_met]
