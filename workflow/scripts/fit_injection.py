"""Fit stars of an EoS from the prior, and rank the truth among the draws."""

from study.mocks.designs import InjectionData
from study.mocks.injection import run_injection
from study.mocks.series import Series
from study.step import step

with step() as job:
    series, data = Series.parse(job.settings["series"]), InjectionData.parse(job.settings["stars"])
    series.store(lambda item: run_injection(series, data, item), job.outputs[0])
