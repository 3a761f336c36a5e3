"""A tournament's results as text, and as HTML whose colours suit a light or a dark page."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from math import isnan
from typing import Any

from gametree.matches.results import Results, Score
from gametree.text import show_count, table

HEADINGS = ["agent", "score", "95% interval", "won", "drawn", "lost", "as first", "as second"]
HEADINGS += ["a move"]
WIDEST_CROSS = 16  # agents
MOST_FORFEITS = 8
BLUE, ORANGE = "47,125,235", "235,125,30"
LEFT = "text-align:left;max-width:16em;overflow-wrap:break-word"


def as_text(results: Results) -> str:
    rows = [HEADINGS, *map(_cells, results.standings)]
    return "\n".join([_title(results), *table(rows, numbers=True), *_notes(results)])


def as_html(results: Results) -> str:
    rows = [_heading(["", *HEADINGS[:3], "", *HEADINGS[3:]])]
    for place, row in enumerate(results.standings, 1):
        name, *cells = map(escape, _cells(row))
        cells = [f"<b>{cells[0]}</b>", cells[1], _bar(row), *cells[2:]]
        rest = "".join(
            f'<td style="white-space:nowrap;padding:.5em .35em">{cell}</td>' for cell in cells
        )
        rows.append(f'<tr><td>{place}</td><td style="{LEFT}"><b>{name}</b></td>{rest}</tr>')
    parts = [f"<p><b>{escape(_title(results))}</b></p>", _table(rows)]
    if 2 < len(results.names) <= WIDEST_CROSS:
        parts += [
            "<p>Each row's score against each column. <b>Bold</b>: clearly not 50%.</p>",
            _cross(results),
        ]
    parts += [f'<p style="margin:.3em 0">{escape(note)}</p>' for note in _notes(results)]
    return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


def _title(results: Results) -> str:
    openings = {repr(game.opening) for game in results.games}
    start = "the start" if openings <= {"()"} else show_count(len(openings), "random opening")
    kind = type(results.game)
    name = kind.__name__ if kind.__repr__ is object.__repr__ else f"{results.game!r:.60}"
    return f"{name}: {show_count(len(results.games), 'game')} from {start}, seed {results.seed}"


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        row["agent"],
        _percent(row["score"]),
        f"{100 * row['low']:.1f}–{row['high']:.1%}",
        *(f"{row[key]:,}" for key in ("wins", "draws", "losses")),
        _percent(row["first"]),
        _percent(row["second"]),
        _duration(row["seconds_a_move"]),
    ]


def _notes(results: Results) -> list[str]:
    notes = [results.stopped] if results.stopped else []
    if results.games:
        notes.append(f"The first seat scored {results.score(seat='first')}.")
    distinct = {game.line for game in results.games}
    if repeats := len(results.games) - len(distinct):
        notes.append(f"{show_count(repeats, 'game')} repeated an earlier one, move for move.")
    counts = Counter(game.loser for game in results.forfeits)
    earliest = {game.loser: game for game in reversed(results.forfeits)}
    notes += [
        f"{name} forfeited {show_count(count, 'game')}. "
        f"In game {earliest[name].number} it {str(earliest[name].forfeit).removesuffix('.')}."
        for name, count in counts.most_common(MOST_FORFEITS)
    ]
    if len(counts) > MOST_FORFEITS:
        notes.append(f"{len(counts) - MOST_FORFEITS} more forfeited: see .forfeits.")
    return notes


def _cross(results: Results) -> str:
    rows = [_heading(["", "", *(str(place + 1) for place in range(len(results.names)))])]
    for place, name in enumerate(results.ranking, 1):
        cells = "".join(_shaded(results.score(name, other)) for other in results.ranking)
        rows.append(f'<tr><td>{place}</td><td style="{LEFT}">{escape(name)}</td>{cells}</tr>')
    return _table(rows)


def _shaded(score: Score) -> str:
    if not score.games:
        return "<td></td>"
    colour = f"rgba({BLUE if score.mean > 0.5 else ORANGE},{abs(score.mean - 0.5):.2f})"
    weight = "normal" if score.low <= 0.5 <= score.high else "bold"
    style = f"background-color:{colour};font-weight:{weight}"
    return f'<td style="{style}" title="{score}">{score.mean:.0%}</td>'


def _bar(row: dict[str, Any]) -> str:
    """The interval, on a track from 0 to 100%."""
    width = row["high"] - row["low"]
    style = f"margin-left:{row['low']:.1%};width:{width:.1%};height:8px;border-radius:4px"
    return (
        '<div style="width:64px;border-radius:4px;background-color:rgba(128,128,128,.25)">'
        f'<div style="{style};min-width:2px;background-color:rgb({BLUE})"></div></div>'
    )


def _heading(cells: Iterable[str]) -> str:
    styles = {"agent": LEFT}
    row = "".join(f'<th style="{styles.get(cell, "")}">{cell}</th>' for cell in cells)
    return f"<tr>{row}</tr>"


def _table(rows: list[str]) -> str:
    table = f"<thead>{rows[0]}</thead><tbody>{''.join(rows[1:])}</tbody>"
    style = "margin-left:0;table-layout:auto"
    return f'<div style="overflow-x:auto"><table style="{style}">{table}</table></div>'


def _percent(share: float) -> str:
    return "–" if isnan(share) else f"{share:.1%}"


def _duration(seconds: float) -> str:
    if isnan(seconds):
        return "–"
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds * 1e6:.0f} µs"
