"""What one data set says under each model."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eosinfer.inference.result import FitResult
from eosinfer.plots import style
from eosinfer.plots.bands import Look, draw_relation
from eosinfer.plots.fit import legend_of

_LABELS = {"radius_1.4": "$R_{1.4}$ (km)", "max_mass": "$M_\\mathrm{max}$ (M$_\\odot$)"}


@style.styled()
def intervals(fits: Mapping[str, FitResult]) -> Figure:
    """The first model's stars among the data, and every model's 90% intervals."""
    figure = Figure((style.PAGE, 3.3))
    curves, *panels = figure.subplots(1, 3, width_ratios=[2.4, 1, 1])
    name, first = next(iter(fits.items()))
    draw_relation(curves, first, "radius", Look(label=name, prior=False))
    figure.legend(*legend_of([curves]), loc="outside lower center", ncols=6)
    for axes, (column, label) in zip(panels, _LABELS.items(), strict=True):
        for place, fit in enumerate(fits.values()):
            prior, (low, median, high) = (
                np.nanquantile(draws[column], [0.05, 0.5, 0.95])
                for draws in (fit.prior_samples, fit.samples)
            )
            axes.plot(prior[::2], [place] * 2, color="0.85", lw=6, solid_capstyle="butt")
            axes.errorbar(median, place, xerr=[[median - low], [high - median]], fmt="ko", ms=3)
        axes.set_yticks(range(len(fits)), list(fits) if axes is panels[0] else [])
        axes.set(xlabel=label, ylim=(len(fits) - 0.5, -0.5))
        axes.tick_params(axis="y", length=0)
    curves.set_title(style.literal(first.drawing["label"]))
    panels[0].set_title("90% intervals")
    panels[1].set_title("Grey: the prior's")
    return figure
