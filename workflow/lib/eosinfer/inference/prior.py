"""Draws from the prior, with all its cuts."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.sampler import Draws, sample
from eosinfer.settings.fit import SamplerSettings


def sample_prior(posterior: Posterior, effective: int, random: np.random.Generator) -> Draws:
    """A prior has no surprises that only a long chain would show."""
    settings = SamplerSettings(effective_samples=effective, autocorrelation_times=20)
    return sample(posterior.without_data(), settings, random)


def some_points(draws: Draws, count: int, random: np.random.Generator) -> Floats:
    return to_cube(random.permutation(draws.scores)[:count])


def prior_values(posterior: Posterior, count: int, random: np.random.Generator) -> Floats:
    """Parameters that are all but independent."""
    draws = sample_prior(posterior, min(max(4 * count, 1000), 1_000_000), random)
    return posterior.space.from_unit(some_points(draws, count, random))[0]
