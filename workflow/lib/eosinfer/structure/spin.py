"""Uniformly spinning stars, by the relations of Konstantinou & Morsink 2022 (ApJ 934, 139).

They map a static star to the spinning one of the same central density. They depend on M/R and on
the spin w, in units of that at which the star would shed mass.
"""

import math
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Ints, Mask
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import ENERGY, Rows
from eosinfer.errors import InputError
from eosinfer.structure.curves import Curves
from eosinfer.structure.pieces import (
    BRANCH,
    GYRATION_CUBIC,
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


def growth(mass: Any, radius: Any, w: Any) -> tuple[Any, Any]:
    """What the spin w adds to the mass and to the equatorial radius of this static star."""
    c, square = np.minimum(mass / radius, _MOST_COMPACT), w * w
    of_mass = -0.0160015 + c * (3.122621 + c * (-20.72063 + c * (41.20247 - c * 6.464335)))
    of_radius = 1 + c * (
        -15.49563 + c * (442.6024 + c * (-4945.622 + c * (23458.06 - c * 40544.26)))
    )
    bulge = np.exp(0.203214 * square) - 1 + 0.161093 * np.log(1 - square * square / 1.1**4) ** 2
    return mass * of_mass * (np.exp(1.127328 * square) - 1), radius * of_radius * bulge


_shedding, _growth = inlined(shedding_frequency), inlined(growth)


@inlined
def _spin_at(piece: Floats, u: float, hertz: float) -> float:
    mass, radius = cubic_value(piece, MASS_CUBIC, u), cubic_value(piece, RADIUS_CUBIC, u)
    return hertz / _shedding(mass, radius)


@helper
def _growth_at(piece: Floats, u: float, hertz: float) -> tuple[float, float]:
    mass, radius = cubic_value(piece, MASS_CUBIC, u), cubic_value(piece, RADIUS_CUBIC, u)
    return _growth(mass, radius, min(hertz / _shedding(mass, radius), 1.0))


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
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if _spin_at(piece, middle, hertz) > limit else (low, middle)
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
        piece[LOW_U] = locate_mass(piece, peak)
        piece[LOW_MASS] = peak
    return True


@kernel
def _spin(
    static: tuple[Floats, Ints],
    hertz: float,
    limit: float,
    spinning: tuple[Floats, Ints, Floats],
) -> None:
    (given, given_spans), (pieces, spans, max_mass), written = static, spinning, 0
    for eos in range(len(spans)):
        spans[eos, 0], heaviest, peak, branch = written, 0.0, 0.0, -1.0
        last, follows = (0.0, 0.0), False
        for index in range(given_spans[eos, 0], given_spans[eos, 1]):
            piece = pieces[written]
            for field in range(PIECE_FIELDS):
                piece[field] = given[index, field]
            if piece[BRANCH] != branch:
                branch, peak, follows = piece[BRANCH], 0.0, False
            if _spin_at(piece, piece[HIGH_U], hertz) > limit:
                follows = False
                continue
            if not follows and _spin_at(piece, piece[LOW_U], hertz) > limit:
                _cut_too_fast(piece, hertz, limit)
            first = last if follows else _growth_at(piece, piece[LOW_U], hertz)
            middle = _growth_at(piece, (piece[LOW_U] + piece[HIGH_U]) / 2, hertz)
            last, follows = _growth_at(piece, piece[HIGH_U], hertz), True
            _add_parabola(piece, MASS_CUBIC, first[0], middle[0], last[0])
            _add_parabola(piece, RADIUS_CUBIC, first[1], middle[1], last[1])
            piece[LOVE_CUBIC] = piece[GYRATION_CUBIC] = math.nan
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
    pieces = np.empty((np.diff(curves.spans).sum(), PIECE_FIELDS))
    spans, max_mass = np.empty_like(curves.spans), np.empty(len(curves))
    _spin((curves.pieces, curves.spans), hertz, limit, (pieces, spans, max_mass))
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
