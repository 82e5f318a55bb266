"""The low-density rows that a model starts from."""

import functools

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError


def _cut_at(table: Eos, density: float) -> Eos:
    pressure = table.pressure(density)
    if not np.isfinite(pressure) or table.densities[0] > 1e-3:
        raise InputError(f"{table.name} cannot be a crust: it does not span 0 to {density} ρ_sat")
    below = table.densities < density * (1 - 1e-9)
    return Eos(
        table.name,
        np.append(table.densities[below], density),
        np.append(table.pressures[below], pressure),
        np.append(table.energy_densities[below], table.energy_density(density)),
    )


def _misfit(rows: Floats, low: int, high: int) -> float:
    """How far the solver's cubic between two rows strays from the pressures between them."""
    part = rows[low : high + 1]
    width = part[-1, ENTHALPY] - part[0, ENTHALPY]
    u = (part[:, ENTHALPY] - part[0, ENTHALPY]) / max(width, 1e-300)
    lower, upper = width * (part[[0, -1], ENERGY] + part[[0, -1], PRESSURE])
    rise = part[-1, PRESSURE] - part[0, PRESSURE]
    cubic = u * (lower + u * (3 * rise - 2 * lower - upper + u * (lower + upper - 2 * rise)))
    return float(np.abs(part[0, PRESSURE] + cubic - part[:, PRESSURE]).max())


@functools.lru_cache(maxsize=32)
def full_crust(table: Eos, density: float, resolution: float) -> Rows:
    return _cut_at(table, density).rows(4.0 * resolution)


@functools.lru_cache(maxsize=32)
def crust_rows(table: Eos, density: float, resolution: float) -> Floats:
    """A table's rows up to `density`, thinned to the few that the solver needs.

    The weight of a layer is its rise in pressure, so rows are kept until P(h) is right to a
    small part of the pressure at the bottom, and no step is long against a light star's m/r.
    """
    batch = full_crust(table, density, resolution)
    rows = batch.values[0, : batch.counts[0]]
    tolerance, longest = 0.002 / resolution**4, 0.0105 / resolution  # MeV/fm³, and in h
    kept = [len(rows) - 1]
    while kept[-1] > 0:
        high = kept[-1]
        reachable = np.flatnonzero(rows[high, ENTHALPY] - rows[:high, ENTHALPY] <= longest)
        candidates = reachable[:: max(1, len(reachable) // 200)]
        kept.append(next((i for i in candidates if _misfit(rows, i, high) < tolerance), high - 1))
    return rows[kept[::-1]]


def table_on_crust(name: str, rows: Rows, table: Eos, density: float) -> Eos:
    """The first EoS of a batch as a table, with its crust under `density` in full again."""
    own = rows.values[0, : rows.counts[0]]
    core, crust = own[own[:, DENSITY] > density], _cut_at(table, density)
    return Eos(
        name,
        np.concatenate([crust.densities, core[:, DENSITY]]),
        np.concatenate([crust.pressures, core[:, PRESSURE]]),
        np.concatenate([crust.energy_densities, core[:, ENERGY]]),
    )


def sound_speed_squared_at(table: Eos, density: float) -> float:
    """c_s² = Γ P/(ε + P) just under a density."""
    densities = np.array([density * (1 - 1e-4), density])
    lower, upper = table.pressure(densities)
    gamma = np.log(upper / lower) / np.log(densities[1] / densities[0])
    return float(gamma * upper / (upper + table.energy_density(density)))
