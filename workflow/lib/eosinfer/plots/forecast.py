"""Heat maps of the error to expect, by number of stars and precision of their radii."""

from pathlib import Path

import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from eosinfer.plots import style

_DESIGN = ["truth", "lightest", "heaviest", "mass_error", "inertia_error"]
_UNITS = {"radius_1.4": "km", "max_mass": "M$_\\odot$"}


@style.styled()
def draw_forecast(results: Path, outputs: list[Path]) -> None:
    table = style.read_table(results / "forecast.csv")
    columns = list(table.columns[table.columns.get_loc("radius_error") + 1 :])
    designs = [rows for _, rows in table.groupby(_DESIGN, sort=False, dropna=False)]
    figure = Figure((style.PAGE, 0.6 + len(designs) * (0.4 + 0.24 * table.stars.nunique())))
    for strip, rows in zip(
        figure.subfigures(len(designs), squeeze=False)[:, 0], designs, strict=True
    ):
        first = rows.iloc[0]
        inertia = (
            "" if pd.isna(first.inertia_error) else f", and $I$ to {100 * first.inertia_error:g}%"
        )
        masses = (
            f"{first.lightest:g}–{first.heaviest:g} M$_\\odot$ with σ$_M$ = {first.mass_error:g}"
        )
        strip.suptitle(
            f"{style.literal(Path(str(first.truth)).name)}: {masses}{inertia}",
            fontsize=9,
            fontweight="bold",
        )
        for axes, column in zip(strip.subplots(1, len(columns)), columns, strict=True):
            cells = rows.pivot(index="stars", columns="radius_error", values=column)
            digits = [
                [f"{x:.0f}" if column not in _UNITS else f"{x:.2f}".lstrip("0") for x in row]
                for row in cells.to_numpy()
            ]
            scale = LogNorm(table[column].min(), 1.001 * table[column].max())
            options = {"cbar": False, "xticklabels": True, "yticklabels": column == columns[0]}
            sns.heatmap(
                cells,
                ax=axes,
                cmap="Blues",
                norm=scale,
                annot=digits,
                fmt="",
                annot_kws={"size": 7.5},
                **options,
            )
            name = style.symbol(column.removesuffix("_percent"))
            axes.set_title(f"{name} ({_UNITS.get(column, '%')})", fontsize=8, pad=3)
            axes.set(xlabel="", ylabel="Stars" if column == columns[0] else "")
            axes.set_xticklabels([f"{each:g}" for each in cells.columns])
            axes.tick_params(length=0, labelsize=7.5, labelrotation=0, pad=2)
    figure.supxlabel(
        "σ$_R$ of each star (km). Cells: the median half-width of the 68% interval", fontsize=9
    )
    style.save(figure, results / "forecast")
