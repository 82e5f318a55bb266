"""Which stars to solve: a first set on the rows, then more wherever the spline is unsure."""

import math

from eosinfer.arrays import Floats
from eosinfer.compiled import helper
from eosinfer.eos.rows import ENERGY, ENTHALPY
from eosinfer.structure.spline import CORNER, ERROR, POSITION, STAR_FIELDS, fit_spline
from eosinfer.structure.tov import CENTRE, GYRATION, LOVE, MASS, RADIUS, integrate

RADIUS_TOLERANCE, MASS_TOLERANCE = 0.0015, 0.0001  # km and Msun, at resolution 1
LOVE_TOLERANCE, GYRATION_TOLERANCE = 6e-4, 3e-4  # relative
MAX_RADIUS = 50.0  # km; anything larger is on its way to being a white dwarf
_LEAST_GAP = 1e-3  # in ln h; closer stars differ by little more than their errors
_PASSES = 6


@helper
def _first_centres(
    rows: Floats, row_count: int, lowest_centre: float, resolution: float, stars: Floats
) -> int:
    """Put stars on and between rows, in rising order, and mark corners. Returns their number."""
    count, last_enthalpy, last_energy, was_steep = 0, 0.0, 0.0, False
    spacing = 0.15 / resolution
    for row in range(1, row_count):
        enthalpy, energy = rows[row, ENTHALPY], rows[row, ENERGY]
        following = min(row + 1, row_count - 1)
        next_enthalpy, next_energy = rows[following, ENTHALPY], rows[following, ENERGY]
        if next_enthalpy <= lowest_centre:
            continue
        growth = next_energy / energy - 1
        steep = growth > 0.003 and growth * enthalpy > 12 * (next_enthalpy - enthalpy)
        corner, was_steep = steep and not was_steep, steep
        far = next_enthalpy > last_enthalpy * (1 + spacing) or (
            next_energy > last_energy * (1 + spacing)
        )
        if not (corner or far or following == row):
            continue
        gap = _LEAST_GAP * last_enthalpy
        movable = (corner or following == row) and count > 1 and not stars[CORNER, count - 1]
        if movable:  # a spline would magnify the errors of two close stars at the end of a run
            gap = max(gap, 0.4 * (last_enthalpy - stars[CENTRE, count - 2]))
        if enthalpy > last_enthalpy + gap and count < stars.shape[1] - 2:
            if count > 0 and enthalpy > last_enthalpy * (1 + 4 * _LEAST_GAP):
                share = 0.25 if stars[CORNER, count - 1] else 0.5
                stars[CENTRE, count] = last_enthalpy + share * (enthalpy - last_enthalpy)
                stars[CORNER, count] = 0.0
                count += 1
            stars[CORNER, count] = 0.0
            count += 1
            stars[CENTRE, count - 1] = last_enthalpy = enthalpy
        elif movable:
            if not stars[CORNER, count - 2]:
                stars[CENTRE, count - 2] += (enthalpy - last_enthalpy) / 2
            stars[CENTRE, count - 1] = last_enthalpy = enthalpy
        last_energy = energy
        if corner:
            stars[CORNER, count - 1] = 1.0
    return count


@helper
def _doubtful_centres(
    stars: Floats,
    count: int,
    splines: Floats,
    tides: bool,
    lightest: float,
    resolution: float,
    fresh: Floats,
) -> int:
    """Choose further centres, in falling order. Returns their number."""
    added, room = 0, stars.shape[1] - count
    # Past the heaviest star only a new rise in mass matters.
    top = count - 2
    while top > 1 and stars[MASS, top + 1] < stars[MASS, top] < stars[MASS, top - 1]:
        if stars[CORNER, top] or stars[MASS, top] - stars[MASS, top + 1] < (
            20 * splines[MASS, ERROR, top]
        ):
            break
        top -= 1
    for star in range(top, -1, -1):
        if max(stars[MASS, star], stars[MASS, star + 1]) < lightest:
            continue
        # An error in mass moves R(M) by dR/dM times as much.
        mass_change = abs(stars[MASS, star + 1] - stars[MASS, star])
        radius_change = abs(stars[RADIUS, star + 1] - stars[RADIUS, star])
        steepness = 0.2 + radius_change / (mass_change + 1e-9) * MASS_TOLERANCE / RADIUS_TOLERANCE
        excess = resolution**2 * (
            splines[RADIUS, ERROR, star] * (1 / RADIUS_TOLERANCE)
            + splines[MASS, ERROR, star] * min(1.0, steepness) * (1 / MASS_TOLERANCE)
        )
        for field in range(LOVE, GYRATION + 1 if tides else LOVE):
            tolerance = stars[field, star] * (
                LOVE_TOLERANCE if field == LOVE else GYRATION_TOLERANCE
            )
            excess = max(excess, resolution**2 * splines[field, ERROR, star] / tolerance)
        if not excess > 1 or min(stars[RADIUS, star], stars[RADIUS, star + 1]) > MAX_RADIUS:
            continue
        low, high = stars[CENTRE, star], stars[CENTRE, star + 1]
        parts = 2 if excess < 5 else 3 if excess < 15 else 4
        parts = min(parts, int((high - low) / (_LEAST_GAP * high)), room - added + 1)
        for part in range(parts - 1, 0, -1):
            share = part / parts
            # Past a corner the sequence is smooth in the root of the distance from it.
            fresh[CENTRE, added] = low + (high - low) * (share**2 if stars[CORNER, star] else share)
            fresh[CORNER, added] = 0.0
            added += 1
    return added


@helper
def _merge(stars: Floats, count: int, fresh: Floats, added: int) -> None:
    """Merge the falling `fresh` into the rising `stars`, from the top down."""
    old, new = count - 1, 0
    while new < added:
        target = old + added - new
        if old >= 0 and stars[CENTRE, old] > fresh[CENTRE, new]:
            for field in range(STAR_FIELDS):
                stars[field, target] = stars[field, old]
            old -= 1
        else:
            fresh[POSITION, new] = math.sqrt(fresh[CENTRE, new])
            for field in range(STAR_FIELDS):
                stars[field, target] = fresh[field, new]
            new += 1


@helper
def solve_sequence(
    rows: Floats,
    row_count: int,
    tides: bool,
    lightest: float,
    resolution: float,
    stars: Floats,
    fresh: Floats,
    splines: Floats,
    steps: Floats,
) -> int:
    """Fill `stars` and `splines` for one EoS, accurately above the mass `lightest`."""
    # The stiffest matter that nuclear physics allows makes lighter stars at this enthalpy.
    lowest_centre = 0.012 + 0.1 * lightest
    for _ in range(3):  # self-bound matter may not
        added = _first_centres(rows, row_count, lowest_centre, resolution, stars)
        if added < 2:
            return 0
        for star in range(added):
            fresh[CENTRE, star] = stars[CENTRE, added - 1 - star]
            fresh[CORNER, star] = stars[CORNER, added - 1 - star]
        integrate(rows, row_count, fresh, added, tides, resolution, steps)
        if not fresh[MASS, added - 1] > lightest > 0:
            break
        lowest_centre /= 2
    count = 0
    for _ in range(_PASSES):
        if count:
            integrate(rows, row_count, fresh, added, tides, resolution, steps)
        _merge(stars, count, fresh, added)
        count += added
        for field in range(MASS, (GYRATION if tides else RADIUS) + 1):
            fit_spline(stars, count, field, splines[field])
        added = _doubtful_centres(stars, count, splines, tides, lightest, resolution, fresh)
        if added == 0:
            break
    return count
