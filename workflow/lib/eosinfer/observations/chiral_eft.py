"""Bands of the pressure in beta equilibrium from chiral effective field theory."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, field_validator

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.columns import Columns
from eosinfer.observations.entries import Sources
from eosinfer.observations.pressure import (
    BAND,
    CORE_START,
    CRUST_END,
    BandEntry,
    DensityUnit,
    PressureBand,
)
from eosinfer.reading.notation import quantity_named
from eosinfer.reading.table import Table
from eosinfer.units import DENSITY_UNITS, NUCLEAR_DENSITY

# n/n₀, with the low and the high pressure in MeV/fm³. Between them each edge is a power law.
BANDS = {
    # Hebeler, Lattimer, Pethick & Schwenk 2013, by the polytropes that NEoST fitted to it.
    "hebeler": ((0.5, 0.299, 0.474), (1.0, 1.676, 2.814), (1.1, 2.124, 3.595)),
    # Keller, Hebeler & Schwenk 2023, with muons, as Rutherford et al. 2024 published it.
    "keller-n3lo": (
        (0.5, 0.41, 0.47),
        (0.75, 1.07, 1.34),
        (1.0, 2.22, 3.04),
        (1.1, 2.80, 4.00),
        (1.25, 3.80, 5.76),
        (1.5, 5.56, 9.46),
    ),
    "keller-n2lo": (
        (0.5, 0.40, 0.54),
        (0.75, 0.93, 1.52),
        (1.0, 1.79, 3.46),
        (1.1, 2.25, 4.61),
        (1.25, 3.08, 6.81),
        (1.5, 4.80, 11.86),
    ),
    # Koehn et al. 2025, as jester has it.
    "koehn": (
        (0.5, 0.36, 0.46),
        (0.75, 0.81, 1.18),
        (1.0, 1.51, 2.56),
        (1.1, 1.85, 3.35),
        (1.25, 2.41, 4.83),
        (1.5, 3.48, 8.19),
        (2.0, 5.88, 18.86),
    ),
}
_STEP = 0.04  # in ln ρ, between the densities at which the band is checked


def _is_nuclear(densities: Floats, highs: Floats) -> bool:
    """Nuclear matter has P ≈ 3 (n/n₀)^2.7 MeV/fm³. The wrong unit of n is 140 times off."""
    ratios = highs / (3 * (densities / NUCLEAR_DENSITY) ** 2.7)
    return bool(np.all((ratios > 1 / 4) & (ratios < 4)))


@dataclass(frozen=True, eq=False, repr=False)
class ChiralBand(PressureBand):
    needs_crust: ClassVar[bool] = True


class ChiralEntry(BandEntry):
    band: str | None = None
    file: Any = None
    up_to: Annotated[float, Field(ge=0.75, le=4)] | None = None
    """In n₀ = 0.16 fm⁻³."""

    @field_validator("band")
    @classmethod
    def _known(cls, band: str | None) -> str | None:
        if band is None:
            return None
        names = {name.replace("-", ""): name for name in BANDS}
        if (plain := re.sub(r"20\d\d|[\W_]", "", band.lower())) not in names:
            raise ValueError(f"must be one of {', '.join(BANDS)}; for your own give `file`")
        return names[plain]

    def columns_of(self, table: Table) -> Columns:
        """Authors list ρc² and ε too, often unnamed. Those are proportional to the density."""
        if self.columns is not None or not 3 <= len(table.labels) <= 16:
            return super().columns_of(table)
        names = [quantity_named(label, BAND.aliases) for label in table.labels]
        values = np.array(table.load(range(len(names))))
        first = names.index("density") if "density" in names else 0
        usable = (values[first] > 0) & (values[first] < np.inf)
        ratios = values[:, usable] / values[first, usable]
        level = (ratios > 0).all(axis=1) & (
            ratios.min(1, initial=np.inf) > 0.9 * ratios.max(1, initial=0)
        )
        spare = [n for n in np.flatnonzero(level) if n != first and names[n] in (None, "density")]
        wanted = iter(("density", "low", "high") if not any(table.labels) else ())
        usual = ["skip" if n in spare else next(wanted, "") for n in range(len(names))]
        return Columns(table, BAND, {str(n + 1): "skip" for n in spare}, usual)

    def unstated_unit(self, densities: Floats, highs: Floats) -> DensityUnit:
        last = densities.argmax()
        in_fm = _is_nuclear(densities[last] * DENSITY_UNITS["fm^-3"], highs[last])
        return "fm^-3" if in_fm else "n0"

    def build(self, sources: Sources) -> ChiralBand:
        if (self.band is None) == (self.file is None):
            raise InputError(f"needs either `band`, one of {', '.join(BANDS)}, or `file`")
        if self.band:
            known = np.transpose(BANDS[self.band]) * [[NUCLEAR_DENSITY], [1], [1]]
        else:
            read = super().build(sources)
            assert isinstance(read, PressureBand)
            if not (_is_nuclear(read.densities, read.highs) and np.diff(read.densities).all()):
                raise InputError(
                    "these are not the pressures of nuclear matter in MeV/fm³, once at each "
                    "density; check density_unit, or use the type pressure_band"
                )
            known = np.array([read.densities, read.lows.clip(1e-9), read.highs])
        first, last = max(known[0, 0], CRUST_END), known[0, -1]
        end = last if self.up_to is None else self.up_to * NUCLEAR_DENSITY
        if not first <= end <= 1.01 * last:
            ends = f"{first / NUCLEAR_DENSITY:.3g} to {last / NUCLEAR_DENSITY:.3g} n₀"
            raise InputError(f"up_to: the band is known from {ends} (got {self.up_to:g})")
        grid = np.geomspace(first, end, 2 + int(np.log(end / first) / _STEP))
        grid = np.union1d(grid, [CORE_START] if first < CORE_START < end else [])
        lows, highs = np.exp([np.interp(np.log(grid), *np.log(known[[0, n]])) for n in (1, 2)])
        return ChiralBand((self.name,), grid, lows, highs)
