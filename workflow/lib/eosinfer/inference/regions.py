"""Credible regions, and single EoS, as curves on fixed grids of mass and density."""

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.model import Model
from eosinfer.eos.rows import ENERGY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.inference.predictions import Columns, predict_table, radii_at
from eosinfer.inference.statistics import column_quantiles, mode_with_error
from eosinfer.structure.stars import solve
from eosinfer.units import PAPER_DENSITIES

MASSES = np.round(np.arange(0.5, 3.3, 0.01), 2)
DENSITIES = np.unique(np.round([*np.geomspace(0.5, 9, 80), 1.0, *PAPER_DENSITIES], 4))
SHARES = np.array([0.025, 0.05, 0.16, 0.5, 0.84, 0.95, 0.975])
_MOST_CURVES = 3000


def most_probable(log_posterior: Floats, share: float = 0.68) -> Ints:
    """Eq. 15: the share of the samples with the highest posterior density."""
    return np.argsort(-log_posterior, kind="stable")[: round(share * len(log_posterior))]


def _sound_speeds(rows: Rows) -> Floats:
    """ΔP/Δε over 4% in density around each point."""
    rises = [
        rows.at_density(DENSITIES * 1.02, column) - rows.at_density(DENSITIES / 1.02, column)
        for column in (PRESSURE, ENERGY)
    ]
    return rises[0] / rises[1]


def envelope(model: Model, parameters: Floats, log_posterior: Floats) -> Columns:
    """The edges [low, high] of the curves in the 68% region, and EoS that form the edges."""
    inside = parameters[most_probable(log_posterior)]
    table = predict_table(model, inside, MASSES, ["radius"], DENSITIES)[1]
    edges = np.array([np.fmin.reduce(table), np.fmax.reduce(table)])
    radii = table[:, 1 + np.searchsorted(MASSES, [0.8, 1.4, 1.9])]
    formers = [np.nan_to_num(sign * radii, nan=np.inf).argmin(axis=0) for sign in (1, -1)]
    return {
        "radius": edges[:, 1 : 1 + len(MASSES)],
        "pressure": edges[:, 1 + len(MASSES) :],
        "formers": inside[np.unique(formers)],
    }


def bands(model: Model, parameters: Floats) -> Columns:
    """Quantiles [SHARES, grid] at each mass or density, among the EoS that reach it."""
    some = np.ascontiguousarray(parameters[:: 1 + len(parameters) // _MOST_CURVES])
    table = predict_table(model, some, MASSES, ["radius", "tidal_deformability"], DENSITIES)[1]
    radius, tides, pressure = np.split(table[:, 1:], [len(MASSES), 2 * len(MASSES)], axis=1)
    speed = _sound_speeds(model.rows(some, resolution=3.0))
    tables = {"radius": radius, "tidal_deformability": tides, "pressure": pressure, "cs2": speed}
    found = {name: column_quantiles(values, SHARES) for name, values in tables.items()}
    return found | {"masses": MASSES, "densities": DENSITIES, "shares": SHARES}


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


def radius_intervals(model: Model, parameters: Floats) -> Columns:
    """The distribution of radius at each mass (eq. 18): its mode, and its central intervals."""
    masses, random = MASSES[::5], np.random.default_rng(0)
    radii = radii_at(model, parameters, masses)
    quantiles = column_quantiles(radii, SHARES, least_share=0.25)
    reached = np.isfinite(quantiles[0])
    modes = [mode_with_error(column, len(column), random)[0] for column in radii.T[reached]]
    edges = dict(
        zip(("q025", "q16", "q84", "q975"), quantiles[[0, 2, 4, 6]][:, reached], strict=True)
    )
    return {"mass": masses[reached], "radius": np.array(modes), **edges}
