"""Placing a tree's nodes from left to right, each parent midway between its outer children."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")
Span = tuple[float, float]  # a left and a right edge


def tidy(
    root: T,
    children: Callable[[T], Sequence[T]],
    spans: Callable[[T], Sequence[Span]],
    gap: float,
) -> dict[T, float]:
    """Each node's x, with the root at 0 (after Reingold and Tilford, 1981).

    A ply is made of lanes, and `spans` gives the room that a node needs in each, around its own
    x. Subtrees are pushed together until they are `gap` apart in some lane. A node's edges use
    its last lane.
    """
    shifts: dict[T, float] = {root: 0}  # from the parent

    def outline(node: T) -> list[Span]:
        own, below = list(spans(node)), list[Span]()
        places = []
        for child in children(node):
            shape = outline(child)
            x = max((a[1] - b[0] + gap for a, b in zip(below, shape, strict=False)), default=0)
            moved = [(left + x, right + x) for left, right in shape]
            below = [((a or b)[0], (b or a)[1]) for a, b in zip_longest(below, moved)]
            places.append(x)
        middle = places[-1] / 2 if places else 0
        shifts.update(zip(children(node), (x - middle for x in places), strict=True))
        own[-1] = min(own[-1][0], -middle), max(own[-1][1], middle)
        return own + [(left - middle, right - middle) for left, right in below]

    outline(root)
    xs, queue = {root: 0.0}, [root]
    for node in queue:
        xs.update({child: xs[node] + shifts[child] for child in children(node)})
        queue += children(node)
    return xs
