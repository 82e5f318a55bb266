"""Laboratory data: Gaussians on a model's own quantities, and the neutron skin of lead."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, model_validator

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.entries import AS_LIST, Entry, Sources
from eosinfer.observations.likelihood import Measurement
from eosinfer.quantities import Column
from eosinfer.reading.notation import plain, printed
from eosinfer.settings.base import Positive

# Models spell these differently. J and L are not among them: E_sym and L_sym are a little more.
_SYNONYMS = {"K": "K_sat", "K_sat": "K", "E0": "E_sat", "E_sat": "E0"}
_SKIN_AT_ZERO, _SKIN_PER_MEV, _SKIN_SCATTER = 0.0724, 0.0019, 0.0143  # fm; Essick et al. 2021
_MOST = 50


@dataclass(frozen=True, eq=False, repr=False)
class NuclearData(Measurement):
    """A Gaussian in several quantities. Each is given by the names that it may have in a model."""

    quantities: tuple[tuple[str, ...], ...]
    means: Floats
    factor: Floats
    """The Cholesky factor of their covariance."""
    kind: ClassVar[str] = "nuclear data"

    def _values(self, stars: Candidates, names: tuple[str, ...]) -> Floats:
        sampled = stars.sampled
        known = sampled if sampled.keys() & names else stars.parameters
        for name in (name for name in names if name in known):
            return known[name]
        if column := Column.named(names[0]):
            return stars.column(column)
        own = ", ".join(name for name in known if not name.startswith("population_")) or "none"
        raise InputError(
            f"{self.names[0]}: the model has no quantity {names[0]}, or keeps it fixed; it has "
            f"{own}. Nuclear parameters belong to metamodel and mean-field"
        )

    def log_likelihood(self, stars: Candidates) -> Floats:
        offsets = np.column_stack([self._values(stars, x) for x in self.quantities]) - self.means
        scores = np.einsum("ij,nj->ni", np.linalg.inv(self.factor), np.asarray(offsets))
        squares = np.square(scores).sum(axis=1, keepdims=True)
        return np.where(np.isnan(squares), -np.inf, -squares / 2)

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        return -2 * self.log_likelihood(stars), len(self.means)

    def log_peaks(self) -> Floats:
        return np.asarray(
            -np.log(math.sqrt(2 * math.pi) * self.factor.diagonal()).sum(keepdims=True)
        )

    def fingerprints(self) -> list[bytes]:
        return [repr(self.quantities).encode() + self.means.tobytes() + self.factor.tobytes()]


def _signed(text: str) -> tuple[float, float, float]:
    value, below, above = printed(plain(text).lstrip("+-"))
    return -value if plain(text).startswith("-") else value, below, above


class _Measured(Entry):
    @model_validator(mode="before")
    @classmethod
    def _split_values(cls, given: dict[str, Any]) -> dict[str, Any]:
        """`value: 60 ± 15`, or a list of such, gives `error` too."""
        listed = isinstance(given.get("value"), list | tuple)
        parts = [_signed(str(x)) for x in (given["value"] if listed else [given.get("value")])]
        if "error" in given or not parts or not all(below > 0 for _, below, _ in parts):
            return given
        if any(below != above for _, below, above in parts):
            raise ValueError("value: a Gaussian needs equal errors on both sides")
        values, errors, _ = (list(x) if listed else x[0] for x in zip(*parts, strict=True))
        return given | {"value": values, "error": errors}


class NuclearEntry(_Measured):
    quantity: Annotated[tuple[str, ...], AS_LIST, Field(min_length=1, max_length=_MOST)]
    value: Annotated[tuple[float, ...], AS_LIST]
    error: Annotated[tuple[Positive, ...], AS_LIST]
    correlation: float | tuple[tuple[float, ...], ...] | None = None

    def _correlations(self) -> Floats:
        size, given = len(self.quantity), self.correlation
        if given is None:
            return np.eye(size)
        rows = ((1, given), (given, 1)) if isinstance(given, float) else given
        if len(rows) != size or any(len(row) != size for row in rows):
            raise InputError(f"correlation must be a number for two, or else {size} rows of {size}")
        matrix = np.array(rows)
        usual = np.allclose(matrix, matrix.T) and np.allclose(matrix.diagonal(), 1)
        if not (usual and np.linalg.eigvalsh(matrix)[0] > 1e-9):
            raise InputError(
                "correlation must be symmetric and positive definite, with a diagonal of 1"
            )
        return matrix

    def build(self, sources: Sources) -> NuclearData:
        if not len(set(self.quantity)) == len(self.quantity) == len(self.value) == len(self.error):
            raise InputError("each quantity must come once, with one value and one error")
        factor = np.array(self.error)[:, None] * np.linalg.cholesky(self._correlations())
        names = tuple((name, _SYNONYMS.get(name, name)) for name in self.quantity)
        return NuclearData((self.name,), names, np.array(self.value), factor)


@dataclass(frozen=True, eq=False, repr=False)
class NeutronSkin(NuclearData):
    """That of ²⁰⁸Pb in fm, which is close to linear in the slope of the symmetry energy."""

    def _values(self, stars: Candidates, names: tuple[str, ...]) -> Floats:
        return _SKIN_AT_ZERO + _SKIN_PER_MEV * super()._values(stars, names)


class SkinEntry(_Measured):
    """By default PREX-II (Adhikari et al. 2021)."""

    value: Annotated[float, Field(ge=-0.1, le=1)] = 0.283
    error: Annotated[float, Field(gt=0, le=1)] = 0.071

    def build(self, sources: Sources) -> NeutronSkin:
        if len(self.model_fields_set & {"value", "error"}) == 1:
            raise InputError("give both value and error in fm, or neither for PREX-II")
        error = np.array([[math.hypot(self.error, _SKIN_SCATTER)]])
        return NeutronSkin((self.name,), (("L", "L_sym"),), np.array([self.value]), error)
