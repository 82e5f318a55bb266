"""Recover a known EoS from mock stars (paper, §4)."""

import functools
import itertools
from typing import Any

import numpy as np

from eosinfer.eos.table import Eos
from eosinfer.inference.result import FitResult
from eosinfer.models.polytropes import Polytropes
from eosinfer.observations.collection import Observations
from eosinfer.quantities import unit_of
from eosinfer.settings.fit import ModelSettings
from eosinfer.storage import Record, Value
from eosinfer.structure.stars import Stars, solve
from eosinfer.units import CANONICAL_MASS, PRESSURE_COLUMNS
from study.mocks.designs import MockData, TwoPolytropes
from study.mocks.drawing import recovery_drawing
from study.mocks.series import Series, model_for, record_of
from study.mocks.truths import named_eos, observe, two_polytropes

_DRAWN_SAMPLES = 2500


@functools.cache
def _truth(truth: str | TwoPolytropes, model: ModelSettings) -> tuple[Eos, Stars]:
    if isinstance(truth, str):
        eos = named_eos(truth)
    else:
        eos = two_polytropes(model_for(model), truth.gammas, truth.break_density)
    return eos, solve(eos)


def mock_stars(series: Series, data: MockData, item: str) -> Observations:
    stars = _truth(data.truth, series.fit.model)[1]
    return observe(stars, data, inertia_error=data.inertia_error, seed=series.data_random(item))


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


def _corner(model: Polytropes, result: FitResult, true: dict[str, float]) -> Record:
    """Samples, the truth, and the causal limit on the last pressure given the true ones before."""
    picks = np.unique(np.linspace(0, len(result.parameters) - 1, _DRAWN_SAMPLES).astype(int))
    samples, grid = result.parameters[picks], np.tile(list(true.values()), (30, 1))
    grid[:, -2] = np.linspace(0.9 * samples[:, -2].min(), 1.1 * samples[:, -2].max(), len(grid))
    *_, previous, last = true
    return {
        "truth": {name: [value] for name, value in true.items()},
        "causal_limit": {previous: grid[:, -2], last: model.greatest_last_pressure(grid)},
        "sample": dict(zip(true, samples.T, strict=True)),
    }


def recover(series: Series, data: MockData, item: str) -> Record:
    (truth, stars), model = _truth(data.truth, series.fit.model), series.model
    assert isinstance(model, Polytropes)
    result = series.fit_item(item, observations := mock_stars(series, data, item), "optimum")
    # The parameters are the pressures here.
    values = [row for row in result.summary() if not row.key.startswith(PRESSURE_COLUMNS)]
    pressures = dict(zip(result.parameter_names, truth.pressure(model.knots), strict=True))
    true: dict[str, Any] = pressures | {
        "radius_1.4": stars.radius(CANONICAL_MASS),
        "max_mass": stars.max_mass,
    }
    values += [Value(f"{name}.true", value, 0.0, unit_of(name)) for name, value in true.items()]
    record = record_of(result, values + _correlations(result))
    if item == "0" and series.name.startswith("paper/"):
        record["drawing"] = recovery_drawing(model, result, truth, observations)
        record["corner"] = _corner(model, result, pressures)
    return record
