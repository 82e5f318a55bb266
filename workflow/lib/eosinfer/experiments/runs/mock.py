"""Recover a known EoS from mock stars (paper, §4)."""

import functools
import itertools

import numpy as np

from eosinfer.eos.table import Eos
from eosinfer.eos.two_polytropes import two_polytropes
from eosinfer.experiments.runs import common
from eosinfer.experiments.series import MockData, Series
from eosinfer.inference.predictions import PRESSURE_COLUMNS
from eosinfer.inference.result import FitResult
from eosinfer.observations.mock import mock_observations
from eosinfer.settings.fit import ModelSettings
from eosinfer.settings.study import TwoPolytropes
from eosinfer.storage import Record, Value
from eosinfer.structure.stars import Stars, solve
from eosinfer.units import CANONICAL_MASS, unit_of

_DRAWN_SAMPLES = 2500


@functools.cache
def _truth(truth: str | TwoPolytropes, model: ModelSettings) -> tuple[Eos, Stars]:
    if isinstance(truth, str):
        eos = common.named_eos(truth)
    else:
        eos = two_polytropes(common.model_for(model), truth.gammas, truth.break_density)
    return eos, solve(eos)


def _correlations(result: FitResult) -> list[Value]:
    standard = (result.parameters - result.parameters.mean(0)) / result.parameters.std(0)
    values = []
    for (i, first), (j, second) in itertools.combinations(enumerate(result.parameter_names), 2):
        product = standard[:, i] * standard[:, j]
        # Each sample's influence on r, which holds for tails that are not Gaussian too.
        influence = product - product.mean() * (standard[:, i] ** 2 + standard[:, j] ** 2) / 2
        error = influence.std() / np.sqrt(result.effective_samples)
        values.append(Value(f"correlation.{first}.{second}", product.mean(), error))
    return values


def run_mock(series: Series, data: MockData, item: str) -> Record:
    truth, stars = _truth(data.truth, series.fit.model)
    observations = mock_observations(
        stars,
        np.linspace(*data.mass_range, data.stars),
        mass_error=data.mass_error,
        radius_error=data.radius_error,
        inertia_error=data.inertia_error,
        seed=common.data_random(series, item),
    )
    recovery = data.purpose == "recovery"
    result = common.fit_item(series, item, observations, "optimum" if recovery else "samples")
    if not recovery:
        return common.stored(series, result, result.summary())
    # The parameters are the pressures here.
    values = [row for row in result.summary() if not row.key.startswith(PRESSURE_COLUMNS)]
    knots = common.model_for(series.fit.model).knots
    true = dict(zip(result.parameter_names, truth.pressure(knots), strict=True))
    true |= {"radius_1.4": stars.radius(CANONICAL_MASS), "max_mass": stars.max_mass}
    values += [Value(f"{name}.true", value, 0.0, unit_of(name)) for name, value in true.items()]
    record = common.stored(series, result, values + _correlations(result))
    if item == "0" and series.keeps_chains:
        record["drawing"] = common.recovery_drawing(series.fit.model, result, truth, observations)
        picks = np.linspace(0, len(result.parameters) - 1, _DRAWN_SAMPLES).astype(int)
        record["drawing"]["samples"] = result.parameters[np.unique(picks)]
    return record
