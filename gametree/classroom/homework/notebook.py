"""A student's homework as a notebook."""

import json
import re
from typing import Any

from gametree.classroom.exercise.exercise import Exercise
from gametree.classroom.exercise.question import task
from gametree.classroom.homework.assignment import ASKED, DEFAULTS, Assignment
from gametree.classroom.homework.marks import shown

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
