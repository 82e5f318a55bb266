"""A corner plot."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eosinfer.arrays import Floats
from eosinfer.plots import style
from eosinfer.quantities import unit_of

_CELLS, _CONTOUR_CELLS = 36, 96


def _label(name: str, unit: str, wrap: bool) -> str:
    unit = style.unit_label(unit)
    return style.symbol(name) + ((f"\n({unit})" if wrap else f" ({unit})") if unit else "")


def _density(pairs: Floats, limits: Floats) -> Floats:
    """A kernel estimate of pairs[2, n] on a grid. The kernel has their shape, and adds no width."""
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    share, middle = 1.25 * pairs.shape[1] ** (-1 / 6), pairs.mean(axis=1, keepdims=True)
    narrowed = middle + (pairs - middle) / np.hypot(1, share)
    counts = np.histogramdd(narrowed.T, _CONTOUR_CELLS, limits.tolist())[0]
    steps, size = np.diff(limits)[:, 0] / _CONTOUR_CELLS, 2 * _CONTOUR_CELLS  # padded, not periodic
    waves = (
        2 * np.pi * np.array(np.meshgrid(*(np.fft.fftfreq(size, x) for x in steps), indexing="ij"))
    )
    kernel = np.exp(-0.5 * share**2 * np.einsum("iab,ij,jab->ab", waves, np.cov(narrowed), waves))
    return np.fft.ifft2(np.fft.fft2(counts, (size, size)) * kernel).real[: size // 2, : size // 2]


def corner(
    figure: Figure, columns: Mapping[str, Floats], unit: Callable[[str], str] = unit_of
) -> Any:
    """Histograms, and contours that hold 68% and 95% of each pair. Returns the grid of axes."""
    names, size = list(columns), len(columns)
    # Margins are fixed: laying out this many axes would take longer than the fit.
    figure.set_layout_engine("none")
    margins = {
        "left": 0.1,
        "bottom": 0.1,
        "right": 0.985,
        "top": 0.985,
        "wspace": 0.07,
        "hspace": 0.07,
    }
    cells = figure.add_gridspec(size, size, **margins)
    grid = np.empty((size, size), dtype=object)
    limits = {}
    for name, values in columns.items():
        low, high = np.nanpercentile(values, [0.1, 99.9])
        limits[name] = low - 0.1 * (high - low), high + 0.1 * (high - low)
    for row, column in ((i, j) for i in range(size) for j in range(i + 1)):
        axes = grid[row, column] = figure.add_subplot(cells[row, column])
        x, y = names[column], names[row]
        if row == column:
            axes.hist(
                columns[x],
                _CELLS,
                range=limits[x],
                histtype="stepfilled",
                fc=style.GREY,
                ec="black",
                lw=0.7,
            )
            axes.set_yticks([])
        else:
            counts = _density(np.array([columns[y], columns[x]]), np.array([limits[y], limits[x]]))
            ordered = np.sort(counts, axis=None)[::-1]
            levels = ordered[np.searchsorted(ordered.cumsum() / ordered.sum(), [0.95, 0.68])]
            box = (*limits[x], *limits[y])
            axes.contourf(
                counts,
                [*levels, 2 * ordered[0]],
                extent=box,
                origin="lower",
                colors=["0.86", "0.6"],
            )
            axes.set_ylim(limits[y])
            axes.yaxis.set_major_locator(MaxNLocator(3, prune="both", min_n_ticks=3))
        axes.set_xlim(limits[x])
        axes.xaxis.set_major_locator(MaxNLocator(3, prune="both", min_n_ticks=3))
        axes.tick_params(
            labelbottom=row == size - 1, labelleft=column == 0, labelsize=8 if size < 7 else 7
        )
        axes.tick_params(axis="x", labelrotation=45 * (size > 5))
        axes.set_xlabel(_label(x, unit(x), size > 5) if row == size - 1 else "")
        axes.set_ylabel(_label(y, unit(y), size > 5) if column == 0 and row else "")
    figure.align_labels()
    return grid
