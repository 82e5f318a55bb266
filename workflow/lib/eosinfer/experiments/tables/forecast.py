"""The error to expect from each design of observations."""

from pathlib import Path

import numpy as np

from eosinfer.experiments import plan
from eosinfer.experiments.runs.injection import RANKED
from eosinfer.experiments.series import MockData
from eosinfer.experiments.tables.fits import Fits, typical
from eosinfer.settings.study import StudySettings
from eosinfer.storage import Record, Value, write_table
from eosinfer.units import unit_of


def write_forecast(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    """The median half-width of the 68% interval; for a pressure, in % of its median."""
    rows, values = [], []
    for series, _ in plan.forecast(study):
        data = series.data
        assert isinstance(data, MockData)
        row: Record = {
            "truth": data.truth,
            "lightest": data.mass_range[0],
            "heaviest": data.mass_range[1],
        }
        row |= {"mass_error": data.mass_error, "inertia_error": data.inertia_error or np.nan}
        row |= {"stars": data.stars, "radius_error": data.radius_error}
        for name, column in RANKED.items():
            low, middle, high = (fits.values(series.name, f"{column}.q{q}") for q in (16, 50, 84))
            relative = column.startswith("pressure")
            scale = 100 / middle[0] if relative else 1.0
            width = float(np.median(scale * (high[0] - low[0]) / 2))
            error = typical(scale * np.hypot(low[1], high[1]) / 2)
            row[f"{name}_percent" if relative else name] = width
            values.append(
                Value(
                    f"{plan.cell_name(data)}.{name}",
                    width,
                    error,
                    "%" if relative else unit_of(name),
                )
            )
        rows.append(row)
    write_table(folder / "forecast.csv", rows, 3)
    return values
