"""Stars with Gaussian errors on the mass, and on the radius or the moment of inertia."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats, Ints
from eosinfer.observations import gaussian_kernels as kernels
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Batched, Offers, even_lots, gaussian_points, two_piece
from eosinfer.structure.pieces import QUANTITIES
from eosinfer.structure.quadrature import node_room
from eosinfer.structure.tov import LANES

_OFFERS = 512
_REACH = 8.0  # σ of mass that are integrated on either side


@dataclass(frozen=True, eq=False, repr=False)
class GaussianStars(Batched):
    """Masses and radii. Errors are [star, (below, above)]."""

    masses: Floats
    values: Floats
    mass_errors: Floats
    value_errors: Floats
    correlations: Floats
    quantity: ClassVar[str] = "radius"
    kind: ClassVar[str] = "mass and radius"
    may_coincide: ClassVar[bool] = True

    @classmethod
    def create(
        cls,
        masses: ArrayLike,
        values: ArrayLike,
        mass_errors: ArrayLike,
        value_errors: ArrayLike,
        correlations: ArrayLike = 0.0,
        names: Sequence[str] | None = None,
    ) -> Self:
        """An error is one for all stars, one for each, or a pair for each."""
        count = np.size(masses)

        def each(given: ArrayLike) -> Floats:
            return np.full(count, given, dtype=float)

        def pairs(given: ArrayLike) -> Floats:
            return np.full(
                (count, 2), given if np.ndim(given) == 2 else each(given)[:, None], float
            )

        labels = names or [f"star {index + 1}" for index in range(count)]
        columns = each(masses), each(values), pairs(mass_errors), pairs(value_errors)
        return cls(tuple(labels), *columns, each(correlations))

    @functools.cached_property
    def _table(self) -> Floats:
        """As `gaussian_kernels` lays it out, padded to whole vectors."""
        residual = 1 / np.sqrt(1 - self.correlations**2)
        scales = [*(1 / self.mass_errors.T), *(1 / self.value_errors.T)]
        table = np.array([self.masses, self.values, *scales, self.correlations, residual])
        padded = np.arange(math.ceil(len(self.masses) / LANES) * LANES) % len(self.masses)
        return np.ascontiguousarray(table[:, padded])

    @functools.cached_property
    def _groups(self) -> tuple[Ints, Ints, Floats]:
        """Stars of like precision and mass share their nodes.

        Returns the stars in order of their groups, where each group starts, and its `Bounds`.
        """
        # A panel spans one conditional σ.
        errors = np.array([self.mass_errors, self.value_errors]).min(axis=2)
        steps = np.sqrt(1 - self.correlations**2) * errors
        octaves = np.floor(np.log2(steps[0])), np.floor(np.log2(steps[1]) / 2)
        place = np.floor(self.masses / (16 * 2 ** octaves[0]))
        labels = np.unique([*octaves, place], axis=1, return_inverse=True)[1].ravel()
        order = np.argsort(labels, kind="stable")
        starts = np.searchsorted(labels[order], np.arange(labels.max() + 2))
        lows = self.masses - _REACH * self.mass_errors[:, 0]
        highs = self.masses + _REACH * self.mass_errors[:, 1]
        least = np.minimum.reduceat(np.column_stack([lows, -highs, *steps])[order], starts[:-1])
        return order, starts, least * [1, -1, 1, 1]

    @functools.cached_property
    def _log_areas(self) -> Floats:
        return np.asarray(np.log(self.mass_errors.mean(1) * self.value_errors.mean(1)))

    def log_likelihood(self, stars: Candidates) -> Floats:
        curves, count = stars.curves(tides=self.quantity != "radius"), len(self.masses)
        if stars.profile and self.quantity == "radius":
            least = np.empty((len(curves), self._table.shape[1]))
            places = np.empty((np.diff(curves.spans).max(initial=0), least.shape[1]))
            kernels.closest_approach(curves.pieces, curves.spans, self._table, places, least)
            return least[:, :count] * -0.5
        (order, starts, bounds), result = self._groups, np.empty((len(curves), count))
        bounds = bounds / [1, 1, 16, 16] if stars.profile else bounds
        scratch = np.empty((kernels.NODE_FIELDS, node_room(curves)))
        kernels.integrate_stars(
            (curves.pieces, curves.spans, QUANTITIES.index(self.quantity)),
            (self._table, order, starts, bounds),
            stars.weighting,
            stars.profile,
            scratch,
            result,
        )
        return result if stars.profile else result + self._log_areas

    def mass_points(self) -> list[tuple[str, Floats]]:
        points = gaussian_points(self.masses, *self.mass_errors.T).T
        return list(zip(self.names, points, strict=True))

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        return -2 * self.log_likelihood(stars), 1.0

    def log_peaks(self) -> Floats:
        tilts = np.log1p(-(self.correlations**2)) / 2
        return np.asarray(-(math.log(2 * math.pi) + self._log_areas + tilts))

    def offers(self, random: np.random.Generator) -> Offers:
        scores, tilt = _REACH * (2 * even_lots(_OFFERS, random) - 1), self.correlations[0]

        def weigh(values: Floats) -> Floats:
            errors = np.where(values[0] < self.values[0], *self.value_errors[0])
            residuals = (values[0] - self.values[0]) / errors - tilt * scores
            return np.asarray(-(scores**2 + residuals**2 / (1 - tilt**2)) / 2 - np.log(errors))

        masses = two_piece(self.masses[0], self.mass_errors[0], scores)
        return Offers(masses[None], weigh, self.quantity)

    def sketches(self) -> list[dict[str, Any]]:
        shape = {"shape": "stars", "quantity": self.quantity, "names": list(self.names)}
        return [shape | self._columns()]


@dataclass(frozen=True, eq=False, repr=False)
class GaussianInertia(GaussianStars):
    """Masses and moments of inertia."""

    quantity: ClassVar[str] = "moment_of_inertia"
    kind: ClassVar[str] = "mass and moment of inertia"
