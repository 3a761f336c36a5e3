"""Every search, by the name that it has on the command line."""

from gametree.search.alphabeta import alphabeta
from gametree.search.deepening import Search, iterative_deepening
from gametree.search.expectiminimax import expectiminimax
from gametree.search.minimax import minimax
from gametree.search.mtdf import mtdf
from gametree.search.negac_star import negac_star
from gametree.search.negamax import negamax
from gametree.search.negascout import negascout

ALL: list[Search] = [
    minimax,
    alphabeta,
    negamax,
    negascout,
    mtdf,
    negac_star,
    iterative_deepening,
    expectiminimax,
]
SEARCHES = {search.__name__: search for search in ALL}
