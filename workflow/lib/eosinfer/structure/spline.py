"""Local splines through a sequence of stars, in the square root of the central enthalpy.

Each star's slope is that of the quartic through the five stars around it. No stencil reaches
across a corner, where a density jump enters the centre and the sequence turns sharply.
"""

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined

# Further fields of a table of stars: the spline's variable, and 1 at a corner.
POSITION, CORNER = 5, 6
STAR_FIELDS = 7
# Fields of a spline: slopes at the lower and upper end of each interval, and the error there.
LOWER_SLOPE, UPPER_SLOPE, ERROR = range(3)
_DIFFERENCES = 3  # then divided differences of order 1 to 4
SPLINE_FIELDS = 7

Four = tuple[float, float, float, float]


@inlined
def _newton_slope(differences: Four, offsets: Four) -> float:
    """The derivative of Newton's form, by Horner's rule, at these offsets from its nodes."""
    polynomial, slope = differences[3] * offsets[3] + differences[2], differences[3]
    polynomial, slope = polynomial * offsets[2] + differences[1], slope * offsets[2] + polynomial
    polynomial, slope = polynomial * offsets[1] + differences[0], slope * offsets[1] + polynomial
    return slope * offsets[0] + polynomial


@helper
def _fit_run(position: Floats, value: Floats, spline: Floats, first: int, last: int) -> None:
    # Loops run from 0 over slices, so that no index can be negative and they vectorise.
    x, intervals = position[first:], last - first
    previous = value[first:]
    for level in range(1, 5):
        current, ahead = spline[_DIFFERENCES + level - 1, first:], x[level:]
        current[0] = 0.0
        for i in range(intervals - level + 1):
            current[i] = (previous[i + 1] - previous[i]) / (ahead[i] - x[i])
        previous = current
    d1, d2 = spline[_DIFFERENCES, first:], spline[_DIFFERENCES + 1, first:]
    d3, d4 = spline[_DIFFERENCES + 2, first:], spline[_DIFFERENCES + 3, first:]
    lower, upper = spline[LOWER_SLOPE, first:], spline[UPPER_SLOPE, first:]
    error = spline[ERROR, first:]
    for i in range(intervals - 3):
        offsets = (x[i + 2] - x[i], x[i + 2] - x[i + 1], 0.0, x[i + 2] - x[i + 3])
        lower[i + 2] = _newton_slope((d1[i], d2[i], d3[i], d4[i]), offsets)
    for i in range(intervals - 4):
        area = (x[i + 3] - x[i + 2]) * (x[i + 5] - x[i]) * 0.2
        error[i + 2] = 0.25 * max(abs(d4[i]), abs(d4[i + 1])) * area * area
    # The two stars and the two intervals at each end have one-sided stencils.
    for i in (0, 1, max(intervals - 2, 0), intervals - 1, intervals):
        j = max(0, min(i - 2, intervals - 4))
        third, fourth = min(j + 2, intervals), min(j + 3, intervals)
        offsets = (x[i] - x[j], x[i] - x[j + 1], x[i] - x[third], x[i] - x[fourth])
        slope = _newton_slope((d1[j], d2[j], d3[j], d4[j]), offsets)
        if i == intervals:
            upper[i - 1] = slope
            continue
        lower[i] = slope
        if intervals < 4:  # too few stars to tell
            error[i] = 0.25 * abs(d1[i]) * (x[i + 1] - x[i])
        else:
            area = (x[i + 1] - x[i]) * (x[j + 4] - x[j]) * 0.25
            error[i] = (
                (2.0 if i in (0, intervals - 1) and first + i > 0 else 0.5)
                * abs(d4[j])
                * area
                * area
            )
    for i in range(intervals - 1):
        upper[i] = lower[i + 1]


@helper
def fit_spline(stars: Floats, count: int, field: int, spline: Floats) -> None:
    """Find the slopes of one field, and estimate the error of the cubics that they define."""
    first = 0
    for last in range(1, count):
        if last == count - 1 or stars[CORNER, last] != 0:
            _fit_run(stars[POSITION], stars[field], spline, first, last)
            first = last


@inlined
def cubic_between(stars: Floats, field: int, spline: Floats, star: int) -> Four:
    """Coefficients, in u from 0 to 1, of a field between `star` and the next."""
    width = stars[POSITION, star + 1] - stars[POSITION, star]
    rise = stars[field, star + 1] - stars[field, star]
    lower, upper = width * spline[LOWER_SLOPE, star], width * spline[UPPER_SLOPE, star]
    return stars[field, star], lower, 3 * rise - 2 * lower - upper, lower + upper - 2 * rise
