"""`read_observations`: a plain table of stars, or a YAML list of entries of any kind."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eosinfer.errors import InputError
from eosinfer.observations.base import MAX_OBSERVATIONS, Entry, Observation, Observations
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.mass import MassEntry
from eosinfer.observations.merger import MergerEntry
from eosinfer.observations.pqcd import PqcdEntry
from eosinfer.observations.pressure import BandEntry, PressureEntry
from eosinfer.observations.star_table import (
    GaussianEntry,
    InertiaEntry,
    TableEntry,
    parse_stars,
    read_stars,
)
from eosinfer.observations.surface import GridEntry, SamplesEntry
from eosinfer.reading.files import is_yaml, read_yaml

if TYPE_CHECKING:
    import pandas as pd

# The registry of kinds: an entry's `type`, and the class that reads it.
KINDS: dict[str, type[Entry]] = {
    "gaussian": GaussianEntry,
    "table": TableEntry,
    "samples": SamplesEntry,
    "grid": GridEntry,
    "mass": MassEntry,
    "inertia": InertiaEntry,
    "merger": MergerEntry,
    "pressure": PressureEntry,
    "pressure_band": BandEntry,
    "pqcd": PqcdEntry,
}


def _lower_keys(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}


def _build(entry: Any, place: str, number: int, folder: Path) -> Observation:
    if not isinstance(entry, dict):
        raise InputError(f"{place}: must have keys, as in {{name: J1614, type: mass, …}}")
    entry = _lower_keys(entry)
    kind = str(entry.get("type", "gaussian" if "radius" in entry else "")).lower().replace("-", "_")
    if not isinstance(name := entry.get("name", f"{kind} {number}"), str | int | float):
        raise InputError(f"{place}: name must be text")
    place += f" ({name})" if "name" in entry else ""
    if kind not in KINDS:
        raise InputError(f"{place}: type must be one of {', '.join(KINDS)}")
    parsed = KINDS[kind].parse(entry | {"name": str(name), "type": kind}, place)
    try:
        return parsed.build(folder)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_observations(path: "str | os.PathLike[str] | pd.DataFrame | Observations") -> Observations:
    """Read a table with mass, radius, mass_error and radius_error, or a YAML file.

    The table may also be a DataFrame.
    """
    if isinstance(path, Observations):
        return path
    if hasattr(path, "to_csv"):
        return Observations([parse_stars(path.to_csv(index=False), "the DataFrame")])
    path = Path(path).expanduser()
    if not is_yaml(path):
        return Observations([read_stars(path)])
    content = read_yaml(path)
    content = _lower_keys(content) if isinstance(content, dict) else {"observations": content}
    entries, label = content.pop("observations", None), content.pop("label", "")
    if content:
        raise InputError(f"{path}: {next(iter(content))}: unknown key; use observations and label")
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_OBSERVATIONS:
        raise InputError(f"{path}: needs a list under `observations`, of 1 to {MAX_OBSERVATIONS}")
    parts = [
        _build(entry, f"{path}, entry {number}", number, path.parent)
        for number, entry in enumerate(entries, start=1)
    ]
    # Gaussian stars are far faster together.
    stars = [part for part in parts if type(part) is GaussianStars]
    others = [part for part in parts if type(part) is not GaussianStars]
    joined = [GaussianStars.joined(stars)] if stars else []
    return Observations(joined + others, label if isinstance(label, str) else "")
