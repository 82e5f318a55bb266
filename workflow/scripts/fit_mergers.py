"""Fit mock mergers of a known EoS, for the posterior alone."""

from eosinfer.storage import Record
from study.mocks.designs import MergerData
from study.mocks.mergers import loud_mergers
from study.mocks.series import Series, record_of
from study.step import step

with step() as job:
    series, data = Series.parse(job.settings["series"]), MergerData.parse(job.settings["mergers"])

    def run(item: str) -> Record:
        result = series.fit_item(item, loud_mergers(data, series.data_random(item)), "samples")
        return record_of(result, result.summary())

    series.store(run, job.outputs[0])
