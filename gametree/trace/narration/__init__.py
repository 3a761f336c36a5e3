"""Pseudocode and a sentence for each step, one algorithm a file."""

from gametree.search.convention import Convention
from gametree.trace.narration.alphabeta import AlphaBetaNarrator
from gametree.trace.narration.minimax import Narrator

NARRATORS = {"minimax": Narrator, "alphabeta": AlphaBetaNarrator}


def narrator_for(algorithm: str, rule: Convention | None) -> Narrator:
    return NARRATORS[algorithm](rule)
