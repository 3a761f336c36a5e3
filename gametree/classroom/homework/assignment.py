"""The record of an assignment, `assignment.json`: which student has which tree.

Every handout and every grade is made from this record.
"""

from __future__ import annotations

import json
import re
import secrets
from dataclasses import dataclass
from hashlib import sha256
from inspect import signature
from pathlib import Path
from typing import Any

from gametree.classroom.exercise.answer import as_data
from gametree.classroom.exercise.exercise import Exercise
from gametree.classroom.homework.roster import Roster, same_id, without_zeros
from gametree.files import Format, read_text, write_atomically
from gametree.trees.tree import Tree, TreeNode

RECORD = "assignment.json"
FORMAT = Format(
    "the record of an assignment", None, version=1, advice="Mend it, or restore a copy."
)
MAX_DRAWS = 200  # tries to draw a random tree that no other student has
DEFAULTS = {
    name: option.default
    for name, option in signature(Exercise.random).parameters.items()
    if name not in ("seed", "homework")
}
# The options that say what is asked. The others say what the tree looks like.
QUESTION_OPTIONS = ("convention", "algorithm", "values", "windows")

Json = dict[str, Any]


@dataclass
class Assignment:
    """An assignment. `data` is the file's JSON, so a field that an instructor adds is kept."""

    folder: Path
    data: Json

    @classmethod
    def new(cls, folder: Path, options: Json, seed: str | None = None) -> Assignment:
        """An assignment with no students yet. A secret seed keeps an id from revealing its tree."""
        data = FORMAT.header | {
            "title": "Homework",
            "seed": secrets.token_hex(16) if seed is None else seed,
            "options": DEFAULTS | options,
            "students": {},
        }
        return cls(folder, data)

    @classmethod
    def load(cls, folder: Path) -> Assignment:
        path = folder / RECORD
        if not path.exists():
            raise ValueError(f"There is no {path}. Give the folder that `gametree assign` wrote.")
        data = FORMAT.parse(read_text(path), path)
        if problem := _problem(data):
            raise ValueError(f"{path} {problem}")
        return cls(folder, data)

    def save(self) -> None:
        """Write the record with one student on each line, so that it is easy to read and edit."""

        def as_json(value: Any) -> str:
            return json.dumps(value, ensure_ascii=False)

        def field(name: str, value: Any) -> str:
            if name not in ("students", "withdrawn") or not value:
                return f" {as_json(name)}: {as_json(value)}"
            lines = ",\n".join(
                f"  {as_json(key)}: {as_json(entry)}" for key, entry in value.items()
            )
            return f" {as_json(name)}: {{\n{lines}\n }}"

        fields = ",\n".join(field(name, value) for name, value in self.data.items())
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / RECORD, f"{{\n{fields}\n}}\n")

    @property
    def title(self) -> str:
        return str(self.data.get("title", "Homework"))

    @property
    def options(self) -> Json:
        return DEFAULTS | dict(self.data["options"])

    @property
    def students(self) -> dict[str, Json]:
        return dict(self.data["students"])

    def exercise(self, student: str) -> Exercise:
        """A student's exercise. It is made from the recorded tree, and not from the seed."""
        entry, options = self.data["students"][student], self.options
        try:
            tree = Tree(entry["tree"], root=options["root"])
            exercise = Exercise(
                tree, **{name: options[name] for name in QUESTION_OPTIONS}, homework=True
            )
            if "key" in entry and exercise.grade(entry["key"]).score < 1:
                raise ValueError('The key does not fit the tree. Delete "key" to use the tree.')
        except (ValueError, TypeError) as error:
            raise ValueError(f"{self.folder / RECORD}, student {student}: {error}") from None
        return exercise

    def enrol(self, roster: Roster, *, add: bool = False) -> list[str]:
        """Update the students to match a roster, and return notes on what changed.

        Nobody's tree changes. Unless `add` is set, a student who is not on the roster is
        withdrawn, and gets the same tree again if they return.
        """
        before = self.students
        everyone = self.data.get("withdrawn", {}) | before
        known = {same_id(student): student for student in everyone}
        listed = set(map(same_id, roster.names))
        absent = [student for student in before if same_id(student) not in listed]
        joiners = [student for student in roster.names if same_id(student) not in known]
        _check_is_same_class(absent, joiners, len(absent) == len(before) and not add)

        taken = {str(entry["tree"]) for entry in everyone.values()}
        students, notes = {student: before[student] for student in before if add}, []
        for student, name in roster.names.items():
            if old := known.get(same_id(student)):
                entry = everyone.pop(old)
                if name and name != entry["name"]:
                    notes.append(f"{student} is now {name}, and was {entry['name'] or 'unnamed'}.")
                if old != student:
                    students.pop(old, None)
                students[student] = entry | {"name": name or entry["name"]}
            else:
                students[student] = {"name": name, **self._new_tree(student, taken)}
        self.data["students"] = students
        self.data["withdrawn"] = {
            key: entry for key, entry in everyone.items() if key not in students
        }
        for student, entry in students.items():
            if "key" not in entry:
                entry["key"] = self.exercise(student).key
        if joined := [student for student in students if before and student not in before]:
            notes.append(f"Joined: {', '.join(joined)}.")
        if absent and not add:
            notes.append(f"Withdrawn, as they are not on the roster: {', '.join(absent)}.")
        return notes

    def _new_tree(self, student: str, taken: set[str]) -> Json:
        """Draw a tree that is not yet `taken`, and return it with its answer key."""
        secret = self.data.setdefault("seed", secrets.token_hex(16))
        for attempt in range(MAX_DRAWS):
            seed = sha256(json.dumps([secret, same_id(student), attempt]).encode()).hexdigest()
            exercise = Exercise.random(seed, **self.options)
            if str(tree := _nested_lists(exercise.tree.initial)) not in taken:
                taken.add(str(tree))
                return {"tree": tree, "key": exercise.key}
        raise ValueError(
            f"These options gave only {len(taken):,} different trees, which is too few for the "
            "class. Widen the range from --low to --high, or use a bigger tree."
        )


def _nested_lists(node: TreeNode) -> Any:
    return [*map(_nested_lists, node.children.values())] if node.moves else as_data(node.value or 0)


def _check_is_same_class(absent: list[str], joiners: list[str], all_leave: bool) -> None:
    """Refuse a roster whose ids have lost their leading zeros, or that is of another class."""
    by_number = {without_zeros(student): student for student in absent}
    for student in joiners:
        if old := by_number.get(without_zeros(student)):
            raise ValueError(
                f"The roster has {student} where the assignment has {old}. A spreadsheet may have "
                "dropped leading zeros: write the ids as before, so that students keep their trees."
            )
    if absent and all_leave:
        raise ValueError(
            f"The roster has none of the assignment's students, such as {absent[0]}. Give the "
            "whole class, or use --add for late joiners alone, or use a new folder."
        )


def _problem(data: Json) -> str:
    """What is wrong with the fields of a record, as the end of a sentence, or ""."""
    parts: Json = {"withdrawn": {}} | data
    for part in ("options", "students", "withdrawn"):
        if not isinstance(parts.get(part), dict):
            return f'needs "{part}" to be a dict. Mend it, or restore a copy.'
    if unknown := [name for name in data["options"] if name not in DEFAULTS]:
        return f"has the option {unknown[0]!r}. The options are {', '.join(DEFAULTS)}."
    for student, entry in (parts["withdrawn"] | parts["students"]).items():
        has_tree = isinstance(entry, dict) and "tree" in entry
        if not (has_tree and isinstance(entry.get("name"), str) and re.search(r"\S", student)):
            return f'needs a "name" and a "tree" for {student!r}. Mend it, or restore a copy.'
    return ""
