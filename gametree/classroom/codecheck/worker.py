"""The process that checks one submission. It is run with `python -m`, and given a folder.

It reads `job.json` in that folder, and writes `mark.json` beside it.
"""

import __future__

import ast
import faulthandler
import json
import linecache
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from textwrap import shorten
from types import ModuleType
from typing import Any

from gametree.classroom.codecheck.checker import check_search
from gametree.files import write_atomically

MODULE = "submission"  # not "__main__", so that a script's main part stays out of the way
AROUND_PYTHON = re.compile(r"\A(\s*)%%(time|capture|prun|writefile|file)\b.*")
MOST_NOTES = 3


class Unusable(ValueError):
    """There is nothing to check. `status` is a word for the grades file."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


def load(
    name: str, code: str | dict[str, str], wanted: str
) -> tuple[Callable[..., Any], list[str]]:
    """The function called `wanted`, and notes on the statements that failed and were passed over.

    `code` is a script's text, or a notebook's code cells by number.
    `Class.method` is that method of an instance made with no arguments.
    """
    module = sys.modules[MODULE] = ModuleType(MODULE)
    scope = vars(module)
    scope.update(__file__=name, display=_ignore, get_ipython=NoShell)
    if isinstance(code, str):
        sources = {name: code}
    else:
        sources = {f"cell {n}": AROUND_PYTHON.sub(r"\1", cell) for n, cell in code.items()}
    notes, flags = [], 0
    for place, source in sources.items():
        try:
            statements = _parse(source, place)
        except (SyntaxError, ValueError, RecursionError) as error:
            notes.append(_trouble(place, getattr(error, "lineno", None), error))
            if isinstance(code, str):
                raise Unusable("broken", f"Python cannot read the file. {notes[0]}") from None
            continue
        linecache.cache[place] = len(source), None, source.splitlines(True), place
        for statement in statements:
            try:
                compiled = compile(ast.Module([statement], []), place, "exec", flags)
                flags |= compiled.co_flags & __future__.annotations.compiler_flag
                exec(compiled, scope)
            except BaseException as error:  # exit() too: the function may well be there
                notes.append(_trouble(place, statement.lineno, error))
    notes = [f"Passed over: {note}" for note in notes[:MOST_NOTES]]
    return _find(module, wanted, notes), notes


def defines(text: str, wanted: str) -> bool:
    """Whether a script or a notebook seems to define a name, judged without running it."""
    name = re.escape(wanted.partition(".")[0])
    return bool(re.search(rf'(?:def|class)\s+{name}\b|(?:^|"|\\n){name}\s*=', text, re.MULTILINE))


class NoShell:
    """Stands in for IPython, so that magics and shell commands do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _ignore


def _ignore(*_: object, **__: object) -> None:
    pass


def _parse(source: str, place: str) -> list[ast.stmt]:
    try:
        return ast.parse(source, place).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        ipython: Any = TransformerManager
        blank = "\n" * (len(source) - len(source.lstrip("\n")))  # keeps the lines' numbers
        python: str = ipython().transform_cell(source)
        return ast.parse(blank + python, place).body


def _trouble(place: str, line: int | None, error: BaseException) -> str:
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    what = shorten(f"{type(error).__name__}: {said}", 200).rstrip(": .")
    return f"{place}{f', line {line}' if line else ''}: {what}."


def _find(module: ModuleType, wanted: str, notes: list[str]) -> Callable[..., Any]:
    found: Any = module
    try:
        for part in wanted.split("."):
            found = getattr(found() if isinstance(found, type) else found, part, None)
    except Exception as error:
        trouble = _trouble(f"{wanted} needs an instance made with no arguments", None, error)
        raise Unusable("broken", trouble) from None
    if not callable(found):
        own = [k for k, v in vars(module).items() if getattr(v, "__module__", None) == MODULE]
        others = f" It defines {shorten(', '.join(own), 200)}." if own else ""
        message = "\n\n".join([f"The file has no function called {wanted}.{others}", *notes])
        raise Unusable("broken" if notes else "missing", message)
    function: Callable[..., Any] = found
    return function


JOB, MARK = "job.json", "mark.json"
LIMITS_MEMORY = sys.platform == "linux"  # macOS takes the limit and ignores it; Windows has none
GRACE = 10  # seconds past its time, after which a worker that has lost its parent ends itself


def main(folder: Path) -> None:
    job = json.loads((folder / JOB).read_text(encoding="utf-8"))
    faulthandler.dump_traceback_later(job["seconds"] + GRACE, exit=True)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_AS, (job["megabytes"] * 2**20,) * 2)
    sys.path.append(str(Path.cwd()))  # the student's other modules; last, so that they hide none
    sys.argv = [job["name"]]
    write_atomically(folder / MARK, json.dumps(_mark(job)))
    os._exit(0)  # without waiting for any thread that the submission started


def _mark(job: dict[str, Any]) -> dict[str, Any]:
    try:
        function, notes = load(job["name"], job["code"], job["function"])
    except Unusable as error:
        return {"score": 0, "mistake": None, "status": error.status, "feedback": str(error)}
    report = check_search(function, job["algorithm"], job["convention"], job["turns"])
    if picture := report._example.picture() if report._example else "":
        notes = [*notes, "This is the right search of that tree:"]
    return {
        "score": report.score,
        "mistake": report.mistake,
        "status": "graded" if report.passed or report.mistake else "blank",
        "feedback": "\n\n".join([report.message, *notes]),
        "picture": picture,
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
