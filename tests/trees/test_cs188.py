from pathlib import Path

import pytest

import gametree as gt

FILE = Path(__file__).with_name("samples") / "two-ghosts.test"
TEXT = FILE.read_text(encoding="utf-8")


def test_layers_run_max_min_min_and_the_depth_counts_rounds():
    tree = gt.Tree.load(FILE)
    assert [tree.after(moves).player for moves in ("", "East", "East Up")] == [1, -1, -1]
    assert tree.is_terminal(tree.after("East Up Down"))
    trace = gt.record(gt.alphabeta, tree, convention="cs188")
    assert (trace.value, trace.move) == (5, "West")
    assert [visit.name for visit in trace.visited] == ["max", "w", "won", "e", "e1", "tie", "low"]


def test_a_second_round_goes_deeper():
    tree = gt.Tree(TEXT.replace('depth: "1"', 'depth: "2"'))
    assert tree.after("East Up Down").player == gt.MAX
    assert tree.utility(tree.after("East Up Down Stop")) == 100


def test_in_an_expectimax_test_every_ghost_is_even_chance():
    tree = gt.Tree(TEXT.replace("AlphaBeta", "Expectimax"))
    value, move = gt.expectiminimax(tree)
    assert (value, move) == (pytest.approx(((5 + 2 + 9) / 3 + 7) / 2), "East")


def test_a_file_from_windows_reads_the_same(tmp_path):
    (tmp_path / "a.test").write_bytes(TEXT.replace("\n", " \r\n").encode("utf-16"))
    assert gt.Tree.load(tmp_path / "a.test") == gt.Tree.load(FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cut 9.0\n", "", "line 23, column 1 leads to 'cut'"),
        ("cut 9.0", "cut nine", "line 33, column 1 must be a state and a number"),
        ("e Down e2", "e Up e2", "line 20, column 1 repeats an action"),
        ("e Down e2", "e e2", "line 20, column 1 must be a state, an action"),
        ('100.0\n"""', "100.0", "line 29, column 1 .* never closed"),
        ('depth: "1"', 'depth: "x"', "line 4, column 9 must be a whole number"),
        ('num_agents: "3"', "", "needs a line num_agents"),
        ("successors", "layout", "holds no tree"),
    ],
)
def test_a_damaged_test_is_refused(old, new, message):
    with pytest.raises(ValueError, match=message):
        gt.Tree(TEXT.replace(old, new))
