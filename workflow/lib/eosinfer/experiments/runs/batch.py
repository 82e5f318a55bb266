"""A job's batch of fits."""

from pathlib import Path

from eosinfer.errors import EosinferError
from eosinfer.experiments.runs import common
from eosinfer.experiments.runs.injection import run_injection
from eosinfer.experiments.runs.line import run_line
from eosinfer.experiments.runs.mock import run_mock
from eosinfer.experiments.series import InjectionData, LineData, MockData, Series, locate
from eosinfer.storage import Record, write_archive


def run_item(series: Series, item: str) -> Record:
    match data := series.data:
        case MockData():
            return run_mock(series, data, item)
        case LineData():
            return run_line(series, data, item)
        case InjectionData():
            return run_injection(series, data, item)
    from eosinfer.observations.files import read_observations

    result = common.fit_item(series, item, read_observations(locate(data.file)), "everything")
    return common.stored(series, result, result.summary()) | {"result": result.record()}


def run_batch(series: Series, items: list[str], output: Path) -> None:
    """Fit each item, store them all, and remove this batch's results for other settings."""
    fits = {}
    for item in items:
        print(f"fitting {series.name}/{item}", flush=True)
        try:
            fits[item] = run_item(series, item)
        except EosinferError as error:
            raise type(error)(f"{series.name}/{item}: {error}") from None
    write_archive(output, {"series": series.name, "fits": fits})
    for other in output.parent.glob(f"*{output.name.partition('@')[0]}@*"):
        if other != output and other.name.lstrip(".").partition("@")[0] == items[0]:
            other.unlink(missing_ok=True)
