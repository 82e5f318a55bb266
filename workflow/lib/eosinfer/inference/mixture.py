"""A mixture of Student t distributions fitted to samples, to propose from.

Its tails are heavier than any posterior's in normal scores, so importance weights are bounded.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from eosinfer import gaussians
from eosinfer.arrays import Floats, Ints
from eosinfer.gaussians import cholesky_factors, moments, single_exp, spread_out

_WIDE_SHARE, _WIDE_SCALE, _WIDE_FREEDOM = 0.04, 1.3, 4.0  # one more component covers all samples
_MOST_COMPONENTS, _MOST_POINTS = 32, 20_000
_SAMPLES_PER_NUMBER = 3.0  # effective ones, for each number that a component holds


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    means: Floats
    factors: Floats
    """Cholesky factors of the scale matrices."""
    freedoms: Floats

    @functools.cached_property
    def _whiteners(self) -> Floats:
        return np.asarray(np.linalg.inv(self.factors), dtype=float)

    @functools.cached_property
    def _levels(self) -> Floats:
        """ln of each component's peak, less the constant of the standard normal."""
        half = self.means.shape[1] / 2
        volumes = np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(axis=1)
        peaks = [
            math.lgamma(x + half) - math.lgamma(x) - half * math.log(x) for x in self.freedoms / 2
        ]
        return np.asarray(np.log(self.weights) - volumes + peaks)[:, None]

    def _distances(self, points: Floats) -> Floats:
        return gaussians.distances(points, self.means, self._whiteners)

    def _shares(self, distances: Floats) -> tuple[Floats, Floats]:
        """ln of the greatest component at each point, and each one as a share of that.

        Single precision will do: rounding is harmless if it is the same each time a point comes.
        """
        freedoms = self.freedoms[:, None]
        logs = np.log((1 + distances / freedoms).astype(np.float32))
        terms = self._levels - (freedoms + self.means.shape[1]) / 2 * logs
        peak = terms.max(axis=0)
        return peak, single_exp(terms - peak)

    def log_density(self, points: Floats) -> Floats:
        """Less the constant of the standard normal, as for the posterior's."""
        peak, shares = self._shares(self._distances(points))
        return np.asarray(peak + np.log(shares.sum(axis=0), dtype=float))

    def _noise(self, chosen: Ints, variances: Floats, random: np.random.Generator) -> Floats:
        normal = random.standard_normal((len(chosen), self.means.shape[1]))
        return np.einsum("nij,nj->ni", self.factors[chosen], normal * np.sqrt(variances)[:, None])

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        chosen = random.choice(len(self.weights), size=count, p=self.weights)
        variances = self.freedoms[chosen] / random.chisquare(self.freedoms[chosen])
        return self.means[chosen] + self._noise(chosen, variances, random)

    def wander(self, count: int, random: np.random.Generator) -> Floats:
        """Steps of the size and shape of a component."""
        chosen = random.choice(len(self.weights), size=count, p=self.weights)
        return self._noise(chosen, np.ones(count), random)

    def near(self, points: Floats, steps: Floats, random: np.random.Generator) -> Floats:
        """A Crank–Nicolson step (Cotter et al. 2013) within a component that each point may be of.

        It leaves the mixture as it is, so it is accepted by the same rule as an independent draw,
        and its `steps`, from 0 to 1, need not shrink with the number of dimensions.
        """
        distances = self._distances(points)
        totals = self._shares(distances)[1].cumsum(axis=0)
        chosen = (totals < totals[-1] * random.random(len(points))).sum(axis=0)
        freedoms, means = self.freedoms[chosen], self.means[chosen]
        variances = freedoms + distances[chosen, np.arange(len(points))]
        variances *= steps**2 / random.chisquare(freedoms + points.shape[1])
        kept = np.sqrt(1 - steps**2)[:, None] * (points - means)
        return means + kept + self._noise(chosen, variances, random)

    @classmethod
    def fit(
        cls,
        points: Floats,
        effective: float,
        random: np.random.Generator,
        rounds: int = 10,
        wary: bool = False,
    ) -> Mixture:
        """Expectation–maximisation, with as many components as `effective` samples can shape.

        If `wary`, it has a quarter of those, and each is a little wider than its samples.
        """
        points, size = random.permutation(points)[:_MOST_POINTS], points.shape[1]
        effective = min(effective, len(points))
        supported = effective / (_SAMPLES_PER_NUMBER * (size + 1) * (size + 2) / 2)
        count = int(np.clip(supported, np.clip(effective / (4 * size), 1, 8), _MOST_COMPONENTS))
        count = min(count, max(4, int(supported / 4))) if wary else count
        _, mean, covariance = moments(points, np.full((1, len(points)), 1 / len(points)))
        whole, freedoms = cholesky_factors(covariance), np.full(count, max(7.0, 1.2 * size))
        # The first shares go by plain distance. In the draws' own metric two modes lie close.
        ball = np.sqrt(np.trace(covariance[0]) / size) * np.eye(size)
        mixture = cls(
            np.ones(count),
            spread_out(points, count, random),
            np.array([0.3 * ball] * count),
            freedoms,
        )
        for _ in range(rounds):
            terms = mixture._levels - mixture._distances(points) / 2
            shares = single_exp(terms - terms.max(axis=0)).astype(float)
            shares *= shares >= 1e-3
            shares *= effective / len(points) / shares.sum(axis=0)
            held = shares.sum(axis=1)
            totals, means, scatter = moments(points, shares[held >= min(2, held.max())])
            # Each leans toward the shape that they have in common, so that none collapses.
            scales = (scatter + scatter.sum(0) * size / totals.sum()) / (totals + size)[
                :, None, None
            ]
            mixture = cls(
                totals / totals.sum(), means, cholesky_factors(scales), freedoms[: len(totals)]
            )
        # Small components get more than their share, so that a minor mode is tried often.
        weights = mixture.weights**0.8
        return cls(
            np.append((1 - _WIDE_SHARE) * weights / weights.sum(), _WIDE_SHARE),
            np.vstack([mixture.means, mean]),
            np.concatenate(
                [mixture.factors * (1 + wary * min(0.15, size / 100)), _WIDE_SCALE * whole]
            ),
            np.append(mixture.freedoms, _WIDE_FREEDOM),
        )
