"""Between a table of P and ε, and the few rows that the solver needs of it."""

import math

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import (
    DENSITY,
    ENERGY,
    ENTHALPY,
    PRESSURE,
    SMOOTH_FINENESS,
    Rows,
    read_row,
    steps_across,
    write_row,
)
from eosinfer.units import SATURATION_ENERGY_DENSITY

_FILLING = 0.25  # the longest step of the filled table, in ln P + 3 ln ε
_ENVELOPE = 2e-5  # in h; under it lies about a metre of a star
_CORE = 40.0  # MeV/fm³
_CRUST_STEPS = 2.0, 0.004  # in ln P and in h
_MISFIT, _LEAST_MISFIT = 2e-4, 2e-6  # of P, and in MeV/fm³
_PARTS = 4  # into which each step is cut for a table


@helper
def _fill(pressures: Floats, energies: Floats, rows: Floats) -> int:
    """P is a power of ε between the table's rows. dh = dP/(ε + P) by Simpson's rule in ln P."""
    pressure, energy, count = pressures[0], energies[0], 2
    enthalpy = math.log1p(pressure / energy)
    write_row(rows, 0, 0.0, 0.0, energy, energy / SATURATION_ENERGY_DENSITY)
    write_row(rows, 1, enthalpy, pressure, energy, energy / SATURATION_ENERGY_DENSITY)
    for end in range(1, len(pressures)):
        rise, growth = math.log(pressures[end] / pressure), math.log(energies[end] / energy)
        steps = max(1, math.ceil((rise + 3 * growth) / _FILLING))
        steps = steps if enthalpy > _ENVELOPE / 10 else max(1, steps // 4)
        by_pressure, by_energy = math.exp(rise / steps / 2), math.exp(growth / steps / 2)
        for left in range(steps - 1, -1, -1):
            shares = pressure / (energy + pressure)
            pressure, energy = pressure * by_pressure, energy * by_energy
            shares += 4 * pressure / (energy + pressure)
            pressure = pressure * by_pressure if left else pressures[end]
            energy = energy * by_energy if left else energies[end]
            enthalpy += rise / steps / 6 * (shares + pressure / (energy + pressure))
            density = (energy + pressure) * math.exp(-enthalpy) / SATURATION_ENERGY_DENSITY
            write_row(rows, count, enthalpy, pressure, energy, density)
            count += 1
    return count


@inlined
def _cubic(low: Floats, high: Floats, u: float) -> tuple[float, float]:
    """The solver's P, and its slope in u, at this share of the way in h between two rows."""
    width, rise = high[ENTHALPY] - low[ENTHALPY], high[PRESSURE] - low[PRESSURE]
    lower, upper = width * (low[ENERGY] + low[PRESSURE]), width * (high[ENERGY] + high[PRESSURE])
    second, third = 3 * rise - 2 * lower - upper, lower + upper - 2 * rise
    pressure = low[PRESSURE] + u * (lower + u * (second + u * third))
    return pressure, lower + u * (2 * second + 3 * u * third)


@helper
def _can_skip(rows: Floats, first: int, last: int) -> bool:
    low, high = rows[first], rows[last]
    if high[ENTHALPY] < _ENVELOPE:
        return True
    width, rise = high[ENTHALPY] - low[ENTHALPY], math.log(high[PRESSURE] / low[PRESSURE])
    if high[ENERGY] < _CORE or high[ENTHALPY] < _CRUST_STEPS[1]:
        too_long = rise > _CRUST_STEPS[0] or width > _CRUST_STEPS[1]
    else:
        too_long = (
            SMOOTH_FINENESS * steps_across(math.log(high[DENSITY] / low[DENSITY]), rise, width)
            > 1.2
        )
    allowed = max(_MISFIT * low[PRESSURE], _LEAST_MISFIT)
    for row in range(first + 1, last):
        pressure = _cubic(low, high, (rows[row, ENTHALPY] - low[ENTHALPY]) / width)[0]
        jump = rows[row, ENTHALPY] in (rows[row - 1, ENTHALPY], rows[row + 1, ENTHALPY])
        if too_long or jump or not abs(pressure - rows[row, PRESSURE]) < allowed:
            return False
    return True


@kernel
def _thin(pressures: Floats, energies: Floats, rows: Floats, kept: Floats) -> int:
    count, first, written = _fill(pressures, energies, rows), 1, 1
    write_row(kept, 0, *read_row(rows, 0))
    for row in range(1, count):
        if row in (1, count - 1) or not _can_skip(rows, first, row + 1):
            write_row(kept, written, *read_row(rows, row))
            first, written = row, written + 1
    return written


def thinned_rows(table: Floats) -> Floats:
    """From rows of P and ε, both positive and never falling."""
    spans = np.log(table[-1] / table[0])
    rows, kept = np.empty((2, 3 + len(table) + int((spans[0] + 3 * spans[1]) / _FILLING), 4))
    return np.asarray(kept[: _thin(table[:, 0].copy(), table[:, 1].copy(), rows, kept)])


@kernel
def _spread(rows: Floats, table: Floats) -> int:
    count = 0
    for row in range(1, len(rows)):
        low, high = rows[row - 1], rows[row]
        width, heat = high[ENTHALPY] - low[ENTHALPY], low[ENERGY] + low[PRESSURE]
        for part in range(1, _PARTS if width > _ENVELOPE and row > 1 else 0):
            pressure, slope = _cubic(low, high, part / _PARTS)
            energy = slope / width - pressure
            density = low[DENSITY] * slope / width / heat * math.exp(-width * part / _PARTS)
            rising = table[count - 1, 1] < pressure < high[PRESSURE]
            if rising and table[count - 1, 2] < energy < high[ENERGY]:
                table[count, 0], table[count, 1], table[count, 2] = density, pressure, energy
                count += 1
        table[count, 0], table[count, 1] = high[DENSITY], high[PRESSURE]
        table[count, 2], count = high[ENERGY], count + 1
    return count


def table_of(rows: Rows, eos: int) -> Floats:
    """Rows of ρ, P and ε that follow the solver's cubics closely, with a shared crust in full."""
    own, crust = rows.of(eos), np.empty((0, 3))
    if rows.crust is not None and (end := rows.crust_ends[eos]) > 0:
        full = rows.crust.table
        crust = np.column_stack([full.densities, full.pressures, full.energy_densities])
        crust, own = crust[crust[:, 0] < end], own[own[:, DENSITY].searchsorted(end) - 1 :]
    table = np.empty((_PARTS * len(own), 3))
    return np.vstack([crust, table[: _spread(own, table)]])
