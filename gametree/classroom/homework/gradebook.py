"""The results of a class as files: `grades.csv`, a page for each student, and a report."""

import unicodedata
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from html import escape
from operator import mul
from os import PathLike
from statistics import mean, median

from gametree.classroom.homework.marks import Mark, Problem, percent, some
from gametree.classroom.homework.output import OutputFolder, file_stem, tagged_stem
from gametree.classroom.homework.returning import Return
from gametree.classroom.mistakes import MISTAKES
from gametree.files import csv_text
from gametree.text import show_count, show_number
from gametree.view.html import document

# A 0 with one of these statuses is left out of the averages.
NOT_MARKED = ("missing", "broken", "blank", "ambiguous", "conflict")
MAX_EXPLAINED = 4  # only this many mistakes are explained, so that the report fits a page
SCORE_BANDS = ("0–19%", "20–39%", "40–59%", "60–79%", "80–99%", "100%")


def write_gradebook(
    folder: str | PathLike[str],
    marks: Sequence[Mark],
    problems: Sequence[Problem] = (),
    *,
    title: str,
    force: bool = False,
    page: str = "",
    points: Sequence[float] = (),
    returning: Return | None = None,
) -> str:
    """Write `grades.csv`, `feedback/ID.html` and `report.html`, and return a summary to print.

    A file that was edited since it was written is kept, unless `force`; the summary says so.
    `page` is HTML that steps through one student's search. It is written as `steps.html`.
    `points` is what each question is worth, if there are questions.
    """
    alike = Counter(file_stem(mark.id).casefold() for mark in marks)  # some disks ignore case
    students = [mark for mark in marks if mark.status != "unknown"]  # files of no student
    uploaded_total = returning.points if returning else 0
    with OutputFolder(folder, force=force) as output:
        grades = output.write("grades.csv", _grades_csv(marks, points))
        report = output.write("report.html", class_report(title, students, problems, points))
        pages = {}
        for mark in marks:
            stem = file_stem(mark.id)
            stem = stem if alike[stem.casefold()] == 1 else tagged_stem(mark.id)
            name = f"feedback/{stem}.html"
            earlier = output.keep(name) if mark.is_kept else None
            if earlier is None:
                output.write(name, feedback_page(title, mark, sum(points), uploaded_total))
            if returning and mark.status != "unknown":  # with whatever the instructor added
                pages[mark.id] = earlier or (output.folder / name).read_bytes()
        sent_back = returning.write(output, students, pages) if returning else []
        steps = (
            [f"Steps:    {output.write('steps.html', page)} (open it in a browser)"] if page else []
        )
        output.remove_stale("feedback/*", "grades.new*.csv", "report.new*.html", "steps*.html")
        output.remove_stale("upload*.csv", "feedback*.zip")  # they would have the old marks

    statuses = Counter(mark.status for mark in students).most_common()
    lines, missing = [], []
    for problem in problems:
        if problem.kind == "missing" and not problem.detail:
            missing.append(problem.subject)
        else:
            lines.append(f"{problem.kind}: {problem.subject}. {problem.detail}")
    if missing:
        lines.append(f"missing: {some(missing)}.")
    lines.append(
        f"{show_count(len(students), 'student')}: "
        f"{', '.join(f'{number:,} {status}' for status, number in statuses) or 'nothing to grade'}."
    )
    if mistakes := [it for it in _commonest_mistakes(students) if it[0] != "unknown"][:3]:
        lines.append(f"Commonest mistakes: {', '.join(f'{name} ({n})' for name, n in mistakes)}.")
    lines += [f"Grades:   {grades}", f"Report:   {report}"]
    lines += [f"Feedback: {output.folder / 'feedback'}", *steps, *sent_back, *output.notes]
    return "\n".join(displayable(line).rstrip() for line in lines)


def _grades_csv(marks: Sequence[Mark], points: Sequence[float]) -> str:
    questions = [f"q{number}" for number in range(1, len(points) + 1)]
    rows = [["id", "name", "score", "mistake", "status", *["points"] * bool(points), *questions]]
    for mark in marks:
        row = [mark.id, mark.name, f"{mark.out_of(1, 4):g}", mark.mistake or "", mark.status]
        if points:
            earned = map(mul, mark.shares or [0] * len(points), points)
            row += [f"{round(it, 2):g}" for it in (mark.out_of(sum(points)), *earned)]
        rows.append(row)
    return csv_text(rows)


def feedback_page(title: str, mark: Mark, total: float = 0, uploaded_total: float = 0) -> str:
    """The HTML page that tells one student their score, out of any `total`, and the reasons.

    `uploaded_total` is what full marks are in the learning platform's gradebook.
    """
    who = (
        f"<bdi>{_escaped(mark.name)}</bdi> ({_escaped(mark.id)})"
        if mark.name
        else _escaped(mark.id)
    )
    score = percent(mark.score)
    if total:
        score = f"{mark.out_of(total):g} of {show_number(total)} points ({score})"
    parts = [f'<p class="who">{who}</p>', f'<p class="score">{score}</p>']
    if mark.score and uploaded_total not in (0, total):
        scaled = f"{mark.out_of(uploaded_total):g} of {show_number(uploaded_total)}"
        parts.append(f"<p>In the course's gradebook, that is {scaled} points.</p>")
    parts += _paragraphs(mark.feedback, [mark.picture] if mark.picture else [])
    for section in mark.sections:
        parts += [f"<h2>{_escaped(section.heading)}</h2>"] * bool(section.heading)
        parts += _paragraphs(section.text, section.pictures)
    return _page(f"{title} · feedback", parts)


def _paragraphs(text: str, pictures: Sequence[str]) -> list[str]:
    parts = []
    for paragraph in filter(str.strip, text.split("\n\n")):
        lines = "\n".join(map(_escaped, paragraph.expandtabs(4).strip("\n").split("\n")))
        parts.append(f"<pre>{lines}</pre>" if lines.startswith(" ") else f"<p>{lines}</p>")
    for picture in pictures:
        source = b64encode(picture.encode("utf-8")).decode("ascii")
        parts.append(f'<img alt="The tree" src="data:image/svg+xml;base64,{source}">')
    return parts


def class_report(
    title: str, marks: Sequence[Mark], problems: Sequence[Problem], points: Sequence[float] = ()
) -> str:
    """The HTML page that tells the instructor how the class did, and what to look into."""
    scores = [mark.score for mark in marks if mark.score or mark.status not in NOT_MARKED]
    figures = {"students": f"{len(marks):,}", "graded": f"{len(scores):,}"}
    if scores:
        figures |= {"mean": percent(mean(scores)), "median": percent(median(scores))}
    cells = "".join(f"<div><b>{value}</b> {word}</div>" for word, value in figures.items())
    parts = [f'<div class="figures">{cells}</div>']
    if scores:
        parts += ["<h2>Commonest mistakes</h2>", _mistakes_table(marks, len(scores))]
        parts += ["<h2>Scores</h2>", _histogram(scores)]
    if len(points) > 1 and (shares := [mark.shares for mark in marks if mark.shares]):
        parts += ["<h2>Questions</h2>", _questions_table(shares, points)]
    parts += ["<h2>To look into</h2>", *(_problem_lists(problems) or ["<p>Nothing.</p>"])]
    return _page(f"{title} · class report", parts)


def _commonest_mistakes(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    return Counter(mark.mistake for mark in marks if mark.mistake).most_common()


def _mistakes_table(marks: Sequence[Mark], marked: int) -> str:
    rows = []
    for rank, (name, number) in enumerate(_commonest_mistakes(marks)):
        words = f"<code>{_escaped(name)}</code>"
        if known := MISTAKES.get(name):
            words = f"<b>{_escaped(known.title)}</b> {words}"
            if rank < MAX_EXPLAINED:
                words += f"<br><small>{_escaped(known.explanation)}</small>"
        bar = f'<div class="bar" style="width:{min(number / marked, 1):.1%}"></div>'
        rows.append(f'<tr><td>{words}<td class="count">{number:,}<td class="track">{bar}')
    return f"<table>{''.join(rows)}</table>" if rows else "<p>None.</p>"


def _questions_table(shares: Sequence[Sequence[float]], points: Sequence[float]) -> str:
    rows = []
    for number, (most, *scores) in enumerate(zip(points, *shares, strict=True), 1):
        words = f"<b>Question {number}</b>: {scores.count(1):,} of {len(scores):,} have full marks"
        average = f"mean {round(mean(scores) * most, 2):g} of {show_number(most)}"
        bar = f'<div class="bar" style="width:{mean(scores):.1%}"></div>'
        rows.append(f'<tr><td>{words}<td class="count">{average}<td class="track">{bar}')
    return f"<table>{''.join(rows)}</table>"


def _histogram(scores: Sequence[float]) -> str:
    counts = Counter(5 if score == 1 else min(int(round(score * 5, 6)), 4) for score in scores)
    columns = (
        f'<div>{counts[band]:,}<div class="bar" '
        f'style="height:{4 * counts[band] / max(counts.values()):.2f}em"></div>{label}</div>'
        for band, label in enumerate(SCORE_BANDS)
    )
    return f'<div class="histogram">{"".join(columns)}</div>'


def _problem_lists(problems: Sequence[Problem]) -> list[str]:
    """An HTML list for each kind of problem. Problems with no detail share one line."""
    parts = []
    for kind, number in Counter(problem.kind for problem in problems).items():
        alike = [
            (f"<bdi>{_escaped(p.subject)}</bdi>", p.detail) for p in problems if p.kind == kind
        ]
        items = [f"{subject}. {_escaped(detail)}" for subject, detail in alike if detail]
        if without_detail := [subject for subject, detail in alike if not detail]:
            items.append("; ".join(without_detail))
        parts.append(f"<h3>{_escaped(kind.capitalize())} ({number:,})</h3>")
        parts.append(f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>")
    return parts


def _page(title: str, parts: Sequence[str]) -> str:
    body = ["<body><main>", f"<h1>{_escaped(title)}</h1>", *parts, "</main></body>"]
    return document(displayable(title), "report.css", "\n".join(body))


def _escaped(text: str) -> str:
    return escape(displayable(text))


def displayable(text: str) -> str:
    """The text with `?` for each character that is unsafe to show.

    These are control characters, which a terminal obeys, and marks that reverse text.
    """

    def is_harmful(char: str) -> bool:
        sets_direction = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
        return sets_direction or unicodedata.category(char) in ("Cc", "Cs")

    return text if text.isprintable() else "".join("?" if is_harmful(c) else c for c in text)
