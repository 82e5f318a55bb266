"""The factor that makes a prior flat in R(1.4): one over its own density of that radius.

The ends of the range lie far in the tails, where plain draws do not reach. So the factor is
found in rounds, each of which samples with the last one (Berg & Neuhaus 1992).
"""

import contextlib
import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eosinfer import compiled
from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.tempering import temper
from eosinfer.inference.walking import Target, Walkers
from eosinfer.storage import read_archive, write_archive

_CELLS, _SMOOTHING = 120, 0.15  # the second in km
_STEEPEST = 5.0  # ln of the factor per km; toward the end of a model's reach the prior tails off
_STRIDE, _SETTLED, _MOST_ROUNDS = 2.5, 0.7, 14  # the first two in ln of the factor


@dataclass(frozen=True)
class RadiusWeight:
    low: float
    high: float
    logs: Floats
    """At the middle of even cells."""

    @property
    def radii(self) -> Floats:
        return self.low + (self.high - self.low) * (np.arange(_CELLS) + 0.5) / _CELLS

    def __call__(self, radii: Floats) -> Floats:
        inside = (radii >= self.low) & (radii <= self.high)
        return np.where(inside, np.interp(radii, self.radii, self.logs), -np.inf)

    def flattened(self, drawn: Floats) -> RadiusWeight:
        """The next round's, from radii that were drawn with this one."""
        counts = np.histogram(drawn, _CELLS, (self.low, self.high))[0]
        apart = abs(self.radii[:, None] - self.radii)
        kernel = np.exp(-0.5 * np.square(apart / _SMOOTHING))
        density = (kernel * counts).sum(axis=1) / kernel.sum(axis=1)
        logs = self.logs - np.log(np.maximum(density / density.max(), np.exp(-_STRIDE)))
        logs = (logs + _STEEPEST * apart).min(axis=1)
        return RadiusWeight(self.low, self.high, logs - logs.min())


@functools.cache
def _source_digest() -> str:
    """Of what finds a weight. The cache's folder stands for the kernels."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources + np.__version__.encode()).hexdigest()


_KNOWN: dict[str, RadiusWeight] = {}


def remembered(identity: bytes, find: Callable[[], RadiusWeight], on_disk: bool) -> RadiusWeight:
    """Finding one takes as long as a small fit, and gives the same each time."""
    key = hashlib.sha256(identity + _source_digest().encode()).hexdigest()[:32]
    file = compiled.cache_folder() / "priors" / f"{key}.npz"
    if key not in _KNOWN and on_disk:
        with contextlib.suppress(InputError):
            _KNOWN[key] = RadiusWeight(**read_archive(file))
    if key not in _KNOWN:
        _KNOWN[key] = find()
        with contextlib.suppress(OSError):
            if on_disk:
                write_archive(file, vars(_KNOWN[key]))
    return _KNOWN[key]


def _once_each(radii_at: Callable[[Floats], Floats], scores: Floats) -> Floats:
    """A chain repeats its point at each step that it refuses."""
    _, first, again = np.unique(scores.sum(axis=1), return_index=True, return_inverse=True)
    return radii_at(scores[first])[again]


def flat_radius_weight(
    prior_with: Callable[[RadiusWeight], Target],
    radii_at: Callable[[Floats], Floats],
    radius_range: tuple[float, float],
) -> RadiusWeight:
    """`radii_at` gives R(1.4) at points of the prior, in normal scores."""
    random = np.random.default_rng(0)  # the prior must not depend on a fit's seed
    weight = RadiusWeight(*radius_range, np.zeros(_CELLS))
    halves, settled = temper(prior_with(weight), random)[0], False
    for _ in range(_MOST_ROUNDS):
        radii = [_once_each(radii_at, half.scores) for half in halves.walkers]
        last, weight = weight, weight.flattened(np.concatenate(radii))
        if settled:
            break
        settled = bool(np.ptp(weight.logs - last.logs) < _SETTLED)
        gains = [weight(each) - last(each) for each in radii]
        pairs = zip(halves.walkers, gains, strict=True)
        halves = replace(halves, walkers=[Walkers(x.scores, x.log_ratios + y) for x, y in pairs])
        halves = halves.moved(prior_with(weight), gains, random, distance=6 if settled else 1.5)[0]
    return weight
