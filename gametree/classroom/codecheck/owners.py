"""Matching marked files with the students on a roster, by the id in each file's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations

from gametree.classroom.homework.marks import Mark, Problem
from gametree.classroom.homework.roster import same_id


def by_roster(marks: Iterable[Mark], names: Mapping[str, str]) -> tuple[list[Mark], list[Problem]]:
    """A mark for each student, in the roster's order, and then those of the unmatched files."""
    ids = {same_id(student): student for student in names}
    own: dict[str, list[Mark]] = defaultdict(list)
    rows, strays, problems = [], [], []
    for mark in marks:
        if len(owners := _owners(same_id(mark.id), ids)) == 1:
            own[owners[0]].append(mark)
        else:
            fit = f"the ids {' and '.join(owners)}" if owners else "no id from the roster"
            detail = f"Its name has {fit}, so it has a row of its own."
            problems.append(Problem("unknown", mark.id, detail))
            strays.append(replace(mark, status="unknown"))
    for student, name in names.items():
        mark = _counted(own[student])
        if not own[student] or mark.status == "duplicate":
            detail = mark.feedback.partition("\n")[0] if own[student] else ""
            problems.append(
                Problem(mark.status, f"{student} ({name})" if name else student, detail)
            )
        rows.append(replace(mark, id=student, name=name))
    return rows + strays, problems


def _owners(file: str, ids: Mapping[str, str]) -> list[str]:
    """The ids that stand in a name as whole words, except inside a longer id."""
    edges = sorted({edge for word in re.finditer(r"[^\W_]+|.", file) for edge in word.span()})
    spans = [(start, end) for start, end in combinations(edges, 2) if file[start:end] in ids]
    longest = [s for s in spans if not any(t != s and t[0] <= s[0] < s[1] <= t[1] for t in spans)]
    return sorted({ids[file[start:end]] for start, end in longest})


def _counted(marks: list[Mark]) -> Mark:
    """As in homework, the lowest of several counts, and a broken file beside them costs nothing."""
    if not marks:
        return Mark("", "", 0, None, "missing", "No file was found with your id in its name.")
    graded = [mark for mark in marks if mark.status == "graded"]
    lowest = min(graded or marks, key=lambda mark: mark.score)
    if len(graded) < 2:
        return lowest
    said = f"There are {len(graded)} files: {', '.join(m.id for m in graded)}. The lowest counts."
    return replace(lowest, status="duplicate", feedback=f"{said}\n\n{lowest.feedback}")
