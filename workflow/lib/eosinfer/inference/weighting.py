"""The weight of each EoS in a fixed set.

Without other parameters it is exact. With them, such as the population's, it is their integral by
importance sampling, from a mixture that is fitted to their posterior.
"""

import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.errors import ConvergenceError
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.product import Product
from eosinfer.inference.tempering import temper
from eosinfer.inference.walking import log_normal
from eosinfer.models.eos_set import EosSet

_DRAWS, _TRIALS, _CHUNK = 25_000, 2048, 16_384
_FROM_PRIOR = 0.2  # the share of draws that bounds the weights where the mixture is thin


@dataclass(frozen=True)
class Weighed:
    halves: Floats
    """Two independent estimates [2, EoS] of ln ∫ prior × L over the other parameters."""
    members: EosSet

    @property
    def prior(self) -> Floats:
        return self.members.weights

    @property
    def logs(self) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.halves) - math.log(2))

    @property
    def _shares(self) -> Floats:
        shares = self.prior * np.exp(self.halves - self.halves[:, self.prior > 0].max())
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    @property
    def weights(self) -> Floats:
        return np.asarray(self._shares.mean(axis=0))

    def merged(self, weights: Floats) -> Floats:
        """Copies of one EoS count as one."""
        return np.asarray(np.bincount(self.members.originals, weights), dtype=float)

    @property
    def effective_size(self) -> float:
        """1/Σw². The product of the halves leaves out the noise of the integrals."""
        first, second = map(self.merged, self._shares)
        held = int((self.merged(self.prior) > 0).sum())
        return min(1 / max(float((first * second).sum()), 1e-300), float(held))

    def log_total(self) -> tuple[float, float]:
        """With the error of the integrals."""
        peak = self.halves[:, self.prior > 0].max()
        terms = self.prior * np.exp(np.minimum(self.halves - peak, 0))
        total = terms.sum() / 2
        return peak + math.log(total), math.hypot(*np.diff(terms, axis=0)[0]) / (2 * total)


def _set_of(posterior: Posterior) -> EosSet:
    assert isinstance(posterior.model, EosSet)
    return posterior.model


def _log_ratios(posterior: Posterior, places: Ints, scores: Floats) -> Floats:
    """For these EoS, with the other parameters at these scores."""
    values, jacobian = posterior.space.from_unit(to_cube(np.insert(scores, 0, 0.0, axis=1)))
    values[:, 0] = places
    return posterior.at(values, jacobian).in_cube


def rough_logs(posterior: Posterior, random: np.random.Generator) -> Floats:
    """For each EoS, with the other parameters at one likely point."""
    size, best = len(_set_of(posterior)), np.empty(0)
    if posterior.dimensions > 1:
        trials = random.standard_normal((_TRIALS, posterior.dimensions))
        best = trials[posterior.log_ratio(trials).argmax(), 1:]
    return _log_ratios(posterior, np.arange(size), np.tile(best, (size, 1)))


def arranged(posterior: Posterior, rough: Floats) -> Posterior:
    """With the likeliest EoS first, the posterior is smooth in the cube, as a sampler needs."""
    return posterior.of_model(_set_of(posterior).arranged(np.argsort(-rough, kind="stable")))


def weigh(
    posterior: Posterior, rough: Floats, random: np.random.Generator, evenly: bool = False
) -> Weighed:
    """Every EoS gets draws of the other parameters. Unless `evenly`, likely ones get more."""
    members, others = _set_of(posterior), posterior.dimensions - 1
    prior = members.weights
    if others == 0:
        return Weighed(np.array([rough, rough]), members)
    particles = temper(ordered := arranged(posterior, rough), random)[1]
    mixture = Product.fit(particles.walkers.scores[:, 1:], (), particles.effective, random)
    visited = ordered.space.from_unit(to_cube(particles.walkers.scores))[0][:, 0].astype(int)
    visits = np.bincount(visited, minlength=len(prior)) * (not evenly)
    shares = visits + len(visited) / (3 * len(prior))
    counts = 1 + (_DRAWS * shares / shares.sum()).astype(int)
    halves, places = np.full((2, len(prior)), -np.inf), np.repeat(np.arange(len(prior)), counts)
    for half in halves:
        for some in np.array_split(places, 1 + len(places) // _CHUNK):
            plain = random.random((len(some), 1)) < _FROM_PRIOR
            normal = random.standard_normal((len(some), others))
            scores = np.where(plain, normal, mixture.draw(len(some), random))
            excess = mixture.log_density(scores) - log_normal(scores) + math.log1p(-_FROM_PRIOR)
            logs = _log_ratios(posterior, some, scores) - np.logaddexp(
                excess, math.log(_FROM_PRIOR)
            )
            np.logaddexp.at(half, some, logs)
    return Weighed(halves - np.log(counts), members)


def refuse_too_few(weighed: Weighed, least: float) -> None:
    if (size := weighed.effective_size) < least * (1 - 1e-9):
        raise ConvergenceError(
            f"too few of the set's {len(weighed.prior):,} EoS fit: their effective size is "
            f"{size:.1f}, under {least:g}. Use a larger set or a model; to rank a few tables all "
            "the same, set sampler.effective_eos to 0"
        )
