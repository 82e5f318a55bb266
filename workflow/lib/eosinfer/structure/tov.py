"""The stellar structure equations, integrated for many stars of one EoS at once.

The variable is pseudo-enthalpy h, from the centre to 0 (Lindblom 1992), with G = c = 1:
area = 4πr², compactness = m/r, and for tides and rotation

    tide = r H'/H − area ε/(area P + m/r),    spin = d ln ω/d ln r.

The term taken from r H'/H (Hinderer 2008) is its jump at a step in density. So `tide` is
continuous there and at a self-bound surface, and its equation needs no sound speed.
All stars share the steps between rows: P and ε are found once per step, and the loop over
stars has no branch, so that it vectorises.
"""

import math

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined
from eosinfer.eos.rows import read_row
from eosinfer.units import PER_KM2, SOLAR_MASS_KM

# Fields of a table of stars. LOVE is k₂ and GYRATION is I/(MR²).
CENTRE, MASS, RADIUS, LOVE, GYRATION = range(5)
# While a star is integrated, its state lies in the same fields, and before that its cubic.
_COMPACTNESS, _AREA, _TIDE, _SPIN = MASS, RADIUS, LOVE, GYRATION
_DEPTH = 5  # in h, from the centre to the row below
STEP_FIELDS = 8  # stars started, length, and P and ε at the start, middle and end
LANES = 8  # tables are padded to whole vectors

Pair = tuple[float, float]
State = tuple[float, float, float, float]


@inlined
def slopes_of(state: State, matter: Pair) -> tuple[State, float]:
    """d(area, compactness, tide, spin)/dh, as four numerators and their common factor.

    The division is the slow step, so it is applied last. The compiler drops what goes unused.
    """
    area, compactness, tide, spin = state
    pressure, energy = matter
    metric = 1 - 2 * compactness
    pull = area * pressure + compactness
    per_pull = 1 / pull
    local, heat = area * energy, area * (energy + pressure)
    jump = local * per_pull
    y = tide + jump
    source = y * (1 - local + area * pressure + metric * y) + 5 * local + 9 * area * pressure - 6
    source += jump * (heat - metric * (local - 3 * compactness) * per_pull)
    return (
        -2 * area * metric,
        (compactness - local) * metric,
        source - 4 * pull * pull / metric,
        metric * spin * (spin + 3) - (4 + spin) * heat,
    ), per_pull


@inlined
def advance(state: State, slopes: tuple[State, float], step: float) -> State:
    numerators, factor = slopes
    return (
        state[0] + step * numerators[0] * factor,
        state[1] + step * numerators[1] * factor,
        state[2] + step * numerators[2] * factor,
        state[3] + step * numerators[3] * factor,
    )


@inlined
def runge_kutta(state: State, step: float, start: Pair, middle: Pair, end: Pair) -> State:
    first = slopes_of(state, start)
    second = slopes_of(advance(state, first, step / 2), middle)
    third = slopes_of(advance(state, second, step / 2), middle)
    fourth = slopes_of(advance(state, third, step), end)
    sixth = step * (1 / 6)
    state = advance(advance(state, first, sixth), second, 2 * sixth)
    return advance(advance(state, third, 2 * sixth), fourth, sixth)


@inlined
def planned_step(plan: Floats) -> tuple[float, Pair, Pair, Pair]:
    """Its length, and P and ε at its start, middle and end."""
    return plan[1], (plan[2], plan[3]), (plan[4], plan[5]), (plan[6], plan[7])


@inlined
def planned_start(stars: Floats, star: int) -> tuple[State, float]:
    """The cubic that a star starts on, and the depth in h from its centre to the row below."""
    cubic = stars[_COMPACTNESS, star], stars[_AREA, star], stars[_TIDE, star], stars[_SPIN, star]
    return cubic, stars[_DEPTH, star]


@helper
def _take_steps(stars: Floats, steps: Floats, step_count: int, tides: bool) -> None:
    """A star that has not started yet takes steps of length 0."""
    area, compactness, tide, spin = stars[_AREA], stars[_COMPACTNESS], stars[_TIDE], stars[_SPIN]
    for index in range(step_count):
        started = np.uint64(steps[index, 0])
        length, start, middle, end = planned_step(steps[index])
        padded = (started + np.uint64(LANES - 1)) & ~np.uint64(LANES - 1)
        if tides:
            for i in range(padded):
                step = length if i < started else 0.0
                state = (area[i], compactness[i], tide[i], spin[i])
                state = runge_kutta(state, step, start, middle, end)
                area[i], compactness[i], tide[i], spin[i] = state
        else:
            for i in range(padded):
                step = length if i < started else 0.0
                state = (area[i], compactness[i], 0.0, 0.0)
                area[i], compactness[i], _, _ = runge_kutta(state, step, start, middle, end)


@inlined
def matter_at(cubic: State, height: float) -> Pair:
    """P and ε at `height` in h above the lower row."""
    base, heat, heat_slope, heat_curve = cubic
    pressure = base + height * (heat + height * (heat_slope / 2 + height * heat_curve * (1 / 3)))
    return pressure, heat + height * (heat_slope + height * heat_curve) - pressure


@inlined
def central_series(cubic: State, depth: float) -> State:
    """The state at the lower row of a star whose centre lies `depth` in h above it.

    area = 2δ(1 + aδ + bδ²)/s₀ and compactness = area (u₀ + u₁δ + u₂δ²), with s = P + u.
    """
    pressure, energy = matter_at(cubic, depth)
    heat, heat_slope = energy + pressure, cubic[2] + 2 * cubic[3] * depth
    u0, u1 = energy * (1 / 3), (heat - heat_slope) * 0.2
    per_s0, s1 = 1 / (pressure + u0), u1 - heat
    a = -(2 * u0 + s1 / 2) * per_s0
    u2 = (cubic[3] - heat_slope / 2 + 2 * a * u1) * (1 / 7)
    b = -(4 * (u1 + a * u0) + 2 * a * s1 + u2 + heat_slope / 2) * per_s0 * (1 / 3)
    area = 2 * per_s0 * depth * (1 + depth * (a + depth * b))
    compactness = area * (u0 + depth * (u1 + depth * u2))
    y = 2 - area * (u0 + 11 * pressure + heat_slope - heat) * (1 / 7)
    tide = y - area * (cubic[1] - cubic[0]) / (area * cubic[0] + compactness)
    spin = 0.8 * area * heat
    spin += spin * (area * (heat * (1 / 35) + u0 * (10 / 7)) - depth * heat_slope / heat * (5 / 7))
    return area, compactness, tide, spin


@helper
def _love_number(compactness: float, y: float) -> float:
    """k₂ from r H'/H outside the surface (Hinderer 2008, with its erratum)."""
    c = compactness
    shape = (1 - 2 * c) ** 2 * (2 - y + 2 * c * (y - 1))
    if c < 0.01:  # the closed form cancels to O(c⁵)
        return shape / (2 * ((y + 3) - c * (y + c * (4 * y + 6) / 7)))
    denominator = 2 * c * (6 - 3 * y + 3 * c * (5 * y - 8))
    denominator += 4 * c**3 * (13 - 11 * y + c * (3 * y - 2) + 2 * c * c * (1 + y))
    return 1.6 * c**5 * shape / (denominator + 3 * shape * math.log1p(-2 * c))


@helper
def _start_stars(stars: Floats, count: int, tides: bool) -> None:
    area, compactness, tide, spin = stars[_AREA], stars[_COMPACTNESS], stars[_TIDE], stars[_SPIN]
    depth = stars[_DEPTH]
    for i in range(np.uint64((count + LANES - 1) // LANES * LANES)):
        state = central_series((compactness[i], area[i], tide[i], spin[i]), depth[i])
        area[i], compactness[i] = state[:2]
        if tides:
            tide[i], spin[i] = state[2:]


@helper
def plan_steps(
    rows: Floats, row_count: int, stars: Floats, count: int, resolution: float, steps: Floats
) -> int:
    """Write the steps, and give each star the cubic that it starts on. Returns their number."""
    step_count = 0
    per_resolution = 1 / math.sqrt(resolution)
    started, under_jump = 0, False
    nearest_centre = central_energy = 0.0
    for row in range(row_count - 2, -1, -1):
        floor, low_pressure, low_energy, _ = read_row(rows, row)
        if started == 0 and stars[CENTRE, 0] <= floor:
            continue
        ceiling, high_pressure, high_energy, _ = read_row(rows, row + 1)
        height = ceiling - floor
        if height <= 1e-10 * ceiling:
            under_jump = True
            continue
        per_height = 1 / height
        low_heat = (low_energy + low_pressure) * (1 / PER_KM2)
        high_heat = (high_energy + high_pressure) * (1 / PER_KM2)
        mean_heat = (high_pressure - low_pressure) * (1 / PER_KM2) * per_height
        mean_heat = min(max(mean_heat, low_heat), high_heat)
        cubic = (
            low_pressure * (1 / PER_KM2),
            low_heat,
            (6 * mean_heat - 4 * low_heat - 2 * high_heat) * per_height,
            (3 * (low_heat + high_heat) - 6 * mean_heat) * per_height * per_height,
        )
        while started > 0 and height > 0:
            # The equations are singular at a centre, so steps grow with the distance from the
            # nearest one, and more slowly where its core is much denser than this layer.
            start = matter_at(cubic, height)
            distance = nearest_centre - floor - height
            contrast = (central_energy - start[1]) * (distance + 0.03 * nearest_centre)
            dense_core = under_jump or contrast > 0.011 * central_energy * nearest_centre
            reach = distance * per_resolution * (0.7 if dense_core else 2.2)
            step = height if height <= reach else min(reach, height / 2)
            if len(steps) - step_count <= row + 1:  # room is left only for the rows to come
                step = height
            plan = steps[step_count]
            plan[0], plan[1] = started, -step
            plan[2], plan[3] = start
            plan[4], plan[5] = matter_at(cubic, height - step / 2)
            plan[6], plan[7] = matter_at(cubic, height - step)
            step_count += 1
            height -= step
        while started < count and stars[CENTRE, started] > floor * (1 + 1e-7):
            nearest_centre = stars[CENTRE, started]
            central_energy = matter_at(cubic, nearest_centre - floor)[1]
            stars[_DEPTH, started] = nearest_centre - floor
            stars[_COMPACTNESS, started], stars[_AREA, started] = cubic[:2]
            stars[_TIDE, started], stars[_SPIN, started] = cubic[2:]
            started, under_jump = started + 1, False
    return step_count


@helper
def integrate(
    rows: Floats,
    row_count: int,
    stars: Floats,
    count: int,
    tides: bool,
    resolution: float,
    steps: Floats,
) -> None:
    """Fill in `count` stars whose central enthalpies, in falling order, are `stars[CENTRE]`."""
    step_count = plan_steps(rows, row_count, stars, count, resolution, steps)
    _start_stars(stars, count, tides)
    _take_steps(stars, steps, step_count, tides)
    for star in range(count):
        compactness, spin = stars[_COMPACTNESS, star], stars[_SPIN, star]
        stars[RADIUS, star] = math.sqrt(stars[_AREA, star] * (0.25 / math.pi))
        stars[MASS, star] = compactness * stars[RADIUS, star] * (1 / SOLAR_MASS_KM)
        if tides:
            stars[LOVE, star] = _love_number(compactness, stars[_TIDE, star])
            stars[GYRATION, star] = spin / ((6 + 2 * spin) * compactness)
