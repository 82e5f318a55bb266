"""The density of weighted samples: Gaussians, times a smooth correction (Hjort & Glad 1995).

The Gaussians follow modes and thin ridges, which one bandwidth would blur. The correction is the
smoothed ratio of the samples to them, and restores plateaus and edges. The likelihood of held-out
samples chooses how many Gaussians there are, and how smooth the correction is.
"""

from dataclasses import dataclass, field

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import inlined, kernel
from eosinfer.gaussians import distances_from
from eosinfer.observations.clusters import Cloud, Clusters, cluster
from eosinfer.observations.gaussian_kernels import falling_exp

_CELLS = {2: (1, 128, 128), 3: (40, 40, 40)}  # of the correction, over the last axes
_WIDTHS = (1.0, 0.5, 0.25, 0.125)  # of its kernel, in a typical component's σ
_DRAWS, _CHUNK = 200_000, 2048
_DOUBT = 3.0  # samples; where a kernel holds fewer, the correction tends to 1


@inlined
def cell_of(position: float, cells: int) -> tuple[int, float]:
    """The cell under a position in units of the spacing, and how far into it that lies."""
    position = min(max(position, 0.0), cells - 1.0)
    cell = max(min(int(position), cells - 2), 0)
    return cell, position - cell


@inlined
def bilinear(values: Floats, x: float, y: float) -> float:
    """Interpolate a grid, which keeps its outer values beyond it."""
    (i, u), (j, v) = cell_of(x, values.shape[0]), cell_of(y, values.shape[1])
    near = values[i, j] + v * (values[i, j + 1] - values[i, j])
    return near + u * (values[i + 1, j] + v * (values[i + 1, j + 1] - values[i + 1, j]) - near)


@kernel
def _evaluate(
    points: Floats,
    clusters: tuple[Floats, Floats, Floats],
    correction: tuple[Floats, Floats, Floats],
    scratch: Floats,
    result: Floats,
) -> None:
    (means, whiteners, heights), (ratios, origin, scale) = clusters, correction
    part, squares = scratch[0], scratch[1]
    result[:] = 0.0
    for component in range(len(means)):
        distances_from(points, means[component], whiteners[component], part, squares)
        height = heights[component]
        for i in range(len(result)):
            result[i] += height * falling_exp(squares[i] / 2)
    if ratios.size == 4:  # no correction
        return
    first, second, third = points[max(len(points) - 3, 0)], points[-2], points[-1]
    for i in range(len(result)):
        layer, share = cell_of((first[i] - origin[0]) * scale[0], len(ratios))
        x, y = (second[i] - origin[1]) * scale[1], (third[i] - origin[2]) * scale[2]
        ratio = bilinear(ratios[layer], x, y)
        if share > 0:
            ratio += share * (bilinear(ratios[layer + 1], x, y) - ratio)
        result[i] *= ratio


@dataclass(frozen=True)
class Density:
    clusters: Clusters
    ratios: Floats = field(default_factory=lambda: np.ones((1, 2, 2)))
    """[i, j, k] is the correction at origin + (i, j, k)/scale of the last three axes."""
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    scale: Floats = field(default_factory=lambda: np.ones(3))

    def __call__(self, points: Floats) -> Floats:
        """At points[dimensions, n]."""
        result, own = np.empty(points.shape[1]), self.clusters
        parts = (own.means, own.whiteners, own.heights), (self.ratios, self.origin, self.scale)
        for start in range(0, len(result), _CHUNK):
            some = np.ascontiguousarray(points[:, start : start + _CHUNK])
            _evaluate(some, *parts, np.empty((2, some.shape[1])), result[start : start + _CHUNK])
        return result


def _blurred(counts: Floats, widths: Floats) -> Floats:
    """How many lie within a Gaussian kernel of `widths` cells."""
    for axis, width in enumerate(widths):
        cells = np.arange(counts.shape[axis])
        matrix = np.exp(-0.5 * np.square((cells[:, None] - cells) / max(width, 0.5)).clip(0, 100))
        counts = np.moveaxis(np.moveaxis(counts, axis, -1).copy() @ matrix, -1, axis)
    return counts


def estimate(cloud: Cloud) -> Density:
    clusters, size = cluster(cloud), cloud.points.shape[1]
    axes, cells = np.arange(size - 3, size).clip(0), np.array(_CELLS[min(size, 3)])
    draws = clusters.draw(_DRAWS, np.random.default_rng(0))
    low, high = np.quantile(draws[::10, axes], [1e-4, 1 - 1e-4], axis=0)
    scale = cells / (high - low)

    def histogram(points: Floats, weights: Floats | None = None) -> Floats:
        places = ((points[:, axes] - low) * scale).clip(0, cells - 1).astype(int)
        flat = np.ravel_multi_index(tuple(places.T), tuple(cells))
        return np.bincount(flat, weights, cells.prod()).reshape(cells).astype(float)

    expected = histogram(draws) / len(draws)
    halves = [histogram(cloud.points, cloud.weights * (cloud.held_out == x)) for x in (False, True)]
    spreads = np.sqrt(np.square(clusters.factors).sum(axis=2))[:, axes]
    typical = np.exp((clusters.weights[:, None] * np.log(spreads)).sum(axis=0)) * scale

    def correction(counts: Floats, width: float) -> Floats:
        found, due = (_blurred(x, width * typical) for x in (counts, expected * counts.sum()))
        ratios = (found + _DOUBT) / (due + _DOUBT)
        return np.asarray(ratios / (ratios * expected).sum())

    gains = {width: (halves[1] * np.log(correction(halves[0], width))).sum() for width in _WIDTHS}
    best = max(gains, key=gains.__getitem__)
    if gains[best] <= 2:
        return Density(clusters)
    ratios = np.ascontiguousarray(correction(halves[0] + halves[1], best))
    return Density(clusters, ratios, low + 0.5 / scale, scale)
