"""What every target writes beside its own tables."""

import pkgutil
from pathlib import Path

from eosinfer.experiments import plan
from eosinfer.experiments.tables.fits import Fits
from eosinfer.provenance import versions
from eosinfer.settings.study import StudySettings
from eosinfer.storage import write_json, write_summary

_MANY_FITS = ("sensitivity", "calibration", "radius_bias", "forecast")


def write_target(target: str, study: StudySettings, batches: list[Path], folder: Path) -> None:
    module = "observed" if target == "models" else target
    write = pkgutil.resolve_name(f"eosinfer.experiments.tables.{module}:write_{target}")
    fits = Fits(batches)
    write_summary(folder / "summary.csv", write(study, fits, folder))
    fits.write_convergence(folder / "convergence.csv", each_fit=target not in _MANY_FITS)
    write_json(
        folder / "settings.json",
        {"settings": plan.sections_of(study, target), "versions": versions()},
    )
