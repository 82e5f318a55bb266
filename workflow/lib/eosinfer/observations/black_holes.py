"""A neutron star that merges with a black hole: the samples of its mass and Λ.

The black hole's mass says nothing of the EoS, so it is left as the samples have it.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.clusters import Cloud
from eosinfer.observations.density import estimate
from eosinfer.observations.surface import Surface
from eosinfer.structure.pieces import DEFORMABILITY

_CELLS, _REACH = (160, 600), 0.15  # the second lies beyond the samples, in units of their range


@dataclass(frozen=True, eq=False, repr=False)
class TidalSurface(Surface):
    quantity: ClassVar[int] = DEFORMABILITY
    kind: ClassVar[str] = "mass and Λ"

    def other_density(self) -> float:
        """A second black hole has Λ = 0."""
        return float(self.values[:, 0].sum() / (self.values.sum() * self.spacing[1]))

    def cautions(self, posterior: Candidates) -> list[str]:
        return []


def companion_from_samples(
    name: str, masses: Floats, lambdas: Floats, weights: Floats
) -> TidalSurface:
    """Real stars lie close to the wall at Λ = 0. Samples with either sign have no wall."""
    signs = np.random.default_rng(0).choice([-1, 1], len(lambdas))
    cloud = Cloud.of([masses, lambdas * signs], weights)
    low, high = cloud.points[:, 0].min(), abs(cloud.points).max(axis=0)
    margin = _REACH * (high[0] - low)
    spacing = np.array([high[0] - low + 2 * margin, (1 + _REACH) * high[1]]) / _CELLS
    origin = np.array([low - margin, 0]) + spacing / 2
    grid = (origin + spacing * np.indices(_CELLS).reshape(2, -1).T).T
    density = estimate(cloud)
    values = (density(grid) + density(grid * [[1], [-1]])).reshape(_CELLS)
    return TidalSurface((name,), values / values.max(), origin, spacing)
