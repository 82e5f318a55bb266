"""From the unit cube to the posterior, by waste-free sequential Monte Carlo (Dau & Chopin 2022).

A population that starts everywhere finds every mode, so the chain that follows needs no guess.
On the way the proposal learns the posterior's shape.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.product import Product
from eosinfer.inference.walking import Chains, Proposal, Target, Walkers, log_normal
from eosinfer.observations.clusters import effective_count
from eosinfer.observations.likelihood import even_picks

_CHAINS, _FIRST_POPULATION = 320, 750
_MOST_DRAWS, _MOST_STAGES, _MOST_SWEEPS = 1_000_000, 300, 40
_REFINEMENTS = 3
_RARE, _MANY = 0.01, 10
_TILT = 0.25  # the power of posterior/mixture by which a draw counts


@dataclass(frozen=True)
class Particles:
    """Draws that are not independent. The last ones are the ends of separate chains."""

    walkers: Walkers
    effective: float
    proposal: Proposal

    def __add__(self, later: Particles) -> Particles:
        scores = np.vstack([self.walkers.scores, later.walkers.scores])
        walkers = Walkers(scores, np.append(self.walkers.log_ratios, later.walkers.log_ratios))
        return Particles(walkers, self.effective + later.effective, later.proposal)


def _least_population(target: Target) -> int:
    return 40 + 4 * target.dimensions


def _first_population(target: Target, random: np.random.Generator) -> Walkers | None:
    """Points of the cube where the posterior is not 0. Few are enough to grow from.

    None if they are rare, and the target can be approached instead.
    """
    size, least = _FIRST_POPULATION, _least_population(target)
    scores, ratios, tried = np.empty((0, target.dimensions)), np.empty(0), 0
    while len(ratios) < size * min(1, 20 * size / (tried + 1)) or len(ratios) < least:
        if tried > 10 * size and len(ratios) < _RARE * tried and target.approach():
            return None
        if tried > _MOST_DRAWS or (tried > _MOST_DRAWS / 5 and len(ratios) == 0):
            raise InputError(target.why_nothing_fits(random))
        batch = random.standard_normal((_CHAINS, target.dimensions))
        values = target.log_ratio(batch)
        kept, tried = np.isfinite(values), tried + _CHAINS
        scores, ratios = np.vstack([scores, batch[kept]]), np.append(ratios, values[kept])
    return Walkers(scores, ratios)


def _next_increment(ratios: Floats, most: float) -> float:
    """The rise in the power that leaves half of the population effective, by bisection in log."""
    centred, low, high = ratios - ratios.max(), 1e-14, most
    if effective_count(np.exp(most * centred)) >= len(ratios) / 2:
        return most
    for _ in range(12):
        middle = (low * high) ** 0.5
        enough = effective_count(np.exp(middle * centred)) >= len(ratios) / 2
        low, high = (middle, high) if enough else (low, middle)
    return low


def _resampled(
    walkers: Walkers, weights: Floats, size: int, random: np.random.Generator
) -> Walkers:
    chosen = even_picks(weights, size, random)
    return Walkers(walkers.scores[chosen], walkers.log_ratios[chosen])


def _spread(chains: Chains, step: float, distance: float, stirred: int = 0) -> Particles:
    """Run until the chains have gone `distance`, where an accepted jump is 1. Keep every step."""
    visited, gone, jumps, local_share = [], 0.0, [], 0.5
    for sweep in range(math.ceil(_MOST_SWEEPS * distance)):
        if int((sweep + 1) * local_share) > int(sweep * local_share):
            accepted = chains.creep(step).mean()
            gone, step = gone + accepted * step**2, min(0.7, step * math.exp(2 * (accepted - 0.3)))
        else:
            jumps.append(chains.jump().mean())
            gone += jumps[-1]
            local_share = float(np.clip(0.9 - 1.5 * np.mean(jumps), 0.15, 0.7))
        if sweep < stirred:
            chains.stir(2 + chains.target.dimensions // 2)
        visited.append(chains.walkers)
        if gone >= distance:
            break
    scores = np.vstack([each.scores for each in visited])
    walkers = Walkers(scores, np.concatenate([each.log_ratios for each in visited]))
    return Particles(walkers, _CHAINS * (0.5 + gone), Proposal(chains.mixture, local_share, step))


@dataclass(frozen=True)
class Halves:
    """Two populations that each move by the other's mixture.

    One that was fitted to their own draws would overrate the very points where they are. They
    would leave those too readily, and a minor mode would drain away.
    """

    walkers: list[Walkers]
    effective: float
    """Of each."""
    step: float = 0.5

    def moved(
        self,
        target: Target,
        gains: list[Floats],
        random: np.random.Generator,
        power: float = 1.0,
        distance: float = 1.0,
    ) -> tuple[Halves, Particles]:
        """To a density whose logarithm is higher by `gains` at the draws; apart, and joined."""
        pairs = [
            (x, np.exp(gain - gain.max())) for x, gain in zip(self.walkers, gains, strict=True)
        ]
        shaping = (_resampled(*pair, min(len(pair[1]), 3000), random) for pair in pairs)
        mixtures = [
            Product.fit(x.scores, target.splits, 0.6 * self.effective, random, rounds=5)
            for x in shaping
        ]
        starts = [_resampled(*pair, _CHAINS, random) for pair in pairs]
        first, second = (
            _spread(Chains(target, start, mixture, random, power), self.step, distance, stirred=3)
            for start, mixture in zip(starts, mixtures[::-1], strict=True)
        )
        halves = Halves([first.walkers, second.walkers], first.effective, second.proposal.step)
        return halves, first + second


def _first_halves(target: Target, random: np.random.Generator) -> Halves:
    if (first := _first_population(target, random)) and (
        second := _first_population(target, random)
    ):
        return Halves([first, second], float(len(first.scores)))
    guide = target.approach()
    assert guide is not None
    near, inside = temper(guide, random)[0], list[Walkers]()
    for half in near.walkers:
        kept = np.isfinite(ratios := target.log_ratio(half.scores))
        if len(np.unique(half.scores[kept, 0])) < _least_population(target) / 4:
            raise InputError(target.why_nothing_fits(random))
        inside.append(Walkers(half.scores[kept], ratios[kept]))
    return Halves(inside, max(near.effective * kept.mean(), _least_population(target)), near.step)


def temper(target: Target, random: np.random.Generator) -> tuple[Halves, Particles]:
    halves, left = _first_halves(target, random), 1.0
    for stage in range(_MOST_STAGES):
        ratios = [half.log_ratios for half in halves.walkers]
        rise = left if stage == _MOST_STAGES - 1 else _next_increment(np.concatenate(ratios), left)
        left -= rise
        gains = [rise * (each - each.max()) for each in ratios]
        halves, particles = halves.moved(target, gains, random, 1 - left)
        if left == 0:
            break
    return halves, particles


def refitted(target: Target, particles: Particles, random: np.random.Generator) -> Particles:
    """Draws that the old mixture covered badly count for more, since chains get stuck at those."""
    walkers, proposal = particles.walkers, particles.proposal
    size = len(walkers.scores)
    some = _resampled(walkers, np.ones(size), min(size, 60_000), random)
    logs = some.log_ratios + log_normal(some.scores) - proposal.mixture.log_density(some.scores)
    weights = np.exp(_TILT * np.clip(logs - np.median(logs), 0, 6))
    shaping = _resampled(some, weights, int(min(size, 20_000, 2 * particles.effective)), random)
    # Among many parameters a close fit follows the noise of the draws, and leaves holes.
    wary = min([*target.splits, target.dimensions]) >= _MANY
    mixture = Product.fit(shaping.scores, target.splits, particles.effective, random, wary=wary)
    return replace(particles, proposal=replace(proposal, mixture=mixture))


def refined(target: Target, particles: Particles, random: np.random.Generator) -> Particles:
    """With more draws, and a proposal that is fitted to them all. Hard posteriors get more."""
    for turn in range(_REFINEMENTS):
        particles = refitted(target, particles, random)
        pool, proposal = particles.walkers, particles.proposal
        ends = Walkers(pool.scores[-_CHAINS:], pool.log_ratios[-_CHAINS:])
        particles += _spread(Chains(target, ends, proposal.mixture, random), proposal.step, 3.0)
        if particles.proposal.local_share <= 0.15 + 0.15 * turn:
            break
    return refitted(target, particles, random)
