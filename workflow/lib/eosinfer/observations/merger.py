"""A merger's masses and tidal deformabilities, from its posterior samples.

The chirp mass is fixed at its mean. What remains is a density in (q, Λ₁, Λ₂), integrated over
the mass ratio q = m₂/m₁ and averaged over the branches that hold each mass.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import inlined, kernel
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.density import smooth
from eosinfer.observations.likelihood import Measurement
from eosinfer.observations.surface import bilinear, cell_of
from eosinfer.structure.pieces import DEFORMABILITY, HIGH_MASS, LOW_MASS, locate_mass, quantity_at
from eosinfer.structure.quadrature import Weighting, weight_at

_MOST_CELLS = 200
_RATIO_NODES = 64
_MOST_BRANCHES = 4


@inlined
def _deformabilities(pieces: Floats, mass: float, found: Floats) -> int:
    count = 0
    for index in range(len(pieces)):
        if pieces[index, LOW_MASS] < mass <= pieces[index, HIGH_MASS] and count < len(found):
            piece = pieces[index]
            found[count] = quantity_at(piece, locate_mass(piece, mass), DEFORMABILITY)
            count += 1
    return count


@inlined
def _holding(pieces: Floats, low: float, high: float) -> tuple[int, int]:
    """The run of pieces from the first to the last that holds one of these masses."""
    first, last = 0, len(pieces)
    while first < last and pieces[first, HIGH_MASS] < low:
        first += 1
    while first < last and pieces[last - 1, LOW_MASS] > high:
        last -= 1
    return first, last


@kernel
def _over_mass_ratio(
    curves: tuple[Floats, Ints],
    nodes: Floats,
    grid: tuple[Floats, Floats, Floats],
    weighting: Weighting,
    profile: bool,
    found: Floats,
    result: Floats,
) -> None:
    (all_pieces, spans), (values, origin, spacing) = curves, grid
    for eos in range(len(result)):
        pieces, total = all_pieces[spans[eos, 0] : spans[eos, 1]], 0.0
        heavier = _holding(pieces, nodes[-1, 0], nodes[0, 0])
        lighter = _holding(pieces, nodes[0, 1], nodes[-1, 1])
        for node in range(len(nodes)):
            first_mass, second_mass = nodes[node, 0], nodes[node, 1]
            if second_mass < weighting.low or first_mass > weighting.reach[eos]:
                continue
            firsts = _deformabilities(pieces[heavier[0] : heavier[1]], first_mass, found[0])
            seconds = _deformabilities(pieces[lighter[0] : lighter[1]], second_mass, found[1])
            layer, share = cell_of(nodes[node, 2], len(values))
            weight = weight_at(weighting, eos, first_mass) * weight_at(weighting, eos, second_mass)
            weight *= nodes[node, 3] / (firsts * seconds)
            for first in range(firsts):
                for second in range(seconds):
                    x = (found[0, first] - origin[1]) / spacing[1]
                    y = (found[1, second] - origin[2]) / spacing[2]
                    value = (1 - share) * bilinear(values[layer], x, y)
                    value += share * bilinear(values[layer + 1], x, y)
                    total = max(total, value) if profile else total + value * weight
        result[eos] = math.log(total) if total > 0 else -math.inf


def component_masses(chirp_mass: float | Floats, ratio: Floats) -> tuple[Floats, Floats]:
    heavier = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6
    return heavier, heavier * ratio


@dataclass(frozen=True, eq=False, repr=False)
class Merger(Measurement):
    """`values` peak at 1, on a regular grid in (q, Λ₁, Λ₂)."""

    chirp_mass: float
    values: Floats
    origin: Floats
    spacing: Floats

    @functools.cached_property
    def _nodes(self) -> Floats:
        """m₁, m₂, place on the grid and weight, by the midpoint rule in q."""
        width = len(self.values) / _RATIO_NODES
        places = (np.arange(_RATIO_NODES) + 0.5) * width - 0.5
        masses = component_masses(self.chirp_mass, self.origin[0] + self.spacing[0] * places)
        return np.column_stack([*masses, places, np.full(_RATIO_NODES, width * self.spacing[0])])

    def log_likelihood(self, stars: Candidates) -> Floats:
        curves, grid = stars.curves(tides=True), (self.values, self.origin, self.spacing)
        scratch = np.empty((2, _MOST_BRANCHES)), (result := np.empty(len(curves)))
        _over_mass_ratio(
            (curves.pieces, curves.spans),
            self._nodes,
            grid,
            stars.weighting,
            stars.profile,
            *scratch,
        )
        return result[:, None]

    def mass_points(self) -> list[tuple[str, Floats]]:
        return []

    def log_peaks(self) -> Floats:
        return -np.log([self.values.sum() * self.spacing.prod()])


def merger_from_samples(name: str, masses: Floats, lambdas: Floats, weights: Floats) -> Merger:
    """From masses[2, n] and lambdas[2, n], in either order of the two stars."""
    weights, swapped = weights / weights.sum(), masses[0] < masses[1]
    chirp_mass = float(weights @ (masses.prod(axis=0) ** 0.6 / masses.sum(axis=0) ** 0.2))
    points = np.column_stack([masses.min(axis=0) / masses.max(axis=0), *lambdas])
    points[swapped, 1:] = points[swapped, :0:-1]
    grid = smooth(points, weights, [(0.01, 1.0), (0.0, np.inf), (0.0, np.inf)], _MOST_CELLS)
    return Merger((name,), chirp_mass, grid.values / grid.values.max(), grid.origin, grid.spacing)
