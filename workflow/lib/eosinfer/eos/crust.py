"""The tabulated matter under the density at which a model starts."""

import functools

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError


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
def _thinned(table: Eos, resolution: float) -> Floats:
    """The few rows that the solver needs.

    The weight of a layer is its rise in pressure, so rows are kept until P(h) is right to a
    small part of the pressure at the bottom, and no step is long against a light star's m/r.
    """
    rows = table.rows(4.0 * resolution).of(0)
    tolerance, longest = 0.002 / resolution**4, 0.0105 / resolution  # MeV/fm³, and in h
    kept = [len(rows) - 1]
    while kept[-1] > 0:
        high = kept[-1]
        reachable = np.flatnonzero(rows[high, ENTHALPY] - rows[:high, ENTHALPY] <= longest)
        candidates = reachable[:: max(1, len(reachable) // 200)]
        kept.append(next((i for i in candidates if _misfit(rows, i, high) < tolerance), high - 1))
    return rows[kept[::-1]]


class Crust:
    """A table that the EoS of a batch share, each up to one of its `full` rows."""

    def __init__(self, table: Eos) -> None:
        self.table, self.full = table, table.rows(4.0)
        self.top = self.full.last()[0]

    def under(self, ends: Floats, resolution: float, room: int) -> Rows:
        """An EoS for each density at which the crust ends, with `room` for more rows."""
        thinned = _thinned(self.table, resolution)
        values = np.empty((len(ends), len(thinned) + room, 4))
        values[:, : len(thinned)] = thinned
        counts = np.full(len(ends), len(thinned))
        if len(sooner := np.flatnonzero(ends < self.top[DENSITY])):
            full, densities = self.full.of(0), ends[sooner]
            before = np.searchsorted(thinned[:-1, DENSITY], 0.999 * densities)
            values[sooner, before] = full[np.searchsorted(full[:, DENSITY], densities)]
            counts[sooner] = np.where(densities > 0, before + 1, 0)
        return Rows(values, counts, self, ends)

    def sound_speed_squared(self) -> float:
        """c_s² = Γ P/(ε + P) at its top."""
        _, pressure, energy, density = self.top
        gamma = np.log(self.table.pressure(density * (1 - 1e-4)) / pressure) / np.log(1 - 1e-4)
        return float(gamma * pressure / (pressure + energy))


@functools.lru_cache(maxsize=32)
def crust_of(table: Eos, density: float) -> Crust:
    pressure = table.pressure(density)
    if not np.isfinite(pressure) or table.densities[0] > 1e-3:
        raise InputError(f"{table.name} cannot be a crust: it does not span 0 to {density} ρ_sat")
    below = table.densities < density * (1 - 1e-9)
    cut = Eos(
        table.name,
        np.append(table.densities[below], density),
        np.append(table.pressures[below], pressure),
        np.append(table.energy_densities[below], table.energy_density(density)),
    )
    return Crust(cut)


def as_table(name: str, rows: Rows) -> Eos:
    """The first EoS of a batch, with its crust in full again."""
    own = rows.of(0)[1:, [DENSITY, PRESSURE, ENERGY]]
    if rows.crust is not None and (end := rows.crust_ends[0]) > 0:
        table = rows.crust.table
        crust = np.column_stack([table.densities, table.pressures, table.energy_densities])
        own = np.vstack([crust[crust[:, 0] < end], own[own[:, 0] >= end]])
    return Eos(name, *own.T.copy())
