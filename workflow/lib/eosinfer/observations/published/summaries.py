"""Our summaries of published samples, as mixtures of Gaussians. tools/summarize.py makes them."""

import functools
import json
from typing import Any

import numpy as np

from eosinfer.errors import InputError
from eosinfer.gaussians import cholesky_factors
from eosinfer.observations.clusters import Clusters
from eosinfer.observations.density import Density
from eosinfer.observations.entries import Sources, StarEntry
from eosinfer.observations.likelihood import Measurement
from eosinfer.observations.merger import Merger
from eosinfer.observations.published.sources import FOLDER
from eosinfer.observations.surface import tabulated

FILE = FOLDER / "summaries.json"
MERGER_FIELDS = ("chirps", "ratios", "tail", "levels", "masses")


@functools.cache
def _summaries() -> dict[str, Any]:
    return dict(json.loads(FILE.read_text("utf-8")))


def from_summary(name: str, summary: dict[str, Any]) -> Measurement:
    """Its axes are the mass and the radius, or those of a `Merger`."""
    known = {key: np.array(values) for key, values in summary.items()}
    factors = cholesky_factors(known["covariances"])
    density = Density(Clusters(known["weights"], known["means"], factors))
    if "chirps" not in known:
        return tabulated(name, density)
    rest: list[Any] = [known[key] for key in MERGER_FIELDS]
    return Merger((name,), density, *rest)


class SummaryEntry(StarEntry):
    summary: str

    def build(self, sources: Sources) -> Measurement:
        part = from_summary(self.name, _summaries()[self.summary])
        if isinstance(part, Merger) and (self.spin or self.neutron_star_probability < 1):
            raise InputError("a merger takes neither spin nor neutron_star_probability")
        return part
