"""nbval runs the notebooks. These checks hold them to the shape of one course."""

import re
from itertools import pairwise
from pathlib import Path

import nbclient
import nbformat
import pytest

HOME = Path(__file__).parents[1] / "notebooks"
INDEX, *LESSONS = sorted(HOME.glob("*.ipynb"))
SOLUTIONS = sorted(HOME.glob("solutions/*.ipynb"))
TASK = re.compile(r"## Try this|# Your code here|gt\.Exercise\(|## The contest")
FOLDED_ANSWER = "<summary>Show the answer</summary>"  # for a question that cannot be checked


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda it: it.relative_to(HOME).as_posix())


def cells(path):
    return nbformat.read(path, as_version=4).cells


def text(path, kind=None):
    return "\n".join(cell.source for cell in cells(path) if kind in (None, cell.cell_type))


def title(path):
    return text(path).splitlines()[0].removeprefix("# ")


def link(path):
    return f"[{title(path)}]({path.name})"


@each([INDEX, *LESSONS, *SOLUTIONS])
def test_a_notebook_is_kept_without_outputs_and_for_the_default_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each([INDEX, *LESSONS, *SOLUTIONS])
def test_links_lead_to_notebooks_that_a_student_has(path):
    for target in re.findall(r"\]\((?!https://)(.+?)\)", text(path, "markdown")):
        assert (path.parent / target).resolve() in [it.resolve() for it in (INDEX, *LESSONS)]


@each(LESSONS)
def test_a_lesson_opens_with_its_aims_its_time_and_a_live_example(path):
    opening, example, *_ = cells(path)
    number = LESSONS.index(path) + 1
    assert path.name.startswith(f"{number:02}-") and title(path).startswith(f"{number}. ")
    minutes = re.search(r"In about (\d+) minutes you will", opening.source)[1]
    (row,) = (line for line in text(INDEX).splitlines() if link(path) in line)
    assert row.split(" | ")[2].strip(" |") == minutes
    assert re.search(r"gt\.(record|play|Exercise)\(", example.source)


@each(LESSONS)
def test_a_lesson_ends_with_the_way_on(path):
    ending = cells(path)[-1].source
    assert f"({INDEX.name})" in ending
    for following in LESSONS[LESSONS.index(path) + 1 :][:1]:
        assert f"Next: {link(following)}" in ending


@each(LESSONS)
def test_every_question_has_its_answer(path):
    pairs = [pair for pair in pairwise(cells(path)) if "**Predict." in pair[0].source]
    asked = [answer for question, answer in pairs if FOLDED_ANSWER not in question.source]
    assert asked and asked == [cell for cell in cells(path) if "gt.predict(" in cell.source]
    for cell in asked:
        assert cell.metadata.jupyter.source_hidden
        assert cell.source.startswith(
            "# Run this cell with Shift+Enter. Do not open it, because it holds the answer.\n"
        )


@each([*LESSONS, *SOLUTIONS])
def test_no_cell_writes_to_an_output_widget(path):
    """It can make `jupyter execute` miss the kernel's reply, and wait (jupyter/nbclient#312)."""
    assert not re.search(r"\binteract|\bOutput\(", text(path, "code"))


def test_the_line_for_the_solutions_puts_them_beside_the_lessons(tmp_path):
    (line,) = {
        line for path in [INDEX, *LESSONS] for line in re.findall("`(%run .*?)`", text(path))
    }
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(line)])
    nbclient.execute(notebook, cwd=tmp_path)
    assert {it.name for it in (tmp_path / "solutions").iterdir()} == {it.name for it in SOLUTIONS}


@each(LESSONS)
def test_a_lesson_with_tasks_has_tested_solutions(path):
    solutions = HOME / "solutions" / path.name
    assert solutions.exists() == bool(TASK.search(text(path)))
    assert solutions.exists() == ("--solutions" in cells(path)[-1].source)
    if solutions.exists():
        assert title(solutions) == f"{title(path)}: solutions"
        assert "assert " in text(solutions, "code")
        for number in re.findall(r"^(\d)\. ", text(path).partition("## Try this")[2], re.M):
            assert f"\n## {number}. " in text(solutions)
