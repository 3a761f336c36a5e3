"""A tournament's scores, as a plot."""

from typing import Any

from matplotlib import style

from gametree.games.svg import FAINT
from gametree.matches.results import SEATS, Results
from gametree.text import clip
from gametree.view.plot import COLOURS, STYLE, WIDTH, Plot

MOST_AGENTS, LONGEST_NAME = 40, 36


def score_plot(results: Results) -> Plot:
    if not results.games:
        raise ValueError("No game was finished, so there is nothing to plot.")
    rows = results.standings[:MOST_AGENTS]
    places, scores = range(len(rows)), [row["score"] for row in rows]
    reach = [[abs(row[end] - row["score"]) for row in rows] for end in ("low", "high")]
    with style.context(["default", STYLE]):
        figure = Plot(figsize=(WIDTH, 1.2 + 0.36 * len(rows)), layout="constrained")
        axes = figure.add_subplot()
        axes.axvline(0.5, color=FAINT, linestyle="--", linewidth=1)
        marks: list[Any] = [
            axes.errorbar(scores, places, xerr=reach, fmt="o", color=COLOURS[0], capsize=3)
        ]
        for seat, marker, colour in zip(SEATS, "^v", COLOURS[1:], strict=False):
            seats, below = [row[seat] for row in rows], [place + 0.27 for place in places]
            marks += axes.plot(seats, below, marker, color=colour, markersize=4.5)
        axes.set_yticks(places, [clip(row["agent"], LONGEST_NAME) for row in rows])
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
        cut = f", for the best {MOST_AGENTS}" if len(results.names) > MOST_AGENTS else ""
        axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.4, -0.5), xlabel=f"share of points{cut}")
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", alpha=0.4)
        names = ["score, with its 95% interval", "as first", "as second"]
        figure.legend(marks, names, loc="outside upper right", ncols=3)
    return figure
