"""One injection of simulation-based calibration (Talts et al. 2018)."""

import functools

import numpy as np

from eosinfer.errors import ConvergenceError
from eosinfer.experiments.runs import common
from eosinfer.experiments.series import InjectionData, Series
from eosinfer.inference.fitting import derived_seed
from eosinfer.inference.importance import PriorSampler
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.predictions import PRESSURE_COLUMNS, describe
from eosinfer.inference.result import FitResult
from eosinfer.observations.base import Observations
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.mock import mock_observations
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record
from eosinfer.structure.stars import solve

RANKED_DRAWS = 99
# P1 to P5 are the pressures at the paper's densities, whatever the model.
RANKED = {f"P{n}": column for n, column in enumerate(PRESSURE_COLUMNS, start=1)} | {
    "radius_1.4": "radius_1.4",
    "max_mass": "max_mass",
}
_MOST_EXTENSIONS = 3


@functools.cache
def _prior(settings: FitSettings, data_seed: int) -> PriorSampler:
    posterior = Posterior(common.model_for(settings.model), Observations([]), settings)
    return PriorSampler(posterior, np.random.default_rng(derived_seed(data_seed, "prior")))


def _fit_until_converged(series: Series, item: str, stars: Observations) -> tuple[FitResult, int]:
    for extensions in range(_MOST_EXTENSIONS):
        try:
            return common.fit_item(series, item, stars, "samples"), extensions
        except ConvergenceError:
            longer = min(5 * series.fit.sampler.max_steps, 1_000_000)
            series = series.changed({"fit": {"sampler": {"max_steps": longer}}})
    return common.fit_item(series, item, stars, "samples"), _MOST_EXTENSIONS


def run_injection(series: Series, data: InjectionData, item: str) -> Record:
    random, model = common.data_random(series, item), common.model_for(data.generator.model)
    parameters = _prior(data.generator, series.seeds.data).draw(1, random)
    (measured,) = mock_observations(
        solve(model.eos(parameters)),
        random.uniform(*data.mass_range, data.stars),
        mass_error=data.mass_error,
        radius_error=data.radius_error,
        seed=random,
    )
    assert isinstance(measured, GaussianStars)
    errors = data.stated_error_share * data.mass_error, data.stated_error_share * data.radius_error
    stated = GaussianStars.create(measured.masses, measured.values, *errors)
    result, extensions = _fit_until_converged(series, item, Observations([stated]))
    truth, size = describe(model, parameters), len(result.parameters)
    # Evenly through the chain, and so from different walkers or far apart in one.
    picks = np.linspace(0, size - 1, RANKED_DRAWS).round().astype(int)
    below = {name: result.samples[column] < truth[column][0] for name, column in RANKED.items()}
    return common.stored(series, result, []) | {
        "ranks": {name: int(each[picks].sum()) for name, each in below.items()},
        "shares_below": {name: float(each.mean()) for name, each in below.items()},
        "extensions": extensions,
    }
