"""A series of like fits: everything that a job needs to know, as settings."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from eosinfer.settings.base import Settings
from eosinfer.settings.fit import FitSettings
from eosinfer.settings.study import BiasData, Seeds, StarSample, TwoPolytropes

# The folder of the Snakefile, beside which jobs find this library.
WORKFLOW_ROOT = Path(__file__).parents[4]


def locate(name: str) -> Path:
    """A file that the config names: in the working folder, or else beside the Snakefile."""
    path = Path(name).expanduser()
    return path if path.exists() or not (WORKFLOW_ROOT / path).exists() else WORKFLOW_ROOT / path


class MockData(StarSample):
    """Stars of a known EoS. An item is the number of a realization."""

    kind: Literal["mock"] = "mock"
    truth: str | TwoPolytropes
    inertia_error: float | None = None
    purpose: Literal["recovery", "forecast", "evidence"] = "recovery"


class LineData(BiasData):
    """Stars near one radius. An item is `12km` without noise, or `12km-3` for a realization."""

    kind: Literal["line"] = "line"
    generator: FitSettings


class InjectionData(StarSample):
    """Stars of an EoS from the prior. An item is the number of an injection."""

    kind: Literal["injection"] = "injection"
    generator: FitSettings
    stated_error_share: float = 1.0


class ObservedData(Settings):
    kind: Literal["observed"] = "observed"
    file: str


class Series(Settings):
    name: str
    data: Annotated[MockData | LineData | InjectionData | ObservedData, Field(discriminator="kind")]
    data_name: str
    """Series with the same data name see the same noise."""
    fit: FitSettings
    seeds: Seeds
    keeps_chains: bool = False


def line_item(radius: float, realization: int | None = None) -> str:
    return f"{radius:g}km" + ("" if realization is None else f"-{realization}")


def parse_line_item(item: str) -> tuple[float, bool]:
    """The target radius, and whether the stars are dithered."""
    radius, _, realization = item.partition("km")
    return float(radius), bool(realization)
