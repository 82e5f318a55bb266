"""The equations of state that the study starts from."""

import functools
from typing import Any

import numpy as np

from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.chain import append_polytropes, extend_last_polytrope
from eosinfer.eos.crust import as_table
from eosinfer.eos.names import catalogue_names
from eosinfer.eos.rows import PRESSURE
from eosinfer.eos.table import Eos
from eosinfer.models.model import Model
from eosinfer.models.sound_speed import append_sound_speeds
from eosinfer.observations.collection import Observations
from eosinfer.observations.mock import mock_observations
from eosinfer.structure.stars import Stars
from study.digests import locate
from study.mocks.designs import StarSample

_RESOLUTION = 12.0


@functools.cache
def named_eos(name: str) -> Eos:
    return load_eos(name if name.upper() in catalogue_names() else locate(name))


def two_polytropes(model: Model, gammas: tuple[float, float], break_density: float) -> Eos:
    """On a model's crust: one Γ from ρ_sat to the break, the other until c_s = c, then c_s = c."""
    rows = model.bare_crusts(1, _RESOLUTION, room=100)
    densities = np.array([[1.0, break_density, 1.001 * break_density]])
    growth = np.cumprod([1.0, break_density ** gammas[0], 1.001 ** gammas[1]])
    start = rows.last()[0, PRESSURE] if model.join_density == 1 else model.crust.pressure(1.0)
    limit = model.settings.max_central_density
    append_polytropes(rows.values, rows.counts, densities, start * growth[None], _RESOLUTION)
    extend_last_polytrope(rows.values, rows.counts, limit, True, _RESOLUTION)
    append_sound_speeds(rows.values, rows.counts, np.array([[limit]]), np.ones((1, 2)), _RESOLUTION)
    return as_table("two polytropes", rows)


def observe(truth: Stars, design: StarSample, **options: Any) -> Observations:
    """Stars on an even grid of masses."""
    masses = np.linspace(*design.mass_range, design.stars)
    errors: dict[str, Any] = {"mass_error": design.mass_error, "radius_error": design.radius_error}
    return mock_observations(truth, masses, **errors, **options)
