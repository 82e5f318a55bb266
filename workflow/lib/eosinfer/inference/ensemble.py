"""The paper's sampler: emcee, with differential evolution and jumps between modes.

emcee's own moves accept or refuse in a Python loop, which costs more than solving the stars.
These update all walkers with array operations. emcee sees the ratio to the standard normal.
"""

from collections.abc import Iterator
from typing import Any

import emcee
import numpy as np

from eosinfer.arrays import Mask
from eosinfer.inference.walking import (
    Chains,
    Proposal,
    Target,
    Walkers,
    log_normal,
    steps_per_batch,
)


class MixtureMove(emcee.moves.Move):
    """Independent proposals from a fixed mixture, which carry walkers between modes."""

    def __init__(self, chains: Chains) -> None:
        self.chains = chains

    def propose(self, model: Any, state: Any) -> tuple[Any, Mask]:
        if state.coords is not self.chains.walkers.scores:  # another move came between
            self.chains.move_to(Walkers(state.coords, state.log_prob))
        accepted = self.chains.jump(steps_per_batch(self.chains.walkers))
        state.coords, state.log_prob = self.chains.walkers.scores, self.chains.walkers.log_ratios
        return state, accepted


class DifferentialMove(emcee.moves.Move):
    """Differential evolution (ter Braak 2006): each half steps along differences of the other."""

    def __init__(self, target: Target, random: np.random.Generator) -> None:
        self.target, self.random = target, random

    def propose(self, model: Any, state: Any) -> tuple[Any, Mask]:
        scores, ratios = state.coords, state.log_prob = state.coords.copy(), state.log_prob.copy()
        walkers, dimensions = scores.shape
        halves = self.random.permutation(walkers).reshape(2, -1)
        accepted = np.zeros(walkers, dtype=bool)
        for own, other in (halves, halves[::-1]):
            first = self.random.integers(len(other), size=len(own))
            second = (first + self.random.integers(1, len(other), size=len(own))) % len(other)
            scale = self.random.uniform(0.2, 1.7, (len(own), 1)) / dimensions**0.5
            points = scores[own] + scale * (scores[other[first]] - scores[other[second]])
            values = self.target.log_ratio(points)
            balance = values + log_normal(points) - ratios[own] - log_normal(scores[own])
            taken = balance > np.log(self.random.random(len(own)))
            scores[own[taken]], ratios[own[taken]] = points[taken], values[taken]
            accepted[own[taken]] = True
        return state, accepted


def walk(
    target: Target, start: Walkers, proposal: Proposal, random: np.random.Generator
) -> Iterator[Walkers]:
    moves = [
        (MixtureMove(Chains(target, start, proposal.mixture, random)), 1 - proposal.local_share),
        (DifferentialMove(target, random), proposal.local_share),
    ]
    sampler = emcee.EnsembleSampler(
        *start.scores.shape, target.log_ratio, moves=moves, vectorize=True
    )
    seeded = np.random.RandomState(random.integers(2**32)).get_state()
    first = emcee.State(start.scores, log_prob=start.log_ratios, random_state=seeded)
    for state in sampler.sample(first, iterations=None, store=False, skip_initial_state_check=True):
        yield Walkers(state.coords, state.log_prob)
