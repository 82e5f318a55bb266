"""The error to expect, by the number of stars and their precision, or of mergers."""

from pathlib import Path

import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from eosinfer.plots import style

_DESIGN = ["truth", "lightest", "heaviest", "mass_error", "inertia_error"]
_UNITS = {"radius_1.4": "km", "max_mass": "M$_\\odot$"}
_LOOK = {"cmap": "Blues", "cbar": False, "xticklabels": True, "fmt": "", "annot_kws": {"size": 7.5}}


def _title(row: pd.Series) -> str:
    masses = f"{row.lightest:g}–{row.heaviest:g} M$_\\odot$ with σ$_M$ = {row.mass_error:g}"
    inertia = "" if pd.isna(row.inertia_error) else f", and $I$ to {100 * row.inertia_error:g}%"
    return f"{style.literal(Path(str(row.truth)).name)}: {masses}{inertia}"


def against_mergers(table: pd.DataFrame) -> Figure:
    figure, columns = (
        Figure((style.PAGE, 2.3)),
        ("radius_1.4", "P2_percent", "P3_percent", "max_mass"),
    )
    for axes, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
        for index, (truth, rows) in enumerate(table.groupby("truth", sort=False)):
            look = style.line_style(index) | {"label": style.literal(Path(str(truth)).name)}
            axes.semilogx(rows.mergers, rows[column], marker="o", markersize=3, **look)
        name = style.symbol(column.removesuffix("_percent"))
        axes.set(title=f"{name} ({_UNITS.get(column, '%')})", xlabel="Mergers", ylim=(0, None))
        axes.set_xticks(counts := table.mergers.unique(), counts)
    figure.axes[0].set_ylabel("Half-width of the 68% interval")
    figure.axes[0].legend()
    return figure


def heat_maps(table: pd.DataFrame) -> Figure:
    columns = list(table.columns[table.columns.get_loc("radius_error") + 1 :])
    designs = [rows for _, rows in table.groupby(_DESIGN, sort=False, dropna=False)]
    figure = Figure((style.PAGE, 0.6 + len(designs) * (0.4 + 0.24 * table.stars.nunique())))
    strips = figure.subfigures(len(designs), squeeze=False)[:, 0]
    for strip, rows in zip(strips, designs, strict=True):
        strip.suptitle(_title(rows.iloc[0]), fontsize=9, fontweight="bold")
        for axes, column in zip(strip.subplots(1, len(columns)), columns, strict=True):
            cells = rows.pivot(index="stars", columns="radius_error", values=column)
            places, first = 2 * (column in _UNITS), column == columns[0]
            digits = [[f"{x:.{places}f}".lstrip("0") or "0" for x in row] for row in cells.values]
            scale = LogNorm(table[column].min(), 1.001 * table[column].max())
            sns.heatmap(cells, ax=axes, norm=scale, annot=digits, yticklabels=first, **_LOOK)
            name = style.symbol(column.removesuffix("_percent"))
            axes.set_title(f"{name} ({_UNITS.get(column, '%')})", fontsize=8, pad=3)
            axes.set(xlabel="", ylabel="Stars" * first)
            axes.set_xticklabels([f"{each:g}" for each in cells.columns])
            axes.tick_params(length=0, labelsize=7.5, labelrotation=0, pad=2)
    label = "σ$_R$ of each star (km). Cells: the median half-width of the 68% interval"
    figure.supxlabel(label, fontsize=9)
    return figure
