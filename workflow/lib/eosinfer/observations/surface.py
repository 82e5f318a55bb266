"""A likelihood tabulated over mass and radius: a published grid, or smoothed samples."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import kernel
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.clusters import Cloud
from eosinfer.observations.density import Density, bilinear, estimate
from eosinfer.observations.likelihood import MASS_SHARES, Measurement, Offers, even_lots
from eosinfer.structure.pieces import QUANTITIES, RADIUS_KM
from eosinfer.structure.quadrature import (
    MASS,
    VALUE,
    WEIGHT,
    Bounds,
    Weighting,
    node_room,
    place_nodes,
)

_MOST_CELLS, _MOST_SKETCHED = 1200, 160  # along an axis
_REACH, _CELLS_PER_SIGMA = 6.5, 5.0  # for each component of samples


@kernel
def _along_curves(
    curves: tuple[Floats, Ints, Bounds, int],
    grid: tuple[Floats, Floats],
    weighting: Weighting,
    profile: bool,
    points: Floats,
    result: Floats,
) -> None:
    (pieces, spans, bounds, quantity), (values, frame) = curves, grid
    first_mass, first_radius, shear = frame[0], frame[1], frame[4]
    per_mass, per_radius = 1 / frame[2], 1 / frame[3]
    for eos in range(len(result)):
        own, total = pieces[spans[eos, 0] : spans[eos, 1]], 0.0
        for index in range(place_nodes(own, bounds, quantity, weighting, eos, points)):
            mass = points[MASS, index]
            radius = points[VALUE, index] - shear * mass
            x, y = (mass - first_mass) * per_mass, (radius - first_radius) * per_radius
            # The grid reaches half a cell beyond its outer points.
            value = bilinear(values, x, y) if -0.5 <= y <= values.shape[1] - 0.5 else 0.0
            total = max(total, value) if profile else total + value * points[WEIGHT, index]
        result[eos] = math.log(total) if total > 0 else -math.inf


@dataclass(frozen=True, eq=False, repr=False)
class Surface(Measurement):
    """`values` peak at 1. They lie on a regular grid in M and R − shear · M."""

    values: Floats
    origin: Floats
    spacing: Floats
    shear: float = 0.0
    quantity: ClassVar[int] = RADIUS_KM
    kind: ClassVar[str] = "mass and radius"

    @functools.cached_property
    def _frame(self) -> Floats:
        return np.array([*self.origin, *self.spacing, self.shear])

    @functools.cached_property
    def _steps(self) -> tuple[float, float]:
        """Panels of a third of the length over which the density changes, or of a cell."""
        slopes = [np.square(np.diff(self.values, axis=axis)).sum() + 1e-9 for axis in (0, 1)]
        cells = np.sqrt(np.square(self.values).sum() / np.array(slopes))
        mass_step, radius_step = self.spacing * np.clip(cells / 3, 1, 6)
        return 1 / (1 / mass_step + abs(self.shear) / radius_step), radius_step

    def log_likelihood(self, stars: Candidates) -> Floats:
        low, high = self.origin[0] + self.spacing[0] * np.array([-0.5, len(self.values) - 0.5])
        mass_step, radius_step = np.array(self._steps) / (4 if stars.profile else 1)
        curves, grid = stars.curves(self.quantity != RADIUS_KM), (self.values, self._frame)
        along = curves.pieces, curves.spans, (low, high, mass_step, radius_step), self.quantity
        points, result = np.empty((3, node_room(curves))), np.empty(len(curves))
        _along_curves(along, grid, stars.weighting, stars.profile, points, result)
        return result[:, None]

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        """By the probability outside the best contour touched, so a low mode is no misfit."""
        ordered = np.sort(self.values, axis=None)
        best = np.exp(self.log_likelihood(stars))
        return -2 * np.log(np.interp(best, ordered, np.cumsum(ordered) / ordered.sum())), 1.0

    def cautions(self, posterior: Candidates) -> list[str]:
        inner = np.zeros(self.values.shape)
        rim = max(2, self.values.shape[1] // 25)
        inner[:, rim:-rim] = self.values[:, rim:-rim]
        whole, within = (
            each.log_likelihood(posterior) for each in (self, replace(self, values=inner))
        )
        if np.mean(within < whole - math.log(2)) < 0.2:
            return []
        return [
            f"the posterior presses against the end of the radii that {self.names[0]} covers, "
            "so that edge shapes the result"
        ]

    def mass_points(self) -> list[tuple[str, Floats]]:
        below = np.cumsum(self.values.sum(axis=1))
        cells = np.interp(MASS_SHARES * below[-1], below, np.arange(len(below)) + 0.5)
        return [(self.names[0], self.origin[0] + self.spacing[0] * cells)]

    def offers(self, random: np.random.Generator) -> Offers:
        from scipy.ndimage import map_coordinates

        rows = len(self.values) * even_lots(max(512, len(self.values)), random) - 0.5
        masses = self.origin[0] + self.spacing[0] * rows

        def weigh(values: Floats) -> Floats:
            columns = (values[0] - self.shear * masses - self.origin[1]) / self.spacing[1]
            places = np.broadcast_arrays(rows, columns)
            found = map_coordinates(self.values, places, order=1, mode="nearest")
            return np.log(found * (columns >= -0.5) * (columns <= self.values.shape[1] - 0.5))

        return Offers(masses[None], weigh, QUANTITIES[self.quantity])

    def table_bytes(self) -> int:
        return self.values.nbytes

    def log_peaks(self) -> Floats:
        return -np.log([self.values.sum() * self.spacing.prod()])

    def sketches(self) -> list[dict[str, Any]]:
        ordered = np.sort(self.values, axis=None)[::-1]
        levels = ordered[np.searchsorted(np.cumsum(ordered) / ordered.sum(), [0.95, 0.68])]
        masses, radii = np.meshgrid(
            *(self.origin[k] + self.spacing[k] * np.arange(self.values.shape[k]) for k in (0, 1)),
            indexing="ij",
        )
        grids = {"masses": masses, "values": radii + self.shear * masses, "density": self.values}
        rows, columns = 1 + np.array(self.values.shape) // (_MOST_SKETCHED + 1)
        small = {key: grid[::rows, ::columns].astype(np.float32) for key, grid in grids.items()}
        shape = {"shape": "contours", "quantity": QUANTITIES[self.quantity], "name": self.names[0]}
        return [{**shape, "levels": levels, **small}]


def surface_from_samples(name: str, masses: Floats, radii: Floats, weights: Floats) -> Surface:
    cloud = Cloud.of([masses, radii], weights)
    covariance = np.cov(cloud.points.T, aweights=cloud.weights)
    tilt = float(covariance[0, 1] / max(covariance[0, 0], 1e-300))
    level = replace(cloud, points=cloud.points - cloud.points[:, :1] * [0, tilt])
    return tabulated(name, estimate(level), tilt)


def tabulated(name: str, density: Density, tilt: float = 0.0) -> Surface:
    """Of a density in M and R − tilt · M."""
    # The grid lies along the components, which need not lie along the line between them.
    clusters, shares = density.clusters, density.clusters.weights
    precisions = np.einsum("kij,kil->kjl", clusters.whiteners, clusters.whiteners)
    shear = -float(shares @ precisions[:, 0, 1] / (shares @ precisions[:, 1, 1]))
    forward = np.array([[1, 0], [-shear, 1]])
    means, spreads = clusters.means @ forward.T, np.linalg.norm(forward @ clusters.factors, axis=2)
    low, high = (means - _REACH * spreads).min(axis=0), (means + _REACH * spreads).max(axis=0)
    low[0] = max(low[0], 0.0)
    finest = 1 / np.linalg.norm(clusters.whiteners @ np.linalg.inv(forward), axis=1)
    finest = (finest / np.minimum(1, 10 * shares[:, None]) ** 0.5).min(axis=0)
    cells = np.minimum((high - low) / finest * _CELLS_PER_SIGMA + 1.5, _MOST_CELLS).astype(int)
    grid = np.array(np.meshgrid(*map(np.linspace, low, high, cells, strict=True), indexing="ij"))
    grid[1] += shear * grid[0]
    values = density(grid.reshape(2, -1)).reshape(cells)
    return Surface((name,), values / values.max(), low, (high - low) / (cells - 1), tilt + shear)
