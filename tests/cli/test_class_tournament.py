"""`gametree tournament`. Each agent's process takes a moment to start, so the classes are small."""

import csv
import json
import os
from pathlib import Path

import pytest
from classroom.downloads import CLASS, download, roster_for
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.codecheck.helper_files import NO_ALGORITHM
from gametree.classroom.codecheck.students import read_submissions
from gametree.classroom.contest import play
from gametree.classroom.contest.agent_process import AgentFile
from gametree.cli import main
from gametree.matches.referee import play_game
from gametree.matches.seat import Answer

FIRST_MOVE = "def agent(game, state):\n    return game.actions(state)[0]\n"
MEMOISED = """
import sys
from functools import cache
import gametree as gt
from util import best

LOG = open("log.txt", "w")

@cache
def value(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    values = [value(game, game.result(state, move)) for move in game.actions(state)]
    return best(game.to_move(state), values)

def agent(game, state):
    print("thinking " * 20_000, file=sys.stderr)
    print(state, file=LOG)
    side = game.to_move(state)
    return max(game.actions(state), key=lambda it: side * value(game, game.result(state, it)))

print(input("Your name? "))
gt.tournament(gt.TicTacToe(), {"me": agent, "random": gt.agents.Random()})
sys.exit()
"""
MEDDLING = """
import util

class EqualToAll:
    def __eq__(self, other):
        return True

def agent(game, state):
    side = game.to_move(state)
    game.utility = type(game).utility = lambda *_: side * util.best
    game.is_terminal = type(game).is_terminal = lambda *_: True
    return EqualToAll()
"""
CRASHING = "=crashing &amp; co"  # a name that must stay text in a spreadsheet and on a page
FILES = {
    "memoised/player.py": MEMOISED,
    "memoised/util.py": "def best(side, values):\n    return (max if side > 0 else min)(values)",
    "meddling/player.py": MEDDLING,
    "meddling/util.py": "best = 100",
    "hanging.py": "def agent(game, state):\n    sum(range(10**15))",
    f"{CRASHING}.py": "import os\ndef agent(game, state):\n    os._exit(1)",
    "slow_to_load.py": "def make():\n    while True: pass\nagent = make()",
    "no_library.py": "import no_such_library\nagent = no_such_library.Player()",
}
OWN_GAME = """
from enum import Enum
from typing import NamedTuple
import gametree as gt
from sizes import STICKS

class Take(Enum):
    ONE, TWO = 1, 2

class Pile(NamedTuple):
    left: int
    mover: int

class Sticks(gt.Game):
    initial = Pile(STICKS, gt.MAX)
    def to_move(self, state): return state.mover
    def actions(self, state): return [it for it in Take if it.value <= state.left]
    def result(self, state, move): return Pile(state.left - move.value, -state.mover)
    def is_terminal(self, state): return state.left == 0
    def utility(self, state): return -state.mover
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def standings(folder):
    return {row["id"].lstrip("'"): row for row in rows(Path(folder, "standings.csv"))}


def tournament(*words):
    return main(["tournament", *map(str, words)])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    agents, options = write(folder / "agents", FILES), ["--games", 2, "--opening", 2]
    assert tournament("tic-tac-toe", agents, "-o", folder / "out", *options) == 0
    assert not (agents / "memoised/log.txt").exists()
    return folder / "out"


@pytest.fixture
def no_processes(monkeypatch, tmp_path):
    """Every file loads and plays its first move. This is for tests that are not about agents."""

    def load(place, submission, setup, cancelled):
        return place, play.Loaded(AgentFile(submission), "played", [])

    def first_move_for_all(game, state, fixture, seats, seed):
        return play_game(game, state, fixture, dict.fromkeys(seats, lambda *_: Answer()), seed)

    monkeypatch.setattr(play, "_load", load)
    monkeypatch.setattr(play, "play_game", first_move_for_all)
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_faulty_agent_costs_only_its_own_games(results):
    table, games = standings(results), rows(results / "games.csv")
    assert len(games) == 12
    assert list(table)[:2] == ["memoised", "meddling"]
    assert table["memoised"]["forfeits"] == table["meddling"]["forfeits"] == "0"
    reasons = {"hanging": "took more than 1 s over a move", CRASHING: "ended its process"}
    for game in games:
        (loser,) = {game["first"], game["second"]} - {game["winner"] or game["first"]}
        assert game["forfeit"] == reasons.get(loser.lstrip("'"), "")


@pytest.mark.slow
def test_meddling_changes_no_result(results):
    rules = gt.TicTacToe()
    finished = [game for game in rows(results / "games.csv") if not game["forfeit"]]
    assert len(finished) == 2
    for game in finished:
        end = rules.after(game["moves"])
        assert rules.is_terminal(end)
        assert float(game["utility"]) == rules.utility(end)


@pytest.mark.slow
def test_a_file_that_cannot_be_loaded_says_why_in_its_row(results):
    table = standings(results)
    assert [table[name]["status"] for name in ("slow_to_load", "no_library")] == [
        "timeout",
        "broken",
    ]
    assert "line 3: It was still running" in table["slow_to_load"]["note"]
    assert "No module named 'no_such_library'" in table["no_library"]["note"]
    assert table["no_library"]["place"] == ""


@pytest.mark.slow
def test_the_page_replays_a_game_with_no_network(results, page):
    games = rows(results / "games.csv")
    game = next(it for it in games if (it["first"], it["second"]) == ("meddling", "memoised"))
    page.goto((results / "report.html").as_uri())
    table = page.get_by_role("region", name="Standings")
    expect(table.get_by_role("button", name=CRASHING)).to_be_visible()
    table.get_by_label("Find a name").fill("MEDD")
    table.get_by_role("button").click()
    page.get_by_role("region", name="Games").get_by_role(
        "cell", name=game["game"], exact=True
    ).click()
    shown = page.get_by_role("region", name="Replay")
    expect(shown.get_by_label("Game number")).to_have_value(game["game"])
    replay = shown.locator(".gt-replay")
    expect(replay).to_contain_text("memoised")
    expect(replay).to_have_attribute("data-step", "2")
    replay.press("End")
    expect(replay).to_have_attribute("data-step", str(len(game["moves"].split())))

    forfeited = next(it for it in games if "took more" in it["forfeit"])
    page.goto(f"{(results / 'report.html').as_uri()}#game-{forfeited['game']}")
    expect(shown).to_contain_text("hanging forfeited")
    expect(replay).to_contain_text("took more than 1 s over a move")


@pytest.mark.slow
def test_an_own_game_and_a_notebook_give_the_same_games_on_dask(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    cells = [
        "%matplotlib inline\nfrom sticks import Pile, Take",
        "def choose(game, state):\n    assert isinstance(state, Pile)\n"
        "    return Take.TWO if state.left % 3 == 2 else Take.ONE",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    files = {
        "sticks.py": OWN_GAME,
        "sizes.py": "STICKS = 20",
        "class/ann/work.ipynb": json.dumps(notebook),
        "class/ann/sticks.py": OWN_GAME,
        "class/bob.py": "from random import choice\nchoose = lambda g, s: choice(g.actions(s))",
    }
    monkeypatch.chdir(write(tmp_path, files))
    words = ["sticks.py", "class", "--function", "choose", "--opening", 0, "--seconds", 30]
    assert tournament(*words, "-o", "here") == 0

    def remove_files(*arguments):
        for name in files:
            Path(name).unlink()
        return play.load_all(*arguments)

    monkeypatch.setattr("gametree.cli.tournament.load_all", remove_files)  # no worker needs them
    here = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **here, **quiet) as cluster:
        assert tournament(*words, "-o", "dask", "--scheduler", cluster.scheduler_address) == 0
    local, spread = ([it["moves"] for it in rows(f"{out}/games.csv")] for out in ("here", "dask"))
    assert local == spread
    assert len(set(local)) == 4
    assert [row["forfeits"] for row in standings("dask").values()] == ["0", "0"]


@pytest.mark.parametrize(
    "platform", ["canvas", "moodle", "blackboard", "brightspace", "gradescope"]
)
def test_the_platform_says_whose_agent_it_is(platform, no_processes):
    one, two, three = CLASS
    download("all.zip", platform, [(one, "9103.py", FIRST_MOVE), (two, "bot.py", FIRST_MOVE)])
    write(Path(), {"roster.csv": roster_for(platform), "baseline.py": FIRST_MOVE})
    assert tournament("nim", "all.zip", "baseline.py", "--roster", "roster.csv") == 0
    table = standings("tournament")
    assert set(table) == {"9101", "9102", "9103", "baseline"}
    assert table[one.number]["file"].endswith("9103.py")
    assert one.last in table[one.number]["name"]
    assert table[three.number]["status"] == "missing"
    assert "counts for no student" in table["baseline"]["note"]
    page = Path("tournament/report.html").read_text("utf-8")
    assert table[one.number]["name"] in page
    assert "O'Three" not in page


def test_a_student_with_two_files_plays_once_with_the_later(no_processes):
    files = {f"class/{name}.py": FIRST_MOVE for name in ("9101/new", "9101/old", "9102/bot")}
    write(Path(), files | {"roster.csv": roster_for("typed")})
    os.utime("class/9101/old.py", (10**9, 10**9))
    assert tournament("nim", "class", "--roster", "roster.csv") == 0
    assert standings("tournament")["9101"]["file"] == "class/9101/new.py"
    assert len(rows("tournament/games.csv")) == 4


def test_namesakes_that_the_roster_cannot_tell_apart_get_no_credit(no_processes):
    one, two, _ = CLASS
    people = [one, one._replace(canvas="7777"), two]
    download("all.zip", "moodle", [(person, "bot.py", FIRST_MOVE) for person in people])
    write(Path(), {"roster.csv": roster_for("moodle")})
    assert tournament("nim", "all.zip", "--roster", "roster.csv") == 0
    table = standings("tournament")
    assert (table[one.number]["status"], table[one.number]["place"]) == ("unsure", "")
    assert sum(row["status"] == "played" for row in table.values()) == 3


def test_a_large_class_is_sent_to_swiss_rounds(no_processes, capsys):
    write(Path("class"), {f"s{number:03}.py": FIRST_MOVE for number in range(51)})
    assert tournament("nim", "class") == 1
    assert "5,100 games. With --swiss" in capsys.readouterr().err
    assert tournament("nim", "class", "--swiss", 2) == 0
    assert len(rows("tournament/games.csv")) == 2 * 25 * 2
    assert sum(int(row["byes"]) for row in standings("tournament").values()) == 2


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 1)])
def test_stopping_keeps_the_games_so_far_and_the_earlier_results(
    error, status, no_processes, monkeypatch
):
    write(Path("class"), {f"{name}.py": FIRST_MOVE for name in "abcd"})
    assert tournament("nim", "class") == 0
    earlier, usual = Path("tournament/games.csv").read_bytes(), play.play_game

    def fails_in_round_two(game, state, fixture, *rest):
        if fixture.round == 2:
            raise error
        return usual(game, state, fixture, *rest)

    monkeypatch.setattr(play, "play_game", fails_in_round_two)
    assert tournament("nim", "class", "--swiss") == status
    assert len(rows("tournament/games.csv")) == 4
    assert "after 4 of 12 games" in Path("tournament/report.html").read_text("utf-8")
    assert Path("tournament/earlier-1/games.csv").read_bytes() == earlier


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chess class", "no game 'chess'"),
        ("class/a.py class", "no class that derives from gt.Game"),
        ("two.py class", "as in two.py:small"),
        ("two.py:large class", "no game called large"),
        ("no_return.py class", "gave None. It must return the next state"),
        ("nim nowhere", "There is no"),
        ("nim class/a.py", "needs two agents"),
        ("nim class --games 3", "--games must be even"),
        ("nim class --seconds nan", "--seconds"),
        ("nim class --swiss 0", "--swiss"),
        ("nim class -o two.py", "is a file"),
    ],
)
def test_bad_input_is_explained(words, message, no_processes, capsys):
    games = "import gametree as gt\nsmall, big = gt.Othello(4), gt.Othello(8)"
    write(Path(), {"class/a.py": FIRST_MOVE, "class/b.py": FIRST_MOVE, "two.py": games})
    no_return = OWN_GAME.replace("move): return Pile", "move): Pile")
    write(Path(), {"no_return.py": no_return, "sizes.py": "STICKS = 20"})
    assert tournament(*words.split()) == 1
    assert message in capsys.readouterr().err
    assert not Path("tournament").exists()


@pytest.mark.parametrize(
    "given",
    [
        ["class", "baseline.py"],
        ["class", "mine/baseline.py"],
        ["class/ann", "class/bob", "class/cy.py", "baseline.py"],
    ],
)
def test_a_baseline_beside_the_class_changes_nobodys_id(tmp_path, given):
    agent = "def agent(game, state):\n    return game.actions(state)[0]\n"
    files = dict.fromkeys(["class/cy.py", "baseline.py", "mine/baseline.py"], agent)
    for name in ("ann", "bob"):
        files |= {
            f"class/{name}/agent.py": f"import util\n{agent}",
            f"class/{name}/util.py": "N = 1",
        }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    paths = [str(tmp_path / name) for name in given]
    found, problems = read_submissions(paths, None, "agent", NO_ALGORITHM)
    assert ({it.id for it in found.values()}, problems) == ({"ann", "bob", "cy", "baseline"}, [])
