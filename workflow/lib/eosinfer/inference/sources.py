"""The posterior of a source's own stars, from the matter that a fit has kept."""

import numpy as np

from eosinfer.errors import InputError
from eosinfer.inference.predictions import Columns, joined
from eosinfer.inference.result import FitResult
from eosinfer.observations.candidates import Candidates, lightest_mass
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.own_stars import draw_own_stars
from eosinfer.observations.population import Population
from eosinfer.observations.two_peaks import TwoPeaks
from eosinfer.structure.curves import BATCH_SIZE, resolution_for


def saved_population(result: FitResult) -> Population:
    if result.own_population:
        raise InputError(
            "a population of your own is not saved; ask the fit that eosinfer.fit returned"
        )
    fitted = TwoPeaks()
    return fitted if fitted.parameters.keys() <= result.samples.keys() else Population()


def own_stars(result: FitResult, source: Likelihood, population: Population) -> Columns:
    settings, many, parts = result.settings.likelihood, result.posterior_eos, []
    random = np.random.default_rng([result.seed, *source.names[0].encode()])
    for part in (slice(first, first + BATCH_SIZE) for first in range(0, len(many), BATCH_SIZE)):
        rows = many.rows(resolution_for(lightest_mass(settings)), part)
        named = {name: result.samples[name][part] for name in result.parameter_names}
        stars = Candidates(rows, settings, named, population, tides=True)
        parts.append(draw_own_stars(source, stars, random))
    return joined(parts)
