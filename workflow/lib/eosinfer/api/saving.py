"""A fit into a user's folder, with its plots and its page."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from eosinfer.api.reports import PAGE_FILE, page
from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import (
    CITATIONS_FILE,
    TABLE_FILES,
    WEIGHTS_FILE,
    fit_files,
    fit_folder,
)
from eosinfer.outputs import OutputFolder
from eosinfer.plots.kinds import PLOT_FILES

INFLUENCE_FILE = "leave_one_out.csv"


def destination(folder: Path, overwrite: bool, plots: bool, inputs: Iterable[Path]) -> OutputFolder:
    """Refuses a folder that cannot take a fit, or that holds one."""
    found = fit_folder(folder, PLOT_FILES, inputs)
    found.check((*TABLE_FILES, PAGE_FILE, *PLOT_FILES * plots))
    if not overwrite and any(map(found.holds_ours, TABLE_FILES)):
        raise InputError(
            f"{folder}: already holds a fit; choose another folder, or overwrite it (--overwrite)"
        )
    return found


def publish(
    result: FitResult, folder: OutputFolder, plots: bool, further: Mapping[str, str] | None = None
) -> None:
    drawn: dict[str, bytes] = {}
    if plots:
        from eosinfer.plots.fit import plot_files

        drawn = plot_files(result)
    files = {**fit_files(result), **drawn, PAGE_FILE: page(result, drawn), **(further or {})}
    folder.publish(files, outdated=(*PLOT_FILES, WEIGHTS_FILE, CITATIONS_FILE, INFLUENCE_FILE))
