"""What every fit reports of its draws, whatever its model."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior
from eosinfer.models.model import Members, Model
from eosinfer.observations.candidates import Candidates
from eosinfer.quantities import OF_STARS, Column
from eosinfer.structure.predictions import predict_table
from eosinfer.units import PAPER_DENSITIES, PRESSURE_COLUMNS

Columns = dict[str, Floats]


def columns_of(model: Model, stars: Candidates) -> Columns:
    found = stars.parameters | dict(model.derived_from_stars(stars, stars.parameters))
    found |= stars.population.derived(stars) | {"max_mass": stars.max_mass}
    found |= {name: stars.column(column) for name in OF_STARS if (column := Column.named(name))}
    return found | dict(zip(PRESSURE_COLUMNS, stars.pressure(PAPER_DENSITIES).T, strict=True))


def joined(parts: Iterable[Columns]) -> Columns:
    parts = list(parts)
    return {name: np.asarray(np.concatenate([x[name] for x in parts])) for name in parts[0]}


def describe(posterior: Posterior, values: Floats) -> Columns:
    return joined(columns_of(posterior.model, x) for x in posterior.batches(values, tides=True))


def radii_at(model: Model, parameters: Floats, masses: ArrayLike) -> Floats:
    return predict_table(Members(model, parameters), masses, ["radius"])[1][:, 1:]
