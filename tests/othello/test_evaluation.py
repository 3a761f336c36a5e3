import pickle
import random
from xml.etree import ElementTree

import pytest

import gametree as gt
from gametree.agents import (
    Blend,
    Search,
    corners,
    disc_count,
    mobility,
    phased_blend,
    weighted_squares,
)

ALL = [disc_count, weighted_squares, mobility, corners, phased_blend]


def positions(game, seed=0):
    dice, state = random.Random(seed), game.initial
    while not game.is_terminal(state):
        yield state
        state = game.result(state, dice.choice(game.actions(state)))
    yield state


@pytest.mark.parametrize("size", [4, 6, 8])
@pytest.mark.parametrize("evaluate", ALL, ids=repr)
def test_an_evaluation_is_below_a_win_fair_to_both_colours_and_the_sum_of_its_squares(
    evaluate, size
):
    game, copy = gt.Othello(size), pickle.loads(pickle.dumps(evaluate))
    for state in positions(game):
        value, breakdown = evaluate(state), evaluate.explain(state)
        assert -1 < value == copy(state) == breakdown.value < 1
        assert evaluate(state._replace(black=state.white, white=state.black)) == -value
        turned = ["".join(column) for column in zip(*state.rows()[::-1], strict=True)]
        assert evaluate(game.parse(" ".join([*turned, "X"]))) == value
        assert sum(breakdown.squares.values()) == pytest.approx(breakdown.total, abs=1e-9)
        assert value == pytest.approx(breakdown.total / (abs(breakdown.total) + 100))


def test_the_terms_count_what_they_say():
    for state in positions(gt.Othello()):
        assert disc_count.explain(state).total == state.discs(gt.MAX) - state.discs(gt.MIN)
        assert mobility.explain(state).total == len(state.moves(gt.MAX)) - len(state.moves(gt.MIN))


def test_a_square_beside_a_corner_is_bad_only_while_the_corner_is_empty():
    game = gt.Othello(4)
    assert corners.explain(game.parse("-X-- -X-- ---- ---- X")).squares == {"b1": -2, "b2": -5}
    assert corners.explain(game.parse("OX-- -X-- ---- ---- X")).squares == {"a1": -10}


def test_weights_move_in_straight_lines_from_the_first_move_to_the_last():
    blend = Blend({disc_count: (0, 6, 3)})
    weights = {
        state.discs(gt.MAX) + state.discs(gt.MIN): blend.explain(state).terms[0].weight
        for state in positions(gt.Othello())
    }
    assert [weights[discs] for discs in (4, 19, 34, 49, 64)] == [0, 3, 6, 4.5, 3]


def test_no_weight_or_term_of_ones_own_outranks_a_win():
    game = gt.Othello()
    state = game.after("e6 f4 e3 f6 g5 d6 e7 f5")  # c5 takes every disc: the shortest game
    perverse = Blend({lambda state: state.discs(gt.MIN): 1e300})
    assert Search(depth=1, evaluate=perverse)(game, state) == "c5"
    assert perverse(state) < 1


def test_the_blend_beats_greed():
    agents = {repr(it): Search(depth=1, evaluate=it) for it in (phased_blend, disc_count)}
    assert gt.tournament(gt.Othello(), agents, games=30, workers=1).score("phased_blend").low > 0.5


def test_the_heat_map_keeps_a_terms_name_as_text():
    def term(state):
        return 3

    term.__name__ = "<b>&"
    svg = Blend({term: 2, corners: 1}).explain(gt.Othello(4).initial)._repr_svg_()
    assert "<b>&: +3 × 2 = +6" in ElementTree.fromstring(svg).itertext()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: mobility(gt.Mancala().initial), "for an Othello position"),
        (lambda: Blend({"mobility": 1}), "dict of terms"),
        (lambda: Blend({mobility: "5"}), "weight of mobility"),
        (lambda: Blend({mobility: ()}), "weight of mobility"),
        (lambda: Blend({lambda state: None: 1})(gt.Othello().initial), "finite number"),
    ],
)
def test_bad_input_is_explained(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()
