"""Densities on regular grids, estimated from weighted samples."""

import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError


@dataclass(frozen=True)
class Smoothed:
    """`values[i, j, …]` is the density at origin + (i, j, …) · spacing."""

    values: Floats
    origin: Floats
    spacing: Floats


def effective_count(weights: Floats) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def _blur(values: Floats, widths: Floats) -> Floats:
    """Convolve with a Gaussian of `widths` cells, as if nothing lay outside the grid."""
    for axis, width in enumerate(widths):
        cells = np.arange(values.shape[axis])
        matrix = np.exp(-0.5 * np.square((cells[:, None] - cells) / width))
        matrix[matrix < 1e-12] = 0.0
        matrix /= matrix.sum(axis=1, keepdims=True)
        values = np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)
    return values


def smooth(
    points: Floats, weights: Floats, walls: list[tuple[float, float]], most_cells: int
) -> Smoothed:
    """A kernel estimate of the density of points[n, dimensions], which end at `walls`.

    Each width is a share of the conditional σ, so a thin tilted cloud stays thin. The estimate
    is then multiplied by the smoothed ratio of the samples to it (Jones, Linton & Nielsen
    1995), which takes out the widening that is left, and the dip at a wall.
    """
    dimensions = points.shape[1]
    covariance = np.atleast_2d(np.cov(points.T, aweights=weights))
    spread = np.sqrt(np.diag(covariance))
    if not (spread.all() and np.linalg.det(covariance / np.outer(spread, spread)) > 1e-10):
        raise InputError("the samples have no spread in some direction")
    conditional = 1 / np.sqrt(np.diag(np.linalg.inv(covariance)))
    widths = conditional * 0.9 * effective_count(weights) ** (-1 / (dimensions + 5))
    mean, weighty = weights @ points, weights > 1e-6 * weights.max()
    least, most = np.transpose([(x[weighty].min(), x[weighty].max()) for x in points.T])
    low = np.maximum(least, mean - 10 * spread) - 4 * widths
    high = np.minimum(most, mean + 10 * spread) + 4 * widths
    low, high = np.maximum(low, np.array(walls)[:, 0]), np.minimum(high, np.array(walls)[:, 1])
    cells = np.minimum(np.ceil(3 * (high - low) / widths), most_cells).astype(int)
    spacing = (high - low) / cells
    ranges = list(zip(low, high, strict=True))
    counts = np.histogramdd(points, bins=cells, range=ranges, weights=weights)[0]
    first = _blur(counts, widths / spacing)
    values = first * _blur(counts / (first + 1e-300), widths / spacing)
    # One sample's weight is spread as a Gaussian twice as wide, so that no tail is exactly 0.
    axes = [low[k] + spacing[k] * (np.arange(cells[k]) + 0.5) - mean[k] for k in range(dimensions)]
    grid, precision = np.ix_(*axes), np.linalg.inv(4 * covariance)
    pairs = np.ndindex(dimensions, dimensions)
    tail = np.exp(-0.5 * sum(precision[i, j] * grid[i] * grid[j] for i, j in pairs))
    values = values / values.sum() + tail / (tail.sum() * effective_count(weights))
    values = np.ascontiguousarray(values / (values.sum() * math.prod(spacing)))
    return Smoothed(values, low + spacing / 2, spacing)
