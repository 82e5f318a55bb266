"""Fit stars near one radius, and find the marginal and the most likely radius."""

from study.mocks.designs import LineData
from study.mocks.line import run_line
from study.mocks.series import Series
from study.step import step

with step() as job:
    series, data = Series.parse(job.settings["series"]), LineData.parse(job.settings["stars"])
    series.store(lambda item: run_line(series, data, item), job.outputs[0])
