"""A corner plot, by corner.py (Foreman-Mackey 2016)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.plots import style
from eosinfer.quantities import unit_of

BINS, _LEAST = 32, 50


def corner(
    figure: Figure,
    columns: Mapping[str, Floats],
    unit: Callable[[str], str] = unit_of,
    levels: Sequence[float] = (0.68, 0.95),
    color: Any = "0.2",
    linestyle: Any = "-",
) -> Any:
    """Onto an empty figure, or one with the same columns. Returns the grid of axes."""
    from corner import corner as draw

    size, table = len(columns), np.column_stack([*columns.values()])
    known = np.isfinite(table)
    for name in (name for name, own in zip(columns, known.T, strict=True) if own.sum() < _LEAST):
        raise InputError(f"{name}: too few draws have a value for a corner")
    low, high = np.nanpercentile(np.where(known, table, np.nan), [0.1, 99.9], axis=0)
    limits = np.array([low, high]) + np.outer([-0.1, 0.1], np.where(high > low, high - low, 1))
    if figure.axes:
        both = np.vstack([limits, np.transpose([x.get_xlim() for x in figure.axes[:: size + 1]])])
        limits = np.array([both.min(axis=0), both.max(axis=0)])
    tops = [axes.get_ylim()[1] for axes in figure.axes[:: size + 1]]
    style.fix_layout(figure)  # laying out this many axes would take longer than the fit
    labels = [style.with_unit(style.symbol(x), unit(x), "\n" if size > 5 else " ") for x in columns]
    for place in np.flatnonzero((shares := known.mean(axis=0)) < 0.995):
        labels[place] += f", {shares[place]:.0%} of draws"
    draw(
        np.where(known, table, 1e30),  # off the axes, so that the other panels keep the draw
        BINS,
        fig=figure,
        range=limits.T.tolist(),
        labels=labels,
        color=color,
        levels=sorted(levels),
        smooth=1.0,
        max_n_ticks=3,
        quiet=True,
        plot_datapoints=False,
        plot_density=False,
        no_fill_contours=True,
        fill_contours=True,
        contourf_kwargs={"colors": [to_rgba(color, 0.22 * n) for n in range(len(levels) + 1)]},
        contour_kwargs={"linewidths": 0.6, "linestyles": [linestyle]},
        hist_kwargs={"density": True, "linewidth": 0.9, "linestyle": linestyle},
    )
    grid = np.reshape(np.array(figure.axes, dtype=object), (size, size))
    for axes in grid[np.triu_indices(size, 1)]:
        axes.set_visible(False)
    for axes, top in zip(grid.diagonal(), tops, strict=False):
        axes.set_ylim(0, max(top, axes.get_ylim()[1]))
    reach = -0.06 * size  # in widths of a panel
    for below, beside in zip(grid[-1], grid[:, 0], strict=True):
        below.xaxis.set_label_coords(0.5, reach)
        beside.yaxis.set_label_coords(reach, 0.5)
    figure.subplots_adjust(0.11, 0.11, 0.985, 0.985, 0.06, 0.06)
    return grid
