"""emcee moves that update all walkers with array operations.

emcee's own moves accept or refuse in a Python loop, which costs more than solving the stars.
"""

from collections.abc import Callable
from typing import Any

import emcee
import numpy as np

from eosinfer.arrays import Floats, Mask
from eosinfer.inference.mixture import Mixture

LogDensity = Callable[[Floats], Floats]


class MixtureMove(emcee.moves.Move):
    """Independent proposals from a fixed mixture, which carry walkers between modes.

    They do not depend on the state, so those of many steps are evaluated in one batch.
    """

    def __init__(self, log_density: LogDensity, mixture: Mixture, random: np.random.Generator):
        self.log_density, self.mixture, self.random = log_density, mixture, random
        self._ready: list[tuple[Floats, Floats, Floats]] = []
        self._known: tuple[Floats, Floats] = np.empty(0), np.empty(0)

    def _prepare(self, walkers: int) -> None:
        steps = max(1, 1024 // walkers)
        points = self.mixture.draw(steps * walkers, self.random)
        columns = points, self.log_density(points), self.mixture.log_density(points)
        self._ready = list(zip(*(np.split(each, steps) for each in columns), strict=True))

    def propose(self, model: Any, state: Any) -> tuple[Any, Mask]:
        if not self._ready:
            self._prepare(len(state.coords))
        points, values, proposal = self._ready.pop()
        coordinates, current = self._known
        if not np.array_equal(coordinates, state.coords):  # another move came between
            current = self.mixture.log_density(state.coords)
        balance = values - proposal - state.log_prob + current
        accepted = balance > np.log(self.random.random(len(points)))
        state.coords[accepted], state.log_prob[accepted] = points[accepted], values[accepted]
        self._known = state.coords.copy(), np.where(accepted, proposal, current)
        return state, accepted


class DifferentialMove(emcee.moves.Move):
    """Differential evolution (ter Braak 2006): each half steps along differences of the other."""

    def __init__(self, log_density: LogDensity, random: np.random.Generator):
        self.log_density, self.random = log_density, random

    def propose(self, model: Any, state: Any) -> tuple[Any, Mask]:
        walkers, dimensions = state.coords.shape
        halves = self.random.permutation(walkers).reshape(2, -1)
        accepted = np.zeros(walkers, dtype=bool)
        for own, other in (halves, halves[::-1]):
            first = self.random.integers(len(other), size=len(own))
            second = (first + self.random.integers(1, len(other), size=len(own))) % len(other)
            scale = self.random.uniform(0.2, 1.7, (len(own), 1)) / dimensions**0.5
            apart = state.coords[other[first]] - state.coords[other[second]]
            points = state.coords[own] + scale * apart
            values = self.log_density(points)
            taken = values - state.log_prob[own] > np.log(self.random.random(len(own)))
            state.coords[own[taken]], state.log_prob[own[taken]] = points[taken], values[taken]
            accepted[own[taken]] = True
        return state, accepted
