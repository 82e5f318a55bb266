"""Fit real data, and keep the whole result."""

from eosinfer.observations.files import read_observations
from eosinfer.storage import Record
from study.digests import locate
from study.mocks.series import Series, record_of
from study.step import step

with step() as job:
    series, data = (
        Series.parse(job.settings["series"]),
        read_observations(locate(job.settings["file"])),
    )
    print(*(f"Read {reading}\n" for reading in data.readings), end="")
    if job.settings.get("any_model") and series.model.is_self_bound:
        data = data.without(
            *(name for part in data.parts if part.needs_crust for name in part.names)
        )

    def run(item: str) -> Record:
        result = series.fit_item(item, data, "everything")
        return record_of(result, []) | {"result": result.record()}

    series.store(run, job.outputs[0])
