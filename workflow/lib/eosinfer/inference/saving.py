"""The folder of a saved fit."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from eosinfer.eos.export import lal_table
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.inference.result import RESULT_FILE, FitResult
from eosinfer.outputs import OutputFolder
from eosinfer.storage import archive_bytes, json_text, rows_of, summary_text, table_text

TABLE_FILES = (RESULT_FILE, "samples.csv", "summary.csv", "settings.json", "most_likely_eos.dat")
WEIGHTS_FILE, CITATIONS_FILE = "eos_weights.csv", "citations.txt"


def most_likely_eos(result: FitResult) -> Eos:
    return Eos(f"most likely {result.settings.model.name}", *result.drawing["most_likely"]["table"])


def fit_files(result: FitResult) -> dict[str, bytes | str]:
    contents: list[bytes | str] = [
        archive_bytes(result.record()),
        table_text(rows_of(result.samples), digits=8),
        summary_text(result.summary()),
        json_text(result.resolved_settings()),
        lal_table(most_likely_eos(result)),
    ]
    files = dict(zip(TABLE_FILES, contents, strict=True))
    if result.eos_set:
        columns = {"eos": result.eos_set["names"], "weight": result.eos_set["weights"]}
        files[WEIGHTS_FILE] = table_text(rows_of(columns))
    if result.citations:
        files[CITATIONS_FILE] = "".join(f"{line}\n" for line in result.citations)
    return files


def fit_folder(path: Path, plots: Sequence[str], inputs: Iterable[Path] = ()) -> OutputFolder:
    """A fit without a manifest, as 0.1.0 saved it, has all of its tables, and all plots or none."""
    adopted: list[str] = []
    if not OutputFolder(path, "fit").written and (path / RESULT_FILE).is_file():
        with contextlib.suppress(InputError):
            FitResult.load(path)
            older = [name for name in plots if not name.startswith("population.")]
            for names in (TABLE_FILES, older):
                adopted += names if all((path / name).exists() for name in names) else ()
    return OutputFolder(path, "fit", inputs, adopted)
