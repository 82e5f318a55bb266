"""χ² of Gaussian stars along curves. Inner loops have no branch, so that they vectorise.

A table of stars has a row for each field below. Unequal errors make two-piece marginals:
z = (x − median)/σ on either side, with the correlation acting on z (a Gaussian copula).
"""

import math

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.structure import quadrature as node
from eosinfer.structure.pieces import HIGH_U, LOW_U, MASS_CUBIC, RADIUS_CUBIC
from eosinfer.structure.quadrature import Weighting, place_nodes
from eosinfer.structure.tov import LANES

MASS, VALUE, PER_MASS_BELOW, PER_MASS_ABOVE, PER_VALUE_BELOW, PER_VALUE_ABOVE = range(6)
CORRELATION, PER_RESIDUAL = 6, 7  # ρ and 1/√(1 − ρ²)

# Further fields of the nodes: the cell that each stands for, and its term of the sum.
_MASS_EDGE, _PER_MASS_SPAN, _VALUE_EDGE, _PER_VALUE_SPAN, _TERM = range(3, 8)
NODE_FIELDS = 8
_FAINTEST = 1e-240  # under it a sum gives way to its greatest term

Cubic = tuple[float, float, float, float]


@inlined
def _offsets(stars: Floats, star: int, mass: float, value: float) -> Cubic:
    """Two independent standard normal offsets of a point, and the 1/σ that apply there."""
    mass_offset, value_offset = mass - stars[MASS, star], value - stars[VALUE, star]
    mass_below, mass_above = stars[PER_MASS_BELOW, star], stars[PER_MASS_ABOVE, star]
    value_below, value_above = stars[PER_VALUE_BELOW, star], stars[PER_VALUE_ABOVE, star]
    per_mass = mass_below if mass_offset < 0 else mass_above
    per_value = value_below if value_offset < 0 else value_above
    first = mass_offset * per_mass
    second = value_offset * per_value - stars[CORRELATION, star] * first
    return first, second * stars[PER_RESIDUAL, star], per_mass, per_value


@inlined
def falling_exp(x: float) -> float:
    """e⁻ˣ in arithmetic that vectorises: Taylor's for x/1024, squared. To 1e-6 up to x = 40."""
    y = min(x, 600.0) * (-1 / 1024)
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24))))
    for _ in range(10):
        power *= power
    return power


@inlined
def _mark_cells(nodes: Floats, count: int, field: int, edge: int) -> None:
    """Each node of a pair stands for half of their panel: its lower edge, and 1/its length."""
    for first in range(0, count, 2):
        rise = nodes[field, first + 1] - nodes[field, first]
        half = rise * (0.5 / (1 - 2 * node.GAUSS_OFFSET))
        middle = nodes[field, first] + rise / 2
        nodes[edge, first], nodes[edge, first + 1] = middle - max(half, 0), middle + min(half, 0)
        nodes[edge + 1, first] = nodes[edge + 1, first + 1] = 1 / (abs(half) + 1e-100)


@helper
def _sum_over_nodes(nodes: Floats, count: int, stars: Floats, star: int, unequal: bool) -> float:
    """Σ weight · exp(−χ²/2)/(σ σ), over a count of whole vectors.

    With unequal errors 1/σ has a step. Its mean over each cell lets the panels stay long.
    """
    masses, values, weights = nodes[node.MASS], nodes[node.VALUE], nodes[node.WEIGHT]
    mass_edges, per_mass_span, terms = nodes[_MASS_EDGE], nodes[_PER_MASS_SPAN], nodes[_TERM]
    value_edges, per_value_span = nodes[_VALUE_EDGE], nodes[_PER_VALUE_SPAN]
    mass, mass_below, mass_above = (
        stars[MASS, star],
        stars[PER_MASS_BELOW, star],
        stars[PER_MASS_ABOVE, star],
    )
    value, value_below, value_above = (
        stars[VALUE, star],
        stars[PER_VALUE_BELOW, star],
        stars[PER_VALUE_ABOVE, star],
    )
    tilt, scale = stars[CORRELATION, star], stars[PER_RESIDUAL, star]
    if unequal:
        for i in range(np.uint64(count)):
            first, second = masses[i] - mass, values[i] - value
            first *= mass_below if first < 0 else mass_above
            second = (second * (value_below if second < 0 else value_above) - tilt * first) * scale
            lighter = min(max((mass - mass_edges[i]) * per_mass_span[i], 0.0), 1.0)
            smaller = min(max((value - value_edges[i]) * per_value_span[i], 0.0), 1.0)
            height = mass_above + lighter * (mass_below - mass_above)
            height *= value_above + smaller * (value_below - value_above)
            terms[i] = weights[i] * height * falling_exp((first * first + second * second) / 2)
    else:
        for i in range(np.uint64(count)):
            first = (masses[i] - mass) * mass_below
            second = ((values[i] - value) * value_below - tilt * first) * scale
            terms[i] = weights[i] * falling_exp((first * first + second * second) / 2)
    a = b = c = d = 0.0
    for i in range(0, count, 4):
        a, b, c, d = a + terms[i], b + terms[i + 1], c + terms[i + 2], d + terms[i + 3]
    return (a + b + c + d) * (1.0 if unequal else mass_below * value_below)


@helper
def _least_chi_squared(nodes: Floats, count: int, stars: Floats, star: int, ends: bool) -> float:
    least = math.inf
    for i in range(count):
        first, second, _, _ = _offsets(stars, star, nodes[node.MASS, i], nodes[node.VALUE, i])
        if ends or nodes[node.WEIGHT, i] > 0:
            least = min(least, first * first + second * second)
    return least


@kernel
def integrate_stars(
    curves: tuple[Floats, Ints, int],
    groups: tuple[Floats, Ints, Ints, Floats],
    weighting: Weighting,
    profile: bool,
    nodes: Floats,
    result: Floats,
) -> None:
    """For [EoS, star]: ln ∫ dM p(M) exp(−χ²/2)/(σ σ), or −χ²/2 at the best node."""
    (pieces, spans, quantity), (stars, order, starts, all_bounds) = curves, groups
    for eos in range(len(result)):
        own = pieces[spans[eos, 0] : spans[eos, 1]]
        for group in range(len(all_bounds)):
            row = all_bounds[group]
            count = place_nodes(
                own, (row[0], row[1], row[2], row[3]), quantity, weighting, eos, nodes
            )
            padded, marked = (count + LANES - 1) // LANES * LANES, False
            for i in range(count, padded):
                nodes[node.MASS, i] = nodes[node.VALUE, i] = nodes[node.WEIGHT, i] = 0.0
            for star in order[starts[group] : starts[group + 1]]:
                unequal = stars[PER_MASS_BELOW, star] != stars[PER_MASS_ABOVE, star]
                unequal |= stars[PER_VALUE_BELOW, star] != stars[PER_VALUE_ABOVE, star]
                if unequal and not marked:
                    _mark_cells(nodes, padded, node.MASS, _MASS_EDGE)
                    _mark_cells(nodes, padded, node.VALUE, _VALUE_EDGE)
                    marked = True
                total = 0.0 if profile else _sum_over_nodes(nodes, padded, stars, star, unequal)
                if total > _FAINTEST:
                    result[eos, star] = math.log(total)
                else:
                    best = -0.5 * _least_chi_squared(nodes, count, stars, star, profile)
                    result[eos, star] = best if profile else min(best, math.log(_FAINTEST))


@inlined
def _value_and_derivatives(cubic: Cubic, u: float) -> tuple[float, float, float]:
    return (
        cubic[0] + u * (cubic[1] + u * (cubic[2] + u * cubic[3])),
        cubic[1] + u * (2 * cubic[2] + 3 * u * cubic[3]),
        2 * cubic[2] + 6 * u * cubic[3],
    )


@inlined
def _newton_step(
    stars: Floats, star: int, masses: Cubic, radii: Cubic, u: float
) -> tuple[float, float]:
    """χ² at u, and Newton's step toward its minimum."""
    mass, mass_slope, mass_bend = _value_and_derivatives(masses, u)
    radius, radius_slope, radius_bend = _value_and_derivatives(radii, u)
    first, second, per_mass, per_radius = _offsets(stars, star, mass, radius)
    tilt, scale = stars[CORRELATION, star] * per_mass, stars[PER_RESIDUAL, star]
    first_slope = mass_slope * per_mass
    second_slope = (radius_slope * per_radius - tilt * mass_slope) * scale
    speed = first_slope * first_slope + second_slope * second_slope
    bend = (
        first * mass_bend * per_mass
        + second * (radius_bend * per_radius - tilt * mass_bend) * scale
    )
    step = -(first * first_slope + second * second_slope) / (max(speed + bend, speed / 4) + 1e-30)
    return first * first + second * second, step


@inlined
def _cubic_at(piece: Floats, field: int) -> Cubic:
    return piece[field], piece[field + 1], piece[field + 2], piece[field + 3]


@kernel
def closest_approach(
    pieces: Floats, spans: Ints, stars: Floats, places: Floats, least: Floats
) -> None:
    """For [EoS, star]: the least χ² along the continuous stable curve (eq. 10)."""
    for eos in range(len(least)):
        lowest = least[eos]
        lowest[:] = math.inf
        # Sweeps are the outer loop, so that the steps within one do not wait for each other.
        for sweep in range(3):
            for index in range(spans[eos, 1] - spans[eos, 0]):
                piece, place = pieces[spans[eos, 0] + index], places[index]
                masses, radii = _cubic_at(piece, MASS_CUBIC), _cubic_at(piece, RADIUS_CUBIC)
                low, high = piece[LOW_U], piece[HIGH_U]
                for star in range(len(lowest)):
                    u = place[star] if sweep else (low + high) / 2
                    chi_squared, step = _newton_step(stars, star, masses, radii, u)
                    place[star] = min(max(u + step, low), high)
                    lowest[star] = min(lowest[star], chi_squared)
