"""Weighted samples as a mixture of Gaussians, with as many as held-out samples ask for."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from eosinfer import gaussians
from eosinfer.arrays import Floats, Ints, Mask
from eosinfer.errors import InputError

_MOST_SAMPLES, _TRIAL_SAMPLES = 60_000, 6000
_BLOCKS = 200  # neighbours in a chain are alike, so they are held out together
_COUNTS = (2, 3, 5, 8, 12, 18)
_LEAST_DISTINCT, _STRAY = 25, 4.0  # the second in widths of the middle 80%; about 10σ
_LEAST_HELD = 4  # effective samples of a component, per dimension


def effective_count(weights: Floats) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def weighted_quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    order = np.argsort(values)
    below = np.cumsum(weights[order]) - weights[order] / 2
    return np.asarray(np.interp(shares * weights.sum(), below, values[order]))


def _thinned(weights: Floats, most: int) -> tuple[Ints, Floats]:
    """By systematic resampling, if there are too many."""
    if np.count_nonzero(weights) <= most:
        return np.flatnonzero(weights), weights[weights > 0]
    totals = np.cumsum(weights)
    chosen = np.searchsorted(totals, (np.arange(most) + 0.5) / most * totals[-1])
    places, counts = np.unique(chosen, return_counts=True)
    return places, counts.astype(float)


@dataclass(frozen=True)
class Cloud:
    """`points` [n, dimensions], whose weights add up to their effective number."""

    points: Floats
    weights: Floats
    held_out: Mask

    @classmethod
    def of(cls, columns: list[Floats], weights: Floats) -> Cloud:
        """Repeats are merged, and rounded values spread over their last digit.

        Either would be learnt as structure, and confirmed by the samples that are held out.
        """
        chosen, weights = _thinned(weights, _MOST_SAMPLES)
        points = np.column_stack([column[chosen] for column in columns])
        keys = (points * np.sqrt(np.arange(2, 2 + len(columns)))).sum(axis=1)
        _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
        points, weights = (
            points[np.sort(firsts)],
            np.bincount(same, weights).astype(float)[np.argsort(firsts)],
        )
        if (count := effective_count(weights)) < _LEAST_DISTINCT:
            raise InputError(f"has fewer than {_LEAST_DISTINCT} effective samples that differ")
        random = np.random.default_rng(0)
        for column in points.T:
            gaps = np.diff(np.unique(column))
            column += random.uniform(-0.5, 0.5, len(column)) * (gaps.min() if len(gaps) else 0)
        # A stray or two cannot have a component of their own, and would widen another.
        low, middle, high = np.quantile(points, [0.1, 0.5, 0.9], axis=0)
        strays = (abs(points - middle) > _STRAY * (high - low)).any(axis=1)
        if weights[strays].sum() / weights.sum() * count < _LEAST_HELD * 2:
            points, weights = points[~strays], weights[~strays]
        held_out = np.arange(len(points)) * min(_BLOCKS, len(points)) // len(points) % 2 == 1
        return cls(points, weights * (effective_count(weights) / weights.sum()), held_out)

    def half(self, held_out: bool, most: int = _MOST_SAMPLES) -> Cloud:
        chosen, weights = _thinned(self.weights * (self.held_out == held_out), most)
        weights = weights * (effective_count(weights) / weights.sum())
        return Cloud(self.points[chosen], weights, self.held_out[chosen])

    def quantiles(self, values: Floats, shares: Floats) -> Floats:
        """Of a value for each point."""
        return weighted_quantiles(values, self.weights, shares)


@dataclass(frozen=True)
class Clusters:
    weights: Floats
    means: Floats
    factors: Floats
    """Cholesky factors of the covariances."""

    @functools.cached_property
    def whiteners(self) -> Floats:
        return np.asarray(np.linalg.inv(self.factors), dtype=float)

    @functools.cached_property
    def heights(self) -> Floats:
        volumes = np.diagonal(self.factors, axis1=1, axis2=2).prod(axis=1)
        return np.asarray(self.weights / volumes / (2 * math.pi) ** (self.means.shape[1] / 2))

    def of_first(self, axes: int) -> Clusters:
        """The marginal density."""
        return Clusters(self.weights, self.means[:, :axes].copy(), self.factors[:, :axes, :axes])

    def shares(self, points: Floats) -> tuple[Floats, Floats]:
        """Each component's share of each point, and ln of the density there."""
        terms = gaussians.distances(points, self.means, self.whiteners)
        terms = np.log(self.heights)[:, None] - terms / 2
        peak = terms.max(axis=0)
        shares = gaussians.single_exp(terms - peak)
        total = shares.sum(axis=0, dtype=float)
        return shares / total, peak + np.log(total)

    def improved(self, cloud: Cloud, rounds: int, tolerance: float = 1e-4) -> Clusters:
        """By expectation–maximisation. A component with too few samples is dropped."""
        found, last, size = self, -np.inf, self.means.shape[1]
        least = 1e-8 * np.atleast_2d(np.cov(cloud.points.T, aweights=cloud.weights))
        for _ in range(rounds):
            shares, logs = found.shares(cloud.points)
            if abs((level := np.average(logs, weights=cloud.weights)) - last) < tolerance:
                break
            shares *= cloud.weights * (shares > 1e-4)
            held, last = shares.sum(axis=1), level
            kept = held >= min(_LEAST_HELD * size, held.max())
            totals, means, scatter = gaussians.moments(cloud.points, shares[kept])
            factors = gaussians.cholesky_factors(scatter / totals[:, None, None] + least)
            found = Clusters(totals / totals.sum(), means, factors)
        return found

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        """About so many."""
        parts = zip(self.weights, self.means, self.factors, strict=True)
        return np.vstack(
            [
                mean
                + np.einsum("ij,jn->ni", factor, random.normal(size=(len(mean), round(w * count))))
                for w, mean, factor in parts
            ]
        )


def _single(cloud: Cloud) -> Clusters:
    totals, means, scatter = gaussians.moments(cloud.points, cloud.weights[None])
    spread = np.sqrt(np.diag(covariance := scatter[0] / totals[0]))
    varies = (spread > 1e-9 * abs(means[0])).all() and len(cloud.points) > 4 * len(spread)
    if not (varies and np.linalg.det(covariance / np.outer(spread, spread)) > 1e-12):
        raise InputError("the samples have no spread in some direction")
    return Clusters(np.ones(1), means, gaussians.cholesky_factors(covariance[None]))


def cluster(cloud: Cloud) -> Clusters:
    best, random = _single(cloud), np.random.default_rng(0)
    (mean,), (factor,), (whitener,) = best.means, best.factors, best.whiteners
    known, unseen = (cloud.half(side, _TRIAL_SAMPLES) for side in (False, True))
    likely = random.choice(known.points, 2000, p=known.weights / known.weights.sum())
    round_cloud = np.einsum("ij,nj->ni", whitener, likely - mean)
    best_logs, failures = best.improved(known, 1).shares(unseen.points)[1], 0
    for count in _COUNTS:
        centres = mean + np.einsum(
            "ij,nj->ni", factor, gaussians.spread_out(round_cloud, count, random)
        )
        trial = Clusters(np.full(count, 1 / count), centres, np.array([0.5 * factor] * count))
        logs = (trial := trial.improved(known, 60)).shares(unseen.points)[1]
        gain = np.average(logs - best_logs, weights=unseen.weights)
        noise = np.average((logs - best_logs - gain) ** 2, weights=unseen.weights)
        # A far mode gives a large gain that is all in a few samples.
        if gain > min(math.sqrt(noise / unseen.weights.sum()), 0.01):
            best, best_logs, failures = trial, logs, 0
        elif (failures := failures + 1) == 3 - (count > 5):
            break
    return best.improved(cloud, 12, 1e-5)
