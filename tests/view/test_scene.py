import gametree as gt
from gametree.view.stepper import Stepper


def test_the_folds_do_not_give_away_what_will_be_pruned():
    game = gt.TicTacToe()
    pruning, full = (
        Stepper(gt.record(search, game, game.parse("OOX .X. OX.")).timeline)._opening
        for search in (gt.alphabeta, gt.minimax)
    )
    assert pruning["marks"]  # it does cut
    assert pruning["unfolded"] == full["unfolded"]
    assert pruning["nodes"].keys() == full["nodes"].keys()
