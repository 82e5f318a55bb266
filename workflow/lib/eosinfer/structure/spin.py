"""Uniformly spinning stars, by the relations of Konstantinou & Morsink 2022 (ApJ 934, 139).

They map a static star to the spinning one of the same central density. They depend on M/R and on
the spin w, in units of that at which the star would shed mass.
"""

import math
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Ints, Mask
from eosinfer.compiled import inlined, kernel
from eosinfer.eos.rows import ENERGY, Rows
from eosinfer.errors import InputError
from eosinfer.structure.curves import Curves
from eosinfer.structure.pieces import (
    BRANCH,
    HIGH_MASS,
    HIGH_U,
    LOVE_CUBIC,
    LOW_MASS,
    LOW_U,
    MASS_CUBIC,
    PIECE_FIELDS,
    RADIUS_CUBIC,
    cubic_slope,
    cubic_value,
    locate_mass,
    next_turn,
)
from eosinfer.units import SOLAR_MASS_PARAMETER

MAX_SPIN = 2000.0  # Hz
TRUSTED_SPIN = 0.66  # w; up to here radii are within about 0.04 km of those of RNS
_MOST_COMPACT = 0.22  # Msun/km; the polynomials run away above it
_HERTZ = math.sqrt(SOLAR_MASS_PARAMETER / 1e15) / (2 * math.pi)  # of an orbit at 1 Msun and 1 km
_BARE_SURFACE = 1.0  # MeV/fm³


def shedding_frequency(mass: Any, radius: Any) -> Any:
    """In Hz, for the central density of this static star."""
    c = np.minimum(mass / radius, _MOST_COMPACT)
    factor = 0.552288 + c * (3.304153 + c * (-35.21127 + c * (180.6110 - c * 326.4761)))
    return _HERTZ * np.sqrt(mass / radius) / radius * factor


@inlined
def _exp_less_one(x: float) -> float:
    """Padé's, which is good to 2e-5 up to x = 1.2, and vectorises."""
    odd = x * (1 / 2 + x * x / 120)
    return 2 * odd / (1 + x * x / 10 - odd)


@inlined
def _growth(mass: float, radius: float, w: float) -> tuple[float, float]:
    """What the spin w adds to the mass and to the equatorial radius of this static star."""
    c, square = min(mass / radius, _MOST_COMPACT), w * w
    of_mass = -0.0160015 + c * (3.122621 + c * (-20.72063 + c * (41.20247 - c * 6.464335)))
    of_radius = 1 + c * (
        -15.49563 + c * (442.6024 + c * (-4945.622 + c * (23458.06 - c * 40544.26)))
    )
    bulge = _exp_less_one(0.203214 * square)
    quartic = square * square / 1.1**4
    log = quartic * (6 - 3 * quartic) / (6 - quartic * (6 - quartic))  # Padé's for −ln(1 − x)
    bulge += 0.161093 * log * log
    return mass * of_mass * _exp_less_one(1.127328 * square), radius * of_radius * bulge


@kernel
def shedding_masses(masses: Floats, radii: Floats, result: Floats) -> None:
    """For the central densities of these static stars."""
    for star in range(len(masses)):
        result[star] = masses[star] + _growth(masses[star], radii[star], 1.0)[0]


_shedding = inlined(shedding_frequency)


@inlined
def _growth_along(pieces: Floats, hertz: float, points: Floats) -> None:
    """What spin adds to M and R, and w, at the start, the middle and the end of each piece."""
    masses, radii, spins = points[0], points[1], points[2]
    for index in range(len(pieces)):
        piece = pieces[index]
        for place in range(3):
            u = piece[LOW_U] + place / 2 * (piece[HIGH_U] - piece[LOW_U])
            masses[3 * index + place] = cubic_value(piece, MASS_CUBIC, u)
            radii[3 * index + place] = cubic_value(piece, RADIUS_CUBIC, u)
    for i in range(np.uint64(3 * len(pieces))):
        spins[i] = hertz / _shedding(masses[i], radii[i])
        masses[i], radii[i] = _growth(masses[i], radii[i], min(spins[i], 1.0))


@inlined
def _add_parabola(piece: Floats, cubic: int, first: float, middle: float, last: float) -> None:
    """The one through these values, at the ends and the middle of the piece's range of u."""
    low, per_span = piece[LOW_U], 1 / max(piece[HIGH_U] - piece[LOW_U], 1e-3)
    bend = 2 * (first - 2 * middle + last) * per_span**2
    slope = (4 * middle - 3 * first - last) * per_span
    piece[cubic] += first - low * (slope - low * bend)
    piece[cubic + 1] += slope - 2 * low * bend
    piece[cubic + 2] += bend


@inlined
def _cut_too_fast(piece: Floats, hertz: float, limit: float) -> None:
    low, high = piece[LOW_U], piece[HIGH_U]
    for _ in range(10):
        middle = (low + high) / 2
        mass, radius = (
            cubic_value(piece, MASS_CUBIC, middle),
            cubic_value(piece, RADIUS_CUBIC, middle),
        )
        low, high = (middle, high) if hertz > limit * _shedding(mass, radius) else (low, middle)
    piece[LOW_U] = high


@inlined
def _keep_rising(piece: Floats, peak: float) -> bool:
    """Cut a piece to where its mass rises above `peak`; whether anything is left.

    Spin adds less to denser stars, so the mass turns before that of static stars does.
    """
    if cubic_slope(piece, MASS_CUBIC, piece[LOW_U]) < 0:
        piece[LOW_U] = next_turn(piece, piece[LOW_U])
    piece[HIGH_U] = min(piece[HIGH_U], next_turn(piece, piece[LOW_U] + 1e-6))
    piece[LOW_MASS] = cubic_value(piece, MASS_CUBIC, piece[LOW_U])
    piece[HIGH_MASS] = cubic_value(piece, MASS_CUBIC, piece[HIGH_U])
    if not (piece[HIGH_U] > piece[LOW_U] and piece[HIGH_MASS] > max(peak, piece[LOW_MASS])):
        return False
    if piece[LOW_MASS] < peak + 1e-6:
        if piece[LOW_MASS] < peak - 1e-6:
            piece[LOW_U] = locate_mass(piece, peak)
        piece[LOW_MASS] = peak
    return True


@kernel
def _spin(
    static: tuple[Floats, Ints],
    hertz: float,
    limit: float,
    points: Floats,
    spinning: tuple[Floats, Ints, Floats],
) -> None:
    (given, given_spans), (pieces, spans, max_mass), written = static, spinning, 0
    for eos in range(len(spans)):
        spans[eos, 0], heaviest, peak, branch = written, 0.0, 0.0, -1.0
        own = given[given_spans[eos, 0] : given_spans[eos, 1]]
        _growth_along(own, hertz, points)
        for index in range(len(own)):
            piece, at = pieces[written], 3 * index
            if points[2, at + 2] > limit:
                continue
            for field in range(LOVE_CUBIC):
                piece[field] = own[index, field]
            if piece[BRANCH] != branch:
                branch, peak = piece[BRANCH], 0.0
            if points[2, at] > limit:  # the earlier points have served
                _cut_too_fast(piece, hertz, limit)
                _growth_along(pieces[written : written + 1], hertz, points)
                at = 0
            _add_parabola(piece, MASS_CUBIC, points[0, at], points[0, at + 1], points[0, at + 2])
            _add_parabola(piece, RADIUS_CUBIC, points[1, at], points[1, at + 1], points[1, at + 2])
            piece[LOVE_CUBIC:] = math.nan
            if _keep_rising(piece, peak):
                peak, written = piece[HIGH_MASS], written + 1
                heaviest = max(heaviest, peak)
        spans[eos, 1], max_mass[eos] = written, heaviest if heaviest else math.nan


def checked_spin(hertz: Any) -> float:
    if not (isinstance(hertz, int | float | np.number) and 0 <= hertz <= MAX_SPIN):
        raise InputError(f"spin: must be a frequency from 0 to {MAX_SPIN:g} Hz (got {hertz!r:.60})")
    return float(hertz)


def self_bound(rows: Rows) -> Mask:
    return np.asarray(rows.values[:, 0, ENERGY] > _BARE_SURFACE)


def spinning_curves(curves: Curves, hertz: float, limit: float = 1.0) -> Curves:
    """All stars whose w is within `limit`. Their tides are not known."""
    counts = curves.spans[:, 1] - curves.spans[:, 0]
    pieces, points = (
        np.empty((counts.sum(), PIECE_FIELDS)),
        np.empty((3, 3 * counts.max(initial=0))),
    )
    spans, max_mass = np.empty_like(curves.spans), np.empty(len(curves))
    _spin((curves.pieces, curves.spans), hertz, limit, points, (pieces, spans, max_mass))
    return Curves(pieces[: spans.max(initial=0)], spans, max_mass)


def trusted_curves(rows: Rows, curves: Curves, hertz: float) -> Curves:
    """Only the stars that the relations hold for: no self-bound ones, and only the first branch."""
    found = spinning_curves(curves, hertz, TRUSTED_SPIN)
    if not len(found.pieces):
        return found
    spans, firsts = (
        found.spans.copy(),
        curves.pieces[:, BRANCH].take(curves.spans[:, 0], mode="clip"),
    )
    owners = np.repeat(np.arange(len(found)), np.diff(spans)[:, 0])
    trusted = (found.pieces[:, BRANCH] == firsts[owners]) & ~self_bound(rows)[owners]
    spans[:, 1] = spans[:, 0] + np.bincount(owners[trusted], minlength=len(found))
    ends = found.pieces[:, HIGH_MASS].take(spans[:, 1] - 1, mode="clip")
    known = (spans[:, 1] > spans[:, 0]) & (ends == found.max_mass)
    return Curves(found.pieces, spans, np.where(known, ends, np.nan))
