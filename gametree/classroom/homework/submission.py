"""The answer in a file that a student handed in. It is read as data, and never run."""

import ast
import json
import re
import warnings
from math import inf
from typing import Any

from gametree.classroom.exercise.answer import LABELS
from gametree.files import decode

MAX_CELL = 100_000  # characters of Python or of an answer; parsing takes far more room than that
INFINITY = ("inf", "math.inf", "np.inf", "float('inf')", "Infinity")
CONSTANTS = {"null": None, "true": True, "false": False} | dict.fromkeys(INFINITY, inf)
CONSTANTS |= {"float('-inf')": -inf}
TYPOGRAPHY = str.maketrans("“”„\u2018’−\xa0", '"""\'\'- ')
ASSIGNS = re.compile(r"^\s*answer\s*(:[^=\n]*)?=", re.MULTILINE)
CLAIM = re.compile(r"""\bstudent\\?["']?\s*[:=]\s*\\?["']([^"'\\\n]{1,200})""")
DAMAGED_NOTEBOOK = "It is a damaged notebook."

Answer = dict[str, Any]


def read_answer(data: bytes) -> Answer:
    """The answer in an answer file or a notebook, with its `student` if the file has one.

    A `ValueError` has a sentence about the file.
    """
    try:
        text = decode(data, "It").strip()
    except ValueError:
        raise ValueError("It is neither an answer file nor a notebook.") from None
    if not text:
        raise ValueError("It is empty.")
    if text.startswith("<"):
        raise ValueError("It is a web page, and not the answer file that the sheet saves.")
    try:
        found = _parse(text)
        if isinstance(found, dict) and "cells" in found:
            found = _from_notebook(found)
    except (RecursionError, MemoryError):
        raise ValueError("It is nested too deeply to be an answer.") from None
    if not isinstance(found, dict):
        raise ValueError('It holds no answer, which looks like {"student": ..., "value": ...}.')
    return {str(key).strip().lower(): value for key, value in found.items()}


def claimed_student(data: bytes) -> str | None:
    """Whose a broken file seems to be."""
    claim = CLAIM.search(data.replace(b"\0", b"").decode("utf-8", "replace"))
    return claim[1] if claim else None


def is_blank(answer: Answer) -> bool:
    """Whether nothing is filled in but whose answer it is."""
    return all(_is_nothing(part) for name, part in answer.items() if name not in LABELS)


def _is_nothing(part: object) -> bool:
    if isinstance(part, dict | list):
        return all(map(_is_nothing, part.values() if isinstance(part, dict) else part))
    return part is None or part == ""


def code_cells(notebook: Any) -> dict[int, str]:
    """The source of each code cell in a notebook's JSON, by the cell's number.

    Nothing else is checked, so a notebook that Jupyter would call invalid still gets its mark.
    """
    import nbformat  # here, because importing it takes seconds

    unused: dict[str, Any] = {"metadata": {}, "outputs": [], "attachments": {}}
    try:
        essentials = {"cells": [cell | unused for cell in notebook["cells"]], "metadata": {}}
        read = nbformat.v4.to_notebook(essentials)  # type: ignore[no-untyped-call]
        cells = enumerate(read.cells, 1)
        sources = {number: cell.source for number, cell in cells if cell.cell_type == "code"}
    except (AttributeError, KeyError, TypeError):
        raise ValueError(DAMAGED_NOTEBOOK) from None
    if not all(isinstance(source, str) for source in sources.values()):
        raise ValueError(DAMAGED_NOTEBOOK)
    return sources


def _parse(text: str) -> object:
    """JSON, or else the Python that people type for it."""
    try:
        return json.loads(text, object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        problem = f"It is not an answer file or a notebook, or is damaged at line {error.lineno}."
    text = re.sub(r"(?m)^(```|//).*", "", text.translate(TYPOGRAPHY)).strip()
    if ASSIGNS.search(text) and not text.startswith("{"):
        return _from_cells([text])
    try:
        [statement] = _statements(text)
        return _literal(statement.value if isinstance(statement, ast.Expr) else statement)
    except (SyntaxError, ValueError):
        raise ValueError(problem) from None


def _once_each(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise ValueError(f"It gives {str(key)[:40]!r} twice.")
        found[key] = value
    return found


def _from_notebook(notebook: dict[str, Any]) -> Answer:
    try:
        cells = list(code_cells(notebook).values())
        handed_out = dict(notebook.get("metadata", {}).get("gametree", {}))
    except (AttributeError, TypeError, ValueError):
        raise ValueError(DAMAGED_NOTEBOOK) from None
    return handed_out | _from_cells(cells)


def _from_cells(cells: list[str]) -> Answer:
    """The last `answer = {...}` that is filled in, with any `answer["part"] = ...` after it."""
    wanted = [cell for cell in cells if re.search(r"\b(answer|student)\b", cell)]
    if sum(map(len, wanted)) > MAX_CELL:
        raise ValueError(f"The code about its answer has more than {MAX_CELL:,} characters.")
    answer: Answer | None = None
    student: Answer = {}
    flaw: ValueError | None = None  # forgiven if the answer is written out afresh further down
    for cell in wanted:
        try:
            statements = _statements(re.sub(r"(?m)^[%!].*", "", cell.translate(TYPOGRAPHY)))
        except (SyntaxError, ValueError):
            if ASSIGNS.search(cell):
                flaw = ValueError("The cell with `answer = ` is not valid Python.")
            continue
        for statement in statements:
            try:
                match statement:
                    case ast.Assign([ast.Name("student")], ast.Constant(value)):
                        student = {"student": value}
                    case ast.Assign([ast.Name("answer")], given) | ast.AnnAssign(
                        ast.Name("answer"), _, ast.expr() as given
                    ):
                        if not isinstance(found := _literal(given), dict):
                            raise ValueError("Its `answer` is not a dict.")
                        if not is_blank(found):
                            answer, flaw = found, None
                        answer = answer or found
                    case ast.Assign([ast.Subscript(ast.Name("answer"), part)], given):
                        answer = (answer or {}) | {str(_literal(part)): _literal(given)}
                    case _ if any(map(_changes_answer, ast.walk(statement))):
                        raise _not_plain(statement)
            except ValueError as error:
                flaw = error
    if flaw or answer is None:
        raise flaw or ValueError("It has no cell with `answer = {...}`.")
    return student | answer


def _changes_answer(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(ctx=ast.Store()) | ast.AugAssign():
            return bool(re.match(r"answer\b", ast.unparse(node)))
        case ast.Attribute(owner, "update" | "append" | "extend" | "add" | "remove"):
            return bool(re.match(r"answer\b", ast.unparse(owner)))
    return False


def _statements(source: str) -> list[ast.stmt]:
    if len(source) > MAX_CELL:
        raise SyntaxError
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source.strip()).body


def _literal(node: ast.AST) -> Any:
    """As `ast.literal_eval`, but giving only what JSON has, and with the ways to write ∞."""
    match node:
        case ast.Constant(value) if value is None or isinstance(value, str | int | float):
            return value
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_literal(item) for item in items]
        case ast.Dict(keys, values) if all(keys):
            names = (str(_literal(key)) for key in keys if key)
            return _once_each(list(zip(names, map(_literal, values), strict=True)))
        case ast.Call(ast.Name("dict"), [], keywords) if all(word.arg for word in keywords):
            return {word.arg: _literal(word.value) for word in keywords}
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            if isinstance(number := _literal(operand), int | float):
                return -number if isinstance(sign, ast.USub) else number
        case _ if ast.unparse(node) in CONSTANTS:
            return CONSTANTS[ast.unparse(node)]
    raise _not_plain(node)


def _not_plain(node: ast.AST) -> ValueError:
    return ValueError(
        f"Its answer depends on `{ast.unparse(node)[:60]}`, and submissions are never run. "
        "Write it out in numbers, lists and names in quotes."
    )
