"""What students are given, under `handouts/`, and what they are not, under `keys/`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gametree.classroom.exercise.exercise import Exercise, question, task
from gametree.classroom.homework.assignment import ASKED, DEFAULTS, Assignment
from gametree.classroom.homework.gradebook import shown
from gametree.classroom.homework.output import Outbox, file_stem
from gametree.classroom.homework.pdf import Page, booklet, lacking
from gametree.files import csv_text
from gametree.text import show_number
from gametree.view.figure.build import trace_spec
from gametree.view.figure.canvas import NoGraphviz
from gametree.view.html import html_page

PRINT, SOLUTIONS = "handouts/print.pdf", "keys/solutions.pdf"
PRINTED_LEAVES = 64  # more are too small to read on a page


def write_files(assignment: Assignment, outbox: Outbox) -> None:
    """A sheet and a notebook for each student, and the table of keys."""
    keys = [["id", "name", "value", "move", "pruned", "page", "file"]]
    for page, (student, entry) in enumerate(assignment.students.items(), 1):
        exercise, name, stem = assignment.exercise(student), entry["name"], file_stem(student)
        sheet = sheet_page(
            exercise, student=student, name=name, title=assignment.title, tree=entry["tree"]
        )
        notebook = homework_notebook(assignment, student, exercise)
        outbox.write(f"handouts/sheets/{stem}.html", sheet)
        outbox.write(f"handouts/notebooks/{stem}.ipynb", notebook)
        key = exercise.key
        answer = str(key["value"]), key["move"], " ".join(key["pruned"])
        keys.append([student, name, *answer, str(page), stem])
    outbox.write("keys/keys.csv", csv_text(keys))
    outbox.sweep("handouts/*/*", "keys/*.csv")


def write_pdfs(assignment: Assignment, outbox: Outbox, names: list[str], paper: str) -> list[str]:
    """Write those of `PRINT` and `SOLUTIONS` that are named, and say what could not be done."""
    notes = []
    leaves = assignment.options["branching"] ** assignment.options["depth"]
    if names and leaves > PRINTED_LEAVES:
        notes.append(f"There is no PDF: a page holds {PRINTED_LEAVES} leaves, and not {leaves}.")
    elif names:
        try:
            notes += _unprintable(assignment)
            for name in names:
                pages = _pages(assignment, solved=name == SOLUTIONS)
                outbox.write(name, booklet(pages, title=assignment.title, paper=paper))
        except NoGraphviz:
            notes.append("There is no PDF: it needs Graphviz. Run `pip install 'pygraphviz>=2'`.")
    outbox.sweep("handouts/*.pdf", "keys/*.pdf")  # of the class as it once was
    return notes


def _pages(assignment: Assignment, *, solved: bool) -> Iterator[Page]:
    for student, entry in assignment.students.items():
        exercise = assignment.exercise(student)
        tree, key = trace_spec(exercise._trace, question=not solved), exercise.key
        tree.caption = []
        foot = [
            (f"Value of {exercise.tree.initial.name}", show_number(key["value"])),
            ("Best move", key["move"]),
            *[("Pruned", ", ".join(key["pruned"]) or "nothing")] * ("pruned" in exercise._parts),
        ]
        title = f"{assignment.title} · solution" if solved else assignment.title
        foot = [(label, right if solved else "") for label, right in foot]
        yield Page(title, entry["name"], student, task(exercise), tree, foot)


def _unprintable(assignment: Assignment) -> list[str]:
    texts = {student: student + entry["name"] for student, entry in assignment.students.items()}
    texts["the title"] = assignment.title
    missing = lacking(texts.values())
    if spoilt := [whose for whose, text in texts.items() if missing & set(text)]:
        return [
            f"No font on this computer has {' '.join(sorted(missing)[:8])}, so the PDF shows boxes "
            f"for some letters of: {', '.join(spoilt)}. Install one, such as Noto, and run this "
            "again. Sheets and notebooks are not affected."
        ]
    return []


def sheet_page(
    exercise: Exercise, *, student: str, name: str, title: str, tree: object = None
) -> str:
    """The sheet for one student, whose id goes into the file that it saves.

    So does `tree`, as the assignment records it, so that last week's file is not marked this week.
    """
    data = {"question": question(exercise), "student": student, "name": name, "tree": tree}
    return html_page(title, "worksheet-page.js", "worksheet.css", data)


BLANKS = {  # each part of an answer: what stands there at first, and what is wanted
    "value": ("None", "the root's value"),
    "move": ("None", "the name of the child that the root chooses, in quotes"),
    "pruned": ("[]", "the names of the pruned nodes, in quotes; a node stands for all below it"),
    "values": ("{}", 'each inner node that is searched, as "name": value or "name": "<= bound"'),
    "windows": ("{}", 'α and β when it returns, as "name": [α, β], with "inf" and "-inf"'),
}
HAND_IN = (
    "## Your answer\n\n"
    "**Only the cell below is marked**, and what you do in the picture is not saved with the "
    "notebook. Paste or type your answer there, in plain numbers and names. "
    "Then save this notebook and hand it in."
)


def homework_notebook(assignment: Assignment, student: str, exercise: Exercise) -> str:
    entry, options = assignment.data["students"][student], assignment.options
    root = "" if options["root"] == "max" else f", root={_code(options['root'])}"
    asked = "".join(
        f"{name}={options[name]!r}, " for name in ASKED if options[name] != DEFAULTS[name]
    )
    setup = (
        f"import gametree as gt\n\nstudent = {_code(student)}\n"
        f"tree = gt.Tree({_code(entry['tree'])}{root})\ngt.Exercise(tree, {asked}homework=True)"
    )
    blanks = (
        f'    "{part}": {BLANKS[part][0]},  # {BLANKS[part][1]}\n' for part in exercise._parts
    )
    who = f"{entry['name']} ({student})" if entry["name"] else student
    cells = [
        ("markdown", f"# {_inert(assignment.title)}\n\n{_inert(who)}\n\n{task(exercise)}"),
        ("code", setup),
        ("markdown", HAND_IN),
        ("code", f"answer = {{\n{''.join(blanks)}}}"),
    ]
    notebook = {
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells)],
        "metadata": {
            "gametree": {"version": 1, "student": student, "tree": entry["tree"]},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _cell(number: int, kind: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": source}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _code(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _inert(text: str) -> str:
    """Text in which Markdown, HTML and MathJax find nothing of theirs."""
    plain = re.sub(r"[!#$&*+:<=>@\[\\\]_`|~]|^[-.]", lambda mark: f"&#{ord(mark[0])};", shown(text))
    is_maths = "$" in text or "\\" in text
    return f'<span class="tex2jax_ignore mathjax_ignore">{plain}</span>' if is_maths else plain
