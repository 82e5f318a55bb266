"""From a posterior on the unit cube to draws that have converged."""

import itertools
import math
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import ConvergenceError
from eosinfer.inference.convergence import Convergence, assess
from eosinfer.inference.product import Product
from eosinfer.inference.tempering import Particles, refined, refitted, temper
from eosinfer.inference.walking import Target, Walkers, log_normal
from eosinfer.settings.fit import SAMPLERS, SamplerSettings

Progress = Callable[[int, int], None]
"""Called with the steps done, and the steps that now seem needed."""

_LONG, _GROWTH = 1000, 1.5  # steps; and of the autocorrelation time, between two checks


@dataclass(frozen=True)
class Draws:
    """Of equal weight, half an autocorrelation time apart, in rows of one from each walker."""

    scores: Floats
    log_ratios: Floats
    convergence: Convergence
    mixture: Product
    """The proposal that was fitted to the posterior."""

    @property
    def effective_samples(self) -> float:
        return self.convergence.effective_after_thinning(len(self.scores))


def _thinned(scores: Floats, ratios: Floats, stride: int) -> Walkers:
    return Walkers(scores[::stride].reshape(-1, scores.shape[2]), ratios[::stride].ravel())


def sample(
    target: Target,
    settings: SamplerSettings,
    random: np.random.Generator,
    progress: Progress | None = None,
) -> Draws:
    """Sample until the settings' criteria hold, or raise ConvergenceError with the reason.

    The mixture is refitted, and the chain begun anew, while most of the work is yet to come. The
    chain that is kept has one fixed proposal, so it is an ordinary Markov chain.
    """
    walk, particles = pkgutil.resolve_name(SAMPLERS[settings.name]), temper(target, random)[1]
    particles = refined(target, particles, random)
    pool, proposal = particles.walkers, particles.proposal
    size = max(settings.walkers, 2 * target.dimensions)  # differences must span the space
    chosen = random.choice(len(pool.scores), size, replace=False)
    steps = walk(target, Walkers(pool.scores[chosen], pool.log_ratios[chosen]), proposal, random)
    chain, done, more = list[Walkers](), 0, 2.0 * settings.autocorrelation_times
    time = math.inf
    while True:
        total = min(done + math.ceil(more), settings.max_steps)
        for walkers in itertools.islice(steps, total - done):
            chain.append(walkers)
            done += 1
            if progress and (done % 50 == 0 or done == total):
                progress(done, total)
        scores = np.array([each.scores for each in chain])
        ratios = np.array([each.log_ratios for each in chain])
        convergence = assess(scores, ratios + log_normal(scores))
        if (shortfall := convergence.shortfall(settings)) is None:
            kept = _thinned(scores, ratios, max(1, round(0.6 * convergence.autocorrelation_time)))
            return Draws(kept.scores, kept.log_ratios, convergence, proposal.mixture)
        if done >= settings.max_steps:
            raise ConvergenceError(
                f"no convergence in {done} steps: {shortfall}; raise sampler.max_steps"
            )
        needed = 1.1 * convergence.steps_needed(settings)
        missing = np.nan_to_num(needed - len(chain), nan=len(chain))
        more = np.clip(missing, len(chain) / 4, 2 * len(chain))
        # With steps to spare, walkers are stuck. In a long chain they get time to come free.
        spare = len(chain) / 2 if len(chain) > _LONG else 0
        # A time that grows with a long chain shows a tail that the proposal has not learnt.
        last_time, time = time, convergence.autocorrelation_time
        patience = spare if spare and time > _GROWTH * last_time else 3 * done
        if not -spare < missing < patience and done + 2 * len(chain) < settings.max_steps:
            seen = _thinned(scores, ratios, 1 + len(chain) // _LONG)
            fresh = Particles(seen, np.nan_to_num(convergence.effective_samples), proposal)
            particles = refitted(target, particles + fresh, random)
            steps = walk(target, chain[-1], proposal := particles.proposal, random)
            chain, more, time = [], len(chain) * (2 if missing > 0 else 0.5), math.inf
