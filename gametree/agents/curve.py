"""A learner's progress, as a plot."""

from collections.abc import Sequence
from textwrap import shorten

from matplotlib import style

from gametree.games.svg import FAINT
from gametree.view.plot import COLOURS, STYLE, WIDTH, Plot


def learning_curve(curve: Sequence[tuple[int, float]], title: str) -> Plot:
    games, scores = zip(*curve, strict=True)
    with style.context(["default", STYLE]):
        figure = Plot(figsize=(WIDTH, 3.2), layout="constrained")
        axes = figure.add_subplot()
        axes.axhline(0.5, color=FAINT, linestyle="--", linewidth=1)
        axes.plot(games, scores, color=COLOURS[0], marker="o", clip_on=False)
        last = games[-1], scores[-1]
        axes.annotate(f"{last[1]:.0%}", last, (8, 0), textcoords="offset points", va="center")
        axes.set_title(shorten(title, 70), loc="left", fontsize=11)
        axes.set(xlabel="games of self-play", ylabel="score against itself untrained")
        axes.set(xlim=(0, 1.1 * max(1, games[-1])), ylim=(0, 1))
        axes.locator_params(axis="x", integer=True)
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y", alpha=0.4)
    return figure
