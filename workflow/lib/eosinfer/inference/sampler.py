"""emcee, run until it has converged."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import emcee
import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import ConvergenceError
from eosinfer.inference.convergence import Convergence, assess
from eosinfer.inference.mixture import Mixture
from eosinfer.inference.moves import DifferentialMove, MixtureMove
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.tempering import temper

Progress = Callable[[int, int], None]
"""Called with the steps done, and the steps that now seem needed."""

_WARM_UP_STEPS = 32
_MOST_REFITS = 4


@dataclass(frozen=True)
class Chain:
    """Scores[step, walker, parameter], with the proposal that was fitted to them."""

    scores: Floats
    log_densities: Floats
    convergence: Convergence
    mixture: Mixture

    def thinned(self) -> tuple[Floats, Floats]:
        """Scores[n, parameter] and log densities, about half an autocorrelation time apart."""
        stride = max(1, round(0.6 * self.convergence.autocorrelation_time))
        scores = self.scores[::stride].reshape(-1, self.scores.shape[2])
        return scores, self.log_densities[::stride].ravel()


def _ensemble(
    posterior: Posterior,
    mixture: Mixture,
    walkers: int,
    local_share: float,
    random: np.random.Generator,
) -> emcee.EnsembleSampler:
    moves = [
        (MixtureMove(posterior.log_density, mixture, random), 1 - local_share),
        (DifferentialMove(posterior.log_density, random), local_share),
    ]
    return emcee.EnsembleSampler(
        walkers, posterior.dimensions, posterior.log_density, moves=moves, vectorize=True
    )


def _refit(draws: Floats, components: int, random: np.random.Generator) -> Mixture:
    flat = draws.reshape(-1, draws.shape[-1])
    return Mixture.fit(flat[random.permutation(len(flat))[: 400 * components]], components, random)


def sample(
    posterior: Posterior, random: np.random.Generator, progress: Progress | None = None
) -> Chain:
    """Sample until the settings' criteria hold, or raise ConvergenceError with the reason.

    The mixture is refitted, and the chain begun anew, while it mixes slowly. The chain that is
    kept has one fixed proposal, so it is an ordinary Markov chain.
    """
    settings, dimensions = posterior.settings.sampler, posterior.dimensions
    walkers = max(settings.walkers, 4 * dimensions)
    draws = temper(posterior, max(walkers, 160 * dimensions), random)
    start = draws[random.choice(len(draws), walkers, replace=False)]
    seeded = np.random.RandomState(random.integers(2**32)).get_state()
    state = emcee.State(start, log_prob=posterior.log_density(start), random_state=seeded)
    done = 0

    def advance(sampler: emcee.EnsembleSampler, steps: float) -> None:
        nonlocal state, done
        total = min(done + math.ceil(steps), settings.max_steps)
        while done < total:
            count = min(total - done, 100)
            state = sampler.run_mcmc(state, count, skip_initial_state_check=True)
            done += count
            if progress:
                progress(done, total)

    sampler = _ensemble(posterior, _refit(draws, 4, random), walkers, 0.2, random)
    advance(sampler, min(_WARM_UP_STEPS, settings.max_steps // 2))
    mixture = _refit(np.vstack([draws, sampler.get_chain(flat=True)]), 6, random)
    sampler, refits = _ensemble(posterior, mixture, walkers, 0.15, random), 0
    advance(sampler, 3 * settings.autocorrelation_times)
    while True:
        convergence = assess(sampler.get_chain(), sampler.get_log_prob())
        shortfall = convergence.shortfall(settings)
        if shortfall is None:
            return Chain(sampler.get_chain(), sampler.get_log_prob(), convergence, mixture)
        if done >= settings.max_steps:
            raise ConvergenceError(
                f"no convergence in {done} steps: {shortfall}; raise sampler.max_steps"
            )
        steps = convergence.steps
        slow = not convergence.autocorrelation_time < 9 * 1.6**refits
        if slow and refits < _MOST_REFITS and done + 2 * steps < settings.max_steps:
            refits += 1
            mixture = _refit(sampler.get_chain(), 6 + 4 * refits, random)
            sampler = _ensemble(posterior, mixture, walkers, 0.15 + 0.1 * refits, random)
            advance(sampler, 1.5 * steps)
        else:
            missing = np.nan_to_num(1.1 * convergence.steps_needed(settings) - steps, nan=steps)
            advance(sampler, np.clip(missing, steps / 4, 2 * steps))
