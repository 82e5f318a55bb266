"""Several fits in one figure."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eosinfer.inference.result import FitResult
from eosinfer.plots import style
from eosinfer.plots.bands import Look, draw_relation, fill, frame, shown, smooth_band
from eosinfer.plots.fit import legend_of


@style.styled()
def overlay(fits: Mapping[str, FitResult], level: float = 0.9) -> Figure:
    """The bands of radius and of pressure, with the sources of all the fits."""
    figure, shade = Figure((style.PAGE, 3.9)), min(0.2, 0.4 / len(fits))
    for axes, quantity in zip(figure.subplots(1, 2), ("radius", "pressure"), strict=True):
        for name, fit in fits.items():
            look = Look(None, style.literal(name), [level], prior=False, median=False, shade=shade)
            draw_relation(axes, fit, quantity, look)
    if len(labels := {fit.drawing["label"] for fit in fits.values()}) == 1:
        figure.suptitle(style.literal(*labels), fontsize="medium")
    figure.legend(*legend_of(figure.axes), loc="outside lower center", ncols=4)
    return figure


@style.styled()
def priors(fits: Mapping[str, FitResult]) -> Figure:
    """What each model's prior alone implies."""
    figure, look = Figure((style.PAGE, 0.4 + 1.9 * len(fits))), Look("0.3", median=False)
    grid = figure.subplots(len(fits), 3, squeeze=False)
    for column, quantity in zip(grid.T, ("radius", "pressure", "sound_speed_squared"), strict=True):
        bands = [smooth_band(fit, quantity, look.shares, prior=True) for fit in fits.values()]
        for axes, band in zip(column, bands, strict=True):
            fill(axes, quantity == "radius", [band], look, "Prior alone")
            frame(axes, quantity, np.hstack([shown(quantity, *x) for x in bands]), widen=False)
    for axes, name in zip(grid[:, 1], fits, strict=True):
        axes.text(0.05, 0.93, style.literal(name), transform=axes.transAxes, va="top")
    figure.legend(*legend_of(figure.axes), loc="outside upper center")
    return figure
