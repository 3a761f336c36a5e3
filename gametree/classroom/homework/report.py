"""The pages that grading writes: one for each student, and one about the class."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from html import escape
from statistics import mean, median

from gametree.classroom.homework.marks import Mark, Problem, shown
from gametree.classroom.mistakes import MISTAKES
from gametree.view.html import document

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
