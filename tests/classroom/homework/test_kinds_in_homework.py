"""Each kind of question goes from a file of questions to full marks."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from classroom.downloads import grades_in
from playwright.sync_api import expect
from pypdf import PdfReader

import gametree as gt
from gametree.classroom.exercise.saved_work import question_id
from gametree.classroom.homework.assignment import Assignment
from gametree.cli import main

SAMPLE = Path(__file__).parent / "kinds-2"
TYPED = [
    {"value": 8, "move": "C", "values": {"B": 7, "C": 8, "D": 5.33}},
    {"value": 4, "move": "D", "read": "4 5 6 7 15 2 3"},
    {"order": [[3, 8, 12], [2, 5, 14], [2, 6, 4]]},
    {"value": "(-1, 2)", "move": "B"},
    {"value": "3/2", "move": "B", "pruned": "F2, G"},
    {"x": "x ≤ 3"},
    {"selected": "F", "counts": {"A": "37/101", "B": "61/80", "F": "16/54"}},
]


def assign(home, *options, questions=SAMPLE / "questions.toml"):
    (home / "class.csv").write_text("id,name\n001,Ann\n002,Bo\n", "utf-8")
    words = [home / "class.csv", home / "hw", "--seed", "kinds", "--questions", questions, *options]
    assert main(["assign", *map(str, words)]) == 0
    return Assignment.load(home / "hw")


def test_from_the_file_to_the_marks(tmp_path):
    assignment = assign(tmp_path, "--solutions")
    keys = [it.key for it in assignment.exercises("001")]
    wrong = [{"value": 5, "move": "D"}, {"pruned": ["C2"]}, {"order": "2 4 6 3 12 8 14 5 2"}]
    wrong += [{"value": [1, 1]}, {"value": 1}, {"x": "x < 3"}, {"selected": "C"}, *keys[7:]]
    (tmp_path / "in").mkdir()
    for student, answers in (("001", TYPED + keys[7:]), ("002", wrong)):
        text = json.dumps({"student": student, "answers": answers})
        (tmp_path / f"in/{student}.json").write_text(text, "utf-8")
    assert main(["grade", str(tmp_path / "hw"), str(tmp_path / "in"), "--reveal"]) == 0
    rows = grades_in(tmp_path / "hw")
    assert (rows["001"]["points"], rows["002"]["q6"]) == ("10", "0.5")
    assert "The worked answer: x ≤ 3." in (tmp_path / "hw/feedback/002.html").read_text("utf-8")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "hw/handouts/print.pdf").pages]
    assert "right to left" in pages[1] and "60/79" in pages[6] and "61/80" not in pages[6]
    assert "(0, −2)" in pages[3] and "player 2" in pages[3].lower()
    assert assign(tmp_path, "--no-pdf").data == assignment.data  # the same file changes nothing


def test_a_notebooks_cells_make_the_same_questions(tmp_path):
    exercises = assign(tmp_path, "--no-pdf").exercises("001")
    cells = nbformat.read(tmp_path / "hw/handouts/notebooks/001.ipynb", 4).cells
    setups = [cell.source for cell in cells if "gt.Exercise" in cell.source]
    for source, exercise in zip(setups, exercises, strict=True):
        start, _, last = source.rpartition("\n")
        exec(f"{start}\nmade = {last}", names := {})
        assert question_id(names["made"].question) == question_id(exercise.question)


def test_a_stored_assignment_and_its_answers_open(tmp_path):
    shutil.copy(SAMPLE / "assignment.json", tmp_path)
    assert main(["grade", str(tmp_path), str(SAMPLE / "answer-001.json")]) == 0
    assert grades_in(tmp_path)["001"]["points"] == "7"


def test_a_row_of_payoffs_and_answers_without_quotes(tmp_path):
    (tmp_path / "q.toml").write_text(
        """[[question]]
        algorithm = "maxn"
        players = 2
        branching = 2
        root = 2
        tree = "(4,1) (2,0) (4,5) (3,3)"
        [[question]]
        algorithm = "expectimax"
        tree = [[1, 2], [0, 1]]
        root = "max chance"
        [[question]]
        tree = "[[3, 12], [X, 4]]"
        when = "C2 pruned"
        """,
        "utf-8",
    )
    assign(tmp_path, "--no-pdf", questions=tmp_path / "q.toml")
    (tmp_path / "001.py").write_text(
        'answer_1 = {"value": (4, 5), "move": C}\n'
        'answer_2 = {"value": 1/2 * 1 + (2 + 0) / 2, "move": B}\nanswer_3 = {"x": x <= 3}',
        "utf-8",
    )
    assert main(["grade", str(tmp_path / "hw"), str(tmp_path / "001.py")]) == 0
    assert grades_in(tmp_path / "hw")["001"]["points"] == "3"


def test_a_tree_with_boards_is_named_in_the_file(tmp_path):
    gt.Tree.from_game(gt.Nim((1, 2))).save(tmp_path / "nim.json")
    (tmp_path / "q.toml").write_text('[[question]]\nfile = "nim.json"', "utf-8")
    [exercise] = assign(tmp_path, questions=tmp_path / "q.toml").exercises("001")
    assert exercise.tree == gt.Tree.from_game(gt.Nim((1, 2))) and exercise.key["value"] == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('algorithm = "expectimax"\ntree = [[1, 2], [3, 4]]', 'root = "max chance"'),
        (
            'algorithm = "maxn"\ntree = [[[1, 2]], [[3, 4]]]\nroot = "min"',
            "who moves first, from 1 to 2",
        ),
        ('tree = [[1, 2], [3, 4]]\nunknown = "C9"\nwhen = "move B"', '"tree" with "unknown"'),
        ('algorithm = "mcts"\ntree = [[1, 2], [3, 4]]', "wins/visits"),
        ("random = true\nbounds = [0, 9]\nwindows = true", '"windows" with "bounds"'),
    ],
)
def test_an_error_names_the_key(tmp_path, capsys, text, words):
    (tmp_path / "q.toml").write_text(f"[[question]]\n{text}", "utf-8")
    with pytest.raises(AssertionError):
        assign(tmp_path, questions=tmp_path / "q.toml")
    assert words in capsys.readouterr().err


@pytest.mark.slow
def test_each_kind_is_worked_on_the_sheet(page, tmp_path):
    assign(tmp_path, "--no-pdf")
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto((tmp_path / "hw/handouts/sheets/001.html").as_uri())
    sheets = page.locator(".gt-worksheet")

    def work(number, keys):
        body = sheets.nth(number).locator('[data-node="A"] > .gt-body')
        body.evaluate("(it) => it.closest('.gt-stage').scrollIntoView({ block: 'center' })")
        body.click(force=True)  # its text lies over it
        for word in keys.split():
            page.keyboard.press(word) if word[0].isupper() else page.keyboard.type(word)

    down, right = "ArrowDown", "ArrowRight"
    work(0, f"8 {down} 7 {right} 8 Enter m {right} 5 Space 1/3 Enter")
    work(1, f"4 {down} {down} x {right} x ArrowUp {right} {right} m")
    work(2, f"{down} ] z y z {right} {right} [ {down} {right} {right} [ [")
    work(3, f"-1 Enter Escape (-1,2) {down} m")
    work(4, f"1.5 {down} m {right} {down} {down} {right} x ArrowUp {right} x")
    sheets.nth(5).get_by_label("Your answer").click()
    page.keyboard.type("3\n")
    expect(sheets.nth(5).get_by_role("status")).to_contain_text("“3” is not an inequality")
    page.keyboard.type(">=x\n")
    work(6, f"37/101 {down} 61/80 {down} {right} 16/54 Enter m")
    page.reload()
    with page.expect_download() as download:
        sheets.first.get_by_role("button", name="Save answer").click()
    expect(sheets.first.get_by_role("status")).to_contain_text("but question 8 has no value")
    download.value.save_as(tmp_path / "answer-001.json")
    assert main(["grade", str(tmp_path / "hw"), str(tmp_path / "answer-001.json")]) == 0
    row = grades_in(tmp_path / "hw")["001"]
    assert [row[f"q{number}"] for number in range(1, 8)] == ["1"] * 7
