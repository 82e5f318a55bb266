"""The rows of a model that is given as formulas for P(ρ), and perhaps for ε(ρ).

The formulas hold as far down as they can: to the surface if they have a crust of their own or
the model has none, and else to where they meet the crust (as in Read et al. 2009).
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from eosinfer.arrays import Floats, Ints, Mask
from eosinfer.compiled import helper, kernel
from eosinfer.eos.chain import append_point
from eosinfer.eos.crust import Crust
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE, Rows, write_row
from eosinfer.units import SATURATION_ENERGY_DENSITY

Formula = Callable[[Floats, Floats], Floats]
"""From parameters [n, dimensions] and densities [k] to P and ε [2, n, k]. ε may be NaN."""

_CORE_POINTS = 48
# Stretches under the join, by their lower ends in units of its density, and steps in ln ρ.
_STRETCHES = ((0.9, 0.06), (0.1, 0.07), (1e-4, 0.14), (1e-9, 0.5))
_MEETS, _LIKE_A_CRUST = 5e-4, math.log(3)  # in ln P
_OUTER = (1e-6, 1e-2)  # ρ_sat; every crust is much the same here
_LIGHT = 1.001  # c_s², with room for rounding
_SURFACE_SHARES = (1e-4, 0.1, 0.4)  # of the way from the surface to the first point


@functools.lru_cache(maxsize=32)
def _grids(join: float, highest: float, resolution: float) -> list[Floats]:
    """The core's densities, then those of each stretch under it."""
    grids, high = [np.geomspace(join, highest, math.ceil(_CORE_POINTS * resolution) + 1)[1:]], 1.0
    for low, step in _STRETCHES:
        points = math.ceil(resolution * math.log(high / low) / step)
        grids.append(join * np.geomspace(low, high, points + 1)[1:])
        high = low
    return grids


def _if_defined(formula: Formula, parameters: Floats, densities: Floats) -> Floats:
    """A formula need not hold under the join, and an interpolator then raises an error."""
    try:
        with np.errstate(all="ignore"):
            return formula(parameters, densities)
    except ValueError, IndexError:
        return np.full((2, len(parameters), len(densities)), np.nan)


def _rising_into_core(pressures: Floats, first_core: int) -> Mask:
    """The points that lead up to the core's first positive pressure, with that one."""
    index = np.arange(pressures.shape[1])
    anchor = ((pressures > 0) & (index >= first_core)).argmax(axis=1)[:, None]
    # A formula that is held constant outside its range has ended there.
    rising = (pressures > 0) & (pressures != pressures[:, :1])
    rising[:, :-1] &= np.diff(pressures) >= 0
    unbroken = np.logical_and.accumulate((rising | (index >= anchor))[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(unbroken & (index <= anchor))


def _joins(crust: Crust, densities: Floats, pressures: Floats, valid: Mask) -> tuple[Ints, Floats]:
    """For each EoS its first point, and the density of the crust's last row under it, or 0."""
    full, each = crust.full.of(0)[1:], np.arange(len(pressures))
    ratios = np.where(valid, np.log(pressures / crust.full.at_density(densities)), np.nan)
    crossing = ratios[:, :-1] * ratios[:, 1:] <= 0
    crosses, highest = crossing.any(axis=1), crossing.shape[1] - crossing[:, ::-1].argmax(axis=1)
    misses = np.where(valid, np.nan_to_num(abs(ratios), nan=1e9), np.inf)
    starts = np.where(crosses, highest, misses.argmin(axis=1))
    below, above = ratios[each, starts - 1], ratios[each, starts]
    met = densities[starts] * (densities[starts - 1] / densities[starts]) ** (
        above / (above - below - 1e-300)
    )
    # Where they do not cross, a short polytrope or a jump in density closes the gap.
    ends = np.where(crosses, met, densities[starts] / 1.05)
    by_density = np.searchsorted(full[:, DENSITY], ends, "right")
    by_pressure = np.searchsorted(full[:, PRESSURE], pressures[each, starts], "right")
    ends = full[np.maximum(np.minimum(by_density, by_pressure), 1) - 1, DENSITY]
    outer = (densities > _OUTER[0]) & (densities < _OUTER[1])
    own = (abs(ratios[:, outer]) < _LIKE_A_CRUST).all(axis=1)
    return np.where(own, valid.argmax(axis=1), starts), np.where(own, 0.0, ends)


def formula_rows(
    formula: Formula, parameters: Floats, crust: Crust | None, highest: float, resolution: float
) -> Rows:
    """An EoS ends at the density `highest`, where its pressure falls, or where ΔP/Δε exceeds 1."""
    size, top = len(parameters), crust.top[DENSITY] if crust else 1.0
    # A self-bound star spans a small range of density, and needs as many rows as another.
    core, near, *lower = _grids(top, highest, resolution if crust else max(3.0, resolution))
    densities = np.concatenate([near, core])
    matter = np.concatenate([_if_defined(formula, parameters, near), formula(parameters, core)], 2)
    starts, ends = np.full(size, len(near)), np.full(size, top if crust else 0.0)
    on_crust = matter[0, :, len(near) - 1] / crust.top[PRESSURE] if crust else np.zeros(size)
    if len(apart := np.flatnonzero(~(abs(on_crust - 1) < _MEETS))):
        densities = np.concatenate([*lower[::-1], densities])
        under = [_if_defined(formula, parameters, grid) for grid in lower[::-1]]
        matter = np.concatenate([*under, matter], axis=2)
        starts += sum(map(len, lower))
        with np.errstate(all="ignore"):
            valid = _rising_into_core(pressures := matter[0, apart], starts[0])
            found = _joins(crust, densities, pressures, valid) if crust else (valid.argmax(1), 0)
        starts[apart], ends[apart] = found
    room = len(densities) - starts.min(initial=len(densities)) + len(_SURFACE_SHARES) + 1
    rows = crust.under(ends, resolution, room) if crust else Rows.empty(size, room)
    _append_points(rows.values, rows.counts, densities, matter, starts)
    return rows


@helper
def _at_no_pressure(pressures: Floats, values: Floats) -> float:
    """By a parabola through the first three points."""
    slope = (values[1] - values[0]) / (pressures[1] - pressures[0])
    bend = ((values[2] - values[1]) / (pressures[2] - pressures[1]) - slope) / (
        pressures[2] - pressures[0]
    )
    return values[0] - pressures[0] * (slope - pressures[1] * bend)


@helper
def _write_surface(
    rows: Floats, lowest: float, densities: Floats, pressures: Floats, energies: Floats
) -> int:
    """The rows under the first of these points, from a density that is no less than `lowest`."""
    if len(densities) < 3 or not pressures[0] > 0:
        return 0
    density, energy = _at_no_pressure(pressures, densities), _at_no_pressure(pressures, energies)
    if not lowest <= density <= densities[0]:
        density, energy = lowest, energies[0] * lowest / densities[0]
    surface_energy = density * SATURATION_ENERGY_DENSITY if math.isnan(energies[0]) else energy
    pressure, count = _SURFACE_SHARES[0] * pressures[0], 2
    write_row(rows, 0, 0.0, 0.0, surface_energy, density)
    write_row(rows, 1, math.log1p(pressure / surface_energy), pressure, surface_energy, density)
    for share in _SURFACE_SHARES[1:]:
        between = density + share * (densities[0] - density)
        own = energy + share * (energies[0] - energy)
        count = count and append_point(rows, count, between, share * pressures[0], own)
    return count


@helper
def _speed(rows: Floats, row: int) -> float:
    """ΔP/Δε from the row before."""
    rise = rows[row, PRESSURE] - rows[row - 1, PRESSURE]
    return rise / (rows[row, ENERGY] - rows[row - 1, ENERGY])


@helper
def _end_at_light_speed(rows: Floats, row: int, by_first_law: bool) -> int:
    """The new count, given the first acausal row. Ending on a row would put steps in Mmax."""
    before = _speed(rows, row - 1)
    place = 0.5 + (_LIGHT - before) / (_speed(rows, row) - before)  # from two rows back
    count = row - 1 + int(place > 1)
    low, high, share = rows[count - 1], rows[count], max(place - int(place > 1), 1e-3)
    density = low[DENSITY] * (high[DENSITY] / low[DENSITY]) ** share
    pressure = low[PRESSURE] * (high[PRESSURE] / low[PRESSURE]) ** share
    energy = math.nan if by_first_law else low[ENERGY] * (high[ENERGY] / low[ENERGY]) ** share
    return append_point(rows, count, density, pressure, energy)


@kernel
def _append_points(
    values: Floats, counts: Ints, densities: Floats, matter: Floats, starts: Ints
) -> None:
    for eos in range(len(counts)):
        rows, start, pressures, energies = values[eos], starts[eos], matter[0, eos], matter[1, eos]
        count = first = counts[eos]
        if count == 0:
            lowest = 0.99 * densities[max(start - 1, 0)]
            # A point that lies just under the surface is left to the rows that resolve it.
            start += start + 3 < len(densities) and pressures[start] < 0.1 * pressures[start + 1]
            count = first = _write_surface(
                rows, lowest, densities[start:], pressures[start:], energies[start:]
            )
        for point in range(start, len(densities) if count else 0):
            if point < start + 12 and count == first and energies[point] <= rows[count - 1, ENERGY]:
                continue  # its baryons are a little lighter than the crust's
            added = append_point(rows, count, densities[point], pressures[point], energies[point])
            if added == 0:
                break
            if count > first and _speed(rows, count) > _LIGHT:
                if count > first + 1:
                    count = _end_at_light_speed(rows, count, math.isnan(energies[point]))
                break
            count = added
        counts[eos] = count if count > first else 0
