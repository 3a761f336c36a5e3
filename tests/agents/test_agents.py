"""The positions are ones that public tic-tac-toe programs get wrong."""

import pickle
from functools import cache

import pytest

import gametree as gt
from gametree.agents import Random, Search
from gametree.agents.basic import decide
from gametree.agents.openings import random_openings
from gametree.matches.play import LEVELS

GAME = gt.TicTacToe()


def children(game, state):
    return [game.result(state, move) for move in game.actions(state)]


@pytest.mark.parametrize("side", [gt.MAX, gt.MIN])
@pytest.mark.parametrize("agent", [Search(), LEVELS["hard"](None)], ids=repr)
def test_no_sequence_of_moves_beats_the_tic_tac_toe_player(agent, side):
    @cache
    def scores(state):
        if GAME.is_terminal(state):
            return {side * GAME.utility(state)}
        if GAME.to_move(state) == side:
            return scores(GAME.result(state, agent(GAME, state)))
        return set().union(*map(scores, children(GAME, state)))

    assert scores(GAME.initial) == {0, 1}


@pytest.mark.parametrize("search", [gt.alphabeta, gt.minimax])
def test_known_positions(search):
    agent = Search(search=search)
    assert agent(GAME, "XXO OX. O..") in (8, 9)
    assert agent(GAME, "X.. ... ...") == 5
    drawn = GAME.parse("... XXO O..")
    assert gt.minimax(GAME, GAME.result(drawn, agent(GAME, drawn))).value == 0
    assert agent(gt.Mancala(), "0 0 1 0 1 1 0 / 1 0 0 0 0 0 0 S") == 6


@pytest.mark.slow
@pytest.mark.parametrize("game", [GAME, gt.Nim((2, 3, 4))], ids=repr)
def test_the_quickest_win_and_the_slowest_loss_in_every_position(game):
    outcomes = {}

    def outcome(state):
        """A win for MAX in n plies is 100 - n, and one for MIN is n - 100."""
        if state not in outcomes:
            if game.is_terminal(state):
                outcomes[state] = 100 * game.utility(state)
            else:
                pick = max if game.to_move(state) == gt.MAX else min
                outcomes[state] = a_ply_earlier(pick(map(outcome, children(game, state))))
        return outcomes[state]

    def a_ply_earlier(score):
        return score - (score > 0) + (score < 0)

    outcome(game.initial)
    live = [state for state in outcomes if not game.is_terminal(state)]
    assert len(live) > 80
    for state in live:
        assert a_ply_earlier(outcomes[game.result(state, Search()(game, state))]) == outcomes[state]


def test_evaluate_scores_the_depth_limit_and_reward_also_the_end():
    def dislikes_winning(state):
        return -GAME.utility(state)

    position = "XX. OO. ..."
    assert Search(depth=1, evaluate=dislikes_winning)(GAME, position) == 3
    assert Search(depth=1, reward=dislikes_winning)(GAME, position) != 3
    assert Search(depth=1, reward=lambda state: state[7] == "X")(GAME, position) == 8


@pytest.mark.parametrize("limit", [{"depth": 2}, {"nodes": 300}, {"seconds": 0.02}, {"nodes": 1}])
def test_each_limit_ends_a_search_that_could_never_finish(limit):
    game = gt.Othello()
    assert Search(**limit)(game, game.initial) in game.actions(game.initial)


def test_random_is_seeded_and_plays_every_move():
    def moves(agent):
        return [agent(GAME, GAME.initial) for _ in range(100)]

    assert moves(Random(seed=1)) == moves(Random(seed=1)) != moves(Random(seed=2))
    assert set(moves(Random(seed=1))) == set(range(1, 10))


@pytest.mark.parametrize(
    ("agent", "text"),
    [
        (Random(seed=3), "Random(seed=3)"),
        (Search(), "Search()"),
        (
            Search(search=gt.minimax, depth=2, reward=len),
            "Search(search=minimax, depth=2, reward=len)",
        ),
    ],
)
def test_an_agent_pickles_and_names_itself(agent, text):
    copy = pickle.loads(pickle.dumps(agent))
    assert repr(copy) == repr(agent) == text
    assert [copy(GAME, "XO. ... ...") for _ in "123"] == [agent(GAME, "XO. ... ...") for _ in "123"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depth": 0}, "1 or more"),
        ({"depth": "3"}, "whole number"),
        ({"seconds": -1}, "above 0"),
        ({"nodes": 0}, "above 0"),
        ({"search": "minimax"}, "such as gt.alphabeta"),
        ({"reward": 1}, "function of a state"),
        ({"reward": len, "evaluate": len}, "not both"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Search(**options)


@pytest.mark.parametrize("agent", [Random(), Search()], ids=repr)
def test_there_is_no_move_in_a_finished_game(agent):
    with pytest.raises(ValueError, match="game is over"):
        agent(GAME, "XXX OO. ...")


def test_a_subclass_of_search_is_asked_through_its_own_call():
    class Corner(Search):
        def __call__(self, game, state=None):
            return 9

    game = gt.TicTacToe()
    assert decide(Corner(), game, game.initial, 1) == (9, None, None)
    assert decide(Search(depth=2), game, game.initial, 1).search.depth == 2


def test_openings_that_mirror_each_other_count_as_one():
    """Othello's four first moves are all the same move, turned or reflected."""
    game = gt.Othello()
    assert len(set(random_openings(game, game.initial, 4, 1, seed=0))) == 1
    game = gt.TicTacToe()
    assert len(set(random_openings(game, game.initial, 4, 1, seed=0))) == 4
