"""Check and Hint on work that is not finished."""

import pytest
from example_trees import AIMA, DEEP

import gametree as gt

# Their nodes have the same names, but their values, best moves and cuts all differ.
SAME_SHAPE = [AIMA, [[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[5, 6, 7], [8, 6, 9], [1, 2, 3]]]


def reply(exercise, answer, *, hint):
    return exercise.show()._answer({"action": "check", "answer": answer, "hint": hint})


@pytest.mark.parametrize(
    "options", [{}, {"values": True, "windows": True}, {"algorithm": "minimax"}], ids=str
)
@pytest.mark.parametrize("answer", [{}, {"pruned": []}, {"value": 0}, {"move": "B"}], ids=str)
def test_checking_almost_no_work_says_the_same_whatever_the_solution(options, answer):
    first, *others = (reply(gt.Exercise(it, **options), answer, hint=False) for it in SAME_SHAPE)
    assert others == [first, first]
    assert first["node"] is None and not first["right"] and "%" not in first["text"]


@pytest.mark.parametrize("hint", [False, True])
@pytest.mark.parametrize(
    "answer", [{}, {"value": 0}, {"pruned": ["B1"]}, {"value": 0, "move": "C"}], ids=str
)
def test_neither_a_guess_nor_a_hint_shows_where_the_cuts_are(answer, hint):
    first, *others = (reply(gt.Exercise(tree), answer, hint=hint) for tree in SAME_SHAPE)
    assert others == [first, first]


def test_a_hint_says_how_to_begin_and_then_points_at_a_wrong_entry():
    exercise = gt.Exercise(DEEP, values=True)
    assert reply(exercise, {}, hint=True)["text"].startswith("Begin at the leftmost leaf.")
    assert reply(exercise, {"values": {"H": 6}}, hint=True)["node"] is None
    assert reply(exercise, {"values": {"H": 8}}, hint=True)["node"] == "H"
    assert exercise.show()._answer({"action": "show", "answer": {}})["step"] == 0


def test_a_finished_search_with_no_cuts_still_gets_its_reason():
    said = reply(gt.Exercise(AIMA), {"value": 3, "move": "B", "pruned": []}, hint=False)
    assert said["text"].startswith("50%. First mistake, at C: C2 and C3 should be pruned.")
