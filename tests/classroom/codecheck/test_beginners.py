"""What the checker tells a beginner who makes a small change to the code of lesson 4."""

import pytest
from classroom.programs import build, edit

import gametree as gt

PLAIN = """
def minimax(game, state, depth):
    if game.is_terminal(state) or depth == 0:
        return game.evaluate(state)
    values = [minimax(game, game.result(state, move), depth - 1) for move in game.actions(state)]
    return max(values) if game.to_move(state) == 1 else min(values)
"""
FINISHED = "    if game.is_terminal(state):\n        return game.utility(state)\n"
LIMIT = "    if depth == 0:\n        return game.evaluate(state)\n"
SEARCH = f"""
def search(game, state, depth, alpha=-inf, beta=inf):
{FINISHED}{LIMIT}    if game.to_move(state) == 1:
        v = -inf
        for move in game.actions(state):
            v = max(v, search(game, game.result(state, move), depth - 1, alpha, beta))
            if v >= beta:
                return v
            alpha = max(alpha, v)
    else:
        v = inf
        for move in game.actions(state):
            v = min(v, search(game, game.result(state, move), depth - 1, alpha, beta))
            if v <= alpha:
                return v
            beta = min(beta, v)
    return v
"""
TURN = "if game.to_move(state) == 1"
CALL = "search(game, game.result(state, move), depth - 1, alpha, beta)"


@pytest.mark.parametrize(
    ("source", "mistake", "words"),
    [
        (edit(SEARCH, TURN, 'if game.to_move(state) == "MAX"'), "wrong-player", "with a text"),
        (
            edit(SEARCH, TURN, "turn = game.to_move(state)\n    if turn == 'max'"),
            "wrong-player",
            "with a text",
        ),
        (edit(SEARCH, TURN, "if game.to_move == 1"), "wrong-player", "to_move with no brackets"),
        (
            edit(SEARCH, FINISHED + LIMIT, "").replace("depth - 1, ", "").replace("depth, ", ""),
            "unknown",
            "Is the base case missing?",
        ),
        (SEARCH.replace("depth - 1, ", ""), "unknown", "passes infinity as the depth"),
        (
            PLAIN + SEARCH.replace(CALL, "minimax(game, game.result(state, move), depth - 1)"),
            "no-pruning",
            "calls minimax, which is given no α and no β",
        ),
    ],
    ids=["text", "text in a variable", "no call", "no base case", "no depth", "other function"],
)
def test_the_report_names_the_cause(source, mistake, words):
    report = gt.check_search(build(source))
    assert report.mistakes == (mistake,) and words in report.message
    assert "unknown" not in report.message


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (SEARCH, ""),
        (edit(SEARCH, "game.evaluate", "game.utility"), "At the depth limit it asks game.utility"),
        (edit(SEARCH, "game.utility", "game.evaluate"), "It can ask game.evaluate about a game"),
        (edit(SEARCH, FINISHED + LIMIT, LIMIT + FINISHED), "It can ask game.evaluate about a game"),
    ],
    ids=["right", "utility for both", "evaluate for both", "depth first"],
)
def test_a_search_that_is_right_only_on_trees_gets_a_note(source, note):
    report = gt.check_search(build(source))
    notes = report.message.split("Note: ")[1:]
    assert report.passed and len(notes) == bool(note)
    assert all(it.startswith(note) for it in notes)


def test_a_search_with_no_limit_may_pass_infinity_as_the_depth():
    helper = SEARCH.replace("search(", "helper(").replace("v = -inf", "v = 0")
    outer = "def search(game, state):\n    return helper(game, state, inf)\n"
    assert gt.check_search(build(helper + outer)).mistakes == ("best-starts-at-zero",)
