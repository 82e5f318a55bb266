"""Credible regions, and single EoS, as curves on fixed grids of mass and density."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import ENERGY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.predictions import Columns
from eosinfer.inference.statistics import column_quantiles
from eosinfer.models.model import Members, Model
from eosinfer.storage import Record
from eosinfer.structure.predictions import predict_table
from eosinfer.structure.stars import solve
from eosinfer.units import PAPER_DENSITIES

MASSES = np.round(np.arange(0.5, 3.3, 0.01), 2)
DENSITIES = np.unique(np.round([*np.geomspace(0.5, 9, 80), 1.0, *PAPER_DENSITIES], 4))
SHARES = np.array([0.025, 0.05, 0.16, 0.5, 0.84, 0.95, 0.975])
_MOST_CURVES = 3000


def _sound_speeds(rows: Rows) -> Floats:
    """ΔP/Δε over 4% in density around each point."""
    rises = [
        rows.at_density(DENSITIES * 1.02, column) - rows.at_density(DENSITIES / 1.02, column)
        for column in (PRESSURE, ENERGY)
    ]
    return rises[0] / rises[1]


def bands(model: Model, parameters: Floats) -> Columns:
    """Quantiles [SHARES, grid] at each mass or density, among the EoS that reach it."""
    some = np.ascontiguousarray(parameters[:: 1 + len(parameters) // _MOST_CURVES])
    table = predict_table(
        Members(model, some), MASSES, ["radius", "tidal_deformability"], DENSITIES
    )[1]
    radius, tides, pressure = np.split(table[:, 1:], [len(MASSES), 2 * len(MASSES)], axis=1)
    speed = _sound_speeds(model.rows(some, resolution=3.0))
    tables = {"radius": radius, "tidal_deformability": tides, "pressure": pressure, "cs2": speed}
    found = {name: column_quantiles(values, SHARES) for name, values in tables.items()}
    return found | {"masses": MASSES, "densities": DENSITIES, "shares": SHARES}


def _mass_densities(posterior: Posterior, values: Floats) -> tuple[Floats, Floats]:
    tables = []
    for stars in posterior.batches(values):
        table, low, high, reach, _ = stars.weighting
        masses = np.linspace(low, high, table.shape[1])
        tables.append(np.where(masses <= reach[:, None], table, 0.0))
    return masses, np.vstack(tables)


def population_bands(posterior: Posterior, values: Floats, prior: Floats) -> Record:
    """Quantiles of p(M) after and before the data, and the masses that were measured."""
    found: Record = {}
    for name, draws in (("posterior", values), ("prior", prior)):
        masses, densities = _mass_densities(posterior, draws)
        bands = column_quantiles(densities, SHARES)
        found[name] = {"masses": masses, "shares": SHARES, "population": bands}
    measured = [points[1] for part in posterior.data.parts for _, points in part.mass_points()]
    return found | {"measured": np.array(measured)}


def curves_of(eos: Eos) -> Columns:
    """One EoS: its table, its mass–radius outline, and its values on the grids."""
    stars, rows = solve(eos), eos.rows(4.0)
    masses, radii = stars.outline()
    return {
        "table": np.array([eos.densities, eos.pressures, eos.energy_densities]),
        "outline": np.array([masses, radii]),
        "tidal_deformability": stars.tidal_deformability(MASSES),
        "pressure": rows.at_density(DENSITIES)[0],
        "cs2": _sound_speeds(rows)[0],
    }
