"""A place in the game tree, whether or not the search went there."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from gametree.games.game import CHANCE, AnyGame, Player
from gametree.trees.tree import TreeNode


class Node:
    """A node is identified by its `path`, the moves that lead to it from the root."""

    def __init__(
        self, game: AnyGame, state: Any, parent: Node | None = None, move: Any = None
    ) -> None:
        self._game = game
        self._parent = parent
        self.state = state
        self.path: tuple[Any, ...] = (*parent.path, move) if parent else ()

    @property
    def name(self) -> str:
        if isinstance(self.state, TreeNode):
            return self.state.name
        return " ".join(map(str, self.path)) or "root"

    @property
    def player(self) -> Player:
        return Player(self._game.to_move(self.state))

    @cached_property
    def _moves(self) -> list[Any]:
        return [] if self._game.is_terminal(self.state) else list(self._game.actions(self.state))

    @cached_property
    def _key(self) -> tuple[int, ...]:
        """The path as places among the legal moves, which are hashable whatever the moves are."""
        if self._parent is None:
            return ()
        return (*self._parent._key, self._parent._place(self.path[-1]))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {repr(move): place for place, move in enumerate(self._moves)}

    def _place(self, move: Any) -> int:
        place = self._places.get(repr(move))
        return (
            place if place is not None and self._moves[place] == move else self._moves.index(move)
        )

    @property
    def _chance(self) -> float | None:
        """The probability of the move that leads here, if CHANCE made it."""
        if self._parent is None or self._parent.player != CHANCE:
            return None
        outcomes = self._game.chances(self._parent.state)
        return next(float(p) for move, p in outcomes if move == self.path[-1])

    def _child(self, move: Any) -> Node:
        return Node(self._game, self._game.result(self.state, move), self, move)

    def _children(self) -> list[Node]:
        return [self._child(move) for move in self._moves]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<Node {self.name}>"
