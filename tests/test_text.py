import io
import os
import re
import subprocess
import sys

import pytest

import gametree as gt
from gametree.text import echo, table


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Zoë", 3),
        ("Zoe\u0308", 3),
        ("学生", 4),
        ("김민준", 6),
        ("สมศักดิ์", 5),
        ("😀", 2),
        ("a\x1b", 5),
    ],
)
def test_columns_are_aligned_by_the_cells_that_a_terminal_fills(name, cells):
    first, _ = table([[name, "1"], ["x" * 8, "2"]])
    assert first.endswith(" " * (10 - cells) + "1") and first.count(" ") == 10 - cells


def test_a_report_and_a_command_spell_out_the_same_characters(monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    report = gt.check_search(None)
    report.message = "α = −∞, β ≥ 3, Zoë, 学"
    assert not report
    echo(report.message)
    lines = console.buffer.getvalue().decode("cp1252").splitlines()
    assert lines == ["alpha = -inf, beta >= 3, Zoë, \\u5b66"] * 2


PRINTS = """
def search(game, state, alpha, beta):
    return 0

tree = gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
for algorithm in (gt.alphabeta, gt.negascout, gt.mtdf):
    trace = gt.record(algorithm, tree)
    print(trace, list(trace.steps), [cutoff.reason for cutoff in trace.cutoffs])
book = gt.agents.Book(gt.Othello())
for line in ("f5 d6", "f5 f6"):
    book.add(line, result="34-30")
exercise = gt.Exercise(tree)
print(gt.check_search(search), exercise, exercise.grade({}), book, gt.what_if(tree, "C1"))
print(gt.compare([gt.minimax, gt.alphabeta], tree), gt.play(gt.Nim((1, 2))))
"""


def on_console(encoding, *arguments, folder=None):
    """What a new Python prints to a console with that encoding."""
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=environment, cwd=folder).decode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_print_spells_out_what_the_console_lacks(encoding):
    printed = on_console(encoding, "-c", f"import gametree as gt\n{PRINTS}")
    assert "failed as alpha-beta" in printed and "<Step 1: " in printed
    assert re.findall(r".{0,30}\\[ux][0-9a-f]{2}.{0,30}", printed) == []


def test_a_unicode_console_and_a_chosen_error_handler_are_left_alone():
    code = "import sys, gametree; print(sys.stdout.errors, '\\u03b1')"
    assert on_console("utf-8", "-c", code).split() == ["strict", "α"]
    chosen = f"import sys; sys.stdout.reconfigure(errors='replace'); {code}"
    assert on_console("cp1252", "-c", chosen).split() == ["replace", "?"]


@pytest.mark.slow
def test_commands_work_in_a_folder_whose_name_the_console_lacks(tmp_path):
    def run(line):
        return on_console("cp1252", "-m", "gametree", *line.split(), folder=tmp_path)

    assert r"\u8bfe\u7a0b: " in run("lab 课程 --copy-only")
    (tmp_path / "课程/名单.csv").write_text("id,name\n001,王芳\n", encoding="utf-8")
    assert r"\u8bfe\u7a0b" in run("assign 课程/名单.csv 课程/作业 --no-pdf")
    (tmp_path / "课程/交/001.json").parent.mkdir()
    (tmp_path / "课程/交/001.json").write_text("{}", encoding="utf-8")
    assert r"\u8bfe\u7a0b" in run("grade 课程/作业 课程/交")
    search = "def alphabeta(game, state, alpha, beta):\n    print('α')\n    return 0\n"
    for name in ("王", "李"):
        (tmp_path / f"课程/交/{name}.py").write_text(search, encoding="utf-8")
    assert r"\u8bfe\u7a0b" in run("check 课程/交/王.py 课程/交/李.py -o 课程/分数")
    agent = "def agent(game, state):\n    print('α')\n    return game.actions(state)[0]\n"
    for name in ("王", "李"):
        (tmp_path / f"课程/{name}.py").write_text(agent, encoding="utf-8")
    assert r"\u738b" in run("tournament tictactoe 课程/王.py 课程/李.py --games 2 -o 课程/比赛")
