"""Who plays which side, from the words and agents that people give."""

from typing import Any

from gametree.agents.basic import Agent
from gametree.games.game import MAX, MIN, AnyGame, Player
from gametree.games.notation import list_moves
from gametree.matches.levels import LEVELS, PERSON, unavailable
from gametree.matches.match import Match
from gametree.options import check_instance
from gametree.search.base import root_state

Cast = dict[str, Agent | None]
"""Everyone who can be given a seat, by name. `None` is a person."""


def seat(
    game: AnyGame,
    state: Any,
    *,
    player: Agent | str,
    opponent: Agent | str,
    side: Player | str | None,
    seed: int | None,
) -> tuple[Match, Cast]:
    """A new match with `player` on `side`, and everyone who could take over a seat in it."""
    state = root_state(game, state)
    offered = [level for level in LEVELS if not unavailable(level, game)]
    cast: Cast = {PERSON: None} | {level: LEVELS[level](seed) for level in offered}
    near = _side(game, state, side)
    seats = {near: _enlist(game, player, cast), Player(-near): _enlist(game, opponent, cast)}
    return Match(game, state, seats, seed=seed), cast


def _side(game: AnyGame, state: Any, given: Player | str | None) -> Player:
    first = Player(game.to_move(state) or MAX)
    names = {game._player_name(player): player for player in (MAX, MIN)}
    names |= {"first": first, "second": Player(-first)}
    for name, player in (names | {"max": MAX, "min": MIN}).items():
        if given == player or str(given).strip().lower() == name.lower():
            return player
    if given is None:
        return first
    raise ValueError(f"{given!r} is not a side. Use {list_moves([*map(repr, names)])}.")


def _enlist(game: AnyGame, given: Agent | str, cast: Cast) -> Agent | None:
    check_instance(given, "an agent")
    if callable(given):
        if not any(given is known for known in cast.values()):
            name = getattr(given, "__name__", None) or repr(given)
            cast[f"{name} (2)" if name in cast else name] = given
        return given
    word = str(given).strip().lower()
    if reason := unavailable(word, game):
        raise ValueError(reason)
    levels = [name for name in cast if name in (PERSON, *LEVELS)]
    if word not in levels:
        raise ValueError(
            f"{given!r} cannot play. Use {list_moves([*map(repr, levels)])}, "
            "or in Python a function agent(game, state) that returns a move."
        )
    return cast[word]
