"""The results of a class as files: `grades.csv`, a page for each student, and a report."""

import unicodedata
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from os import PathLike
from statistics import mean, median

from gametree.classroom.homework.output import Outbox, file_stem, tagged_stem
from gametree.classroom.mistakes import MISTAKES
from gametree.files import csv_text
from gametree.text import show_count
from gametree.view.html import document


@dataclass(frozen=True)
class Mark:
    """One student's result."""

    id: str
    name: str
    score: float  # from 0 to 1
    mistake: str | None  # a name in the catalogue
    status: str  # "graded", or a word for what went wrong, such as "missing" or "broken"
    feedback: str  # plain text; a blank line parts paragraphs, and an indented one keeps its shape
    picture: str = ""  # SVG of our own making, shown under the feedback


@dataclass(frozen=True)
class Problem:
    """Something for the instructor to look into."""

    kind: str  # "missing", "duplicate", "unknown", "broken"
    subject: str  # a student or a file
    detail: str = ""  # sentences


def shown(text: str) -> str:
    """Somebody's text without the characters that would steer a terminal or turn a line around."""

    def is_harmful(char: str) -> bool:
        turns = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
        return turns or unicodedata.category(char) in ("Cc", "Cs")

    return text if text.isprintable() else "".join("?" if is_harmful(c) else c for c in text)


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


NOT_MARKED = ("missing", "broken", "blank")  # their 0 says nothing of what the student knows
EXPLAINED = 4  # so many mistakes get their explanation, to keep the report to a page
BANDS = ("0–19%", "20–39%", "40–59%", "60–79%", "80–99%", "100%")


def feedback_page(title: str, mark: Mark) -> str:
    who = f"<bdi>{_text(mark.name)}</bdi> ({_text(mark.id)})" if mark.name else _text(mark.id)
    parts = [f'<p class="who">{who}</p>', f'<p class="score">{_percent(mark.score)}</p>']
    for paragraph in filter(str.strip, mark.feedback.split("\n\n")):
        lines = "\n".join(map(_text, paragraph.expandtabs(4).strip("\n").split("\n")))
        parts.append(f"<pre>{lines}</pre>" if lines.startswith(" ") else f"<p>{lines}</p>")
    if mark.picture:
        source = b64encode(mark.picture.encode("utf-8")).decode("ascii")
        parts.append(f'<img alt="The tree" src="data:image/svg+xml;base64,{source}">')
    return _page(f"{title} · feedback", parts)


def class_report(title: str, marks: Sequence[Mark], problems: Sequence[Problem]) -> str:
    scores = [mark.score for mark in marks if mark.status not in NOT_MARKED]
    figures = {"students": f"{len(marks):,}", "graded": f"{len(scores):,}"}
    if scores:
        figures |= {"mean": _percent(mean(scores)), "median": _percent(median(scores))}
    cells = "".join(f"<div><b>{value}</b> {word}</div>" for word, value in figures.items())
    parts = [f'<div class="figures">{cells}</div>']
    if scores:
        parts += ["<h2>Commonest mistakes</h2>", _mistakes(marks, len(scores))]
        parts += ["<h2>Scores</h2>", _histogram(scores)]
    parts += ["<h2>To look into</h2>", *(_problems(problems) or ["<p>Nothing.</p>"])]
    return _page(f"{title} · class report", parts)


def commonest(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    return Counter(mark.mistake for mark in marks if mark.mistake).most_common()


def _mistakes(marks: Sequence[Mark], marked: int) -> str:
    rows = []
    for rank, (name, number) in enumerate(commonest(marks)):
        words = f"<code>{_text(name)}</code>"
        if known := MISTAKES.get(name):
            words = f"<b>{_text(known.title)}</b> {words}"
            if rank < EXPLAINED:
                words += f"<br><small>{_text(known.explanation)}</small>"
        bar = f'<div class="bar" style="width:{min(number / marked, 1):.1%}"></div>'
        rows.append(f'<tr><td>{words}<td class="count">{number:,}<td class="track">{bar}')
    return f"<table>{''.join(rows)}</table>" if rows else "<p>None.</p>"


def _histogram(scores: Sequence[float]) -> str:
    counts = Counter(5 if score == 1 else min(int(round(score * 5, 6)), 4) for score in scores)
    columns = (
        f'<div>{counts[band]:,}<div class="bar" '
        f'style="height:{4 * counts[band] / max(counts.values()):.2f}em"></div>{label}</div>'
        for band, label in enumerate(BANDS)
    )
    return f'<div class="histogram">{"".join(columns)}</div>'


def _problems(problems: Sequence[Problem]) -> list[str]:
    """A list for each kind. Those that need no words share a line."""
    parts = []
    for kind, number in Counter(problem.kind for problem in problems).items():
        alike = [(f"<bdi>{_text(p.subject)}</bdi>", p.detail) for p in problems if p.kind == kind]
        items = [f"{subject}. {_text(detail)}" for subject, detail in alike if detail]
        if bare := [subject for subject, detail in alike if not detail]:
            items.append("; ".join(bare))
        parts.append(f"<h3>{_text(kind.capitalize())} ({number:,})</h3>")
        parts.append(f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>")
    return parts


def _page(title: str, parts: Sequence[str]) -> str:
    body = ["<body><main>", f"<h1>{_text(title)}</h1>", *parts, "</main></body>"]
    return document(shown(title), "report.css", "\n".join(body))


def _percent(score: float) -> str:
    return f"{score if score == 1 else min(score, 0.99):.0%}"


def _text(text: str) -> str:
    return escape(shown(text))
