"""A learner's file. It is JSON, so opening a stranger's runs none of their code."""

import json
from collections.abc import Callable
from math import isfinite
from os import PathLike
from typing import Any, NamedTuple

from gametree.agents.mancala import REWARDS, Reward, name_of
from gametree.files import read_text, write_atomically
from gametree.games.game import AnyGame

FORMAT, VERSION = "gametree-learner", 1
MAX_BYTES = 10_000_000
OWN = "own "  # marks a user's reward, which may have the same name as one of ours


class Saved(NamedTuple):
    game: str
    reward: str | None
    games: int
    curve: list[tuple[int, float]]
    weights: list[float]


def write(path: str | PathLike[str], learner: Saved) -> None:
    fields = {"format": FORMAT, "version": VERSION, **learner._asdict()}
    lines = (f'  "{name}": {json.dumps(value, allow_nan=False)}' for name, value in fields.items())
    write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read(path: str | PathLike[str]) -> Saved:
    advice = "Give a file that a learner's save() wrote."
    text = read_text(path, limit=MAX_BYTES)
    try:
        data = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON, or is damaged: {error}. {advice}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f"{path} is not a saved learner. {advice}")
    if _is_count(version := data.get("version", 0)) and version > VERSION:
        raise ValueError(
            f"{path} is in version {version:g} of the format, and this gametree reads version "
            f"{VERSION}. Upgrade gametree."
        )
    checks: dict[str, Callable[[Any], bool]] = {
        "version": lambda version: version == VERSION,
        "game": lambda game: isinstance(game, str),
        "reward": lambda reward: reward is None or isinstance(reward, str),
        "games": _is_count,
        "curve": lambda curve: isinstance(curve, list) and all(map(_is_point, curve)),
        "weights": lambda weights: isinstance(weights, list) and all(map(_is_number, weights)),
    }
    for name, sound in checks.items():
        if name not in data or not sound(data[name]):
            raise ValueError(f'{path}: "{name}" is missing or damaged. {advice}')
    curve = [(int(games), score) for games, score in data["curve"]]
    return Saved(data["game"], data["reward"], int(data["games"]), curve, data["weights"])


def title(game: AnyGame) -> str:
    """What a game is called, the same in every run: its repr, unless that holds an address."""
    return type(game).__name__ if " at 0x" in repr(game) else repr(game)


def reward_name(reward: Reward) -> str:
    return name_of(reward) if reward in REWARDS.values() else OWN + name_of(reward)


def reward_for(path: str | PathLike[str], name: str | None, given: Reward | None) -> Reward | None:
    """The reward that a file names. The weights mean nothing beside any other."""
    if given is None and (name is None or name in REWARDS):
        return None if name is None else REWARDS[name]
    if given is not None and reward_name(given) == name:
        return given
    if name is None or name in REWARDS:
        raise ValueError(
            f"{path} was trained with {name or 'no reward= at all'}. Leave reward= out to load it."
        )
    raise ValueError(
        f"{path} was trained with a function called {name.removeprefix(OWN):.60}, which a file "
        "cannot hold. Give that same function as reward=."
    )


def _is_number(given: Any) -> bool:
    return isinstance(given, float) and isfinite(given)


def _is_count(given: Any) -> bool:
    return _is_number(given) and given >= 0 and given.is_integer()


def _is_point(given: Any) -> bool:
    pair = isinstance(given, list) and len(given) == 2
    return pair and _is_count(given[0]) and _is_number(given[1]) and 0 <= given[1] <= 1
