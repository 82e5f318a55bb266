"""One injection of simulation-based calibration (Talts et al. 2018)."""

import functools

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import ConvergenceError
from eosinfer.inference.fitting import derived_seed
from eosinfer.inference.predictions import describe
from eosinfer.inference.prior import prior_values
from eosinfer.inference.result import FitResult
from eosinfer.observations.collection import Observations
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.mock import mock_observations
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record
from eosinfer.structure.stars import solve
from study.mocks.designs import InjectionData
from study.mocks.populations import true_masses
from study.mocks.scoring import scored
from study.mocks.series import Series, model_for, prior_for

_MOST_EXTENSIONS, _POOL = 3, 10_000


@functools.cache
def _truths(settings: FitSettings, data_seed: int) -> Floats:
    random = np.random.default_rng(derived_seed(data_seed, "prior"))
    return prior_values(prior_for(settings), _POOL, random)


def fit_until_converged(series: Series, item: str, stars: Observations) -> tuple[FitResult, int]:
    for extensions in range(_MOST_EXTENSIONS):
        try:
            return series.fit_item(item, stars, "samples"), extensions
        except ConvergenceError:
            longer = min(5 * series.fit.sampler.max_steps, 1_000_000)
            series = series.changed({"fit": {"sampler": {"max_steps": longer}}})
    return series.fit_item(item, stars, "samples"), _MOST_EXTENSIONS


def run_injection(series: Series, data: InjectionData, item: str) -> Record:
    random, model = series.data_random(item), model_for(data.generator.model)
    parameters = random.choice(_truths(data.generator, series.seeds.data), 1)
    (measured,) = mock_observations(
        stars := solve(model.eos(parameters)),
        true_masses(data, stars, random),
        mass_error=data.mass_error,
        radius_error=data.radius_error,
        seed=random,
    ).parts
    assert isinstance(measured, GaussianStars)
    errors = data.stated_error_share * data.mass_error, data.stated_error_share * data.radius_error
    stated = Observations([GaussianStars.create(measured.masses, measured.values, *errors)])
    assumed = series.fit.likelihood
    if assumed.mass_range is None and measured.masses.max() > assumed.masses[1]:
        # A few EoS of the prior hold stars that a fit takes for black holes unless it is told.
        series = series.changed({"fit": {"likelihood": {"mass_range": [assumed.masses[0], 4.0]}}})
    result, extensions = fit_until_converged(series, item, stated)
    truth = {name: x[0] for name, x in describe(prior_for(data.generator), parameters).items()}
    return scored(result, stated, truth) | {"extensions": extensions}
