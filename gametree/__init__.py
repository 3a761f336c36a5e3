"""Game-tree search that you can watch.

A search is a plain function. Recording it gives a `Trace`, and the stepper and the figures are
views of that trace. The names in `__all__` are the public API; module paths are private.
To read the source, start with `games/game.py` and `search/minimax.py`.
"""

from typing import TYPE_CHECKING

from gametree.games.check import check_game
from gametree.games.connectfour import ConnectFour
from gametree.games.game import CHANCE, MAX, MIN, Game
from gametree.games.mancala import Mancala
from gametree.games.nim import Nim
from gametree.games.openspiel import from_openspiel
from gametree.games.othello import Othello
from gametree.games.pig import Pig
from gametree.games.tictactoe import TicTacToe
from gametree.lazy import load_on_first_use
from gametree.recording import record
from gametree.search.alphabeta import alphabeta
from gametree.search.base import Result
from gametree.search.convention import Convention
from gametree.search.deepening import iterative_deepening
from gametree.search.expectiminimax import expectiminimax
from gametree.search.minimax import minimax
from gametree.search.mtdf import mtdf
from gametree.search.negac_star import negac_star
from gametree.search.negamax import negamax
from gametree.search.negascout import negascout
from gametree.search.probcut import probcut
from gametree.search.probcut_fit import ProbCutFit
from gametree.search.table import Table
from gametree.solver import solve
from gametree.text import spell_out_when_printing as _spell_out_when_printing
from gametree.trace.trace import Trace
from gametree.trees.edit import reorder
from gametree.trees.tree import Tree

# The names above are the core. The rest are loaded when they are first used.
if TYPE_CHECKING:
    from gametree import agents
    from gametree.classroom.codecheck.checker import check_search
    from gametree.classroom.exercise.exercise import Exercise
    from gametree.classroom.prediction import predict
    from gametree.comparison.compare import compare
    from gametree.comparison.side_by_side import side_by_side
    from gametree.matches.play import play
    from gametree.matches.tournament import tournament
    from gametree.search.maxn import maxn
    from gametree.search.mcts import mcts
    from gametree.unknown_leaf.cases import what_if
    from gametree.view.editor import edit
else:
    __getattr__, __dir__ = load_on_first_use(
        __name__,
        {
            "agents": "gametree.agents",
            "check_search": "gametree.classroom.codecheck.checker",
            "Exercise": "gametree.classroom.exercise.exercise",
            "predict": "gametree.classroom.prediction",
            "compare": "gametree.comparison.compare",
            "side_by_side": "gametree.comparison.side_by_side",
            "play": "gametree.matches.play",
            "tournament": "gametree.matches.tournament",
            "edit": "gametree.view.editor",
            "maxn": "gametree.search.maxn",
            "mcts": "gametree.search.mcts",
            "what_if": "gametree.unknown_leaf.cases",
        },
    )

__all__ = [
    "CHANCE",
    "MAX",
    "MIN",
    "ConnectFour",
    "Convention",
    "Exercise",
    "Game",
    "Mancala",
    "Nim",
    "Othello",
    "Pig",
    "ProbCutFit",
    "Result",
    "Table",
    "TicTacToe",
    "Trace",
    "Tree",
    "agents",
    "alphabeta",
    "check_game",
    "check_search",
    "compare",
    "edit",
    "expectiminimax",
    "from_openspiel",
    "iterative_deepening",
    "maxn",
    "mcts",
    "minimax",
    "mtdf",
    "negac_star",
    "negamax",
    "negascout",
    "play",
    "predict",
    "probcut",
    "record",
    "reorder",
    "side_by_side",
    "solve",
    "tournament",
    "what_if",
]

_spell_out_when_printing()
