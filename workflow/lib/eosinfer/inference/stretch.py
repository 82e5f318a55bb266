"""A map that gives coordinates normal marginals, so that a spike beside a plateau is smooth.

Precise masses pin the population's cut to the heaviest star, or else leave it free. No few
ellipsoids cover both.
"""

from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats

_SCORES = np.linspace(-2, 2, 9)
_SHARES = np.array([0.0228, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 0.9772])  # Φ
_FAR = 1e3


@dataclass(frozen=True)
class Stretch:
    """Piecewise linear in each coordinate from `first` on."""

    first: int
    knots: Floats
    images: Floats
    """[coordinate, knot]"""

    @classmethod
    def fit(cls, points: Floats, first: int) -> Stretch:
        inner = np.quantile(points[:, first:], _SHARES, axis=0).T + 1e-6 * _SCORES
        # The tails go on with the slope of the outer two steps, or that of the whole.
        slopes = np.maximum(np.diff(inner)[:, [0, -1]] * 2, np.ptp(inner, axis=1)[:, None] / 40)
        ends = inner[:, [0, -1]] + [-_FAR, _FAR] * slopes
        scores = np.concatenate([[-2 - _FAR], _SCORES, [2 + _FAR]])
        knots = np.column_stack([ends[:, 0], inner, ends[:, 1]])
        return cls(first, knots, np.tile(scores, (len(knots), 1)))

    def __call__(self, points: Floats, back: bool = False) -> Floats:
        found = points.copy()
        for column, *pair in zip(found.T[self.first :], self.knots, self.images, strict=True):
            column[:] = np.interp(column, pair[back], pair[not back])
        return found

    def log_slope(self, points: Floats) -> Floats:
        logs, total = np.log(np.diff(self.images) / np.diff(self.knots)), np.zeros(len(points))
        for column, knots, own in zip(points.T[self.first :], self.knots, logs, strict=True):
            total += own[knots[1:-1].searchsorted(column)]
        return total

    @property
    def scales(self) -> Floats:
        """Of a step in each coordinate, per unit of its image."""
        return np.concatenate([np.ones(self.first), np.median(np.diff(self.knots), axis=1) * 2])
