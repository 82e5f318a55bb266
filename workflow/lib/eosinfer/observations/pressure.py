"""Constraints on the pressure at given densities, from nuclear theory or heavy-ion collisions."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import AfterValidator, Field

from eosinfer.arrays import Floats
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import AS_LIST, Entry, FileEntry, Role, Sources
from eosinfer.observations.likelihood import Measurement
from eosinfer.quantities import checked_density_unit
from eosinfer.reading.table import Table
from eosinfer.settings.base import Positive
from eosinfer.units import (
    BARYON_UNITS,
    DENSITY_UNITS,
    ENERGY_UNITS,
    NUCLEAR_DENSITY,
    SATURATION_ENERGY_DENSITY,
)

_MOST_POINTS = 200  # of a band; a finer one is thinned
CRUST_END, CORE_START = 0.5, 0.75 * NUCLEAR_DENSITY  # ρ_sat
DensityUnit = Annotated[str, AfterValidator(checked_density_unit)]
Numbers = Annotated[tuple[Positive, ...], AS_LIST, Field(min_length=1, max_length=_MOST_POINTS)]


@dataclass(frozen=True, eq=False, repr=False)
class _Pressures(Measurement):
    densities: Floats
    lows: Floats
    highs: Floats
    kind: ClassVar[str] = "pressures"

    def sketches(self) -> list[dict[str, Any]]:
        limits = {"densities": self.densities, "lows": self.lows, "highs": self.highs}
        return [{"shape": "pressure", "name": self.names[0], **limits}]


@dataclass(frozen=True, eq=False, repr=False)
class PressureBand(_Pressures):
    """The EoS must stay between `lows` and `highs`, from where its crust ends.

    It starts at its crust's pressure, which need not lie in the band. So up to a density ρ_e a
    little further on, the band is wider by the factor (ρ_e/ρ)².
    """

    kind: ClassVar[str] = "a band of pressure"
    is_hard_limit: ClassVar[bool] = True

    def sketches(self) -> list[dict[str, Any]]:
        return [each | {"shape": "band"} for each in super().sketches()]

    def overshoot(self, rows: Rows) -> Floats:
        pressures = rows.at_density(self.densities)
        start = np.maximum(rows.crust_ends, CRUST_END)[:, None]
        slack = np.maximum(np.maximum(CORE_START, 1.1 * start) / self.densities, 1) ** 2
        misses = np.maximum(self.lows / slack - pressures, pressures - self.highs * slack)
        misses = np.where(self.densities > start, misses.clip(0) / self.highs, 0.0)
        return np.asarray(np.nan_to_num(np.log1p(misses).sum(axis=1), nan=np.inf))

    def log_likelihood(self, stars: Candidates) -> Floats:
        return np.where(self.overshoot(stars.rows) > 0, -np.inf, 0.0)[:, None]


@dataclass(frozen=True, eq=False, repr=False)
class GaussianPressures(_Pressures):
    """Independent Gaussians, with `lows` and `highs` at ±1σ."""

    def log_likelihood(self, stars: Candidates) -> Floats:
        offsets = 2 * stars.rows.at_density(self.densities) - self.lows - self.highs
        chi_squared = np.square(offsets / (self.highs - self.lows)).sum(axis=1, keepdims=True)
        return np.where(np.isnan(chi_squared), -np.inf, -chi_squared / 2)

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        return -2 * self.log_likelihood(stars), len(self.densities)

    def log_peaks(self) -> Floats:
        return -np.log(math.sqrt(math.pi / 2) * (self.highs - self.lows)).sum(keepdims=True)


def _in_saturation_units(densities: Floats, pressures: Floats, unit: str | None) -> Floats:
    if unit is None and densities.max() < 1:
        raise InputError(
            "densities under 1 could be in either unit; set density_unit to rho_sat or fm^-3"
        )
    densities = densities * DENSITY_UNITS[unit or "rho_sat"]
    # c_s = c from 0.5 ρ_sat up gives about 150 ρ² MeV/fm³, at the very most.
    if densities.max() > 30 or (pressures > 150 * np.maximum(densities, 0.1) ** 2).any():
        raise InputError(
            "no causal matter has these pressures at these densities; "
            "give pressures in MeV/fm³, and set density_unit to rho_sat or fm^-3"
        )
    return densities


class PressureEntry(Entry):
    role: Role = "prior"
    density: Numbers
    pressure: Numbers
    pressure_error: Numbers
    density_unit: DensityUnit | None = None

    def build(self, sources: Sources) -> GaussianPressures:
        if not len(self.density) == len(self.pressure) == len(self.pressure_error):
            raise InputError(
                "density, pressure and pressure_error must be equally long; "
                "an error is the same on both sides"
            )
        centre, error = np.array(self.pressure), np.array(self.pressure_error)
        densities = _in_saturation_units(np.array(self.density), centre, self.density_unit)
        return GaussianPressures((self.name,), densities, centre - error, centre + error)


BAND = Vocabulary(
    {
        "density": r"(nb?|rho|ρ|(baryon|number)?density)(fm3|n0|nsat)?",
        "low": r"(p|pressure)?(low|lower|lo|min)(mevfm3)?",
        "high": r"(p|pressure)?(high|upper|hi|up|max)(mevfm3)?",
    },
    r"weight|err|sigma",
    {
        "density": {name: x / SATURATION_ENERGY_DENSITY for name, x in BARYON_UNITS.items()},
        "low": ENERGY_UNITS,
        "high": ENERGY_UNITS,
    },
)


class BandEntry(FileEntry):
    role: Role = "prior"
    density_unit: DensityUnit | None = None

    def columns_of(self, table: Table) -> Columns:
        return Columns(table, BAND, self.columns)

    def unstated_unit(self, densities: Floats, highs: Floats) -> DensityUnit | None:
        return None

    def read(self, sources: Sources) -> tuple[PressureBand, Columns]:
        columns = self.columns_of(table := self.open(sources, BAND))
        if self.density_unit and "density" in columns:
            columns.vouch_for("density")
        densities, lows, highs = columns.numbers("density", "low", "high").values()
        table.require(densities >= 0, densities, "density {} is negative")
        for name in ("low", "high") + ("density",) * (not self.density_unit):
            if columns.unit(name) and columns.scale(name) is None:
                raise InputError(f"{table.source}: unknown unit {columns.unit(name)!r} for {name}")
        unit = "rho_sat" if columns.scale("density") else self.density_unit
        unit = unit or ("n0" if re.search("/ ?n", table.labels[columns.found["density"]]) else None)
        if unit is None and (unit := self.unstated_unit(densities, highs)):
            columns.remarks.append(f"took densities to be in {unit}")
        table.require(highs < 1e5, highs, "pressure {} is too large for MeV/fm³")
        densities = _in_saturation_units(densities, lows, unit)
        crust = densities <= CRUST_END
        if crust.all():
            raise InputError(f"{table.source}: lies in the crust, under {CRUST_END} ρ_sat")
        wide = crust | ((highs > lows) & (highs > 0))
        table.require(wide, highs, "the high pressure {} is not above the low one")
        columns.remarks += [f"{crust.sum()} row(s) lie in the crust"] * bool(crust.any())
        order = np.argsort(densities)[crust.sum() :]
        kept = order[np.unique(np.linspace(0, len(order) - 1, _MOST_POINTS).round().astype(int))]
        if len(kept) < len(order):
            columns.remarks.append(f"thinned to {len(kept)} densities")
        return PressureBand((self.name,), densities[kept], lows[kept], highs[kept]), columns
