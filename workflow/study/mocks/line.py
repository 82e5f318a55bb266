"""The bias of the marginal radius, for stars near one radius (paper, §5)."""

import functools

import numpy as np

from eosinfer.eos.table import Eos
from eosinfer.inference.fitting import derived_seed
from eosinfer.inference.optimiser import maximise
from eosinfer.inference.posterior import to_cube
from eosinfer.inference.predictions import radii_at
from eosinfer.inference.result import quantile_values
from eosinfer.inference.statistics import mode_with_error
from eosinfer.inference.tempering import temper
from eosinfer.observations.collection import Observations
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.storage import Record, Value
from eosinfer.structure.stars import solve
from eosinfer.units import PRESSURE_COLUMNS
from study.mocks.designs import LineData, parse_line_item
from study.mocks.drawing import radius_intervals, recovery_drawing
from study.mocks.series import Series, prior_for, record_of
from study.mocks.truths import observe


@functools.cache
def generating_eos(data: LineData, radius: float, data_seed: int) -> Eos:
    """The most likely EoS for a vertical line. It is part of the data, and takes their seed."""
    masses = np.linspace(*data.mass_range, data.stars)
    line = GaussianStars.create(masses, radius, data.line_mass_error, data.line_radius_error)
    posterior = prior_for(data.generator).given(Observations([line]))
    model = posterior.model
    random = np.random.default_rng(derived_seed(data_seed, f"line/{radius:g}"))
    points = to_cube(temper(posterior, random)[1].walkers.scores)
    best = maximise(posterior, points, random)[0][:1]
    return model.eos(model.from_unit(best)[0])


def run_line(series: Series, data: LineData, item: str) -> Record:
    radius, dither = parse_line_item(item)
    truth, model = generating_eos(data, radius, series.seeds.data), series.model
    stars, masses = solve(truth), data.averaged_masses
    observations = observe(stars, data, dither=dither, seed=series.data_random(item))
    result = series.fit_item(item, observations, "optimum")
    radii, effective = radii_at(model, result.parameters, masses), result.effective_samples
    ends = np.column_stack([result.starts[name] for name in result.parameter_names])
    random, mean_radii = np.random.default_rng(result.seed), radii.mean(axis=1)
    modes = np.array([mode_with_error(column, effective, random) for column in radii.T])
    true = stars.radius(masses)
    best = result.optimised(radii_at(model, ends, masses).mean(axis=1), np.nanstd(mean_radii))
    values = [row for row in result.summary() if not row.key.startswith(PRESSURE_COLUMNS)]
    values += [
        Value("mean_radius.true", true.mean(), 0.0, "km"),
        Value("mean_radius.most_likely", *best, "km"),
        Value("mean_radius.marginal", modes[:, 0].mean(), modes[:, 1].mean(), "km"),  # shared noise
        Value("least_offset", (modes[:, 0] - true).min(), modes[:, 1].max(), "km"),
    ]
    values += quantile_values("mean_radius.", mean_radii, effective, "km")
    record = record_of(result, values)
    if radius in data.drawn_radii:
        record["drawing"] = recovery_drawing(model, result, truth, observations)
        record["drawing"]["marginal"] = radius_intervals(model, result.parameters)
    return record
