"""The record of an assignment: who has which tree. All handouts follow from it."""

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
DRAWS = 200  # for a tree that nobody else has
DEFAULTS = {
    name: option.default
    for name, option in signature(Exercise.random).parameters.items()
    if name not in ("seed", "homework")
}
ASKED = ("convention", "algorithm", "values", "windows")  # the options that are not about the tree

Json = dict[str, Any]


@dataclass
class Assignment:
    """`data` is the file's own JSON, so whatever an instructor adds to it stays."""

    folder: Path
    data: Json

    @classmethod
    def new(cls, folder: Path, options: Json, seed: str | None = None) -> Assignment:
        """The seed is a secret, so that an id alone does not give a student's tree."""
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
        if flaw := _flaw(data):
            raise ValueError(f"{path} {flaw}")
        return cls(folder, data)

    def save(self) -> None:
        """One student a line, so that the file can be read and mended."""

        def text(value: Any) -> str:
            return json.dumps(value, ensure_ascii=False)

        def field(name: str, value: Any) -> str:
            if name not in ("students", "withdrawn") or not value:
                return f" {text(name)}: {text(value)}"
            lines = ",\n".join(f"  {text(key)}: {text(entry)}" for key, entry in value.items())
            return f" {text(name)}: {{\n{lines}\n }}"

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
        """A student's exercise, made from the recorded tree and never again from the seed."""
        entry, options = self.data["students"][student], self.options
        try:
            tree = Tree(entry["tree"], root=options["root"])
            exercise = Exercise(tree, **{name: options[name] for name in ASKED}, homework=True)
            if "key" in entry and exercise.grade(entry["key"]).score < 1:
                raise ValueError('The key does not fit the tree. Delete "key" to use the tree.')
        except (ValueError, TypeError) as error:
            raise ValueError(f"{self.folder / RECORD}, student {student}: {error}") from None
        return exercise

    def enrol(self, roster: Roster, *, add: bool = False) -> list[str]:
        """Bring the students into line with a roster, and say what changed. No tree changes.

        Those who are not on it are withdrawn, unless `add`, and get their trees back on return.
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
                students[student] = {"name": name, **self._draw(student, taken)}
        self.data["students"] = students
        self.data["withdrawn"] = {key: was for key, was in everyone.items() if key not in students}
        for student, entry in students.items():
            if "key" not in entry:
                entry["key"] = self.exercise(student).key
        if joined := [student for student in students if before and student not in before]:
            notes.append(f"Joined: {', '.join(joined)}.")
        if absent and not add:
            notes.append(f"Withdrawn, as they are not on the roster: {', '.join(absent)}.")
        return notes

    def _draw(self, student: str, taken: set[str]) -> Json:
        secret = self.data.setdefault("seed", secrets.token_hex(16))
        for attempt in range(DRAWS):
            seed = sha256(json.dumps([secret, same_id(student), attempt]).encode()).hexdigest()
            exercise = Exercise.random(seed, **self.options)
            if str(tree := _nested(exercise.tree.initial)) not in taken:
                taken.add(str(tree))
                return {"tree": tree, "key": exercise.key}
        raise ValueError(
            f"These options gave only {len(taken):,} different trees, which is too few for the "
            "class. Widen the range from --low to --high, or use a bigger tree."
        )


def _nested(node: TreeNode) -> Any:
    return [*map(_nested, node.children.values())] if node.moves else as_data(node.value or 0)


def _check_is_same_class(absent: list[str], joiners: list[str], all_leave: bool) -> None:
    bare = {without_zeros(student): student for student in absent}
    for student in joiners:
        if was := bare.get(without_zeros(student)):
            raise ValueError(
                f"The roster has {student} where the assignment has {was}. A spreadsheet may have "
                "dropped leading zeros: write the ids as before, so that students keep their trees."
            )
    if absent and all_leave:
        raise ValueError(
            f"The roster has none of the assignment's students, such as {absent[0]}. Give the "
            "whole class, or use --add for late joiners alone, or use a new folder."
        )


def _flaw(data: Json) -> str:
    parts: Json = {"withdrawn": {}} | data
    for part in ("options", "students", "withdrawn"):
        if not isinstance(parts.get(part), dict):
            return f'needs "{part}" to be a dict. Mend it, or restore a copy.'
    if strange := [name for name in data["options"] if name not in DEFAULTS]:
        return f"has the option {strange[0]!r}. The options are {', '.join(DEFAULTS)}."
    for student, entry in (parts["withdrawn"] | parts["students"]).items():
        is_whole = isinstance(entry, dict) and "tree" in entry
        if not (is_whole and isinstance(entry.get("name"), str) and re.search(r"\S", student)):
            return f'needs a "name" and a "tree" for {student!r}. Mend it, or restore a copy.'
    return ""
