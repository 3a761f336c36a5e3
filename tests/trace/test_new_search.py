"""A search that is added as docs/architecture.md says, with each step left out in turn."""

import pytest

import gametree as gt
from gametree.search.base import recorded, start
from gametree.trace.narration import NARRATORS
from gametree.trace.narration.minimax import Narrator
from gametree.trace.sentence import say
from gametree.trace.steps import Kind

TREE = gt.Tree([[3, 4], [5]])


def first_move_only(game, state=None):
    @recorded("first")
    def search(state, last_move, depth):
        if game.is_terminal(state):
            return game.utility(state), None
        move = game.actions(state)[0]
        value, _ = search(game.result(state, move), move, depth - 1)
        return value, move

    return start(search, game, state, None)


class WithSentence(Narrator):
    def cut(self, step):
        return say("Skip {node}.", node=step.visit.skipped[0])


class Complete(WithSentence):
    def listing(self, player):
        return [*super().listing(player)[:-1], ("    return v", {Kind.CUT, Kind.FINISH})]


def test_it_needs_only_a_narrator(monkeypatch):
    monkeypatch.setitem(NARRATORS, "first", Complete)
    steps = gt.record(first_move_only, TREE).show()._opening["steps"]
    assert [step["sentence"][1]["text"] for step in steps.values() if step["kind"] == "cut"] == [
        "B2",
        "C",
    ]


def test_a_missing_narrator_or_line_is_named(monkeypatch):
    with pytest.raises(LookupError, match=r"'first' has no narrator. Add one to NARRATORS"):
        gt.record(first_move_only, TREE)
    monkeypatch.setitem(NARRATORS, "first", WithSentence)
    with pytest.raises(LookupError, match=r"WithSentence.listing has no line for Kind.CUT"):
        gt.record(first_move_only, TREE).show()
