"""Lessons 1 to 4 say what is true, in an order that a beginner can follow.

Their questions hold plain answers and no `assert`, so that a student who changes a tree can still
answer them. These tests check those answers.
"""

import csv
import re
from math import inf
from pathlib import Path

import nbformat
import pytest
from classroom import pacman_programs
from classroom.codecheck import cs50_files

import gametree as gt
from gametree.cli import main

HOME = Path(__file__).parents[1] / "notebooks"
LESSONS = dict(enumerate(sorted(HOME.glob("0[1-4]-*.ipynb")), 1))
TREE = gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])


def cells(path, kind=None):
    return [it for it in nbformat.read(path, as_version=4).cells if kind in (None, it.cell_type)]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs a lesson. Gives its variables, with its questions' `answers` and what was `shown`."""
    monkeypatch.chdir(tmp_path)

    def run_lesson(number):
        answers, shown = [], []
        monkeypatch.setattr(gt, "predict", lambda answer, *_, **__: answers.append(answer))
        names = {"answers": answers, "shown": shown, "display": shown.append}
        for cell in cells(LESSONS[number], "code"):
            exec(cell.source, names)
        return names

    return run_lesson


def pruned_leaves(tree):
    read = {leaf.name for leaf in gt.record(gt.alphabeta, tree).leaves}
    return [leaf.name for leaf in gt.record(gt.minimax, tree).leaves if leaf.name not in read]


@pytest.mark.slow
def test_the_answers_of_lesson_1(run):
    lesson = run(1)
    game = lesson["game"]

    def values(state):
        return {it: gt.minimax(game, game.result(state, it)).value for it in game.actions(state)}

    assert values(lesson["position"]) == {4: 0, 6: -1, 9: -1}
    safe = [move for move, value in values(lesson["corner"]).items() if value <= 0]
    assert safe == [5] and len(lesson["whole_game"].visited) == 549_946
    assert lesson["answers"] == [
        gt.minimax(lesson["tree"], lesson["tree"].result(lesson["tree"].initial, 2)).value,
        ["Chess", "Tic-tac-toe"],
        gt.minimax(lesson["deeper"]).value,
        "Square 4",
        len(safe),
        len(gt.record(gt.minimax, gt.Tree.random(3, 4, seed=0)).leaves),
    ]


def test_the_answers_of_lesson_2(run):
    lesson = run(2)
    search_with, deep, deeper = lesson["search_with"], lesson["deep"], lesson["deeper"]
    assert gt.record(gt.minimax, lesson["tree"]).steps[12].sentence.startswith("Back at C, C1")
    assert {search_with(2, c2, c3).move for c2 in (-20, 3, 20) for c3 in (-20, 3, 20)} == {0}
    assert pruned_leaves(lesson["tree"]) == ["C2", "C3"]
    assert deep.steps[35].sentence.startswith("Go down to L, where MIN chooses, with α = 6")
    assert {cut.node.name: cut.cause.name for cut in deep.cutoffs}["L"] == "A"
    assert pruned_leaves(lesson["worst_first"]) == [] and pruned_leaves(lesson["tied"]) == ["C2"]
    assert len(lesson["whole_game"].visited) == 18_297
    (e,) = (visit for visit in gt.record(gt.alphabeta, deeper).visited if visit.name == "E")
    assert e.alpha == -inf
    assert lesson["answers"] == [
        "No, never",
        lesson["last_leaf"],
        min(c1 for c1 in range(-20, 21) if len(search_with(c1, 4, 6).leaves) > 7),
        e.beta,
        pruned_leaves(deeper),
        "No",
        9 - len(pruned_leaves(lesson["best_first"])),
    ]


def test_the_answer_of_lesson_3(run):
    lesson = run(3)
    ours, theirs = (
        gt.record(gt.alphabeta, lesson["tied"], convention=it) for it in ("aima", "cs188")
    )
    assert (ours.value, ours.move) == (theirs.value, theirs.move)
    assert len(ours.leaves) < len(theirs.leaves)
    assert lesson["answers"] == ["The leaves that are read"]


@pytest.mark.slow
def test_the_answers_of_lesson_4_and_the_files_of_other_courses(run, tmp_path):
    agents = pacman_programs.HEAD + pacman_programs.METHODS + pacman_programs.MINIMAX
    (tmp_path / "multiAgents.py").write_text(agents, encoding="utf-8")
    (tmp_path / "tictactoe.py").write_text(cs50_files.RIGHT["caching"], encoding="utf-8")
    lesson = run(4)
    suspect = lesson["suspect"]
    assert lesson["first_leaf"](TREE, TREE.initial) == gt.minimax(TREE).value
    assert lesson["report"].mistake == "no-deep-cutoff"
    for tree in (gt.Tree.random(3, 4, seed=seed) for seed in range(20)):
        assert suspect(tree, tree.initial) == gt.minimax(tree).value
    for tree in (TREE, *(gt.Tree.random(3, 3, seed=seed) for seed in range(20))):
        assert len(gt.record(suspect, tree).leaves) == len(gt.record(gt.alphabeta, tree).leaves)
    assert lesson["answers"] == ["Yes", lesson["forgets"], "No"]
    pacman_report, pacman_trace, cs50_report, cs50_trace = lesson["shown"]
    assert pacman_report.passed and [it.name for it in pacman_trace.pruned] == ["C2", "C3"]
    assert cs50_report.passed and cs50_trace.move == 4


@pytest.mark.slow
def test_lesson_4_can_be_handed_in(tmp_path):
    notebook = nbformat.read(LESSONS[4], as_version=4)
    (tmp_path / "lab").mkdir()
    nbformat.write(notebook, tmp_path / "lab/blank.ipynb")
    solutions = "\n\n\n".join(
        it.source for it in cells(HOME / "solutions" / LESSONS[4].name, "code")
    )
    for cell in notebook.cells:
        if task := re.search(r"^def (\w+)\(.*# Your code here", cell.source, re.M | re.S):
            solution = re.search(rf"^def {task[1]}\(.*?\n\n\n", solutions, re.M | re.S)[0]
            cell.source = cell.source.replace(task[0], solution)
    nbformat.write(notebook, tmp_path / "lab/done.ipynb")
    assert main(["check", str(tmp_path / "lab"), "-o", str(tmp_path / "out")]) == 0
    blank, done = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert (blank["status"], done["status"], done["score"]) == ("blank", "graded", "1")


@pytest.mark.parametrize(("number", "search"), [(1, gt.minimax), (2, gt.alphabeta)])
def test_the_pseudocode_in_the_text_is_the_steppers(number, search):
    text = "\n".join(cell.source for cell in cells(LESSONS[number], "markdown"))
    (block,) = re.findall(r"```text\n(.*?)```", text, re.DOTALL)
    printed = {part for line in block.splitlines() for part in re.split(r" {3,}", line.strip())}
    timeline = gt.record(search, TREE).timeline
    assert printed - {""} == {line.strip() for step in (0, 1) for line in timeline.code(step).lines}


@pytest.mark.parametrize(
    "word",
    [
        "zero-sum",
        "perfect information",
        "branching factor",
        "O(*b*<sup>*m*</sup>)",
        "α-cut",
        "β-cut",
    ],
)
def test_an_exams_word_is_defined_where_it_first_appears_and_is_used_again(word):
    text = "\n".join(cell.source for path in LESSONS.values() for cell in cells(path, "markdown"))
    assert text.index(f"**{word}**") + len("**") == text.index(word)
    assert text.count(word) >= 3


def test_alpha_and_beta_are_explained_before_a_search_shows_them():
    sources = [cell.source for number in (1, 2) for cell in cells(LESSONS[number])]
    explained = next(place for place, text in enumerate(sources) if "**β** (beta)" in text)
    assert not any("gt.alphabeta" in text or "gt.edit" in text for text in sources[:explained])
