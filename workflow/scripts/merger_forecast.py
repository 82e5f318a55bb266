"""The error to expect from each number of mergers."""

from study.figures import draw
from study.figures.forecast import against_mergers
from study.settings import MergerForecast
from study.step import step
from study.tables.fits import Fits
from study.tables.forecast import forecast_of

with step() as job:
    fits, rows, values = Fits(job.inputs), [], []
    for cell, data in (
        MergerForecast.parse(job.settings["config"]["merger_forecast"]).cells().items()
    ):
        errors, own = forecast_of(fits, "merger_forecast", cell)
        rows.append({"truth": data.truth, "mergers": data.mergers} | errors)
        values += own
    fits.summarize(job, values)
    draw(
        against_mergers, job.output("merger_forecast.csv"), job.output("merger_forecast.png"), rows
    )
