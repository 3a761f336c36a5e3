"""Whether a search keeps a finished game's `utility` apart from an unfinished one's estimate.

A `Tree` gives the same number for both, so no trial fails a search that confuses them. In a real
game they differ.
"""

from functools import partial
from typing import cast

from gametree.classroom.codecheck.rubric import Attempt
from gametree.classroom.codecheck.trials import Shape, Trial
from gametree.games.game import OverriddenGame
from gametree.trees.tree import Tree, TreeNode
from gametree.usercode.signature import Function
from gametree.usercode.spy import VALUE_QUESTIONS

# At the depth limit, the game is over after the first move, and is not over after the second.
BOTH_ENDS = Trial(Shape(0, (Shape(1), Shape(2, (Shape(3),)))), depth=1)
NO_ESTIMATE = (
    "At the depth limit it asks game.utility, although the game is not over. That works on these "
    "trees, but in a real game only game.evaluate gives an estimate."
)
NO_UTILITY = (
    "It can ask game.evaluate about a game that is over. That works on these trees, but in a real "
    "game only game.utility says who has won. Test for a finished game before you test the depth."
)


def notes_on_estimates(function: Function) -> list[str]:
    """What to tell the author of a search that takes a depth, and that has passed."""
    finished: set[str] = set()
    unfinished: set[str] = set()

    def answer(question: str, state: TreeNode) -> float | None:
        (unfinished if state.moves else finished).add(question)
        return state.value

    game = OverriddenGame(BOTH_ENDS.fresh(), {it: partial(answer, it) for it in VALUE_QUESTIONS})
    Attempt.of(function, BOTH_ENDS, cast(Tree, game))
    return [NO_ESTIMATE] * (unfinished == {"utility"}) + [NO_UTILITY] * (finished == {"evaluate"})
