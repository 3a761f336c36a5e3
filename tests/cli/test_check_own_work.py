"""`gametree check` marks a student's own work, and all of it."""

import csv
from zipfile import ZipFile

import pytest
from classroom.codecheck.cs50_files import RIGHT
from classroom.programs import FLAG, MINIMAX, PRELUDE, edit

from gametree.classroom.codecheck.batch import gather
from gametree.classroom.homework.uploads import Upload
from gametree.cli import main

GOOD = PRELUDE + edit(FLAG, "search", "alphabeta")
NO_INF = edit(GOOD, "from math import inf\n", "")
NEEDY = f"from lib.util import scale\ninf = scale * int(open('data/n.txt').read())\n{NO_INF}"
HELPERS = {"lib/util.py": "scale = 9", "data/n.txt": "9"}
CALLS = f"{PRELUDE}def alphabeta(game, state):\n    return "


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def check(source, out, *options):
    assert main(["check", str(source), "-o", str(out), *options]) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: (row["score"], row["status"]) for row in csv.DictReader(file)}


def test_our_searches_earn_nothing(tmp_path, capsys):
    borrowed = {
        "star.py": "from gametree import *",
        "partial.py": f"{PRELUDE}import functools\nalphabeta = functools.partial(gt.negamax)",
        "solve.py": f"{CALLS}gt.solve(game, state).value",
        "agent.py": f"{CALLS}gt.agents.Search(depth=9)(game, state)",
        "record.py": f"{CALLS}gt.record(gt.alphabeta, game, state).value",
    }
    demo = "t = gt.Tree([1, 2])\nassert alphabeta(t, t.initial, -9, 9, 1) == gt.alphabeta(t).value"
    rows = check(write(tmp_path / "in", borrowed | {"own.py": GOOD + demo}), tmp_path / "out")
    assert rows == {name[:-3]: ("0", "not-own") for name in borrowed} | {"own": ("1", "graded")}
    assert "alphabeta calls a search of gametree's (solve.py, line 4)" in capsys.readouterr().out
    assert not (tmp_path / "out/steps.html").exists()


@pytest.mark.slow
def test_a_zip_of_projects(tmp_path):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in HELPERS.items():
            archive.writestr(f"hw/ada/{name}", text)
        archive.writestr("hw/ada/main.py", NEEDY)
        archive.writestr("hw/bo/main.py", NEEDY)
        archive.writestr("hw/cy.py", f"import os\nos._exit(3)\nsum(range(10**15))\n{GOOD}")
    rows = check(tmp_path / "all.zip", tmp_path / "out")
    assert rows == {"ada": ("1", "graded"), "bo": ("0", "graded"), "cy": ("1", "graded")}
    assert "line 2: It ended Python" in (tmp_path / "out/feedback/cy.html").read_text("utf-8")


@pytest.mark.parametrize("given", ["main.py", "."])
def test_one_project_gets_a_diagnosis_and_a_page(given, tmp_path, capsys):
    folder = write(tmp_path / "in", {"main.py": NEEDY, "runner.py": "import main", **HELPERS})
    assert check(folder / given, tmp_path / "out") == {"main": ("1", "graded")}
    said, page = capsys.readouterr().out, tmp_path / "out/steps.html"
    assert "alphabeta passed as alpha-beta" in said and str(page) in said
    assert "alpha = max(alpha, best)" in page.read_text("utf-8")


@pytest.mark.slow
def test_a_slow_cs50_file_does_not_fail_for_the_timeout(tmp_path):
    write(tmp_path, {"game.py": RIGHT["plain"]})
    rows = check(tmp_path / "game.py", tmp_path / "out", "--timeout", "0.01")
    assert rows == {"game": ("1", "graded")}
    assert "def minimax" in (tmp_path / "out/steps.html").read_text("utf-8")


SEARCH = f"import util\n{GOOD}"


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"a.py": SEARCH, "b.py": GOOD, "util.py": ""}, {"a": ["a.py", "util.py"], "b": ["b.py"]}),
        (
            {"a.py": SEARCH, "b.py": SEARCH, "util.py": ""},
            {"a": ["a.py"], "b": ["b.py"], "util": ["util.py"]},
        ),
        (
            {"a.py": "from b import *", "b.py": PRELUDE + MINIMAX, "c.py": GOOD},
            {"a": ["a.py"], "b": ["b.py"]},
        ),
        (
            {"late/a/s.py": SEARCH, "late/a/util.py": "", "late/b/s.py": SEARCH, "c.py": GOOD},
            {"late/a/s": ["a/s.py", "a/util.py"], "late/b/s": ["b/s.py"], "c": ["c.py"]},
        ),
        ({"a.py": SEARCH, "run.py": "import a, util", "util.py": ""}, {"a": ["a.py", "util.py"]}),
        ({"p/src/s.py": GOOD, "p/data/n.txt": ""}, {"s": ["data/n.txt", "src/s.py"]}),
    ],
)
def test_who_may_use_which_files(files, given):
    submissions, _ = gather([Upload(name, text.encode()) for name, text in files.items()], None)
    found = {it.id: sorted(it.files) for it in submissions}
    assert {id: found[id] for id in given} == given
