"""The stable part of a sequence, as cubic pieces along which the mass rises.

A piece holds cubics in u for M, R, k₂ and I/(MR²), the range of u and of mass that is stable,
and the number of its branch. Pieces come in order of central density.
"""

import math

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined
from eosinfer.structure.sequence import MAX_RADIUS
from eosinfer.structure.spline import POSITION, cubic_between
from eosinfer.structure.tov import GYRATION, MASS, RADIUS
from eosinfer.units import SOLAR_MASS_KM, SOLAR_MASS_KM2

LOW_MASS, HIGH_MASS, LOW_U, HIGH_U, BRANCH, LOW_POSITION, HIGH_POSITION = range(7)
MASS_CUBIC, RADIUS_CUBIC, LOVE_CUBIC, GYRATION_CUBIC = 7, 11, 15, 19
PIECE_FIELDS = 23

# What can be asked of a star, beside its mass.
QUANTITIES = ("radius", "tidal_deformability", "moment_of_inertia", "central_enthalpy")
RADIUS_KM, DEFORMABILITY, INERTIA = range(3)

_NOISE = 1e-4  # Msun; a shallower dip does not end a branch
_LEAST_SPAN = 1e-3  # Msun; a shorter branch is dropped


@inlined
def cubic_value(piece: Floats, cubic: int, u: float) -> float:
    return piece[cubic] + u * (piece[cubic + 1] + u * (piece[cubic + 2] + u * piece[cubic + 3]))


@inlined
def cubic_slope(piece: Floats, cubic: int, u: float) -> float:
    return piece[cubic + 1] + u * (2 * piece[cubic + 2] + 3 * u * piece[cubic + 3])


@inlined
def quantity_at(piece: Floats, u: float, quantity: int) -> float:
    """One of QUANTITIES at a point of a piece."""
    radius = cubic_value(piece, RADIUS_CUBIC, u)
    if quantity == RADIUS_KM:
        return radius
    mass = cubic_value(piece, MASS_CUBIC, u)
    if quantity == DEFORMABILITY:
        return 2 / 3 * cubic_value(piece, LOVE_CUBIC, u) * (radius / (mass * SOLAR_MASS_KM)) ** 5
    if quantity == INERTIA:
        return cubic_value(piece, GYRATION_CUBIC, u) * mass * radius**2 * SOLAR_MASS_KM2
    return (piece[LOW_POSITION] + u * (piece[HIGH_POSITION] - piece[LOW_POSITION])) ** 2


@helper
def locate_mass(piece: Floats, mass: float) -> float:
    """The u at which a piece has this mass, or its nearer end: Newton's method, bracketed."""
    low, high = piece[LOW_U], piece[HIGH_U]
    if mass <= piece[LOW_MASS]:
        return low
    if mass >= piece[HIGH_MASS]:
        return high
    u = low + (high - low) * (mass - piece[LOW_MASS]) / (piece[HIGH_MASS] - piece[LOW_MASS])
    for _ in range(50):
        excess = cubic_value(piece, MASS_CUBIC, u) - mass
        step = excess / cubic_slope(piece, MASS_CUBIC, u)
        if abs(step) < 1e-5:  # the error after this step is about its square
            return u - step
        if excess > 0:
            high = u
        else:
            low = u
        u = u - step if low < u - step < high else (low + high) / 2
    return u


@inlined
def next_turn(piece: Floats, after: float) -> float:
    """The first u past `after` at which dM/du = 0, or 1."""
    a, b, c = 3 * piece[MASS_CUBIC + 3], piece[MASS_CUBIC + 2], piece[MASS_CUBIC + 1]
    # The Bernstein coefficients of dM/du share a sign on most pieces.
    if c * (c + b) > 0 and c * (c + 2 * b + a) > 0:
        return 1.0
    q = -(b + math.copysign(math.sqrt(b * b - a * c), b))
    turn = 1.0
    for root in (q / a, c / q):
        if after < root < turn:
            turn = root
    return turn


@inlined
def _store_cubic(piece: Floats, stars: Floats, splines: Floats, field: int, star: int) -> None:
    at = MASS_CUBIC + 4 * (field - MASS)
    piece[at], piece[at + 1], piece[at + 2], piece[at + 3] = cubic_between(
        stars, field, splines[field], star
    )


@helper
def cut_stable_pieces(
    stars: Floats, count: int, splines: Floats, tides: bool, pieces: Floats
) -> int:
    """Write the stable pieces of a sequence, and return their number.

    Stability is lost at a maximum of the mass. It returns at a minimum where R is falling;
    a minimum where R rises belongs to the unstable spiral.
    """
    written = branch_start = branch = 0
    stable, rising = False, False
    peak = trough = -1.0
    for star in range(count - 1):
        if not (stars[RADIUS, star] < MAX_RADIUS and stars[RADIUS, star + 1] < MAX_RADIUS):
            continue
        low_u = 0.0
        while low_u < 1 and written < len(pieces):
            piece = pieces[written]
            _store_cubic(piece, stars, splines, MASS, star)
            _store_cubic(piece, stars, splines, RADIUS, star)
            high_u = next_turn(piece, low_u)
            low_mass = cubic_value(piece, MASS_CUBIC, low_u)
            high_mass = cubic_value(piece, MASS_CUBIC, high_u)
            if high_u == 1:  # the very number at which the next piece starts
                high_mass = stars[MASS, star + 1]
            was_rising, rising = rising, high_mass > low_mass
            if rising and not was_rising and not (stable and peak - low_mass < _NOISE):
                if peak - trough < _LEAST_SPAN and written > branch_start:
                    written, rising = branch_start, False  # drop it, and look at this part again
                    continue
                stable = peak < 0 or cubic_slope(piece, RADIUS_CUBIC, low_u) < 0
                if stable:
                    branch += written > branch_start
                    branch_start, peak, trough = written, low_mass, low_mass
            if stable and rising and high_mass > peak:
                piece[LOW_MASS], piece[HIGH_MASS] = low_mass, high_mass
                piece[LOW_U], piece[HIGH_U] = low_u, high_u
                piece[LOW_U] = locate_mass(piece, peak)
                piece[LOW_MASS], peak = peak, high_mass
                piece[BRANCH] = branch
                piece[LOW_POSITION] = stars[POSITION, star]
                piece[HIGH_POSITION] = stars[POSITION, star + 1]
                piece[LOVE_CUBIC] = piece[GYRATION_CUBIC] = math.nan
                for field in range(RADIUS + 1, GYRATION + 1 if tides else RADIUS):
                    _store_cubic(piece, stars, splines, field, star)
                written += 1
            low_u = high_u
    return written if peak - trough >= _LEAST_SPAN else branch_start
