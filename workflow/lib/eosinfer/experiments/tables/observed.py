"""Fits of real data: each data set with one model, and one data set with each model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from eosinfer.experiments.tables.fits import Fits
from eosinfer.inference.comparison import COMMON_COLUMNS, side_by_side
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import fit_files
from eosinfer.settings.study import StudySettings
from eosinfer.storage import Value, rows_of, write_table


def _write_fits(fits: Fits, target: str, names: Iterable[str], folder: Path) -> list[Value]:
    results = {
        name: FitResult.from_record(fits[f"{target}/{name}"]["0"]["result"]) for name in names
    }
    values = []
    for name, result in results.items():
        (folder / "fits" / name).mkdir(parents=True, exist_ok=True)
        for file, content in fit_files(result).items():
            content = content.encode() if isinstance(content, str) else content
            (folder / "fits" / name / file).write_bytes(content)
        common = (
            row for row in result.summary() if row.key.startswith((*COMMON_COLUMNS, "log_evidence"))
        )
        values += [row._replace(key=f"{name}.{row.key}") for row in common]
    notes = (
        {"data": r.drawing["label"], "warnings": "; ".join(r.warnings())} for r in results.values()
    )
    rows = (row | note for row, note in zip(side_by_side(results), notes, strict=True))
    write_table(folder / "comparison.csv", rows, 5)
    return values


def write_observed(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    return _write_fits(fits, "observed", (n for n, each in study.observed.items() if each), folder)


def write_models(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    values, rows = _write_fits(fits, "models", study.models.names, folder), []
    for truth in ("mock", "phase_transition"):
        five, three = (
            fits.values(f"models/{truth}_{name}", "log_evidence") for name in ("five", "three")
        )
        factors, errors = five[0] - three[0], np.hypot(five[1], three[1])
        columns = {"realization": range(len(factors)), "log_bayes_factor": factors, "error": errors}
        rows += rows_of(columns, truth=truth)
        mean_error = np.sqrt(np.square(errors).sum()) / len(errors)
        values.append(Value(f"five_over_three.{truth}.realization_0", factors[0], errors[0]))
        values.append(Value(f"five_over_three.{truth}.mean", factors.mean(), mean_error))
    write_table(folder / "five_over_three.csv", rows, 4)
    return values
