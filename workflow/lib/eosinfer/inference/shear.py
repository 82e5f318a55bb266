"""A map that straightens curved ridges, so that few components cover them.

From each coordinate it takes a quadratic in those before it (after Parno & Marzouk 2018), which
keeps volumes. The quadratic is in a sigmoid of the scores: that is bounded, and nearly linear in
the cube, as the data's constraints often are.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import kernel

_SAMPLES_PER_TERM = 12.0  # effective ones
_REACH = 5  # a product is of coordinates that are at most this far apart
_KNEE = 2.5  # of the sigmoid x/√(knee + x²)


@functools.cache
def _terms(size: int) -> Ints:
    """Pairs of coordinates, in the order of the later one; −1 stands for the factor 1."""
    pairs = [(k, j) for k in range(size - 1) for j in (-1, *range(max(0, k - _REACH), k + 1))]
    return np.array([(-1, -1), *pairs])


@kernel
def _shift(points: Floats, terms: Ints, factors: Floats, back: bool, squashed: Floats) -> None:
    """Of points[dimension, n], in place. `squashed` has a last row of ones."""
    for k in range(len(points)):
        row, own = points[k], squashed[k]
        own[:] = 0.0
        for term in range(len(terms)):
            factor = factors[k, term]
            if factor != 0:
                first, second = squashed[terms[term, 0]], squashed[terms[term, 1]]
                for i in range(len(row)):
                    own[i] += factor * first[i] * second[i]
        for i in range(len(row)):
            plain = row[i] + own[i] if back else row[i]
            row[i] = plain if back else plain - own[i]
            own[i] = plain / math.sqrt(_KNEE + plain * plain)


@dataclass(frozen=True)
class Shear:
    factors: Floats
    """[coordinate, term]"""

    @classmethod
    def fit(cls, points: Floats, effective: float) -> Shear:
        """By least squares. A coordinate with more terms than the samples can fix is left as is."""
        rows, terms = points[:: 1 + len(points) // 5000].T.copy(), _terms(points.shape[1])
        squashed = np.vstack([rows / np.sqrt(_KNEE + rows**2), np.ones(rows.shape[1])])
        terms = terms[: max(1, int(effective / _SAMPLES_PER_TERM))]
        features = squashed[terms[:, 0]] * squashed[terms[:, 1]]
        gram, sums = (np.einsum("in,jn->ij", each, features) for each in (features, rows))
        gram[np.diag_indices(len(gram))] *= 1 + 1e-9
        factors = np.zeros((len(rows), len(_terms(len(rows)))))
        for k, own in enumerate(factors):
            if (count := (_terms(len(rows))[:, 0] < k).sum()) <= len(terms):
                own[:count] = np.linalg.solve(gram[:count, :count], sums[k, :count])
        return cls(factors)

    def __call__(self, points: Floats, back: bool = False) -> Floats:
        rows = points.T.copy()
        _shift(rows, _terms(len(rows)), self.factors, back, np.ones((len(rows) + 1, len(points))))
        return np.ascontiguousarray(rows.T)
