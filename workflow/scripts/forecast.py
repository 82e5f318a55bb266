"""The error to expect from each design of observations."""

import math

from eosinfer.storage import write_table
from study.figures import draw
from study.figures.forecast import heat_maps
from study.settings import Forecast
from study.step import step
from study.tables.fits import Fits
from study.tables.forecast import forecast_of

with step() as job:
    fits, rows, values = Fits(job.inputs), [], []
    for cell, data in Forecast.parse(job.settings["config"]["forecast"]).cells().items():
        errors, own = forecast_of(fits, "forecast", cell)
        rows.append(
            {"truth": data.truth, "lightest": data.mass_range[0], "heaviest": data.mass_range[1]}
            | {"mass_error": data.mass_error, "inertia_error": data.inertia_error or math.nan}
            | {"stars": data.stars, "radius_error": data.radius_error}
            | errors
        )
        values += own
    write_table(job.output("forecast.csv"), rows, 3)
    fits.summarize(job, values)
    draw(heat_maps, job.output("forecast.csv"), job.output("forecast.png"))
