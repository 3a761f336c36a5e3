"""Random openings. Two agents that never vary would otherwise play the same game every time."""

import random
from typing import Any

from gametree.agents.basic import Random, play_agent
from gametree.games.game import AnyGame

Opening = tuple[Any, ...]  # the first moves of a game

LONGEST_OPENING = 12  # plies, when the caller gives no length


def random_openings(
    game: AnyGame, start: Any, count: int, plies: int | None, seed: int | str
) -> list[Opening]:
    """`count` openings. They lead to different positions, unless the game has too few.

    If `plies` is `None`, it uses the shortest length at which positions seldom repeat.
    """
    found: list[Opening] = []
    if plies is None:
        for length in range(2, LONGEST_OPENING + 1):
            found = max(found, _distinct(game, start, count, length, 2 * count, seed), key=len)
            if len(found) == count:
                break
        found = found or [()]
    else:
        found = _distinct(game, start, count, plies, 20 * count + 100 if plies else 1, seed)
    if not found:
        raise ValueError(f"The game is over within {plies} random plies. Use a shorter opening=.")
    return [found[index % len(found)] for index in range(count)]


def _distinct(
    game: AnyGame, start: Any, count: int, plies: int, tries: int, seed: int | str
) -> list[Opening]:
    """Up to `count` openings that lead to different unfinished positions."""
    agent, dice = Random(seed=f"{seed} openings"), random.Random(f"{seed} dice")
    found: dict[Any, Opening] = {}
    for _ in range(tries):
        moves, state = play_agent(game, start, agent, dice, plies)
        if not game.is_terminal(state):
            found.setdefault(_up_to_symmetry(state), tuple(moves))
        if len(found) == count:
            break
    return list(found.values())


def _up_to_symmetry(state: Any) -> Any:
    """A state may have a `_symmetry_key()`, which is the same for all its mirror images."""
    return state._symmetry_key() if hasattr(type(state), "_symmetry_key") else state
