"""Fit mock stars of a known EoS, for the posterior alone."""

from eosinfer.storage import Record
from study.mocks.designs import MockData
from study.mocks.recovery import mock_stars
from study.mocks.series import Series, record_of
from study.step import step

with step() as job:
    series, data = Series.parse(job.settings["series"]), MockData.parse(job.settings["stars"])

    def run(item: str) -> Record:
        result = series.fit_item(item, mock_stars(series, data, item), "samples")
        return record_of(result, result.summary())

    series.store(run, job.outputs[0])
