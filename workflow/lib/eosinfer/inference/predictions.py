"""What every fit reports of its draws, whatever its model."""

from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.models.model import Members, Model
from eosinfer.structure.predictions import predict_table
from eosinfer.units import CANONICAL_MASS, PAPER_DENSITIES

PRESSURE_COLUMNS = tuple(f"pressure_{density:g}" for density in PAPER_DENSITIES)
Columns = dict[str, Floats]


def describe(model: Model, parameters: Floats) -> Columns:
    members, quantities = Members(model, parameters), ("radius", "tidal_deformability")
    names, table = predict_table(members, CANONICAL_MASS, quantities, PAPER_DENSITIES)
    own = dict(zip(model.parameter_names, parameters.T, strict=True))
    return own | dict(zip(names, table.T, strict=True))


def radii_at(model: Model, parameters: Floats, masses: ArrayLike) -> Floats:
    return predict_table(Members(model, parameters), masses, ["radius"])[1][:, 1:]
