"""From a draft to the states of a game: names, players and probabilities are filled in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from gametree.games.game import CHANCE, MAX, Player
from gametree.trees.draft import Draft, next_mover


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A state of a `Tree`: one node, with everything below it."""

    name: str
    player: Player
    value: float | None
    moves: tuple[Any, ...] = field(hash=False)
    children: Mapping[Any, TreeNode] = field(hash=False)
    size: int  # nodes in this subtree, itself included
    leaves: int
    probabilities: tuple[float, ...] = field(default=(), hash=False)  # by move, at a chance node

    def __repr__(self) -> str:
        return self.name


def has_chance(node: TreeNode) -> bool:
    return node.player == CHANCE or any(map(has_chance, node.children.values()))


def build(root: Draft) -> TreeNode:
    """The finished tree for a checked draft, which is left as it is."""
    nodes = [root]
    for draft in nodes:  # the list grows as we go, so this is breadth first
        nodes += draft.children
    taken = {draft.name.upper() for draft in nodes if draft.name}
    words = ("".join(word) for n in count(1) for word in product(ascii_uppercase, repeat=n))
    letters = (word for word in words if word not in taken)
    lettered = {id(d): next(letters) for d in nodes if not d.name and (d.children or d is root)}

    def finish(draft: Draft, leaf_name: str, due: Player) -> TreeNode:
        name = draft.name or lettered.get(id(draft), leaf_name)
        while not draft.name and name.upper() in taken:
            name += "'"
        player = due if draft.player is None else draft.player
        if not draft.children:  # where nothing is left to chance
            return TreeNode(name, due if player == CHANCE else player, draft.value, (), {}, 1, 1)
        due, moves = next_mover(player, due), draft.moves()
        children = [finish(c, f"{name}{place}", due) for place, c in enumerate(draft.children, 1)]
        chances = (c.probability or 1 / len(children) for c in draft.children)
        return TreeNode(
            name=name,
            player=player,
            value=draft.value,
            moves=moves,
            children=dict(zip(moves, children, strict=True)),
            size=1 + sum(child.size for child in children),
            leaves=sum(child.leaves for child in children),
            probabilities=tuple(chances) if player == CHANCE else (),
        )

    return finish(root, "", MAX)
