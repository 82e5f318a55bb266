"""Arithmetic for Gaussians and their mixtures, which the sampler and the density estimates share.

Sums are ours or einsum's, not BLAS's, whose last bits can depend on the number of threads.
"""

import math

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, kernel


@kernel
def normal_cdf(values: Floats, result: Floats) -> None:
    """Φ of each value, without the wait for scipy.special."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            result[row, column] = 0.5 * math.erfc(-values[row, column] / math.sqrt(2))


@helper
def distances_from(
    points: Floats, mean: Floats, whitener: Floats, part: Floats, total: Floats
) -> None:
    """Squared Mahalanobis distances of points[dimensions, n]."""
    total[:] = 0.0
    for row in range(len(mean)):
        part[:] = 0.0
        for column in range(row + 1):
            factor, centre, values = whitener[row, column], mean[column], points[column]
            for i in range(len(part)):
                part[i] += factor * (values[i] - centre)
        for i in range(len(part)):
            total[i] += part[i] * part[i]


@kernel
def _all_distances(
    points: Floats, means: Floats, whiteners: Floats, scratch: Floats, result: Floats
) -> None:
    for component in range(len(means)):
        distances_from(points, means[component], whiteners[component], scratch, result[component])


def distances(points: Floats, means: Floats, whiteners: Floats) -> Floats:
    """Squared, for [component, point]."""
    found = np.empty((len(means), len(points)))
    _all_distances(points.T.copy(), means, whiteners, np.empty(len(points)), found)
    return found


@kernel
def _add_scatter(points: Floats, weights: Floats, means: Floats, scatter: Floats) -> None:
    """Σ weight (x − mean)(x − mean)ᵀ for each component. Most weights are 0."""
    for component in range(len(means)):
        mean = means[component]
        for index in range(len(points)):
            weight, point = weights[component, index], points[index]
            for row in range(len(mean) if weight > 0 else 0):
                factor, sums = weight * (point[row] - mean[row]), scatter[component, row]
                for column in range(len(mean)):
                    sums[column] += factor * (point[column] - mean[column])


def moments(points: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """For weights [component, n]: their totals, the means, and the scatter matrices."""
    totals, size = weights.sum(axis=1), points.shape[1]
    means = np.einsum("kn,in->ki", weights, points.T.copy(), order="C") / totals[:, None]
    scatter = np.zeros((len(totals), size, size))
    _add_scatter(points, weights, means, scatter)
    return totals, means, scatter


def single_exp(logs: Floats) -> Floats:
    """Of values up to 0, in single precision, which is several times faster."""
    return np.asarray(np.exp(np.maximum(logs, -50, dtype=np.float32)))


def cholesky_factors(matrices: Floats) -> Floats:
    padded = matrices + (1e-9 * matrices + 1e-20) * np.eye(matrices.shape[-1])
    return np.asarray(np.linalg.cholesky(padded), dtype=float)


def spread_out(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Centres that favour what lies far from the others (Arthur & Vassilvitskii 2007)."""
    points, centres, nearest = points[:2000], [points[0]], np.inf
    for _ in range(count - 1):
        nearest = np.minimum(nearest, np.square(points - centres[-1]).sum(axis=1) ** 2 + 1e-300)
        centres.append(
            points[np.searchsorted(np.cumsum(nearest), random.random() * np.sum(nearest))]
        )
    return np.array(centres)
