"""The look that every plot shares."""

from io import BytesIO

from matplotlib.figure import Figure

from gametree.games.svg import FAINT, INK, PAPER

WIDTH, PIXELS = 7.0, 96  # inches, and pixels to an inch
COLOURS = ("#1561d6", "#c2610c", "#17733a", "#b42318", "#7a3fb0", "#0e7c86", "#8a6d00")
MARKERS = "os^DvP<X"
# Like a board, a plot has a background of its own, so that it reads on a light or a dark page.
STYLE = {
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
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
