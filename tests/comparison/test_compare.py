"""Tables of work, and two traces side by side."""

from functools import partial

import pytest
from example_trees import AIMA, DEEP
from playwright.sync_api import expect

import gametree as gt

TREE = gt.Tree(AIMA)


def test_the_counts_of_a_textbook_tree():
    rows = gt.compare([gt.minimax, gt.alphabeta], TREE)
    work = [(r.search, r.value, r.move, r.nodes, r.leaves, r.cutoffs, r.table_hits) for r in rows]
    assert work == [("minimax", 3, 0, 13, 9, 0, 0), ("alphabeta", 3, 0, 11, 7, 1, 0)]
    assert rows[0] is rows["minimax"] and rows[0].branching == 3 and rows[0].seconds > 0
    assert repr(rows).splitlines()[2].split()[:7] == ["alphabeta", "3", "0", "11", "7", "1", "0"]
    assert rows.notes == []
    assert [bar.get_width() for bar in rows.plot().axes[0].patches] == [13, 11, 9, 7]


def test_labels_name_the_options_and_never_repeat():
    searches = [gt.mtdf, gt.mtdf, partial(gt.iterative_deepening, search=gt.negascout, depth=2)]
    labels = [row.search for row in gt.compare(searches, TREE)]
    assert labels == ["mtdf", "mtdf (2)", "iterative_deepening, search=negascout, depth=2"]


def test_an_option_goes_to_those_that_take_it_and_the_rest_are_named():
    searches = {
        "all": gt.minimax,
        "shared": gt.alphabeta,
        "own": partial(gt.alphabeta, convention="aima"),
        "deepening": partial(gt.iterative_deepening, search=gt.mtdf),
    }
    rows = gt.compare(searches, gt.Tree([[10], [10, 0]]), convention="cs188")
    assert (rows["shared"].leaves, rows["own"].leaves) == (3, 2)
    assert rows.notes == [
        "all takes no convention=, and ran without it.",
        "own keeps its own convention=.",
        "deepening takes no convention=, and ran without it.",
    ]
    assert rows.notes[0] in repr(rows) and rows.notes[0] in rows._repr_html_()


def test_no_search_gains_from_a_table_that_another_filled():
    game, table, own = gt.TicTacToe(), gt.Table(), gt.Table()
    rows = gt.compare([gt.alphabeta, gt.alphabeta], game, depth=4, table=table)
    gt.alphabeta(game, depth=4, table=own)
    assert rows[0].nodes == rows[1].nodes and len(table) == 0
    assert rows[0].table_hits == own.hits > 0


def test_different_values_are_pointed_out():
    narrow = partial(gt.alphabeta, window=(5, 6), convention="fail-hard")
    assert gt.compare([gt.minimax, narrow], TREE).notes == ["The values differ."]


def test_by_depth_meets_knuth_and_moore():
    class Even(gt.Game):
        """Three moves everywhere, all as good: with ties pruning, that is the best order."""

        initial = 0
        to_move = staticmethod(lambda ply: gt.MIN if ply % 2 else gt.MAX)
        actions = staticmethod(lambda ply: [0, 1, 2])
        result = staticmethod(lambda ply, move: ply + 1)
        is_terminal = staticmethod(lambda ply: ply == 5)
        utility = evaluate = staticmethod(lambda ply: 0)

    rows = gt.compare([gt.minimax, gt.alphabeta], Even(), depth=range(1, 7))
    most, minimax, alphabeta, fewest = (line.get_ydata() for line in rows.plot().axes[0].lines)
    assert list(most) == list(minimax) == [3, 9, 27, 81, 243, 243]
    assert list(alphabeta) == [3, 5, 11, 17, 35, 35] == pytest.approx(list(fewest))
    assert rows["minimax", 6].branching == pytest.approx(3)
    assert rows["alphabeta", 4].branching == pytest.approx(17**0.25)
    with pytest.raises(KeyError, match=r"\('minimax', 1\)"):
        rows["minimax"]


def test_the_estimate_of_othellos_tree_is_near_the_known_count():
    rows = gt.compare([partial(gt.alphabeta, order="killer")], gt.Othello(), depth=[6])
    assert rows.plot().axes[0].lines[0].get_ydata()[0] == pytest.approx(8200, rel=0.1)


@pytest.mark.parametrize(
    ("searches", "options", "message"),
    [
        (gt.minimax, {}, "in a list or a dict"),
        (["minimax"], {}, "searches themselves"),
        ([], {}, "searches themselves"),
        ([gt.minimax, gt.iterative_deepening], {"dept": 2}, "None of these searches takes dept="),
        ([gt.minimax, gt.solve], {"depth": 2}, "solve takes no depth="),
        ([partial(gt.minimax, depth=1)], {"depth": [1, 2]}, "a depth of its own"),
        ([gt.minimax], {"depth": range(3)}, "from 1 to 100"),
        ([gt.minimax], {"depth": range(1, 10**12)}, "from 1 to 100"),
        ([gt.alphabeta, gt.minimax], {"max_visits": 12}, r"(?s)limit of 12.*in minimax"),
    ],
)
def test_bad_input(searches, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gt.compare(searches, TREE, **options)


@pytest.mark.parametrize("depth", [None, [1, 2]])
def test_labels_stay_text_even_for_a_lone_leaf(depth):
    html = gt.compare({r"<b>$\oops$": gt.minimax}, gt.Tree(7), depth=depth)._repr_html_()
    assert r"&lt;b&gt;$\oops$" in html and "<b>" not in html


@pytest.mark.parametrize("search", [gt.negascout, gt.mtdf, gt.iterative_deepening])
def test_the_nodes_that_only_one_visited(search):
    game = gt.Mancala(4, 3)
    traces = [gt.record(it, game, depth=4, order="history") for it in (gt.alphabeta, search)]
    left, right = ({visit.path for visit in trace.visited} for trace in traces)
    pair = gt.side_by_side(*traces)
    assert sorted(node.path for node in pair.only_left) == sorted(left - right)
    assert sorted(node.path for node in pair.only_right) == sorted(right - left)
    assert left != right
    roots = [half["nodes"]["r"]["onlyBelow"] for half in pair._opening["halves"]]
    assert roots == [len(left - right), len(right - left)]


def test_only_traces_of_one_position_go_side_by_side():
    with pytest.raises(ValueError, match="different positions"):
        gt.side_by_side(gt.record(gt.minimax, TREE), gt.record(gt.minimax, gt.Tree(DEEP)))
    with pytest.raises(TypeError, match="two traces"):
        gt.side_by_side(gt.minimax, gt.alphabeta)


@pytest.mark.slow
def test_in_a_notebook(lab):
    page = lab.open(
        [
            f"import gametree as gt\ntree, game = gt.Tree({AIMA}), gt.TicTacToe()",
            "gt.side_by_side(gt.record(gt.minimax, tree), gt.record(gt.alphabeta, tree))",
            "gt.side_by_side(*(gt.record(gt.minimax, game, depth=d) for d in (3, 4)))",
            "gt.compare([gt.minimax, gt.alphabeta], tree)",
        ]
    )
    small, big = page.locator(".gt-versus").nth(0), page.locator(".gt-versus").nth(1)
    starred = small.locator("[data-node]:has(.gt-star)")
    expect(starred).to_have_count(2)
    assert [node.get_attribute("data-node") for node in starred.all()] == ["C2", "C3"]
    small.locator('[data-node="C"] .gt-name').first.click()
    expect(small.locator('[data-folded="true"]')).to_have_count(2)
    expect(small.locator('[data-node="C"] .gt-stars')).to_have_text("★2")

    big.locator('[data-node="1 3"]').last.dispatch_event("click")  # its children come from Python
    expect(big.locator('[data-node="1 3 2"]')).to_have_count(2)
    expect(big.locator('[data-node="1 3 2"] .gt-stars')).to_have_text("★6")
    expect(page.locator(".jp-RenderedHTML tbody tr")).to_have_count(2)
    assert page.locator(".jp-RenderedHTML img").evaluate("image => image.naturalWidth") > 0


def test_payoffs_are_refused():
    trace = gt.record(gt.maxn, gt.Tree([(1, 2), (3, 0)], players=2))
    with pytest.raises(ValueError, match="maxn visits every node"):
        gt.side_by_side(trace, trace)
