"""Fit mock stars of a known EoS, and find the most likely one."""

from study.mocks.designs import MockData
from study.mocks.recovery import recover
from study.mocks.series import Series
from study.step import step

with step() as job:
    series, data = Series.parse(job.settings["series"]), MockData.parse(job.settings["stars"])
    series.store(lambda item: recover(series, data, item), job.outputs[0])
