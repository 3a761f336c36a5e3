"""`gametree check` on a class that does everything that a class does."""

import csv
import json
import sys
from zipfile import ZipFile

import pytest
from classroom.programs import CLOSURES, FLAG, METHOD, MINIMAX, PRELUDE, STRICT, edit

from gametree.classroom.codecheck.batch import gather
from gametree.classroom.homework.uploads import Upload
from gametree.cli import main

GOOD = PRELUDE + FLAG


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Hi"}, *cells]})


# By file: its text, and the score, mistake and status in its row.
CLASS = {
    "ada.py": (GOOD, "1", "", "graded"),
    "noisy.py": (f"name = input()\n{GOOD}\nprint('x' * 10**6)\nexit()", "1", "", "graded"),
    "main.py": (f"{GOOD}\nif __name__ == '__main__':\n    while True: pass", "1", "", "graded"),
    "jupyter.ipynb": (
        notebook(
            "%matplotlib inline\n!echo hello\nimport ipywidgets\ndisplay(ipywidgets.IntSlider())",
            "def search(game, state): ...",
            "this is not Python",
            f"%%time\n{PRELUDE}{CLOSURES}",
            "search?",
            "gt.record(search, gt.Tree([1, 2])).show()",
        ),
        "1", "", "graded",
    ),
    "pair/main.py": (f"import gametree as gt\nfrom tools import inf\n{FLAG}", "1", "", "graded"),
    "pair/tools.py": ("inf = 1000", None, None, None),
    "plain.py": (PRELUDE + MINIMAX, "0.6", "no-pruning", "graded"),
    "asks.py": ("def search(game, state):\n    return input()", "0", "crash", "graded"),
    "chatty.py": ("def search(game, s):\n    while True: print(1)", "0", "too-long", "graded"),
    "quits.py": ("import os\ndef search(game, state):\n    os._exit(0)", "0", "crash", "exited"),
    "blank.py": ("def search(game, state):\n    pass", "0", "", "blank"),
    "misnamed.py": (edit(GOOD, "search", "alphabeta"), "0", "", "missing"),
    "typo.py": ("def search(game, state)\n    pass", "0", "", "broken"),
    "torn.ipynb": ('{"cells": [', "0", "", "broken"),
}  # fmt: skip


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def check(source, out, *options, function="search"):
    assert main(["check", str(source), "--function", function, "-o", str(out), *options]) == 0
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.mark.slow
def test_each_submission_costs_only_its_own_row(tmp_path, capsys):
    files = {name: text for name, (text, *_) in CLASS.items()} | {"notes.txt": "hello"}
    rows = check(hand_in(tmp_path / "in", files), out := tmp_path / "out")
    found = {
        id: (f"{round(float(row['score']), 1):g}", row["mistake"], row["status"])
        for id, row in rows.items()
    }
    assert found == {
        name.split("/")[0].split(".")[0]: tuple(row) for name, (_, *row) in CLASS.items() if row[0]
    }
    said = capsys.readouterr()
    assert "not a sandbox" in said.err and "ignored: notes.txt" in said.out
    assert "It defines alphabeta" in said.out and "typo.py, line 1: SyntaxError" in said.out
    assert "Nothing is pruned" in (out / "report.html").read_text("utf-8")
    assert "goes on to B2" in (out / "feedback/plain.html").read_text("utf-8")
    assert "cell 4, line 1: " in (out / "feedback/jupyter.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("endless", ["while True: print('x' * 999)", "9**9**9**9"])
def test_a_file_that_never_ends_is_stopped(tmp_path, endless):
    hand_in(tmp_path, {"bo.py": endless})
    row = check(tmp_path / "bo.py", tmp_path / "out", "--timeout", "1.5")["bo"]
    assert (row["score"], row["mistake"], row["status"]) == ("0", "too-long", "timeout")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_memory_is_limited(tmp_path):
    hand_in(tmp_path, {"bo.py": "def search(game, state):\n    return len(bytes(700 * 2**20))"})
    assert (
        check(tmp_path / "bo.py", tmp_path / "out", "--memory", "600")["bo"]["mistake"] == "crash"
    )
    assert "MemoryError" in (tmp_path / "out/feedback/bo.html").read_text("utf-8")


def test_a_zip_with_a_method_and_a_convention(tmp_path):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("hw/zoë.py", (PRELUDE + METHOD).replace("\n", "\r\n").encode("utf-16"))
        strict = f"{PRELUDE}{STRICT}\nclass Player:\n    choose = staticmethod(search)"
        archive.writestr("hw/bo.py", strict)
    options = "--convention", "cs188", "--turns", "any"
    rows = check(tmp_path / "all.zip", tmp_path / "out", *options, function="Player.choose")
    assert {id: row["mistake"] for id, row in rows.items()} == {"bo": "", "zoë": "tie-rule"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# coding: shift_jis\nname = '山田、太郎'\n", "shift_jis"),
        ("# -*- coding: koi8-r -*-\nname = 'Иван'\n", "koi8-r"),
        ("# coding: ascii\nα = 1\n", "utf-8"),
        ("# coding: no-such-thing\nα = 1\n", "utf-8"),
        ("α = 1\n", "utf-8-sig"),
        ("α = 1\n", "utf-16"),
        ("a = \\\n  1\n", "utf-16-le"),
        ("# Zoë\na = 1\n", "cp1252"),
        ("a = 1\nb = 2\ndéjà = 3\n", "cp1252"),
    ],
)
def test_a_script_is_read_in_its_encoding(text, encoding):
    [submission], _ = gather([Upload("a.py", text.replace("\n", "\r\n").encode(encoding))], "f")
    assert (submission.text, submission.error) == (text, "")


def test_a_document_is_not_taken_for_a_script():
    [submission], _ = gather([Upload("a.py", rb"{\rtf1 def search(): pass}")], "search")
    assert "not plain text" in submission.error


def test_scripts_and_a_roster_in_legacy_encodings(tmp_path, capsys):
    main_script = f"import gametree as gt, b\nfrom a import предел as inf\n{FLAG}"
    folder = hand_in(tmp_path / "in", {"001/main.py": main_script, "002.py": GOOD})
    helper = "\n".join(["# coding: cp1251", "предел = 1000"])
    (folder / "001/a.py").write_bytes(helper.encode("cp1251"))
    (folder / "001/b.py").write_bytes("déjà = 1".encode("utf-16"))
    (roster := tmp_path / "class.csv").write_bytes("id,name\n001,Иван Петров".encode("cp1251"))
    row = check(folder, tmp_path / "out", "--roster", str(roster))["001"]
    assert (row["name"], row["score"]) == ("Иван Петров", "1")
    assert "Passed over" not in (tmp_path / "out/feedback/001.html").read_text("utf-8")
    assert "guessed to be Windows-1251" in capsys.readouterr().out
    roster.write_bytes("id,name\n001,Ελένη".encode("cp1253"))
    rows = check(folder, tmp_path / "out", "--roster", str(roster), "--encoding", "cp1253")
    assert rows["001"]["name"] == "Ελένη"


@pytest.mark.parametrize(
    ("names", "ids", "problems"),
    [
        (["hw/a.py", "hw/a.ipynb", "hw/b.py"], ["a.py", "a.ipynb", "b"], ["duplicate"]),
        (["hw/a/s.py", "hw/b.zip/x/s.py"], ["a", "b"], []),
        (["mon/a.py", "mon/b.py", "tue/a.py", "tue/c.py"], ["mon/a", "mon/b", "tue/a", "tue/c"],
         ["several"] * 2),
    ],
)  # fmt: skip
def test_whose_file_is_whose(names, ids, problems):
    found = gather([Upload(name, GOOD.encode()) for name in names], "search")
    assert [submission.id for submission in found[0]] == ids
    assert [problem.kind for problem in found[1]] == problems


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("nowhere --function f", "There is no"),
        (". --function f", "no .py or .ipynb file"),
        (". --function f()", "takes a name"),
        (". --function f --algorithm mtdf", "'minimax' or 'alphabeta'"),
        (". --function f --convention mit", "Unknown convention"),
        (". --function f --timeout nan", "--timeout"),
        (". --function f --memory 5", "--memory"),
        (". --function f -j 0", "--jobs"),
        (". --function f --encoding gbk", "--encoding needs --roster"),
    ],
)
def test_bad_arguments_are_refused(words, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *words.split()]) == 1
    assert said in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
