"""A game with some of its methods replaced. This is how options reach a search from outside."""

from collections.abc import Callable
from typing import Any, cast

from gametree.games.game import AnyGame

CALLED_AT_EVERY_NODE = ("to_move", "actions", "result", "is_terminal", "utility")


class OverriddenGame:
    def __init__(self, game: AnyGame, methods: dict[str, Callable[..., Any]]) -> None:
        # Copied rather than forwarded, since these are called at every node.
        vars(self).update(
            {name: getattr(game, name) for name in CALLED_AT_EVERY_NODE}, _game=game, **methods
        )

    def __repr__(self) -> str:
        return repr(self._game)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._game, name)


def override(game: AnyGame, **methods: Callable[..., Any]) -> AnyGame:
    """`override(game, utility=f)` plays like `game`, but `f(state)` scores a finished game."""
    return cast(AnyGame, OverriddenGame(game, methods))
