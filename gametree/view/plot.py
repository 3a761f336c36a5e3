"""The look that every plot shares, and the plot of a ProbCut fit.

This module imports matplotlib, which is slow to load. So import it only in the function that plots.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure

from gametree.games.svg import FAINT, INK
from gametree.view.html import Html, image, themed

WIDTH, PIXELS = 7.0, 96  # inches, and pixels to an inch
COLOURS = ("#1561d6", "#c2610c", "#17733a", "#b42318", "#7a3fb0", "#0e7c86", "#8a6d00")
MARKERS = "os^DvP<X"
PERCENT_TICKS = [0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"]  # places and labels
STYLE = {
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.color": INK,
    "text.parse_math": False,  # a label with dollar signs stays text
}


class Plot(Figure):
    """A figure that a notebook shows whether or not pyplot has been imported."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        file = BytesIO()
        self.savefig(file, format="png", dpi=2 * PIXELS)
        return file.getvalue(), {"width": round(self.get_figwidth() * PIXELS)}

    def _repr_html_(self) -> str:
        return str(self.as_html("A plot"))

    def as_html(self, alt: str) -> Html:
        """The plot as a picture that follows the notebook's theme."""
        png, size = self._repr_png_()
        return themed(image(png, "image/png", alt=alt, width=str(size["width"])))


@contextmanager
def new_plot(height: float) -> Iterator[Plot]:
    """An empty plot, `height` inches tall. Draw on it inside the `with`, where `STYLE` applies."""
    with style.context(["default", STYLE]):
        yield Plot(figsize=(WIDTH, height), layout="constrained")


def plot_fit(
    depths: tuple[int, int],
    points: Mapping[int, Any],
    lines: Mapping[int, tuple[float, float, float]],
) -> Plot:
    """Deep values against shallow ones, with a panel for each phase of the game.

    For each phase, `points` has an array of shallow values and an array of deep ones. `lines` has
    the slope, offset and sigma of the fitted line, for the phases that have one.
    """
    with new_plot(2.9) as figure:
        panels = figure.subplots(1, len(points), sharex=True, sharey=True, squeeze=False)[0]
        for axes, (phase, (shallow, deep)) in zip(panels, points.items(), strict=True):
            axes.scatter(shallow, deep, s=7, color=COLOURS[0], alpha=0.6, linewidths=0)
            axes.set_title(f"phase {phase}\nno line", fontsize="medium")
            if phase in lines:
                slope, offset, sigma = lines[phase]
                ends = np.array([shallow.min(), shallow.max()])
                middle = slope * ends + offset
                axes.plot(ends, middle, color=COLOURS[1])
                band = middle - sigma, middle + sigma
                axes.fill_between(ends, *band, color=COLOURS[1], alpha=0.2, linewidth=0)
                axes.set_title(f"phase {phase}\nsigma {sigma:.2g}", fontsize="medium")
        figure.supxlabel(f"the mover's value at depth {depths[0]}", fontsize="medium")
        figure.supylabel(f"at depth {depths[1]}", fontsize="medium")
    return figure
