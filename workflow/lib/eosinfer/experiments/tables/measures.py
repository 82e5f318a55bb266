"""The numbers that the paper's figures and claims are about."""

from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.polytropes import second_derivatives
from eosinfer.experiments.runs.common import model_for, named_eos
from eosinfer.experiments.series import parse_line_item
from eosinfer.experiments.tables.fits import Fits
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record


def curvatures(tables: tuple[str, ...], fit: FitSettings) -> tuple[Floats, Floats]:
    """Interior densities, and |d²ln P/d(ln ρ)²| [table, density]; NaN where a table ends."""
    densities = np.unique([1.0, *model_for(fit.model).knots])
    pressures = np.array([named_eos(name).pressure(densities) for name in tables])
    return densities[1:-1], np.abs(second_derivatives(np.log(densities), np.log(pressures)))


@dataclass(frozen=True)
class Recovery:
    """Most likely over true pressure [realization, pressure], and its Monte Carlo error."""

    names: tuple[str, ...]
    ratios: Floats
    errors: Floats

    @classmethod
    def of(cls, fits: Fits, series: str, fit: FitSettings) -> "Recovery":
        names = tuple(name for name in model_for(fit.model).parameter_names if name != "P_sat")
        # A table may end before the last fiducial density, and then has no truth there.
        names = tuple(n for n in names if np.isfinite(fits.values(series, f"{n}.true")[0]).all())
        found = np.array([fits.values(series, f"{name}.most_likely") for name in names])
        true = np.array([fits.values(series, f"{name}.true")[0] for name in names])
        return cls(names, (found[:, 0] / true).T, (found[:, 1] / true).T)

    @property
    def misses(self) -> Floats:
        """As a share of the true pressure."""
        return np.abs(self.ratios - 1)

    @property
    def dex(self) -> Floats:
        return np.abs(np.log10(self.ratios))


def sweep_rows(fits: Fits, series: str) -> list[Record]:
    """For each fit of a sweep: the target, and the true, most likely and marginal mean radius."""
    rows = []
    for item, record in fits[series].items():
        row: Record = {"target": parse_line_item(item)[0]}
        for name in ("true", "most_likely", "marginal"):
            row[name], row[f"{name}_error"] = record["summary"][f"mean_radius.{name}"][1:3]
        del row["true_error"]
        rows.append(row)
    return sorted(rows, key=lambda row: row["target"])
