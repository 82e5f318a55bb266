"""Draws from the prior, with all its cuts."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.sampler import Draws, sample
from eosinfer.observations.likelihood import even_picks
from eosinfer.settings.fit import SamplerSettings


def sample_prior(posterior: Posterior, effective: int, random: np.random.Generator) -> Draws:
    """A prior has no surprises that only a long chain would show."""
    settings = SamplerSettings(effective_samples=effective, autocorrelation_times=20)
    with posterior.prior_alone().on_all_cores() as prior:
        return sample(prior, settings, random)


def some_points(
    posterior: Posterior, draws: Draws, count: int, random: np.random.Generator
) -> Floats:
    """Of the posterior's cube, from what `sample_prior` gave."""
    if not (missing := posterior.dimensions - draws.scores.shape[1]):
        return to_cube(random.permutation(draws.scores)[:count])
    # The population's prior is that of the cube, times a factor that depends on Mmax.
    scores = np.hstack([draws.scores, random.standard_normal((len(draws.scores), missing))])
    weights = np.exp(posterior.without_data().log_ratio(scores) - draws.log_ratios)
    return to_cube(random.permutation(scores[even_picks(weights, count, random)]))


def prior_values(posterior: Posterior, count: int, random: np.random.Generator) -> Floats:
    """Parameters that are all but independent."""
    draws = sample_prior(posterior, min(max(4 * count, 1000), 1_000_000), random)
    return posterior.space.from_unit(some_points(posterior, draws, count, random))[0]
