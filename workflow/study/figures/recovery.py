"""Figures 2, 3, 5 and 7: a known EoS, and what was inferred from its mock stars."""

import math
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.plots import style

_INTERVALS = (("q025", "q975", "#dbe7f5", 95), ("q16", "q84", "#9dbde2", 68))


def _layers(panel: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(name): rows for name, rows in panel.groupby("layer", sort=False)}


def _panels(table: pd.DataFrame) -> list[tuple[str, dict[str, pd.DataFrame]]]:
    return [(str(title), _layers(rows)) for title, rows in table.groupby("panel", sort=False)]


def _frame(axes: Axes, table: pd.DataFrame) -> None:
    """Limits that hold the data and every region, above 0.8 Msun."""
    shown = table[table.mass >= 0.8]
    data = shown[shown.layer == "data"]
    low = min(shown.low.min(), (data.radius - data.radius_error).min())
    high = max(shown.high.max(), (data.radius + data.radius_error).max())
    if "q025" in shown:
        low, high = min(low, shown.q025.min()), max(high, shown.q975.max())
    radii = math.floor(2 * low - 0.3) / 2, math.ceil(2 * high + 0.3) / 2
    style.mass_radius_axes(axes, radii, (0.5, shown.mass.max() + 0.15))


def _truth_and_data(axes: Axes, layers: dict[str, pd.DataFrame]) -> None:
    axes.plot(layers["truth"].radius, layers["truth"].mass, **style.TRUTH)
    data = layers["data"]
    marks: dict[str, Any] = {
        "fmt": "ko",
        "markersize": 2.2,
        "elinewidth": 0.5,
        "label": "Mock data",
    }
    axes.errorbar(data.radius, data.mass, data.mass_error, data.radius_error, **marks)


def draw_stars(axes: Axes, layers: dict[str, pd.DataFrame]) -> None:
    region, best = layers["region"], layers["most_likely"]
    axes.fill_betweenx(region.mass, region.low, region.high, **style.REGION)
    _truth_and_data(axes, layers)
    axes.plot(best.radius, best.mass, **style.MOST_LIKELY)


def _draw_matter(axes: Axes, layers: dict[str, pd.DataFrame]) -> None:
    region = layers["region_eos"]
    axes.fill_between(region.density, region.low, region.high, **style.REGION)
    for name, look in (("truth_eos", style.TRUTH), ("most_likely_eos", style.MOST_LIKELY)):
        axes.plot(layers[name].density, layers[name].pressure, **look)
    for index, density in enumerate(layers["fiducial"].density if "fiducial" in layers else ()):
        label = None if index else "Fiducial densities"
        axes.axvline(density, color="0.3", linestyle=":", linewidth=0.8, label=label)
    style.pressure_axes(axes)


def _legend_above(figure: Figure, *sources: Axes, columns: int = 5) -> None:
    entries: dict[str, Artist] = {}
    for axes in sources:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def recovery(table: pd.DataFrame) -> Figure:
    """A row for each panel: the EoS, and the mass–radius curve."""
    panels = _panels(table)
    figure = Figure((style.PAGE, 0.5 + 2.5 * len(panels)))
    grid = figure.subplots(len(panels), 2, squeeze=False)
    for (matter, stars), (title, layers) in zip(grid, panels, strict=True):
        _draw_matter(matter, layers)
        draw_stars(stars, layers)
        _frame(stars, table)
        box = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
        matter.text(0.04, 0.95, title, transform=matter.transAxes, va="top", bbox=box)
    _legend_above(figure, *grid[0])
    return figure


def single_curves(table: pd.DataFrame) -> Figure:
    ((title, layers),) = _panels(table)
    figure = Figure((style.COLUMN, 3.5))
    axes, region = figure.subplots(), layers["region"]
    axes.fill_betweenx(region.mass, region.low, region.high, **style.REGION)
    curves = [rows for name, rows in layers.items() if name.startswith("curve")]
    for index, rows in enumerate(curves):
        label = None if index else "Curves within it"
        look = style.line_style(index)
        axes.plot(rows.radius, rows.mass, linewidth=1, label=label, **look)
    _frame(axes, table)
    axes.set_title(title)
    _legend_above(figure, axes)
    return figure


def marginal_and_joint(table: pd.DataFrame) -> Figure:
    panels = _panels(table)
    figure = Figure((style.PAGE, 5.6))
    grid = figure.subplots(2, len(panels), squeeze=False)
    for (top, bottom), (title, layers) in zip(grid.T, panels, strict=True):
        rows = layers["marginal"]
        for low, high, colour, level in _INTERVALS:
            label = f"{level}% of radii at each mass"
            top.fill_betweenx(rows.mass, rows[low], rows[high], fc=colour, lw=0, label=label)
        top.plot(rows.radius, rows.mass, color=style.BLUE, linestyle="-.", label="Marginal mode")
        _truth_and_data(top, layers)
        draw_stars(bottom, layers)
        for axes, method in ((top, "Marginalized"), (bottom, "Full posterior")):
            _frame(axes, table[table.panel == title])
            axes.set_title(f"{method}, stars near {title}")
    _legend_above(figure, *grid[:, 0], columns=4)
    return figure
