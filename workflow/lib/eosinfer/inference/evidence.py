"""Importance sampling: draws from the prior, and the evidence."""

import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import ConvergenceError
from eosinfer.inference.mixture import Mixture
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.tempering import temper
from eosinfer.observations.density import effective_count

_BATCH, _MOST_DRAWS = 4096, 3_000_000
_EVIDENCE_SAMPLES = 6000  # effective; the error on each integral is then about 0.01


@dataclass(frozen=True)
class Weighted:
    scores: Floats
    weights: Floats
    log_scale: float

    @property
    def log_integral(self) -> float:
        return self.log_scale + math.log(self.weights.mean())

    @property
    def log_integral_error(self) -> float:
        return float(self.weights.std() / self.weights.mean() / math.sqrt(len(self.weights)))

    def resampled(self, count: int, random: np.random.Generator) -> Floats:
        shares = self.weights / self.weights.sum()
        return self.scores[random.choice(len(shares), count, p=shares)]


def weigh(
    posterior: Posterior, mixture: Mixture, effective: float, random: np.random.Generator
) -> Weighted:
    """Draw from the mixture until the weights amount to `effective` samples."""
    scores, logs = np.empty((0, posterior.dimensions)), np.empty(0)
    while len(logs) < _MOST_DRAWS:
        batch = mixture.draw(max(_BATCH, len(logs) // 4), random)
        scores = np.vstack([scores, batch])
        logs = np.append(logs, posterior.log_density(batch) - mixture.log_density(batch))
        weights = np.exp(logs - logs.max())
        if effective_count(weights) >= effective:
            break
    if not effective_count(weights) >= min(effective, 300):
        raise ConvergenceError("importance sampling failed: a few draws carry all the weight")
    return Weighted(scores, weights, float(logs.max()))


class PriorSampler:
    """Draws from the prior with all its cuts, by resampling from a larger weighted pool."""

    def __init__(self, posterior: Posterior, random: np.random.Generator) -> None:
        self.prior = posterior.without_data()
        self.mixture = Mixture.fit(
            temper(self.prior, 200 * self.prior.dimensions, random), 5, random
        )

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        pool = weigh(self.prior, self.mixture, max(3 * count, 1000), random)
        return self.prior.space.from_unit(to_cube(pool.resampled(count, random)))[0]


def log_evidence(
    posterior: Posterior, mixture: Mixture, random: np.random.Generator
) -> tuple[float, float]:
    """ln Z and its error, with the prior normalised over the region that it allows."""
    joint = weigh(posterior, mixture, _EVIDENCE_SAMPLES, random)
    sampler = PriorSampler(posterior, random)
    prior = weigh(sampler.prior, sampler.mixture, _EVIDENCE_SAMPLES, random)
    peaks = float(posterior.data.log_peaks().sum())
    value = joint.log_integral - prior.log_integral + peaks
    return value, math.hypot(joint.log_integral_error, prior.log_integral_error)
