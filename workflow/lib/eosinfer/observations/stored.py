"""Observations as plain values, for a saved fit. A function is never stored, only its name."""

import dataclasses
import pkgutil
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError
from eosinfer.observations.collection import Observations
from eosinfer.observations.likelihood import Likelihood
from eosinfer.storage import Record

# The classes that a file may name, by their modules here. Their fields are part of the format.
_CLASSES = {
    "black_holes": ("TidalSurface",),
    "chiral_eft": ("ChiralBand",),
    "clusters": ("Clusters",),
    "density": ("Density",),
    "gaussian": ("GaussianInertia", "GaussianStars"),
    "gaussian_mergers": ("GaussianMergers",),
    "mass": ("Masses",),
    "max_mass": ("MaxMassBounds",),
    "merger": ("Merger", "TildeMerger"),
    "nuclear": ("NeutronSkin", "NuclearData"),
    "pqcd": ("PerturbativeQcd",),
    "pressure": ("GaussianPressures", "PressureBand"),
    "published.sources": ("Source",),
    "surface": ("Surface",),
    "wrappers": ("Doubtful", "Spinning"),
}
_HOMES = {name: f"{__package__}.{home}" for home, names in _CLASSES.items() for name in names}


class Unsaved(Likelihood):
    kind = "not saved"

    def __init__(self, names: list[str], role: str = "data") -> None:
        self.names, self.role, self.function = tuple(names), role, self.log_likelihood

    def log_likelihood(self, stars: Any) -> Any:
        raise InputError(
            f"{self.names[0]}: its fit was saved with its name alone; read it, and fit again"
        )

    def offers(self, random: Any) -> Any:
        return self.log_likelihood(None)

    def take(self, chosen: Any) -> Likelihood:
        return Unsaved([self.names[index] for index in chosen], self.role)


def _plain(item: Any) -> Any:
    if _HOMES.get(name := type(item).__name__) == type(item).__module__:
        fields = dataclasses.fields(item)
        return {"class": name} | {each.name: _plain(getattr(item, each.name)) for each in fields}
    if isinstance(item, Likelihood):
        return {"class": None, "names": item.names, "role": item.role}
    return item


def _restored(item: Any) -> Any:
    if isinstance(item, list):
        return tuple(map(_restored, item))
    if not (isinstance(item, dict) and "class" in item):
        return item
    name = item["class"]
    made = pkgutil.resolve_name(f"{_HOMES[name]}:{name}") if name else Unsaved
    return made(**{key: _restored(each) for key, each in item.items() if key != "class"})


def record_of(observations: Observations) -> Record:
    """Files go by their names alone, since a fit is passed on to others."""
    return {
        "parts": [_plain(part) for part in observations.parts],
        "label": observations.label,
        "files": [path.name for path in observations.files],
        "published": [[name, _plain(source)] for name, source in observations.published.items()],
    }


def observations_of(record: Record) -> Observations:
    found = Observations(
        _restored(record["parts"]), record["label"], published=dict(_restored(record["published"]))
    )
    found.files = tuple(map(Path, record["files"]))
    return found
