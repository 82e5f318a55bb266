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
from eosinfer.observations.base import Candidates, Observation, mass_window
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.quadrature import nodes_along
from eosinfer.structure.tov import LANES

_REACH = 8.0  # σ of mass that are integrated on either side


@dataclass(frozen=True)
class _Group:
    """Stars of like precision and mass, which share their nodes."""

    members: Ints
    table: Floats
    window: tuple[float, float]
    steps: tuple[float, float]


@dataclass(frozen=True, eq=False)
class GaussianStars(Observation):
    """Masses and radii. Errors are [star, (below, above)]."""

    masses: Floats
    values: Floats
    mass_errors: Floats
    value_errors: Floats
    correlations: Floats
    quantity: ClassVar[str] = "radius"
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

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(part._columns() for part in parts), strict=True)
        names = tuple(name for part in parts for name in part.names)
        return cls(names, *map(np.concatenate, columns))

    def _columns(self) -> tuple[Floats, ...]:
        return self.masses, self.values, self.mass_errors, self.value_errors, self.correlations

    def _padded_table(self, members: Ints) -> Floats:
        residual = 1 / np.sqrt(1 - self.correlations**2)
        scales = [
            *(1 / self.mass_errors.T),
            *(1 / self.value_errors.T),
            self.correlations,
            residual,
        ]
        padded = np.resize(members, math.ceil(len(members) / LANES) * LANES)
        return np.ascontiguousarray(np.array([self.masses, self.values, *scales])[:, padded])

    @functools.cached_property
    def _table(self) -> Floats:
        return self._padded_table(np.arange(len(self.masses)))

    @functools.cached_property
    def _groups(self) -> list[_Group]:
        # A panel spans one conditional σ; a sixth where unequal errors put a step in the density.
        unequal = (np.ptp(self.mass_errors, axis=1) > 0) | (np.ptp(self.value_errors, axis=1) > 0)
        share = np.sqrt(1 - self.correlations**2) / np.where(unequal, 6, 1)
        steps = share[:, None] * np.column_stack(
            [self.mass_errors.min(1), self.value_errors.min(1)]
        )
        lows = self.masses - _REACH * self.mass_errors[:, 0]
        highs = self.masses + _REACH * self.mass_errors[:, 1]
        octave = np.floor(np.log2(self.mass_errors.max(1)))
        place = np.floor(self.masses / (64 * 2**octave))
        keys = np.column_stack([octave, place, np.floor(np.log2(steps) / 2)])
        labels = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        groups = []
        for label in range(labels.max() + 1):
            members = np.flatnonzero(labels == label)
            window = lows[members].min(), highs[members].max()
            mass_step, value_step = steps[members].min(axis=0)
            groups.append(
                _Group(members, self._padded_table(members), window, (mass_step, value_step))
            )
        return groups

    @functools.cached_property
    def _log_areas(self) -> Floats:
        return np.asarray(np.log(self.mass_errors.mean(1) * self.value_errors.mean(1)))

    def log_likelihood(self, batch: Candidates, settings: LikelihoodSettings) -> Floats:
        curves, count = batch.curves, len(self.masses)
        if settings.kind == "profile" and self.quantity == "radius":
            least = np.empty((len(curves), self._table.shape[1]))
            places = np.empty((np.diff(curves.spans).max(initial=0), least.shape[1]))
            kernels.closest_approach(curves.pieces, curves.spans, self._table, places, least)
            return least[:, :count] * -0.5
        result = np.empty((len(curves), count))
        fineness = 1 / 16 if settings.kind == "profile" else 1.0
        for group in self._groups:
            steps = (fineness * group.steps[0], fineness * group.steps[1])
            nodes = nodes_along(curves, mass_window(*group.window, settings), steps, self.quantity)
            shape, size = (len(curves), group.table.shape[1]), len(group.members)
            least, total = np.full(shape, np.inf), np.zeros(shape)
            kernels.integrate_stars(nodes.points, nodes.offsets, group.table, least, total)
            values = least[:, :size] * -0.5
            if settings.kind == "marginal":
                values += np.log(total[:, :size] + 1e-300) + self._log_areas[group.members]
            result[:, group.members] = values
        return result

    def log_peak(self) -> float:
        tilts = np.log1p(-(self.correlations**2)) / 2
        return -float(np.sum(math.log(2 * math.pi) + self._log_areas + tilts))

    def fingerprints(self) -> list[bytes]:
        return [self.quantity.encode() + row.tobytes() for row in np.column_stack(self._columns())]

    def sketches(self) -> list[dict[str, Any]]:
        if self.quantity != "radius":
            return []
        errors = {"mass_errors": self.mass_errors, "radius_errors": self.value_errors}
        points = {"names": list(self.names), "masses": self.masses, "radii": self.values}
        return [{"shape": "stars", **points, **errors}]


@dataclass(frozen=True, eq=False)
class GaussianInertia(GaussianStars):
    """Masses and moments of inertia."""

    quantity: ClassVar[str] = "moment_of_inertia"
    needs_tides: ClassVar[bool] = True
