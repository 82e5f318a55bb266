"""The error to expect from one design of observations."""

from collections.abc import Iterator

import numpy as np

from eosinfer.quantities import unit_of
from eosinfer.storage import Record, Value
from study.mocks.designs import RANKED
from study.tables.fits import Fits, typical


def expected_errors(fits: Fits, series: str) -> Iterator[Value]:
    """The median half-width of the 68% interval; for a pressure, in % of its median."""
    for name, column in RANKED.items():
        low, middle, high = (fits.column(series, f"{column}.q{q}") for q in (16, 50, 84))
        scale, unit = (100 / middle[0], "%") if name != column else (1.0, unit_of(name))
        width = float(np.median(scale * (high[0] - low[0]) / 2))
        yield Value(name, width, typical(scale * np.hypot(low[1], high[1]) / 2), unit)


def forecast_of(fits: Fits, target: str, cell: str) -> tuple[Record, list[Value]]:
    """One design's columns of the table, and its rows of the summary."""
    errors = list(expected_errors(fits, f"{target}/{cell}"))
    columns = {each.key + "_percent" * (each.unit == "%"): each.value for each in errors}
    return columns, [each._replace(key=f"{cell}.{each.key}") for each in errors]
