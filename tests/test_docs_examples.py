"""Every example in the manual runs: a page at a time, from top to bottom, in an empty folder.

The examples are the blocks of Python, and the `gametree` commands in the blocks of `sh`. A block
whose first line is a file's name, such as `# week3.toml`, is also saved as that file.
"""

import ast
import csv
import io
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from classroom import pacman_programs, programs
from classroom.codecheck import cs50_files
from classroom.downloads import CLASS, download, roster_for
from manual import PAGES, ROOT, blocks, name, prose

from gametree.cli import main

EXERCISES, STUDENTS_CODE, TEACHING = (
    ROOT / "docs" / file for file in ("exercises.md", "students-code.md", "teaching.md")
)
WITH_OWN_TEST = (EXERCISES, STUDENTS_CODE, TEACHING)  # these need an instructor's files
SLOW = ("othello.md",)
OPTIONAL_PACKAGE = {"agents.md": "distributed", "othello.md": "numba"}

ONE, TWO, THREE = CLASS
ALPHABETA = programs.PRELUDE + programs.FLAG.replace("search", "alphabeta")  # ties prune in it
STRICT_ALPHABETA = programs.edit(ALPHABETA, "<= alpha", "< alpha", ">= beta", "> beta")


def commands(script):
    """The arguments of each `gametree` command in a script, unless it would start a server."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if "gametree" in words:
            arguments = words[words.index("gametree") + 1 :]
            if arguments[0] != "lab" or "--copy-only" in arguments:
                yield arguments


def has_examples(page):
    return any(
        language == "python" or (language == "sh" and any(commands(code)))
        for language, code in blocks(page)
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a page's examples, with any variables given, and returns the variables."""
    monkeypatch.chdir(tmp_path)

    def run_page(page, **variables):
        variables["__name__"] = "__main__"
        for number, (language, code) in enumerate(blocks(page), 1):
            if file := re.match(r"# (\w+\.\w+)\n", code):
                write(file[1], code)
            if language == "python":
                exec(compile(code, f"<{name(page)}, block {number}>", "exec"), variables)
            elif language == "sh":
                for arguments in commands(code):
                    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))  # for `play`
                    assert main(arguments) == 0, arguments
        return variables

    return run_page


def write(file, text):
    Path(file).write_text(text, encoding="utf-8")


def hand_in(zip_name, file, texts):
    """Write Canvas's download of one file from each student in `texts`."""
    download(zip_name, "canvas", [(student, file, text) for student, text in texts.items()])


def hand_in_code():
    write("roster.csv", roster_for("canvas"))
    hand_in("lab.zip", "search.py", {ONE: STRICT_ALPHABETA, TWO: ALPHABETA})
    agent = "def agent(game, state):\n    return game.actions(state)[{}]\n"
    hand_in("agents.zip", "agent.py", {ONE: agent.format(0), TWO: agent.format(-1), THREE: "def"})


def column(file, heading):
    return [row[heading] for row in csv.DictReader(Path(file).read_text("utf-8-sig").splitlines())]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_no_example_is_hidden_from_these_tests(page):
    assert "```" not in prose(page)  # as an indented block would be
    for language, code in blocks(page):
        assert language in ("python", "sh", "toml", "json", "html", "text")
        if language == "text":
            assert not is_python(code) and not code.startswith("gametree ")


def is_python(code):
    try:
        return any(isinstance(node, ast.Call) for node in ast.walk(ast.parse(code)))
    except SyntaxError:
        return False


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=name(page), marks=[pytest.mark.slow] * (page.name in SLOW))
        for page in PAGES
        if has_examples(page) and page not in WITH_OWN_TEST
    ],
)
def test_the_examples_run(page, run):
    if page.name in OPTIONAL_PACKAGE:
        pytest.importorskip(OPTIONAL_PACKAGE[page.name])
    run(page)


def test_the_exercises_run_and_their_answer_file_is_marked(run):
    write("roster.csv", roster_for("canvas"))
    [answer] = (code for language, code in blocks(EXERCISES) if language == "json")
    hand_in("answers.zip", "answer.json", {ONE: answer})
    run(EXERCISES)
    # The answer is right for the first question, of 4 points, and leaves out the second.
    assert column("week3/upload.csv", "Week 3") == ["4", "", ""]


@pytest.mark.slow
def test_the_examples_of_students_code_run(run):
    hand_in_code()
    write("search.py", ALPHABETA)
    write(
        "multiAgents.py", pacman_programs.HEAD + pacman_programs.METHODS + pacman_programs.MINIMAX
    )
    write("tictactoe.py", cs50_files.RIGHT["caching"])
    Path("test_cases/q3").mkdir(parents=True)
    shutil.copy(ROOT / "tests/trees/samples/two-ghosts.test", "test_cases/q3/6-tied-root.test")
    student = {}
    exec(ALPHABETA, student)

    variables = run(STUDENTS_CODE, alphabeta=student["alphabeta"])

    variables["test_my_search"]()  # the example for pytest
    assert column("lab-grades/grades.csv", "mistake") == ["", "tie-rule", ""]
    for folder in ("grades", "pacman-grades", "cs50-grades"):
        assert column(f"{folder}/grades.csv", "score") == ["1"]
    assert column("contest/standings.csv", "status") == ["played", "played", "broken"]


@pytest.mark.slow
def test_the_week_of_teaching_leads_from_a_slide_to_the_uploads(run):
    hand_in_code()
    # By hand: B is 7 and cuts F2, C is at most 5 and cuts H, and D is 8.
    right = {"value": 8, "move": "D", "pruned": ["F2", "H"]}
    answers = {ONE: right, TWO: right | {"pruned": []}}
    files = {
        student: json.dumps({"student": student.number, "answers": [answer, {}]})
        for student, answer in answers.items()
    }
    hand_in("answers.zip", "answer.json", files)

    run(TEACHING)

    assert Path("mine/solutions/04-write-your-own.ipynb").exists()
    for file in ("question.pdf", "solution.pdf", "slide14.pdf", "week3/keys/solutions.pdf"):
        assert Path(file).read_bytes().startswith(b"%PDF")
    assert column("week3/grades.csv", "status") == ["graded", "graded", "missing"]
    assert column("week3/upload.csv", "Week 3") == ["4", "2", ""]
    assert column("lab-grades/upload.csv", "Lab 4") == ["10", "10", ""]  # either rule for ties
    feedback = Path(f"lab-grades/feedback/{ONE.number}.html").read_text("utf-8")
    assert "In the course's gradebook, that is 10 of 10 points." in feedback
    assert sorted(column("contest/standings.csv", "id")[:3]) == [ONE.number, TWO.number, "baseline"]
    assert column("contest/standings.csv", "status") == ["played"] * 3 + ["broken"]
