"""Figures 1, 4, 6 and 8, and the error distributions in dex."""

import itertools
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.plots import style
from eosinfer.plots.corner import corner


def curvature(table: pd.DataFrame) -> Figure:
    figure = Figure((style.COLUMN, 2.7))
    axes = figure.subplots()
    label = f"{table.eos.nunique()} tabulated EoS"
    axes.step([0, *table.curvature], [0, *table.share], where="post", color="black", label=label)
    axes.axhline(0.95, color="0.4", linestyle=":", linewidth=0.9, label="95%")
    axes.axvline(2, color=style.BLUE, linestyle="--", linewidth=0.9, label="The paper's bound")
    axes.set(xlabel="|d² ln $P$ / d(ln ρ)²|", ylabel="Cumulative fraction")
    axes.set(xlim=(0, None), ylim=(0, 1.02))
    axes.minorticks_on()
    axes.legend(loc="lower right")
    return figure


def correlations(table: pd.DataFrame) -> Figure:
    samples, truth, limit = (table[table.layer == x] for x in ("sample", "truth", "causal_limit"))
    names, figure = list(table.columns[1:]), Figure((style.PAGE, 6.6))
    grid = corner(figure, {name: samples[name].to_numpy() for name in names})
    diamond = {"color": style.RED, "markeredgecolor": "white", "zorder": 5, "label": "True values"}
    for (column, x), (row, y) in itertools.combinations(enumerate(names), 2):
        grid[row, column].plot(truth[x], truth[y], "D", **diamond)
    for axes, name in zip(grid.diagonal(), names, strict=True):
        axes.axvline(truth[name].iloc[0], color=style.RED, linestyle="--", linewidth=0.9)
    grid[-1, -2].plot(limit[names[-2]], limit[names[-1]], color=style.RED, label="Causal limit")
    figure.legend(
        *grid[-1, -2].get_legend_handles_labels(), bbox_to_anchor=(0.95, 0.95), fontsize=9
    )
    return figure


def draw_error_distribution(axes: Axes, table: pd.DataFrame, **look: Any) -> None:
    column = table.columns[1]
    for index, (name, rows) in enumerate(table.groupby("pressure", sort=False)):
        own: dict[str, Any] = style.line_style(index) | {"label": style.symbol(str(name))} | look
        axes.step([0, *rows[column]], [0, *rows.share], where="post", **own)
    unit = "dex" if column == "error_dex" else "%"
    axes.set(xlabel=f"Error of the most likely pressure ({unit})", xlim=(0, None))
    axes.set(ylabel="Fraction of realizations", ylim=(0, 1.02))
    axes.minorticks_on()


def error_distribution(table: pd.DataFrame) -> Figure:
    figure = Figure((style.COLUMN, 2.8))
    axes = figure.subplots()
    draw_error_distribution(axes, table)
    if "error_dex" in table:
        axes.axvline(0.3, color="0.5", linewidth=0.7, label="0.3 dex")
        axes.set_xlim(0, 1.05 * max(0.3, table.error_dex.max()))
    axes.legend(loc="lower right", bbox_to_anchor=(0.93 if "error_dex" in table else 1, 0))
    return figure


def draw_sweep(axes: Axes, table: pd.DataFrame, offsets: bool = False, **look: Any) -> None:
    for (polytropes, extra), rows in table.groupby(["polytropes", "extra"], sort=False):
        for column, colour in (("most_likely", style.MAGENTA), ("marginal", style.BLUE)):
            name = column.replace("_", " ").capitalize()
            own: dict[str, Any] = {
                "color": colour,
                "marker": "o" if polytropes == "five" else "x",
                "markersize": 3.5 if polytropes == "five" else 4.5,
                "linewidth": 0.9,
                "linestyle": "" if extra else "--" if column == "most_likely" else "-",
                "label": None if extra else f"{name}, {polytropes} polytropes",
            }
            axes.plot(rows.true, rows[column] - (rows.true if offsets else 0), **(own | look))


def bias(table: pd.DataFrame) -> Figure:
    figure = Figure((style.COLUMN, 4.7))
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    ends = [table.true.min() - 0.35, table.true.max() + 0.35]
    top.plot(ends, ends, color="0.5", linestyle=":", label="Perfect recovery")
    bottom.axhline(0, color="0.5", linestyle=":")
    for axes in (top, bottom):
        draw_sweep(axes, table, offsets=axes is bottom)
        axes.minorticks_on()
        if table.extra.any():
            edge = (table.true[table.extra == 1].max() + table.true[table.extra == 0].min()) / 2
            axes.axvspan(ends[0], edge, fc="0.92", zorder=0, label="Secant causality only")
    top.set(ylabel="Recovered radius (km)", xlim=ends, ylim=ends)
    bottom.set(xlabel="True radius (km)", ylabel="Recovered − true (km)")
    top.legend(loc="lower right", fontsize=7, labelspacing=0.25, borderaxespad=0.4)
    return figure
