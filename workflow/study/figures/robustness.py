"""The bias of R(1.4) for each table, and the coverage for tables and populations."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.plots import style

_LOOKS = {
    "default": ("Default", style.BLUE, "o"),
    "paper": ("The paper's method", style.RED, "x"),
    "fitted": ("Default", style.BLUE, "o"),
    "flat": ("Default, with a flat population", "#e69f00", "s"),
}


def _coverage(axes: Axes, rows: pd.DataFrame, labels: pd.Series) -> None:
    """With the range in which 95% of such counts fall if the intervals are right."""
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    for method, own in rows.groupby("method", sort=False):
        label, colour, mark = _LOOKS[str(method)]
        at = labels[own.index].map(places)
        hollow = {"mfc": "none", "ms": 7} if mark == "s" else {"ms": 4}  # shows a dot within it
        axes.plot(at, own.coverage_90, mark, c=colour, label=label)[0].set(**hollow)
    reach = 2 * np.sqrt(0.09 / rows.fits.min())
    axes.axhspan(0.9 - reach, min(1, 0.9 + reach), color="0.9", linewidth=0)
    axes.axhline(0.9, color="0.5", linestyle=":", linewidth=0.8)
    axes.set_xticks(list(places.values()), list(places))
    axes.set(ylim=(-0.03, 1.03), xlim=(-0.6, len(places) - 0.4))


def bias_and_coverage(exact: pd.DataFrame, noisy: pd.DataFrame) -> Figure:
    figure, designs = Figure((style.PAGE, 5.4)), list(exact.groupby("design", sort=False))
    cells = figure.add_gridspec(2)
    upper, lower = figure.add_subfigure(cells[0]), figure.add_subfigure(cells[1])
    row = upper.subplots(1, len(designs), sharey=True, squeeze=False)[0]
    for axes, (design, rows) in zip(row, designs, strict=True):
        for method, own in rows.groupby("method", sort=False):
            _, colour, mark = _LOOKS[str(method)]
            axes.plot(own.radius, own.bias, mark, c=colour, ms=3.5)
        axes.axhspan(-0.2, 0.2, color="0.9", linewidth=0)
        axes.axhline(0, color="0.5", linestyle=":", linewidth=0.8)
        axes.set(title=f"Tables, {style.literal(design)} stars", xlabel="True $R_{1.4}$ (km)")
    row[0].set_ylabel("Bias of the median without noise (km)")
    left, right = lower.subplots(1, 2, sharey=True, width_ratios=(1, 2))
    tables = noisy[noisy.truths == "tables"]
    _coverage(left, tables, tables.quantity.map(style.symbol) + "\n" + tables.case)
    others = noisy[(noisy.truths == "populations") & (noisy.quantity == "max_mass")]
    _coverage(right, others, others.case.str.replace("_", "\n") + " stars")
    left.set(title="Tables", ylabel="Coverage of the 90% interval")
    right.set_title("Populations: $M_\\mathrm{max}$")
    right.tick_params(axis="x", labelsize=7.5)
    legend = {
        x.get_label(): x for axes in (left, right) for x in axes.get_legend_handles_labels()[0]
    }
    figure.legend(handles=list(legend.values()), loc="outside upper center", ncols=3)
    return figure
