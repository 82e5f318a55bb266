"""A mixture of Student t distributions fitted to samples, to propose from.

Its tails are heavier than any posterior's in normal scores, so importance weights are bounded.
Sums are einsum, not BLAS, whose last bits can depend on the number of threads.
"""

import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, kernel

_FREEDOM = 4.0
_WIDE_SHARE, _WIDE_SCALE = 0.04, 1.6  # one more component covers all the samples


@helper
def _distances(points: Floats, mean: Floats, whitener: Floats, part: Floats, total: Floats) -> None:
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
        _distances(points, means[component], whiteners[component], scratch, result[component])


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    means: Floats
    factors: Floats
    """Cholesky factors of the scale matrices."""

    def _scaled_distances(self, points: Floats) -> tuple[Floats, Floats]:
        """Squared distances [component, point], and ln(weight/volume) [component, 1]."""
        distances = np.empty((len(self.weights), len(points)))
        whiteners = np.asarray(np.linalg.inv(self.factors), dtype=float)
        _all_distances(points.T.copy(), self.means, whiteners, np.empty(len(points)), distances)
        volumes = np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(axis=1)
        return distances, (np.log(self.weights) - volumes)[:, None]

    def log_density(self, points: Floats) -> Floats:
        """Less the constant of the standard normal, as for the posterior's."""
        size = points.shape[1]
        distances, levels = self._scaled_distances(points)
        terms = levels - (_FREEDOM + size) / 2 * np.log1p(distances / _FREEDOM)
        constant = math.lgamma((_FREEDOM + size) / 2) - math.lgamma(_FREEDOM / 2)
        constant -= size / 2 * math.log(_FREEDOM / 2)
        peak = terms.max(axis=0)
        return np.asarray(constant + peak + np.log(np.exp(terms - peak).sum(axis=0)))

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        chosen = random.choice(len(self.weights), size=count, p=self.weights)
        normal = random.standard_normal((count, self.means.shape[1]))
        normal /= np.sqrt(random.chisquare(_FREEDOM, (count, 1)) / _FREEDOM)
        return np.asarray(
            self.means[chosen] + np.einsum("nij,nj->ni", self.factors[chosen], normal)
        )

    @classmethod
    def _from_shares(cls, points: Floats, shares: Floats, covariance: Floats) -> "Mixture":
        """The M step. Each component leans toward the overall shape, so that none collapses."""
        size = points.shape[1]
        shares = shares[shares.sum(axis=1) >= min(size + 2, shares.sum(axis=1).max())]
        counts = shares.sum(axis=1)
        columns = points.T.copy()
        means = np.einsum("kn,in->ki", shares, columns) / counts[:, None]
        offsets = columns - means[:, :, None]
        scatter = np.einsum("kin,kjn->kij", offsets * shares[:, None], offsets)
        scales = (scatter + covariance * (size / 2)) / (counts[:, None, None] + size / 2)
        return cls(counts / counts.sum(), means, np.linalg.cholesky(scales))

    @classmethod
    def fit(
        cls, points: Floats, components: int, random: np.random.Generator, rounds: int = 12
    ) -> "Mixture":
        """Expectation–maximisation for Gaussians, from random points as centres."""
        offsets = points - points.mean(axis=0)
        covariance = np.einsum("ni,nj->ij", offsets, offsets) / len(points)
        covariance += np.diag(1e-9 * np.diag(covariance) + 1e-20)
        factor = np.linalg.cholesky(covariance)
        centres = points[random.choice(len(points), components, replace=False)]
        mixture = cls(np.ones(components), centres, np.array([0.6 * factor] * components))
        for _ in range(rounds):
            distances, levels = mixture._scaled_distances(points)
            terms = levels - distances / 2
            shares = np.exp(np.maximum(terms - terms.max(axis=0), -50))
            mixture = cls._from_shares(points, shares / shares.sum(axis=0), covariance)
        # Small components get more than their share, so that a minor mode is tried often.
        weights = mixture.weights**0.8
        return cls(
            np.append((1 - _WIDE_SHARE) * weights / weights.sum(), _WIDE_SHARE),
            np.vstack([mixture.means, points.mean(axis=0)]),
            np.concatenate([0.95 * mixture.factors, [_WIDE_SCALE * factor]]),
        )
