"""Metropolis–Hastings chains that propose from a mixture, anywhere in it or near by."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from eosinfer.arrays import Floats, Mask
from eosinfer.inference.product import Product

_BATCH = 1024  # independent proposals that are evaluated at once
_NEGLECTED = 0.12  # the share of the walkers that the mixture covers worst


class Target(Protocol):
    """A posterior on the unit cube, seen in standard normal scores, where it has no walls."""

    @property
    def dimensions(self) -> int: ...

    @property
    def splits(self) -> tuple[int, ...]:
        """The dimensions at which a block starts that hardly depends on those before it."""

    def log_ratio(self, scores: Floats) -> Floats:
        """ln of its density in the cube, which is its ratio to the standard normal one."""

    def approach(self) -> Target | None:
        """If it has hard limits, one that is level within them and falls steeply outside."""

    def why_nothing_fits(self, random: np.random.Generator) -> str: ...


def log_normal(scores: Floats) -> Floats:
    """Less its constant, which is left out everywhere."""
    return np.asarray(-0.5 * np.einsum("...j,...j->...", scores, scores))


@dataclass(frozen=True)
class Proposal:
    mixture: Product
    local_share: float
    step: float


@dataclass(frozen=True)
class Walkers:
    scores: Floats
    log_ratios: Floats


class Chains:
    """Independent chains on the standard normal density times the ratio to a `power`."""

    def __init__(
        self,
        target: Target,
        start: Walkers,
        mixture: Product,
        random: np.random.Generator,
        power: float = 1.0,
    ) -> None:
        self.target, self.mixture, self.random, self.power = target, mixture, random, power
        self._ready: list[tuple[Walkers, Floats]] = []
        self.move_to(start)

    def move_to(self, walkers: Walkers) -> None:
        self.walkers, self._weights = walkers, self._log_weights(walkers)

    def _log_density(self, at: Walkers) -> Floats:
        return self.power * at.log_ratios + log_normal(at.scores)

    def _log_weights(self, at: Walkers) -> Floats:
        return self._log_density(at) - self.mixture.log_density(at.scores)

    def _consider(self, offered: Walkers, weights: Floats) -> Mask:
        accepted = weights - self._weights > np.log(self.random.random(len(weights)))
        self._weights = np.where(accepted, weights, self._weights)
        self.walkers = Walkers(
            np.where(accepted[:, None], offered.scores, self.walkers.scores),
            np.where(accepted, offered.log_ratios, self.walkers.log_ratios),
        )
        return accepted

    def jump(self, steps_ahead: int = 1) -> Mask:
        """These proposals do not depend on the state, so those of many steps make one batch."""
        if not self._ready:
            points = self.mixture.draw(steps_ahead * len(self._weights), self.random)
            ratios = self.target.log_ratio(points)
            columns = points, ratios, self._log_weights(Walkers(points, ratios))
            parts = zip(*(np.split(each, steps_ahead) for each in columns), strict=True)
            self._ready = [(Walkers(x, ratio), weight) for x, ratio, weight in parts]
        return self._consider(*self._ready.pop())

    def creep(self, step: float) -> Mask:
        steps = np.minimum(step * np.exp(self.random.normal(0, 0.7, len(self._weights))), 0.99)
        points = self.mixture.near(self.walkers.scores, steps, self.random)
        offered = Walkers(points, self.target.log_ratio(points))
        return self._consider(offered, self._log_weights(offered))

    def stir(self, steps: int) -> None:
        """Plain random steps for the walkers that the mixture covers worst, as in a narrow mode.

        They may not leave the region that is covered so badly, which keeps the balance.
        """
        random, (scores, ratios) = self.random, map(np.copy, vars(self.walkers).values())
        least = np.quantile(self._weights, 1 - _NEGLECTED)
        own = np.flatnonzero(self._weights > least)
        for _ in range(steps if len(own) else 0):
            here = Walkers(scores[own], ratios[own])
            moving = random.random(here.scores.shape) < random.uniform(0.1, 1.2, (len(own), 1))
            scales = np.exp(random.uniform(-1, 0.8, len(own))) / np.sqrt(moving.sum(axis=1) + 1e-9)
            points = here.scores + scales[:, None] * moving * self.mixture.wander(len(own), random)
            offered = Walkers(points, self.target.log_ratio(points))
            gain = self._log_density(offered) - self._log_density(here)
            taken = (gain > np.log(random.random(len(own)))) & (self._log_weights(offered) > least)
            scores[own[taken]], ratios[own[taken]] = points[taken], offered.log_ratios[taken]
        self.move_to(Walkers(scores, ratios))


def steps_per_batch(walkers: Walkers) -> int:
    return max(1, _BATCH // len(walkers.scores))


def walk(
    target: Target, start: Walkers, proposal: Proposal, random: np.random.Generator
) -> Iterator[Walkers]:
    """The default sampler."""
    chains = Chains(target, start, proposal.mixture, random)
    while True:
        if random.random() < proposal.local_share:
            chains.creep(proposal.step)
        else:
            chains.jump(steps_per_batch(start))
        yield chains.walkers
