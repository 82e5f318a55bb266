"""A merger's masses and tidal deformabilities, from its posterior samples.

The chirp mass is fixed at its mean. What remains is a density in (q, Λ₁, Λ₂), integrated over
the mass ratio q = m₂/m₁ and averaged over the branches that hold each mass.
"""

import functools
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, kernel
from eosinfer.observations.base import Candidates, Observation
from eosinfer.observations.density import smooth
from eosinfer.observations.surface import bilinear, cell_of
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.pieces import DEFORMABILITY, HIGH_MASS, LOW_MASS, locate_mass, quantity_at

_MOST_CELLS = 200
_RATIO_NODES = 64
_MOST_BRANCHES = 4


@helper
def _deformabilities(pieces: Floats, mass: float, found: Floats) -> int:
    count = 0
    for index in range(len(pieces)):
        if pieces[index, LOW_MASS] < mass <= pieces[index, HIGH_MASS] and count < len(found):
            piece = pieces[index]
            found[count] = quantity_at(piece, locate_mass(piece, mass), DEFORMABILITY)
            count += 1
    return count


@kernel
def _over_mass_ratio(
    all_pieces: Floats,
    spans: Ints,
    nodes: Floats,
    values: Floats,
    frame: Floats,
    profile: bool,
    found: Floats,
    result: Floats,
) -> None:
    for eos in range(len(result)):
        pieces, total = all_pieces[spans[eos, 0] : spans[eos, 1]], 0.0
        for node in range(len(nodes)):
            firsts = _deformabilities(pieces, nodes[node, 0], found[0])
            seconds = _deformabilities(pieces, nodes[node, 1], found[1])
            layer, share = cell_of(nodes[node, 2], len(values))
            for first in range(firsts):
                for second in range(seconds):
                    x = (found[0, first] - frame[0, 1]) / frame[1, 1]
                    y = (found[1, second] - frame[0, 2]) / frame[1, 2]
                    value = (1 - share) * bilinear(values[layer], x, y)
                    value += share * bilinear(values[layer + 1], x, y)
                    weight = nodes[node, 3] / (firsts * seconds)
                    total = max(total, value) if profile else total + value * weight
        result[eos] = math.log(total) if total > 0 else -math.inf


def component_masses(chirp_mass: float | Floats, ratio: Floats) -> tuple[Floats, Floats]:
    heavier = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6
    return heavier, heavier * ratio


@dataclass(frozen=True, eq=False)
class Merger(Observation):
    """`values` peak at 1, on a regular grid in (q, Λ₁, Λ₂)."""

    chirp_mass: float
    values: Floats
    origin: Floats
    spacing: Floats
    needs_tides: ClassVar[bool] = True
    stars_each: ClassVar[int] = 2

    @functools.cached_property
    def _nodes(self) -> Floats:
        """m₁, m₂, place on the grid and weight, by the midpoint rule in q."""
        width = len(self.values) / _RATIO_NODES
        places = (np.arange(_RATIO_NODES) + 0.5) * width - 0.5
        masses = component_masses(self.chirp_mass, self.origin[0] + self.spacing[0] * places)
        return np.column_stack([*masses, places, np.full(_RATIO_NODES, width * self.spacing[0])])

    def log_likelihood(self, batch: Candidates, settings: LikelihoodSettings) -> Floats:
        curves, nodes, profile = batch.curves, self._nodes, settings.kind == "profile"
        if not profile:
            low, high = settings.mass_range
            nodes = nodes[(nodes[:, 1] >= low) & (nodes[:, 0] <= high)]
        frame = np.array([self.origin, self.spacing])
        found, result = np.empty((2, _MOST_BRANCHES)), np.empty(len(curves))
        _over_mass_ratio(
            curves.pieces, curves.spans, nodes, self.values, frame, profile, found, result
        )
        return result[:, None]

    def log_peak(self) -> float:
        return -math.log(self.values.sum() * self.spacing.prod())


def merger_from_samples(name: str, masses: Floats, lambdas: Floats, weights: Floats) -> Merger:
    """From masses[2, n] and lambdas[2, n], in either order of the two stars."""
    weights, swapped = weights / weights.sum(), masses[0] < masses[1]
    chirp_mass = float(weights @ (masses.prod(axis=0) ** 0.6 / masses.sum(axis=0) ** 0.2))
    points = np.column_stack([masses.min(axis=0) / masses.max(axis=0), *lambdas])
    points[swapped, 1:] = points[swapped, :0:-1]
    grid = smooth(points, weights, [(0.01, 1.0), (0.0, np.inf), (0.0, np.inf)], _MOST_CELLS)
    return Merger((name,), chirp_mass, grid.values / grid.values.max(), grid.origin, grid.spacing)
