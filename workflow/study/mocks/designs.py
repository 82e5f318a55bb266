"""How mock stars are made."""

from typing import Annotated, Literal

from pydantic import Field

from eosinfer.settings.base import Mass, MassRange, Positive, Settings
from eosinfer.settings.fit import Density, FitSettings
from eosinfer.units import PAPER_DENSITIES

RANKED_DRAWS = 99
# Columns of a fit by their short names. P1 to P5 are at the paper's densities, whatever the model.
RANKED = {f"P{n}": f"pressure_{density}" for n, density in enumerate(PAPER_DENSITIES, start=1)}
RANKED |= {"radius_1.4": "radius_1.4", "max_mass": "max_mass"}
TruePopulation = Literal["bimodal", "flat", "narrow", "skewed"]
StarCount = Annotated[int, Field(ge=1, le=5000)]


class Seeds(Settings):
    data: Annotated[int, Field(ge=0)]
    sampler: Annotated[int, Field(ge=0)]


class StarSample(Settings):
    stars: StarCount
    mass_range: MassRange
    mass_error: Positive
    radius_error: Positive


class TwoPolytropes(Settings):
    gammas: tuple[Annotated[float, Field(ge=0, le=8)], Annotated[float, Field(gt=0, le=8)]]
    break_density: Annotated[Density, Field(le=7)]


class MockData(StarSample):
    """Stars of a known EoS."""

    truth: str | TwoPolytropes
    inertia_error: float | None = None


class MergerSample(Settings):
    """The errors are those of the faintest."""

    mass_range: MassRange
    lambda_tilde_error: Positive
    mass_ratio_error: Positive
    chirp_mass_error: Positive


class MergerData(MergerSample):
    truth: str
    mergers: StarCount


class LineSample(StarSample):
    line_mass_error: Positive
    line_radius_error: Positive
    averaged_masses: Annotated[tuple[Annotated[Mass, Field(ge=0.5)], ...], Field(min_length=1)]


class LineData(LineSample):
    """Stars near one radius, of the EoS that is most likely under `generator`."""

    generator: FitSettings
    drawn_radii: tuple[float, ...] = ()


class InjectionData(StarSample):
    """Stars of an EoS from the prior of `generator`."""

    generator: FitSettings
    stated_error_share: float = 1.0
    population: TruePopulation | Literal["range", "prior"] = "range"
    """Of the masses: one by name, flat over `mass_range`, or one from the fitted one's prior."""


def line_item(radius: float | str, realization: object = "exact") -> str:
    """`12km` without noise, or `12km-3` for a realization."""
    return f"{float(radius):g}km" + ("" if realization == "exact" else f"-{realization}")


def parse_line_item(item: str) -> tuple[float, bool]:
    """The target radius, and whether the stars are dithered."""
    radius, _, realization = item.partition("km")
    return float(radius), bool(realization)
