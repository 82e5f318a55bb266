"""Fits of real data, each in a folder as `eosinfer fit` saves it."""

from collections.abc import Mapping
from pathlib import Path

from eosinfer.inference.comparison import side_by_side
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import fit_files
from eosinfer.quantities import COMMON_COLUMNS
from eosinfer.storage import Value, write_files, write_table
from study.tables.fits import Fits


def real_fits(fits: Fits) -> dict[str, FitResult]:
    records = {Path(series).name: items["0"] for series, items in fits.items()}
    return {
        name: FitResult.from_record(x["result"]) for name, x in records.items() if "result" in x
    }


def write_fits(results: Mapping[str, FitResult], folder: Path, table: Path) -> list[Value]:
    """Save them and compare them. Returns what their summaries have in common."""
    folder.mkdir(parents=True, exist_ok=True)
    values = []
    for name, result in results.items():
        write_files(folder / name, fit_files(result))
        common = (
            x for x in result.summary() if x.key.startswith((*COMMON_COLUMNS, "log_evidence"))
        )
        values += [row._replace(key=f"{name}.{row.key}") for row in common]
    notes = (
        {"data": x.drawing["label"], "warnings": "; ".join(x.warnings())} for x in results.values()
    )
    write_table(table, (a | b for a, b in zip(side_by_side(results), notes, strict=True)), 5)
    return values
