"""A proposal for parameters that fall into blocks which hardly depend on each other.

One mixture would need a component for each pairing of the blocks' own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.mixture import Mixture
from eosinfer.inference.shear import Shear
from eosinfer.inference.stretch import Stretch

_FIRST_SHARE, _FRESH_SHARE = 0.65, 0.6


@dataclass(frozen=True)
class Product:
    """With the methods of a `Mixture`. It has one for each block of the sheared scores."""

    stretch: Stretch
    shear: Shear
    parts: tuple[Mixture, ...]

    @classmethod
    def fit(
        cls,
        points: Floats,
        splits: Sequence[int],
        effective: float,
        random: np.random.Generator,
        rounds: int = 10,
        wary: bool = False,
    ) -> Product:
        """`splits` are the columns at which a new block starts."""
        stretch = Stretch.fit(points, min([*splits, points.shape[1]]))
        shear = Shear.fit(points := stretch(points), effective / (16 if wary else 1))
        blocks = np.split(shear(points), splits, axis=1)
        return cls(
            stretch,
            shear,
            tuple(Mixture.fit(each, effective, random, rounds, wary) for each in blocks),
        )

    def _paired(self, points: Floats) -> list[tuple[Mixture, Floats]]:
        splits = np.cumsum([part.means.shape[1] for part in self.parts[:-1]], dtype=int)
        return list(
            zip(self.parts, np.split(self.shear(self.stretch(points)), splits, axis=1), strict=True)
        )

    def log_density(self, points: Floats) -> Floats:
        logs = (part.log_density(own) for part, own in self._paired(points))
        return np.asarray(sum(logs, self.stretch.log_slope(points)))

    def _joined(self, blocks: Sequence[Floats]) -> Floats:
        return self.stretch(self.shear(np.hstack(blocks), back=True), back=True)

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        return self._joined([part.draw(count, random) for part in self.parts])

    def wander(self, count: int, random: np.random.Generator) -> Floats:
        return np.hstack([part.wander(count, random) for part in self.parts]) * self.stretch.scales

    def near(self, points: Floats, steps: Floats, random: np.random.Generator) -> Floats:
        """With several blocks one moves, often to a fresh draw, so that none holds up another."""
        blocks, several = [own for _, own in self._paired(points)], len(self.parts) > 1
        moving = 0
        if several and random.random() > _FIRST_SHARE:
            moving = int(random.integers(1, len(blocks)))
        part, fresh = self.parts[moving], several and random.random() < _FRESH_SHARE
        blocks[moving] = (
            part.draw(len(points), random) if fresh else part.near(blocks[moving], steps, random)
        )
        return self._joined(blocks)
