"""Rank histograms and P–P plots, with bands that hold for all quantities together."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.plots import style


def _ranks(axes: Axes, rows: pd.DataFrame) -> str:
    mean, edges = rows["count"].mean(), [*(rows.bin / len(rows)), 1]
    axes.axhspan(rows.low.iloc[0] / mean, rows.high.iloc[0] / mean, color=style.GREY, linewidth=0)
    axes.stairs(rows["count"] / mean, edges, baseline=None, color=style.BLUE, linewidth=1.1)
    return "Injections, relative to uniform"


def _probabilities(axes: Axes, rows: pd.DataFrame) -> str:
    axes.fill_between(rows.share, rows.low - rows.share, rows.high - rows.share, fc=style.GREY)
    axes.plot(rows.share, rows.found - rows.share, color=style.BLUE, linewidth=1.0)
    return "Cumulative fraction of injections, less the uniform one"


def rank_grid(verdicts: dict[str, str], table: pd.DataFrame) -> Figure:
    """A row for each case, of ranks.csv or of pp.csv."""
    quantities, draw = list(table.quantity.unique()), _ranks if "bin" in table else _probabilities
    figure = Figure((style.PAGE, 0.8 + 1.05 * len(verdicts)))
    grid = figure.subplots(len(verdicts), len(quantities), sharex=True, sharey="row", squeeze=False)
    for row, (case, verdict) in zip(grid, verdicts.items(), strict=True):
        for axes, quantity in zip(row, quantities, strict=True):
            label = draw(axes, table[(table.case == case) & (table.quantity == quantity)])
            axes.set(xlim=(0, 1), title=style.symbol(quantity) if axes in grid[0] else "")
            axes.set_xticks([0, 0.5, 1], ["0", "½", "1"])
            axes.tick_params(labelsize=7.5)
        row[-1].yaxis.set_label_position("right")
        name = case.replace("-errors", "\nerrors").replace("-jacobian", "\nJacobian")
        name = name.replace("gaussian-process", "Gaussian\nprocess")
        row[-1].set_ylabel(f"{name}\n{verdict}", fontsize=8)
    figure.supxlabel("Rank of the truth among the draws (grey: simultaneous band)", fontsize=9)
    figure.supylabel(label, fontsize=9)
    return figure
