"""What a measured mass, radius or error can be."""

import re
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from eosinfer.arrays import Floats
from eosinfer.reading.notation import number
from eosinfer.reading.table import Table
from eosinfer.structure.spin import MAX_SPIN

MASS_LIMITS, RADIUS_LIMITS = (0.1, 4.0), (4.0, 40.0)
MASS_COMPLAINT = "mass {} is not between 0.1 and 4 Msun"
RADIUS_COMPLAINT = "radius {} is not between 4 and 40 km"
STAR_NAMES = {
    "mass": r"(gravitational|grav|ns)?m(ass)?(ns|grav)?(in)?(m?sun|m?sol|m?odot|solar(masses)?|m)?",
    "radius": r"(equatorial|circumferential|ns)?(r|radius|req|rad)(eq|ns)?(in)?(km)?",
}
STAR_UNITS = {"mass": {"Msun": 1.0}, "radius": {"km": 1.0}}


def order_by_size(table: Table, *others: str) -> tuple[str, ...]:
    """What unnamed columns hold, if they are just these: no mass is as large as a radius."""
    if len(table.labels) != 2 + len(others) or any(table.labels):
        return ()
    rows = (cells[:2] for _, cells in table.first_rows(100))
    first, second = np.mean([[number(cell, table.decimal) for cell in row] for row in rows], axis=0)
    return ("mass", "radius", *others) if first < second else ("radius", "mass", *others)


def _hint(mass: float, radius: float) -> str:
    if RADIUS_LIMITS[0] <= mass <= RADIUS_LIMITS[1] and radius < RADIUS_LIMITS[0]:
        return "; are mass and radius swapped?"
    return "; is it in metres or centimetres?" if radius > 1000 else ""


def check_stars(table: Table, masses: Floats, radii: Floats, *, cloud: bool = False) -> None:
    """Refuse stars that cannot be. A `cloud` of samples or grid points is judged by its middle."""
    mass, radius = float(np.median(masses)), float(np.median(radii))
    for values, middle, (low, high), complaint in (
        (masses, mass, MASS_LIMITS, MASS_COMPLAINT),
        (radii, radius, RADIUS_LIMITS, RADIUS_COMPLAINT),
    ):
        if cloud and low <= middle <= high:
            low, high = 0.0, 3 * high
        table.require((values >= low) & (values <= high), values, complaint + _hint(mass, radius))


def _star_mass(mass: float) -> float:
    if not MASS_LIMITS[0] <= mass <= MASS_LIMITS[1]:
        raise ValueError(MASS_COMPLAINT.format(f"{mass:g}") + _hint(mass, 0.0))
    return mass


def _star_radius(radius: float) -> float:
    if not RADIUS_LIMITS[0] <= radius <= RADIUS_LIMITS[1]:
        raise ValueError(RADIUS_COMPLAINT.format(f"{radius:g}") + _hint(0.0, radius))
    return radius


def _both_sides(error: Any) -> Any:
    if not isinstance(error, list | tuple):
        return error, error
    signed = len(error) == 2 and isinstance(error[0], int | float)  # as in [-0.1, +0.2]
    return (abs(error[0]), error[1]) if signed else error


StarMass = Annotated[float, AfterValidator(_star_mass)]
StarRadius = Annotated[float, AfterValidator(_star_radius)]


def _in_hertz(spin: Any) -> Any:
    if spin is True:
        raise ValueError("must be a frequency in Hz")
    return re.sub(r"(?i)(?<=[\d.]) *hz$", "", spin) if isinstance(spin, str) else spin


Spin = Annotated[float, BeforeValidator(_in_hertz), Field(ge=0, le=MAX_SPIN)]
Probability = Annotated[float, Field(gt=0, le=1)]
_Error = Annotated[float, Field(gt=0, lt=10)]  # in Msun, km or 1e45 g cm²
Errors = Annotated[tuple[_Error, _Error], BeforeValidator(_both_sides)]
"""One error, or [below, above]."""
_WideError = Annotated[float, Field(gt=0, lt=1e4)]
WideErrors = Annotated[tuple[_WideError, _WideError], BeforeValidator(_both_sides)]
