"""The results of a class as files: `grades.csv`, a page for each student, and a report."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike

from gametree.classroom.homework.marks import Mark, Problem, shown
from gametree.classroom.homework.outbox import Outbox, file_stem, tagged_stem
from gametree.classroom.homework.report import class_report, commonest, feedback_page
from gametree.files import csv_text
from gametree.text import show_count


def write_gradebook(
    folder: str | PathLike[str],
    marks: Sequence[Mark],
    problems: Sequence[Problem] = (),
    *,
    title: str,
    force: bool = False,
) -> str:
    """Write `grades.csv`, `feedback/ID.html` and `report.html`, and return a summary to print.

    A file that was edited since it was written is kept, unless `force`; the summary says so.
    """
    alike = Counter(file_stem(mark.id).casefold() for mark in marks)  # some disks ignore case
    students = [mark for mark in marks if mark.status != "unknown"]  # the others are stray files
    with Outbox(folder, force=force) as outbox:
        grades = outbox.write("grades.csv", _table(marks))
        report = outbox.write("report.html", class_report(title, students, problems))
        for mark in marks:
            stem = file_stem(mark.id)
            stem = stem if alike[stem.casefold()] == 1 else tagged_stem(mark.id)
            outbox.write(f"feedback/{stem}.html", feedback_page(title, mark))
        outbox.sweep("feedback/*", "grades.new*.csv", "report.new*.html")

    statuses = Counter(mark.status for mark in students).most_common()
    lines = [f"{problem.kind}: {problem.subject}. {problem.detail}" for problem in problems]
    lines.append(
        f"{show_count(len(students), 'student')}: "
        f"{', '.join(f'{number:,} {status}' for status, number in statuses) or 'nothing to grade'}."
    )
    if mistakes := commonest(students)[:3]:
        lines.append(f"Commonest mistakes: {', '.join(f'{name} ({n})' for name, n in mistakes)}.")
    lines += [f"Grades:   {grades}", f"Report:   {report}"]
    lines += [f"Feedback: {outbox.folder / 'feedback'}", *outbox.notes]
    return "\n".join(shown(line).rstrip() for line in lines)


def _table(marks: Sequence[Mark]) -> str:
    rows = [("id", "name", "score", "mistake", "status")]
    for mark in marks:
        # Rounding must not make full marks of less.
        score = round(mark.score, 4) if mark.score == 1 else min(round(mark.score, 4), 0.9999)
        rows.append((mark.id, mark.name, f"{score:g}", mark.mistake or "", mark.status))
    return csv_text(rows)
