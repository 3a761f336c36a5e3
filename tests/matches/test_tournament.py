import csv
import os
import random
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import gametree as gt
from gametree.agents import Random, Search
from gametree.matches.results import interval

GAME = gt.Mancala(pits=4, seeds=3)


def story(results):
    """Everything but the times."""
    return [replace(game, seconds={}) for game in results.games]


def awkward_agents():
    """Made in a function, so that no worker can import them: just as in a notebook."""

    class Counting:
        calls = 0

        def __call__(self, game, state):
            self.calls += 1
            moves = game.actions(state)
            return moves[self.calls % len(moves)]

    generator = np.random.default_rng()
    return {
        "search": Search(depth=2, evaluate=lambda state: -GAME.evaluate(state)),
        "seeded": Random(seed=1),
        "unseeded": Random(),
        "stateful": Counting(),
        "module": lambda game, state: random.choice(game.actions(state)),
        "numpy": lambda game, state: generator.choice(game.actions(state)),
    }


def contest(**options):
    return gt.tournament(GAME, awkward_agents(), games=4, seed=3, **options)


def test_each_opening_is_played_from_both_seats_and_no_game_repeats():
    results = gt.tournament(GAME, {"a": Search(depth=1), "b": Search(depth=2)}, games=30, workers=1)
    ones, twos = results.games[::2], results.games[1::2]
    assert [game.opening for game in ones] == [game.opening for game in twos]
    assert {game.first for game in ones} == {game.second for game in twos} == {"a"}
    assert len({GAME.after(game.opening) for game in ones}) == 15
    for game in results.games:
        end = GAME.after(game.moves)
        assert GAME.is_terminal(end)
        assert game.utility == GAME.utility(end)
        assert game.winner == {1: game.first, 0: None, -1: game.second}[np.sign(game.utility)]


def test_random_tic_tac_toe_gives_the_known_odds():
    # Random play is won by X 737/1260 of the time, and drawn 8/63 (found by counting the tree).
    agents = {"a": Random(seed=1), "b": Random(seed=1)}
    results = gt.tournament(gt.TicTacToe(), agents, games=1000, opening=0, workers=1)
    first = results.score(seat="first")
    assert first.low < 737 / 1260 + 4 / 63 < first.high < first.low + 0.07
    assert results.score("a", "b").mean + results.score("b").mean == pytest.approx(1)
    assert results.score("a", seat="first").wins == results.score("b", seat="second").losses


def test_play_can_start_from_a_position():
    agents = {"a": Search(), "b": Search()}
    results = gt.tournament(gt.TicTacToe(), agents, state="XX. OO. X..", games=2, opening=0)
    assert [(game.winner, game.moves) for game in results.games] == [("a", (6,)), ("b", (6,))]
    assert repr(results.replay(1)) == "<Replay at move 0 of 1>"


def test_the_seed_decides_the_games():
    assert story(contest(workers=1)) == story(contest(workers=1))
    other = gt.tournament(GAME, awkward_agents(), games=4, seed=4, workers=1)
    assert story(other) != story(contest(workers=1))


def test_results_are_the_same_however_the_games_are_spread():
    expected = contest(workers=1)
    assert not expected.forfeits
    assert story(contest()) == story(expected)
    assert story(contest(workers=2)) == story(expected)
    for pool in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, get_context("spawn"))):
        with pool:
            assert story(contest(executor=pool)) == story(expected)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_table_as_one_process():
    distributed = pytest.importorskip("distributed")
    here = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **here, **quiet) as cluster,
        distributed.Client(cluster) as client,
    ):
        spread, timed = contest(executor=client), contest(executor=client, seconds=30)
        agents = {"pid": lambda game, state: os.getppid(), "random": Random()}  # in a GameProcess
        where = gt.tournament(GAME, agents, games=2, executor=client).forfeits[0].forfeit
        assert any(str(pid) in where for pid in client.run(os.getpid).values())
    expected = contest(workers=1)
    assert story(spread) == story(timed) == story(expected)
    assert spread.cross_table == expected.cross_table


def test_a_slow_tournament_leaves_this_process(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    here = os.getpid()

    def slow_here(game, state):
        time.sleep(0.4 * (os.getpid() == here))
        return os.getpid() if os.getpid() != here else game.actions(state)[0]

    results = gt.tournament(GAME, {"a": slow_here, "b": slow_here}, games=4, opening=0)
    assert len(results.forfeits) == 4


def test_nothing_of_the_callers_is_changed():
    agents = awkward_agents()
    method, state = type(agents["stateful"]).__call__, random.getstate()
    gt.tournament(GAME, agents, games=2, workers=1)
    assert agents["stateful"].calls == 0
    assert type(agents["stateful"]).__call__ is method
    assert random.getstate() == state


def test_both_games_of_a_pair_get_the_same_dice():
    class HighRoll(gt.Game):
        initial = ()

        def to_move(self, state):
            return (gt.MAX, gt.CHANCE, gt.MIN)[len(state) % 3]

        def actions(self, state):
            return [1, 2, 3, 4, 5, 6] if len(state) == 1 else ["go"]

        def result(self, state, move):
            return (*state, move)

        def is_terminal(self, state):
            return len(state) == 3

        def utility(self, state):
            return state[1] - 3.5

    results = gt.tournament(HighRoll(), {"a": Random(), "b": Random()}, games=60, opening=0)
    assert results.score("a").mean == 0.5
    assert {game.moves[1] for game in results.games} == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (lambda game, state: 1 / 0, "raised ZeroDivisionError: division by zero (in <lambda>"),
        (lambda game, state: 9, "played an illegal move: 9 is not a legal move. South can play"),
        (lambda game, state: None, "None is not a legal move"),
        (lambda game, state: np.zeros(3), "illegal move"),
        (lambda state: 1, "raised TypeError"),
        (lambda game, state: __import__("sys").exit(), "raised SystemExit"),
    ],
)
def test_a_faulty_agent_forfeits_with_the_reason(agent, reason):
    results = gt.tournament(GAME, {"bad": agent, "good": Random()}, games=2, opening=0)
    assert [game.winner for game in results.forfeits] == ["good", "good"]
    assert reason in results.games[0].forfeit
    assert results.standings[1]["forfeits"] == 2
    assert "bad forfeited 2 games" in repr(results)
    assert "2 won, 0 drawn, 0 lost; 2 by forfeit" in repr(results.score("good"))


def test_an_agent_that_hangs_or_dies_forfeits():
    def trouble(game, state):
        print("chatter")
        if state == game.initial:
            os._exit(1)
        while True:
            try:
                sum(range(10**15))  # no other thread can run meanwhile
            except BaseException:
                continue

    agents = {"bad": trouble, "good": Random()}
    results = gt.tournament(GAME, agents, games=2, opening=0, seconds=1, workers=1)
    reasons = ["ended its process", "took more than 1 s over a move"]
    assert [game.forfeit for game in results.games] == reasons
    assert results.score("good").wins == 2
    assert results.games[1].moves


def test_a_worker_that_dies_is_reported():
    agents = {"bad": lambda game, state: os._exit(1), "good": Random()}
    assert "Give seconds=" in gt.tournament(GAME, agents, games=2, workers=2).stopped


def test_an_interrupt_keeps_the_games_so_far(tmp_path):
    log = str(tmp_path / "log")

    def impatient(game, state):
        with Path(log).open("ab") as file:
            if file.write(b".") and file.tell() > 40:
                raise KeyboardInterrupt
        return game.actions(state)[0]

    results = gt.tournament(GAME, {"a": impatient, "b": Random()}, workers=1)
    assert 0 < len(results.games) < 40
    assert f"Interrupted after {len(results.games)} of 100 games." in results._repr_html_()
    empty = gt.tournament(GAME, {"a": impatient, "b": impatient}, workers=1)
    assert "0 games" in repr(empty)
    assert "nan" not in empty._repr_html_()


@pytest.mark.parametrize("chance", [0.1, 0.5, 0.8, 0.97])
@pytest.mark.parametrize("size", [5, 50])
def test_the_interval_covers_the_truth_even_when_a_pair_of_games_always_agrees(chance, size):
    dice = random.Random(0)
    samples = [[float(dice.random() < chance) for _ in range(size)] for _ in range(500)]
    covered = [low <= chance <= high for low, high in (interval(each, size) for each in samples)]
    assert sum(covered) >= 0.92 * 500


def test_repeating_one_game_does_not_narrow_the_interval():
    agents = {"a": Search(depth=1), "b": Search(depth=2)}
    few, many = (gt.tournament(GAME, agents, games=n, opening=0, workers=1) for n in (2, 20))
    assert (few.score("a").low, few.score("a").high) == (many.score("a").low, many.score("a").high)
    assert "18 games repeated" in repr(many)


def test_names_stay_text_in_csv_and_html(tmp_path):
    names = ["=1+1", "<b>Zoë, A.", "@x"]
    results = gt.tournament(GAME, dict.fromkeys(names, Random()), games=4)
    assert "<b>Zoë" not in results._repr_html_()
    tables = {}
    for table in ("games", "standings", "cross"):
        results.save(tmp_path / "out.csv", table=table)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            tables[table] = list(csv.DictReader(file))
    assert {row["agent"] for row in tables["standings"]} == {"'=1+1", "<b>Zoë, A.", "'@x"}
    assert "'=1+1" in tables["cross"][0]
    assert len(tables["games"]) == len(results.rows) == 12
    for row in tables["games"]:
        assert GAME.utility(GAME.after(row["moves"])) == int(row["utility"])


def test_the_plot_shows_each_score_best_first():
    results = gt.tournament(GAME, {"$a_": Random(), "b": Search(depth=2)}, games=10, workers=1)
    figure = results.plot()
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["b", "$a_"]
    dots = figure.axes[0].containers[0][0].get_xdata()
    assert list(dots) == [results.score("b").mean, results.score("$a_").mean]


def test_any_game_can_be_replayed():
    results = gt.tournament(GAME, {"a": Random(), "b": Random()}, games=4, opening=3)
    assert repr(results.replay(3)) == f"<Replay at move 3 of {len(results.games[2].moves)}>"
    with pytest.raises(ValueError, match="from 1 to 4"):
        results.replay(0)
    with pytest.raises(ValueError, match="'c' did not play"):
        results.score("c")


def test_a_replay_names_the_sides_and_says_why_a_game_was_forfeited():
    agents = {"bad": lambda game, state: 1 / 0, "good": Random()}
    results = gt.tournament(gt.TicTacToe(), agents, state="X.. ... ...", games=2, opening=0)
    shown = results.replay(1)._repr_mimebundle_()[0]["text/html"]
    assert "good (X) wins by forfeit" in shown
    assert "bad (O) raised ZeroDivisionError" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 5}, "must be even"),
        ({"games": 10**9}, "games must be"),
        ({"opening": 500, "games": 2}, "shorter opening"),
        ({"seconds": 0}, "above 0"),
        ({"executor": 4}, "workers="),
        ({"agents": [Random(), Random()]}, "dict by name"),
        ({"agents": {"a": Random()}}, "two agents"),
        ({"agents": {"a": Random, "b": Random()}}, r"Random\(\)"),
        ({"agents": {"a": threading.Lock().acquire, "b": Random()}}, "'a' cannot be copied"),
    ],
)
def test_bad_input_is_explained(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gt.tournament(GAME, **{"agents": {"a": Random(), "b": Random()}} | options)
