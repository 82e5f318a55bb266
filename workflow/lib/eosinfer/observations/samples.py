"""Posterior samples of one star's mass and radius."""

from collections.abc import Sequence

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import STAR_NAMES, STAR_UNITS, check_stars, order_by_size
from eosinfer.observations.clusters import effective_count
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import FileEntry, Sources, StarEntry
from eosinfer.observations.releases import release_columns
from eosinfer.observations.surface import Surface, surface_from_samples

LEAST_EFFECTIVE_SAMPLES = 50
WEIGHT_NAMES = {
    "weight": r"w|wts?|(sample|posterior|relative|importance)?weights?",
    "log_weight": r"(log|ln)(w|wt|weights?)",
    "prior": r"prior(density)?",
}
# A logarithm of the likelihood or the posterior is a sampler's bookkeeping.
TELLING_OF_WEIGHTS = (
    r"weight|wg?h?t$|^(log|sample|post)?w[\di]*$|^(n|p|pdf|post|num|like|mult|freq)$|count|multiplicity|importance"
    r"|^(?!.*(log|ln)).*(prob|likelihood|posterior|prior|pdf|^density)"
)
SAMPLES = Vocabulary(
    STAR_NAMES | WEIGHT_NAMES, rf"{TELLING_OF_WEIGHTS}|err|sigma|^(log|ln)prior$", STAR_UNITS
)
_IF_CONSTANT = dict.fromkeys(("mass", "radius"), "use `type: gaussian`, with a small error")
_IF_CONSTANT |= dict.fromkeys(
    ("lambda_1", "lambda_2", "lambda_tilde"), "is it a black hole's? That has Λ = 0"
)


def weighted(columns: Columns, quantities: Sequence[str]) -> tuple[list[Floats], Floats]:
    """The quantities' samples, and their weights with the samples' own prior divided out."""
    table = columns.table
    found = columns.numbers(*quantities, *(name for name in WEIGHT_NAMES if name in columns))
    weights = found.get("weight", np.ones(len(found[quantities[0]])))
    table.require(weights >= 0, weights, "weight {} is negative")
    if "log_weight" in found:
        again = np.exp(found["log_weight"] - found["log_weight"].max())
        if "weight" in found and not np.allclose(
            weights, again * weights.max(), 0.01, 1e-4 * weights.max()
        ):
            raise InputError(f"{table.source}: weight and log_weight differ; `skip` one of them")
        weights = again
    if "prior" in found:
        table.require(found["prior"] > 0, found["prior"], "prior {} is not positive")
        weights = weights / found["prior"]
    if not weights.any() or effective_count(weights / weights.max()) < LEAST_EFFECTIVE_SAMPLES:
        raise InputError(
            f"{table.source}: has fewer than {LEAST_EFFECTIVE_SAMPLES} effective samples"
        )
    for name, advice in _IF_CONSTANT.items():
        if name in found and np.ptp(found[name]) == 0 and (found[name][0] or name in STAR_NAMES):
            raise InputError(f"{table.source}: {name} is the same in every sample; {advice}")
    return [found[name] for name in quantities], weights / weights.sum()


class SamplesEntry(FileEntry, StarEntry):
    def read(self, sources: Sources) -> tuple[Surface, Columns]:
        table = self.open(sources, SAMPLES)
        usual = release_columns(table) or order_by_size(table)
        columns = Columns(table, SAMPLES, self.columns, usual)
        if (
            "mass" in columns
            and "radius" not in columns
            and len(columns.found) == len(table.labels)
        ):
            raise InputError(f"{table.source}: has no radius; for a mass alone use `type: mass`")
        (masses, radii), weights = weighted(columns, ("mass", "radius"))
        check_stars(table, masses, radii, cloud=True)
        return surface_from_samples(self.name, masses, radii, weights), columns
