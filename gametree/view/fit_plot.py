"""A ProbCut fit: deep values against shallow ones, phase by phase."""

import numpy as np
from matplotlib import style

from gametree.search.probcut_fit import Pair, ProbCutFit
from gametree.view.plot import COLOURS, STYLE, WIDTH, Plot


def plot_fit(fit: ProbCutFit, pair: Pair) -> Plot:
    points, lines = fit._points(pair), fit._lines((pair,))
    with style.context(["default", STYLE]):
        figure = Plot(figsize=(WIDTH, 2.9), layout="constrained")
        panels = figure.subplots(1, len(points), sharex=True, sharey=True, squeeze=False)[0]
        for axes, (phase, (shallow, deep)) in zip(panels, points.items(), strict=True):
            axes.scatter(shallow, deep, s=7, color=COLOURS[0], alpha=0.6, linewidths=0)
            axes.set_title(f"phase {phase}\nno line", fontsize="medium")
            for line in lines.get((phase, pair[1]), []):
                ends = np.array([shallow.min(), shallow.max()])
                middle = line.slope * ends + line.offset
                axes.plot(ends, middle, color=COLOURS[1])
                band = middle - line.sigma, middle + line.sigma
                axes.fill_between(ends, *band, color=COLOURS[1], alpha=0.2, linewidth=0)
                axes.set_title(f"phase {phase}\nsigma {line.sigma:.2g}", fontsize="medium")
        figure.supxlabel(f"the mover's value at depth {pair[0]}", fontsize="medium")
        figure.supylabel(f"at depth {pair[1]}", fontsize="medium")
    return figure
