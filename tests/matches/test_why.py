"""Hints, and the comparison of moves that answers "Why?"."""

import random
from functools import cache

import pytest

import gametree as gt
from gametree.agents import MonteCarlo, Random, Search
from gametree.cli import main
from gametree.games.playout import play_out
from gametree.matches import values, why
from gametree.matches.match import Match
from gametree.matches.values import hint
from gametree.matches.why import explain

GAME = gt.TicTacToe()


def after_one_move(agent, game=GAME, state=None):
    match = Match(game, state, {gt.MAX: agent, gt.MIN: agent})
    match.advance()
    return explain(match)


def labels(found):
    return {option.move: option.outcome.label for option in found.options}


def positions(game, seed):
    """The unfinished positions of a random game."""
    rng = random.Random(seed)
    return [
        ply.before for ply in play_out(game, game.initial, lambda s: rng.choice(game.actions(s)))
    ]


def test_only_the_centre_draws_after_a_corner():
    found = after_one_move(Search(), state="X.. ... ...")
    assert (found.heading, found.verdict) == (
        "Why O played 5 at move 1",
        "5 draws; every other move loses.",
    )
    assert labels(found) == {5: "a draw"} | dict.fromkeys([2, 3, 4, 6, 7, 8, 9], "X wins")
    for move in labels(found):
        end = GAME.after([1, *found.line(move)])
        assert GAME.is_terminal(end) and GAME.utility(end) == (move != 5)


@pytest.mark.parametrize(
    ("game", "position", "depth", "verdict"),
    [
        (GAME, "XXO OX. O..", None, "Every move wins."),
        (GAME, "... ... ...", None, "Every move draws."),
        (GAME, "XX. .O. ...", 2, "Looking 2 plies ahead, 3 looks even; every other move loses."),
        (GAME, "XOX XOO OX.", None, "There was no other move; 9 draws."),
        (gt.Nim((3, 4)), None, 1, "Looking 1 ply ahead, every move leaves the game undecided."),
        (gt.Tree([[[1, 2]], [[3, 4]]]), None, 2, "Looking 2 plies ahead, every move leaves the"),
        (gt.Mancala(), "0 0 1 0 1 1 0 / 1 0 0 0 0 0 0 S", None, "6 wins by 4 seeds; "),
    ],
)
def test_the_opening_sentence(game, position, depth, verdict):
    found = after_one_move(Search(depth=depth), game, position)
    assert found.verdict.startswith(verdict)


@pytest.mark.parametrize("game", [GAME, gt.Mancala(4, 2), gt.Othello(4), gt.ConnectFour()], ids=str)
def test_values_are_minimaxs_and_a_line_reaches_its_value(game):
    for state in positions(game, 1):
        found = after_one_move(Search(depth=3), game, state)
        depth = None if found.turn.search.exact else 2
        for option in found.options:
            value = gt.minimax(game, game.result(state, option.move), depth=depth).value
            assert option.merit == pytest.approx(found.turn.player * value)
            end = state
            for move in found.line(option.move):
                end = game.result(end, move)
            assert gt.minimax(game, end, depth=0).value == value
        assert found.options[0].move == found.turn.move


@pytest.mark.parametrize("game", [GAME, gt.Mancala(3, 2), gt.Othello(4)], ids=str)
@pytest.mark.parametrize(
    "evaluate", [None, lambda state: 1, lambda state: random.Random(str(state)).randint(-4, 4)]
)
def test_a_win_a_loss_or_a_draw_is_named_only_if_it_is_certain(game, evaluate):
    named = set()
    truth = cache(lambda state: gt.alphabeta(game, state, table=True).value)
    for state in [state for seed in range(4) for state in positions(game, seed)[2:]]:
        found = after_one_move(Search(depth=3, evaluate=evaluate), game, state)
        for option in found.options:
            if option.outcome.verb in ("win", "lose", "draw"):
                value = found.turn.player * truth(game.result(state, option.move))
                assert option.outcome.verb == ("win" if value > 0 else "lose" if value else "draw")
                named.add(option.outcome.verb)
    assert {"win", "lose"} <= named


@pytest.mark.parametrize(
    "agent", [Search(depth=3), Search(nodes=500), Search(depth=2, reward=lambda s: s.store(gt.MAX))]
)
def test_the_stepper_is_the_pass_that_chose_each_move(agent):
    match = Match(gt.Mancala(pits=4, seeds=3), None, {gt.MAX: agent, gt.MIN: agent})
    while match.automatic:
        match.advance()
    for index, turn in enumerate(match.turns):
        found = explain(match, index)
        trace = found.record()
        assert (trace.visited[0].state, trace.move) == (turn.before, turn.move)
        assert trace.value == turn.search.result.value == turn.player * found.options[0].merit
        assert max(len(leaf.path) for leaf in trace.leaves) <= turn.search.depth
        assert f"played {turn.move} at move {index + 1}" in found.heading


def test_dice_in_a_pruned_branch_do_not_stop_the_comparison():
    class LateDice(gt.Game):
        """Alpha-beta prunes "abb", where the dice move, unless every estimate is 0."""

        initial = ""

        def to_move(self, state):
            return gt.CHANCE if state == "abb" else (gt.MAX, gt.MIN)[len(state) % 2]

        def actions(self, state):
            return ["a"] if state in ("", "aa") else ["a", "b"]

        def result(self, state, move):
            return state + move

        def is_terminal(self, state):
            return state == "aaa"

        def utility(self, state):
            return 1

        def evaluate(self, state):
            return 2

    assert labels(after_one_move(Search(depth=4), LateDice())) == {"a": "+1 for MAX"}


def test_the_unit_is_stated():
    found = after_one_move(Search(depth=8), gt.Mancala())  # worth 4, by pit 3
    assert labels(found)[3] == "South leads by 4 seeds"
    assert "8 plies ahead" in found.note and "the lead in seeds" in found.note
    found = after_one_move(Search(depth=1, reward=lambda s: s.store(gt.MAX)), gt.Mancala())
    assert labels(found)[3] == "+1 for South" and "own reward()" in found.note


def test_a_comparison_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(why, "COMPARE_SECONDS", 1e-9)
    assert "only to a depth of 1." in after_one_move(Search(depth=4), gt.Mancala()).note


def test_a_persons_move_is_compared_too():
    match = Match(GAME, "X.. ... ...", {gt.MAX: Random(seed=0), gt.MIN: None})
    with pytest.raises(ValueError, match="nothing to explain"):
        explain(match)
    match.play(9)
    found = explain(match)
    assert (found.heading, found.record) == ("O played 9 at move 1", None)
    assert found.verdict == "5 draws; every other move loses."


def test_monte_carlos_counts_are_those_of_its_trace():
    found = after_one_move(MonteCarlo(iterations=5, seed=0))
    assert list(labels(found).values()).count("never tried") == 4
    assert sum(option.merit for option in found.options) == 5
    assert found.record().move == found.options[0].move == found.line(found.turn.move)[0]


def test_monte_carlos_lines_stop_before_the_moves_that_it_hardly_tried():
    found = after_one_move(MonteCarlo(seed=1), state="X.. ... ...")
    line = found.line(5)
    assert 1 < len(line) < 5 and gt.minimax(GAME, GAME.after([1, *line])).value == 0
    assert "may not be the best play" in found.describe_end(Match(GAME, GAME.after([1, *line])))


@pytest.mark.slow
def test_the_engines_values_are_minimaxs():
    pytest.importorskip("numba")
    game = gt.Othello(4)
    state = game.after("b1 a1")
    found = after_one_move(gt.agents.Engine(seconds=None), game, state)
    for option in found.options:
        value = gt.alphabeta(game, game.result(state, option.move)).value
        assert option.merit == value
        assert game.utility(game.after(["b1", "a1", *found.line(option.move)])) == value


def test_why_in_the_terminal(monkeypatch, capsys):
    typed = iter(["1", "why", "why 2", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    assert main(["play", "tictactoe"]) == 0
    printed = capsys.readouterr().out
    assert "Why O played 5 at move 2: 5 draws; every other move loses." in printed
    assert "The line for 2 is: O 2, X " in printed and "X has three in a row." in printed


def test_a_hint_gives_values_and_not_bounds():
    advice = hint(GAME, GAME.parse("X.. ... ..."), seconds=60)
    assert (advice.values, advice.best) == ([1, 1, 1, 0, 1, 1, 1, 1], 0)
    assert advice.meaning == (
        "Values are from X's side, so O wants the lowest. The search looked to the end of the game."
    )


def test_a_hint_that_runs_out_of_time_is_all_to_the_depth_that_it_states():
    game = gt.Mancala()
    advice = hint(game, game.initial, seconds=0.03)
    depth = int(advice.meaning.split("looked ")[1].split()[0])
    after = [game.after([move]) for move in range(1, 7)]
    assert advice.values == [gt.minimax(game, state, depth=depth - 1).value for state in after]


@pytest.mark.slow
def test_pigs_hint_is_the_true_value(monkeypatch):
    monkeypatch.setattr(values, "SOLVE_SECONDS", 600)
    game = gt.Pig()
    advice = hint(game, game.parse("0 0 6 4"))
    assert round(advice.best, 2) == -0.11
    assert advice.meaning.endswith("the chance of winning, less the chance of losing.")


def test_an_estimate_in_a_game_of_chance_is_not_presented_as_a_chance(monkeypatch):
    monkeypatch.setattr(values, "SOLVE_MOVES", 100)
    game = gt.Pig()
    state = game.parse("0 0 6 4")
    assert hint(game, state, seconds=0.01).meaning.endswith("It is not a chance of winning.")
    found = after_one_move(Search(depth=3), game, state)
    assert all(label.endswith("for Pink (an estimate)") for label in labels(found).values())


def test_a_hint_in_a_game_of_chance_that_need_never_end():
    class Endless(gt.Pig):
        def result(self, state, move):
            return super().result(state, move)._replace(turns_left=4, pink=0)

    game = Endless()
    assert "plies ahead" in hint(game, game.parse("0 0 6 4"), seconds=0.2).meaning
