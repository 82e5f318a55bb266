"""A mass alone, which bounds the maximum mass from below."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import kernel
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.checks import Errors, StarMass
from eosinfer.observations.entries import Entry, Sources
from eosinfer.observations.likelihood import Measurement, gaussian_points


@kernel
def normal_cdf(values: Floats, result: Floats) -> None:
    """Φ of each value, without the wait for scipy.special."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            result[row, column] = 0.5 * math.erfc(-values[row, column] / math.sqrt(2))


@dataclass(frozen=True, eq=False, repr=False)
class MassAlone(Measurement):
    mass: float
    errors: tuple[float, float]
    may_coincide: ClassVar[bool] = True

    def _score(self, masses: Floats) -> Floats:
        return (masses - self.mass) / np.where(masses < self.mass, *self.errors)

    def log_likelihood(self, stars: Candidates) -> Floats:
        heaviest = np.nan_to_num(stars.curves().max_mass)[:, None]
        if stars.profile:
            return -0.5 * np.minimum(self._score(heaviest), 0) ** 2
        # The stable branches together hold every mass up to the greatest.
        values, low, high, reach, _ = stars.weighting
        heaviest = np.minimum(heaviest, reach[:, None])
        edges = np.linspace(low, high, max(2, values.shape[1]))
        shares = self._score(np.minimum(edges, heaviest))
        normal_cdf(shares, shares)
        means = (values[:, 1:] + values[:, :-1]) / 2 if values.shape[1] > 1 else values
        total = (np.diff(shares) * means).sum(axis=1, keepdims=True)
        return np.asarray(np.log(total) - self.log_peaks())

    def mass_points(self) -> list[tuple[str, Floats]]:
        return [(self.names[0], gaussian_points(self.mass, *self.errors))]

    def log_peaks(self) -> Floats:
        return -np.log([math.sqrt(2 * math.pi) * sum(self.errors) / 2])

    def sketches(self) -> list[dict[str, Any]]:
        limits = [self.mass - self.errors[0], self.mass + self.errors[1]]
        return [{"shape": "mass", "name": self.names[0], "masses": limits}]


class MassEntry(Entry):
    mass: StarMass
    mass_error: Errors

    def build(self, sources: Sources) -> MassAlone:
        if max(self.mass_error) >= self.mass:
            raise InputError("mass_error exceeds the mass; is it in per cent?")
        return MassAlone((self.name,), self.mass, self.mass_error)
