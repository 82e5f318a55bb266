"""The numbers that the paper's figures and claims are about."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record, Value, rows_of
from study.mocks.designs import parse_line_item
from study.tables.fits import Fits, error_of_mean


def curvatures(tables: Sequence[str], fit: FitSettings) -> tuple[Floats, Floats]:
    """Interior densities, and |d²ln P/d(ln ρ)²| [table, density]; NaN where a table ends."""
    from eosinfer.models.polytropes import second_derivatives  # these load numba
    from study.mocks.series import model_for
    from study.mocks.truths import named_eos

    densities = np.unique([1.0, *model_for(fit.model).knots])
    pressures = np.array([named_eos(name).pressure(densities) for name in tables])
    return densities[1:-1], np.abs(second_derivatives(np.log(densities), np.log(pressures)))


@dataclass(frozen=True)
class Recovery:
    """How well the pressures of a known EoS were found. `errors` are Monte Carlo errors."""

    names: list[str]
    ratios: Floats
    """Most likely over true [realization, pressure]."""
    errors: Floats
    correlations: Floats
    """[realization, pair], in the order of itertools.combinations."""

    @classmethod
    def of(cls, fits: Fits, series: str) -> Recovery:
        # A table may end before the last fiducial density, and then has no truth there.
        known = (key for key, row in fits[series]["0"]["summary"].items() if row.value > 0)
        names = [key.removesuffix(".true") for key in known if re.fullmatch(r"P\d+\.true", key)]
        found = np.array([fits.column(series, f"{name}.most_likely") for name in names])
        true = np.array([fits.column(series, f"{name}.true")[0] for name in names])
        pairs = itertools.combinations(names, 2)
        links = np.array([fits.column(series, f"correlation.{a}.{b}")[0] for a, b in pairs])
        return cls(names, (found[:, 0] / true).T, (found[:, 1] / true).T, links.T)

    @property
    def misses(self) -> Floats:
        """As a share of the true pressure."""
        return np.abs(self.ratios - 1)

    @property
    def dex(self) -> Floats:
        return np.abs(np.log10(self.ratios))

    def distribution(self, column: str) -> Iterator[Record]:
        """Cumulative, of `error_dex` or `error_percent`."""
        errors = np.sort(self.dex if column == "error_dex" else 100 * self.misses, axis=0)
        shares = np.arange(1, len(errors) + 1) / len(errors)
        for name, each in zip(self.names, errors.T, strict=True):
            yield from rows_of({column: each, "share": shares}, pressure=name)

    def values(self, prefix: str) -> Iterator[Value]:
        for name, ratios, errors in zip(self.names, self.ratios.T, self.errors.T, strict=True):
            error = error_of_mean(errors)
            yield Value(f"{prefix}.{name}.mean_ratio_to_true", ratios.mean(), error)
            yield Value(f"{prefix}.{name}.mean_miss", abs(ratios - 1).mean(), error)


def sweeps(fits: Fits, reading: str) -> dict[str, list[Record]]:
    """By sweep, such as `five_secant`: for each radius the true and the recovered mean radii."""
    found: dict[str, list[Record]] = {}
    for series in (each for each in fits if each.startswith(f"{reading}/sweep_")):
        for item, record in fits[series].items():
            summary = record["summary"]
            row = {"target": parse_line_item(item)[0], "true": summary["mean_radius.true"].value}
            for key in ("mean_radius.most_likely", "mean_radius.marginal", "least_offset"):
                name = key.removeprefix("mean_radius.")
                row[name], row[f"{name}_error"] = summary[key][1:3]
            found.setdefault(series.removeprefix(f"{reading}/sweep_"), []).append(row)
    return found
