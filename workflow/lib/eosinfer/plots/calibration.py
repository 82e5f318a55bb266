"""Rank histograms and P–P plots, with bands that hold for all quantities together."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.plots import style


def _ranks(axes: Axes, rows: pd.DataFrame) -> None:
    mean, edges = rows["count"].mean(), [*(rows.bin / len(rows)), 1]
    axes.axhspan(rows.low.iloc[0] / mean, rows.high.iloc[0] / mean, color=style.GREY, linewidth=0)
    axes.stairs(rows["count"] / mean, edges, baseline=None, color=style.BLUE, linewidth=1.1)


def _probabilities(axes: Axes, rows: pd.DataFrame) -> None:
    axes.fill_between(
        rows.share, rows.low - rows.share, rows.high - rows.share, color=style.GREY, linewidth=0
    )
    axes.plot(rows.share, rows.found - rows.share, color=style.BLUE, linewidth=1.0)


def _grid(
    table: pd.DataFrame, tests: pd.DataFrame, draw: Callable[[Axes, pd.DataFrame], None]
) -> Figure:
    quantities = list(table.quantity.unique())
    figure = Figure((style.PAGE, 0.8 + 1.05 * len(tests)))
    grid = figure.subplots(len(tests), len(quantities), sharex=True, sharey="row", squeeze=False)
    for row, test in zip(grid, tests.to_dict("records"), strict=True):
        for axes, quantity in zip(row, quantities, strict=True):
            draw(axes, table[(table.case == test["case"]) & (table.quantity == quantity)])
            axes.set(xlim=(0, 1), title=style.symbol(quantity) if axes in grid[0] else "")
            axes.set_xticks([0, 0.5, 1], ["0", "½", "1"])
            axes.tick_params(labelsize=7.5)
        row[-1].yaxis.set_label_position("right")
        name = test["case"].replace("-errors", "\nerrors").replace("-jacobian", "\nJacobian")
        row[-1].set_ylabel(f"{name}\n{test['verdict']}", fontsize=8)
    return figure


@style.styled()
def draw_calibration(results: Path, outputs: list[Path]) -> None:
    tests = style.read_table(results / "tests.csv")
    for name, draw, label in (
        ("ranks", _ranks, "Injections, relative to uniform"),
        ("pp", _probabilities, "Cumulative fraction of injections, less the uniform one"),
    ):
        figure = _grid(style.read_table(results / f"{name}.csv"), tests, draw)
        figure.supxlabel("Rank of the truth among the draws (grey: simultaneous band)", fontsize=9)
        figure.supylabel(label, fontsize=9)
        style.save(figure, results / name)
