"""Are ranks uniform? Simultaneous bands on their distribution (Säilynoja et al. 2022)."""

import functools

import numpy as np
from scipy.stats import binom

from eosinfer.arrays import Floats, Ints

_SIMULATIONS = 100_000


class RankTest:
    """For `count` ranks from 0 to `levels` − 1.

    The statistic is the smallest pointwise p-value of the cumulative counts. Its own
    distribution is simulated, which makes the band hold at all points together.
    """

    def __init__(self, count: int, levels: int) -> None:
        self.count, self.levels = count, levels
        self.shares = np.arange(1, levels) / levels
        counts, shares = np.arange(count + 1), self.shares[:, None]
        self._pointwise = 2 * np.minimum(
            binom.cdf(counts, count, shares), binom.sf(counts - 1, count, shares)
        )

    def _statistic(self, histograms: Ints) -> Floats:
        cumulative = histograms.cumsum(axis=-1)[..., :-1]
        return np.asarray(self._pointwise[np.arange(self.levels - 1), cumulative].min(axis=-1))

    @functools.cached_property
    def _null(self) -> Floats:
        random, even = np.random.default_rng(0), np.full(self.levels, 1 / self.levels)
        tenths = (random.multinomial(self.count, even, _SIMULATIONS // 10) for _ in range(10))
        return np.sort(np.concatenate([self._statistic(each) for each in tenths]))

    def p_value(self, ranks: Ints) -> float:
        statistic = self._statistic(np.bincount(ranks, minlength=self.levels))
        return float(
            (1 + np.searchsorted(self._null, statistic, side="right")) / (1 + _SIMULATIONS)
        )

    def band(self, significance: float) -> tuple[Floats, Floats]:
        """The least and greatest cumulative share at each of `shares`."""
        inside = self._pointwise >= self._null[int(significance * _SIMULATIONS)]
        low, high = inside.argmax(axis=1), self.count - inside[:, ::-1].argmax(axis=1)
        return low / self.count, high / self.count


def histogram_band(count: int, bins: int, significance: float) -> tuple[float, float]:
    """Counts within which all bins of a uniform histogram lie together (Bonferroni)."""
    low, high = binom.interval(1 - significance / bins, count, 1 / bins)
    return float(low), float(high)
