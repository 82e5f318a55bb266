"""The folder of a saved fit."""

from pathlib import Path

from eosinfer.eos.export import lal_table
from eosinfer.eos.table import Eos
from eosinfer.inference.result import RESULT_FILE, FitResult
from eosinfer.storage import (
    rows_of,
    write_archive,
    write_json,
    write_summary,
    write_table,
    write_text,
)

TABLE_FILES = (RESULT_FILE, "samples.csv", "summary.csv", "settings.json", "most_likely_eos.dat")


def most_likely_eos(result: FitResult) -> Eos:
    return Eos(f"most likely {result.settings.model.name}", *result.drawing["most_likely"]["table"])


def write_fit(result: FitResult, folder: Path) -> None:
    archive, samples, summary, settings, table = (folder / name for name in TABLE_FILES)
    write_archive(archive, result.record())
    write_table(samples, rows_of(result.samples), digits=8)
    write_summary(summary, result.summary())
    write_json(settings, result.resolved_settings())
    write_text(table, lal_table(most_likely_eos(result)))
