"""The work that a student has done in an exercise's widget, and where it is kept.

The browser keeps the work in the metadata of the exercise's cell (`view/static/saved-work.js`).
So it is saved with the notebook, and Jupyter sends it to the kernel each time that the cell runs.
The kernel keeps a copy in the user's own folder, for when the notebook was not saved. Until that is
written, the browser keeps one too, in case the kernel has stopped or the folder is read-only.

Work belongs to one user, one cell, and one tree with its rules. So a cell that is edited to another
tree and back gets its work again, and a copied notebook takes its work along. A fresh copy of a
lesson starts blank, unless it has the old one's path, by which the kernel's copy is found.
"""

import json
import os
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from gametree.classroom.exercise.question import Question
from gametree.files import Format, read_text, write_atomically
from gametree.search.convention import name_of
from gametree.trees.variants import below

METADATA_KEY = "gametree_work"
FORMAT = Format("saved work", None, version=1)
KERNEL_ID = uuid4().hex  # stands for the notebook where Jupyter does not give its path

Json = dict[str, Any]
FIELD_TYPES: dict[str, Any] = {
    "question": str,
    "owner": str,
    "homework": bool,
    "time": int | float,
    "answer": dict,
    "sheet": dict,
    "guide": dict,
}


@dataclass(frozen=True)
class SavedWork:
    """The work on one exercise at one time. Of several copies, the newest counts."""

    question: str  # from `question_id`
    owner: str  # a hash of the user and the cell
    homework: bool
    time: float = 0  # of the last change, in milliseconds since 1970
    answer: Json = field(default_factory=dict)  # with the notes, which are not marked
    sheet: Json = field(default_factory=dict)  # the same, with any notes in pruned branches too
    guide: Json = field(default_factory=dict)  # how far the guided search has come

    @classmethod
    def read(cls, data: Any) -> Self:
        """The work in some JSON. If there is none, the `ValueError` says why."""
        if problem := FORMAT.problem(data):
            raise ValueError(f"The saved work {problem}")
        if not all(isinstance(data.get(name), kind) for name, kind in FIELD_TYPES.items()):
            raise ValueError("The saved work is damaged.")
        return cls(**{name: data[name] for name in FIELD_TYPES})

    def to_json(self) -> Json:
        return FORMAT.header | asdict(self)

    def with_answer(self, answer: Json) -> Self:
        """A newer copy, even if this one came from a computer whose clock is ahead."""
        now = max(time.time_ns() // 10**6, self.time + 1)
        return replace(self, time=now, answer=answer, sheet=answer)


def question_id(question: Question) -> str:
    """A hash of the tree and the rules. Saved work is found by it, so it must never change."""
    rules = question.rules
    if rules.order or not rules.is_plain_search:
        own = rules.beyond("convention", "values", "windows", "homework", "players")
        own |= {"bounds": [*map(float, rules.bounds)]} if rules.bounds else {}
        own |= {} if rules.exploration is None else {"exploration": float(rules.exploration)}
        return _hash(question.data, own, name_of(rules.convention))
    nodes = [
        (node.name, node.player.name, len(node.moves))
        if node.moves
        else (node.name, float(question.tree.utility(node)))
        for node in below(question.tree.initial)
    ]
    return _hash(nodes, rules.algorithm, name_of(rules.convention))


class WorkStore:
    """The work on an exercise that the running cell shows.

    `work` is what the widget starts with. `offered` is a newer answer that another user left in
    the cell, or that came with a copy of the cell. The widget shows that only if it is asked to.

    nbconvert, nbval and scripts name no cell, so under them nothing is read or written.
    """

    def __init__(self, question: Question) -> None:
        from gametree.view.widget import running_request

        request = running_request()
        metadata = request["metadata"]
        self.work = SavedWork(question_id(question), "", question.rules.homework)
        self.offered: Json = {}
        self.place: Json = {}  # tells the browser where to keep the work
        self._file: Path | None = None
        if (cell := metadata.get("cellId")) is None:
            return
        from jupyter_core.paths import jupyter_data_dir

        folder = jupyter_data_dir()
        # On JupyterHub, every user's folder may have the same path.
        owner = _hash(os.environ.get("JUPYTERHUB_USER"), folder, cell)
        self.work = replace(self.work, owner=owner)
        shown = _questions_shown(request["header"]["msg_id"])
        shown[self.work.question] += 1
        name = f"{self.work.question}-{shown[self.work.question]}"
        key = _hash(owner, os.environ.get("JPY_SESSION_NAME") or KERNEL_ID, name)
        self.place = {"cell": cell, "name": name, "key": key}
        self._file = Path(folder, "gametree", "work", f"{key}.json")
        with suppress(OSError, ValueError):
            self._restore(SavedWork.read(FORMAT.parse(read_text(self._file), self._file)))
        with suppress(KeyError, TypeError, ValueError):
            self._restore(SavedWork.read(metadata[METADATA_KEY][name]))

    def _restore(self, found: SavedWork) -> None:
        if found.question != self.work.question or found.time <= self.work.time:
            return
        # Homework must show what will be marked, on whichever computer it is opened.
        if found.owner == self.work.owner or self.work.homework:
            self.work = replace(found, owner=self.work.owner, homework=self.work.homework)
        elif any(part not in ([], {}) for part in found.answer.values()):
            self.offered = found.sheet

    def write(self) -> bool:
        """Write `work` to the user's folder, and say whether that was possible."""
        if self._file is None:
            return False
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._file, json.dumps(self.work.to_json()))
        except OSError:
            return False
        return True


@lru_cache(maxsize=1)
def _questions_shown(request_id: str) -> Counter[str]:
    """How often this run of a cell has shown each question. A new run starts a new count."""
    return Counter()


def _hash(*data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:20]
