"""`gametree lab` renews a lesson that the user has not changed, and never loses their work."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from gametree.cli import lessons
from gametree.cli.lessons import cells_of, copy_notebooks, edition_of, key_of, known_editions

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAME = "01-lesson.ipynb"
NEWER = f"there is a newer version: {NAME}"


def lesson(words):
    return [new_markdown_cell("# Minimax"), new_markdown_cell(words), new_code_cell("1 + 1")]


def save(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path.read_bytes()


def after_a_run(cells):
    cells[-1].outputs = [new_output("stream", text="2")]
    cells[-1].metadata = {"trusted": True, "scrolled": True}
    return [*cells, new_code_cell("")]  # Shift+Enter adds a cell at the end


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The newest edition of a lesson that had one before it."""
    path = tmp_path / "notebooks" / NAME
    save(path, lesson("new"))
    editions = {key_of(path): [edition_of(lesson("old")), edition_of(lesson("new"))]}
    monkeypatch.setattr(lessons, "known_editions", lambda: editions)
    return path


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine" / NAME


@pytest.fixture
def copy(source, mine, capsys):
    def run():
        copy_notebooks("Lessons", [source], mine.parent)
        return capsys.readouterr().out

    return run


def test_an_old_lesson_is_renewed(source, mine, copy):
    save(mine, lesson("old"))
    assert copy() == f"Lessons in {mine.parent}: 0 copied, 1 renewed, 0 kept.\n"
    assert [it.read_bytes() for it in mine.parent.iterdir()] == [source.read_bytes()]
    assert copy() == f"Lessons in {mine.parent}: 0 copied, 1 kept.\n"


def test_one_that_was_run_is_kept_aside_and_that_copy_is_never_replaced(source, mine, copy):
    was, aside = save(mine, after_a_run(lesson("old"))), mine.parent / "earlier" / NAME
    assert str(aside.parent) in copy()
    assert (mine.read_bytes(), aside.read_bytes()) == (source.read_bytes(), was)
    again = save(mine, after_a_run(lesson("old")))
    assert NEWER in copy()
    assert (mine.read_bytes(), aside.read_bytes()) == (again, was)


CHANGES = {
    "code": lambda cells: cells[2].update(source="2 + 2"),
    "a note": lambda cells: cells.append(new_markdown_cell("Ask about this.")),
    "answers": lambda cells: cells[2].metadata.update(gametree={"value": 3}),
    "slides": lambda cells: cells[0].metadata.update(slideshow={"slide_type": "slide"}),
    "order": lambda cells: cells.reverse(),
    "a cell less": lambda cells: cells.pop(),
}


@pytest.mark.parametrize("words", ["old", "new"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_lesson_is_kept_and_named_only_if_it_is_old(mine, copy, words, change):
    cells = lesson(words)
    CHANGES[change](cells)
    was, said = save(mine, cells), copy()
    assert mine.read_bytes() == was and "1 kept" in said
    assert (NEWER in said) == (words == "old")


def test_the_newest_lesson_keeps_its_outputs(mine, copy):
    was = save(mine, after_a_run(lesson("new")))
    assert NEWER not in copy() and mine.read_bytes() == was


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe", b'{"nbformat": 4, "cells": ['])
def test_a_file_that_is_no_notebook_is_kept(mine, copy, content):
    mine.parent.mkdir()
    mine.write_bytes(content)
    assert NEWER not in copy() and mine.read_bytes() == content


def test_a_folder_that_cannot_be_written_still_opens(mine, copy, monkeypatch):
    def refuse(*_):
        raise PermissionError

    was = save(mine, lesson("old"))
    monkeypatch.setattr(lessons, "write_atomically", refuse)
    assert NEWER in copy() and mine.read_bytes() == was


def test_the_present_edition_of_every_lesson_is_recorded():
    paths = [*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("solutions/*.ipynb")]
    known = known_editions()
    missing = [it.name for it in paths if edition_of(cells_of(it)) not in known.get(key_of(it), [])]
    assert paths and not missing, "Run python tests/release/record_lessons.py."


@pytest.mark.slow
def test_running_a_lesson_in_jupyterlab_does_not_count_as_changing_it(lab):
    path = NOTEBOOKS / "03-exercises.ipynb"
    lab.open(path).locator(".gt-worksheet").first.wait_for()
    saved = lab.save()
    assert any(cell.get("outputs") for cell in saved.cells)
    assert edition_of(saved.cells) == edition_of(cells_of(path))
