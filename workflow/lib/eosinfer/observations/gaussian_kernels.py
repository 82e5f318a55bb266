"""χ² of Gaussian stars along curves. The inner loops run over stars, so that they vectorise.

A table of stars has a row for each field below. Unequal errors make two-piece marginals:
z = (x − median)/σ on either side, with the correlation acting on z (a Gaussian copula).
"""

import math

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import inlined, kernel
from eosinfer.structure import quadrature as node
from eosinfer.structure.pieces import HIGH_U, LOW_U, MASS_CUBIC, RADIUS_CUBIC

MASS, VALUE, PER_MASS_BELOW, PER_MASS_ABOVE, PER_VALUE_BELOW, PER_VALUE_ABOVE = range(6)
CORRELATION, PER_RESIDUAL = 6, 7  # ρ and 1/√(1 − ρ²)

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
def _falling_exp(x: float) -> float:
    """e⁻ˣ for x ≥ 0 to 1e-7 of e⁰, in arithmetic that vectorises: Taylor's for x/32, squared."""
    y = min(x, 30.0) * (-1 / 32)
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720))))))
    for _ in range(5):
        power *= power
    return power


@kernel
def integrate_stars(
    points: Floats, offsets: Ints, stars: Floats, least: Floats, total: Floats
) -> None:
    """For [EoS, star]: the least χ² over the nodes, and Σ weight · exp((least − χ²)/2)/(σ σ)."""
    for eos in range(len(least)):
        lowest, sums = least[eos], total[eos]
        for index in range(offsets[eos], offsets[eos + 1]):
            mass, value = points[index, node.MASS], points[index, node.VALUE]
            for star in range(len(lowest)):
                first, second, _, _ = _offsets(stars, star, mass, value)
                lowest[star] = min(lowest[star], first * first + second * second)
        for index in range(offsets[eos], offsets[eos + 1]):
            mass, value = points[index, node.MASS], points[index, node.VALUE]
            weight = points[index, node.WEIGHT]
            for star in range(len(lowest)):
                first, second, per_mass, per_value = _offsets(stars, star, mass, value)
                excess = (first * first + second * second - lowest[star]) / 2
                sums[star] += weight * per_mass * per_value * _falling_exp(excess)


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
