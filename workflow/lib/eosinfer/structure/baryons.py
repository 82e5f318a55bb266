"""The baryon mass, M_b = ∫ ρ dV/√(1 − 2m/r).

Few ask for it, so the solver does not carry it. Each star that is asked for is integrated again,
for the small difference M_b − M.
"""

import math

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import inlined, kernel
from eosinfer.eos.rows import Rows
from eosinfer.structure import tov
from eosinfer.structure.spline import STAR_FIELDS
from eosinfer.structure.tov import Pair, State, advance, central_series, matter_at, slopes_of
from eosinfer.units import SATURATION_ENERGY_DENSITY, SOLAR_MASS_KM

_RESOLUTION = 16.0
_GRADED_STEPS = 200  # beyond one for each row
_GAUSS = ((0.5 - 0.15**0.5, 5 / 18), (0.5, 8 / 18), (0.5 + 0.15**0.5, 5 / 18))


@inlined
def _rate(state: State, matter: Pair, scale: float) -> float:
    """d(M_b − m)/dh, with ρ = scale · (ε + P) and dV = r d(area)/2."""
    numerators, factor = slopes_of(state, matter)
    excess = scale * (matter[0] + matter[1]) / math.sqrt(1 - 2 * state[1]) - matter[1]
    return excess * math.sqrt(state[0] / (16 * math.pi)) * numerators[0] * factor


@inlined
def _of_core(cubic: State, depth: float, scale: float) -> float:
    """By Gauss's rule in the root of the depth, along the solver's series."""
    total = 0.0
    for root, weight in _GAUSS:
        height = depth * (1 - root * root)
        pressure, energy = matter_at(cubic, height)
        moved = pressure, pressure + energy, cubic[2] + 2 * cubic[3] * height, cubic[3]
        state, own = central_series(moved, depth - height), scale * math.exp(depth - height)
        total -= 2 * depth * root * weight * _rate(state, (pressure, energy), own)
    return total


@kernel
def _binding(
    matter: tuple[Floats, Ints], centres: Floats, scratch: tuple[Floats, Floats], result: Floats
) -> None:
    """`result` comes with ρ/(ε + P) at each centre. That grows outward as e^−h."""
    (values, counts), (stars, steps) = matter, scratch
    for eos in range(len(result)):
        for star in range(result.shape[1]):
            scale = result[eos, star]
            if math.isnan(scale):
                continue
            stars[tov.CENTRE, 0] = centres[eos, star]
            count = tov.plan_steps(values[eos], counts[eos], stars, 1, _RESOLUTION, steps)
            cubic, depth = tov.planned_start(stars, 0)
            state, total = central_series(cubic, depth), _of_core(cubic, depth, scale)
            scale *= math.exp(depth)
            for index in range(count):
                step, start, half, end = tov.planned_step(steps[index])
                after = tov.runge_kutta(state, step, start, half, end)
                middle = ((state[0] + after[0]) / 2, (state[1] + after[1]) / 2, 0.0, 0.0)
                middle = advance(middle, slopes_of(state, start), step / 8)  # Hermite's cubic
                middle = advance(middle, slopes_of(after, end), -step / 8)
                growth = math.exp(-step / 2)
                ends = _rate(state, start, scale) + _rate(after, end, scale * growth**2)
                total += step / 6 * (ends + 4 * _rate(middle, half, scale * growth))
                state, scale = after, scale * growth**2
            result[eos, star] = total / SOLAR_MASS_KM


def binding_energies(rows: Rows, centres: Floats) -> Floats:
    """M_b − M in Msun, for the central enthalpies [EoS, k]."""
    enthalpy, pressure, energy, density = rows.last().T[..., None]
    with np.errstate(all="ignore"):  # where there is no EoS
        result = density / (energy + pressure) * np.exp(enthalpy - centres)
    result *= SATURATION_ENERGY_DENSITY
    steps = np.empty((rows.values.shape[1] + _GRADED_STEPS, tov.STEP_FIELDS))
    _binding((rows.values, rows.counts), centres, (np.empty((STAR_FIELDS, 1)), steps), result)
    return result
