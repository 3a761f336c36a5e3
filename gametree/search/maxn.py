"""Max^n: minimax for any number of players, each of whom wants a high payoff of their own."""

from typing import Any

from gametree.games.game import AnyGame, ExplicitState
from gametree.search.base import Result, ValueAndMove, recorded, root_state, start


def maxn(game: AnyGame, state: Any = None) -> Result:
    """The payoffs that `state` leads to if each player chooses the best for themselves.

    The game is a `Tree` with `players=`, and the result's `value` is a tuple. Of moves that are
    equally good for the mover, the first is taken. That choice can matter to the other players.
    See Luckhardt and Irani, "An algorithmic solution of n-person games" (1986).

    >>> from gametree import Tree
    >>> maxn(Tree([[(1, 1), (-2, 0)], [(3, -2), (0, 1)]], players=2))
    Result(value=(1, 1), move=0)
    """
    state = root_state(game, state)
    if not isinstance(state, ExplicitState) or not state.players:
        raise ValueError(
            "maxn needs a tree with a payoff for each player at each leaf, such as "
            "gt.Tree([(1, 2), (3, 0)], players=2). For two opponents, use gt.minimax."
        )

    @recorded("maxn")
    def search(state: Any, last_move: Any, depth: float) -> ValueAndMove:
        if game.is_terminal(state):
            return state.payoffs, None
        results: list[tuple[Any, Any]] = []
        for move in game.actions(state):
            payoffs, _ = search(game.result(state, move), move, depth - 1)
            results.append((payoffs, move))
        # The mover looks only at their own place in each tuple. Of equals, `max` gives the first.
        return max(results, key=lambda result: result[0][state.turn])

    return start(search, game, state, None)
