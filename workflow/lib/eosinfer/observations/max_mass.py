"""Bounds on the maximum mass of static stars, such as that from GW170817's remnant."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field, model_validator

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.gaussians import normal_cdf
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.checks import Errors
from eosinfer.observations.entries import Entry, Sources
from eosinfer.observations.likelihood import Measurement
from eosinfer.reading.notation import printed

Bound = Annotated[float, Field(ge=1, le=4)]


@dataclass(frozen=True, eq=False, repr=False)
class MaxMassBounds(Measurement):
    """L is the chance that Mmax lies within bounds that have a Gaussian error."""

    lower: float
    upper: float
    errors: tuple[float, float]
    kind: ClassVar[str] = "a bound on Mmax"
    is_of_an_object: ClassVar[bool] = False

    def _margins(self, stars: Candidates) -> Floats:
        """[EoS, bound], in σ."""
        heaviest = np.nan_to_num(stars.curves().max_mass)[:, None]
        offsets = heaviest - [self.lower, self.upper]
        return np.asarray(offsets * [1, -1] / np.where(offsets < 0, *self.errors))

    def log_likelihood(self, stars: Candidates) -> Floats:
        chances = self._margins(stars)
        normal_cdf(chances, chances)
        return np.asarray(np.log(chances).sum(axis=1, keepdims=True))

    def discrepancies(self, stars: Candidates) -> tuple[Floats, Floats]:
        squares = np.square(self._margins(stars).clip(None, 0)).sum(axis=1, keepdims=True)
        return squares, np.where(squares > 0, 1.0, 0.0)

    def sketches(self) -> list[dict[str, Any]]:
        return [{"shape": "max_mass", "name": self.names[0], "masses": [self.lower, self.upper]}]


class MaxMassEntry(Entry):
    lower: Bound | None = None
    upper: Bound | None = None
    error: Errors | Literal[0] = 0

    @model_validator(mode="before")
    @classmethod
    def _split_bound(cls, given: dict[str, Any]) -> dict[str, Any]:
        """`upper: 2.3 ± 0.1` gives `error` too."""
        if "error" in given or len(keys := given.keys() & {"lower", "upper"}) != 1:
            return given
        value, below, above = printed(str(given[key := keys.pop()]))
        return given | {key: value, "error": [below, above]} if below > 0 else given

    def build(self, sources: Sources) -> MaxMassBounds:
        lower, upper = self.lower or -np.inf, self.upper or np.inf
        if not ((self.lower or self.upper) and lower < upper):
            raise InputError("needs `upper`, `lower`, or both with the upper one greater")
        return MaxMassBounds((self.name,), lower, upper, self.error or (1e-12, 1e-12))
