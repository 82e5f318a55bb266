"""What every kind of observation provides."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.observations.repeats import refuse_shared_stars
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.curves import Curves

MAX_OBSERVATIONS = 20_000


@dataclass(frozen=True)
class Candidates:
    """A batch of EoS with their stars."""

    rows: Rows
    curves: Curves


@dataclass(frozen=True, eq=False)
class Observation(ABC):
    """One or more measurements of a kind. A subclass adds its data as fields."""

    names: tuple[str, ...]
    needs_tides: ClassVar[bool] = False
    stars_each: ClassVar[int] = 1
    """How many masses one measurement draws from the population."""
    may_coincide: ClassVar[bool] = False
    """Whether two stars can have the same data, as a few rounded numbers can."""

    @abstractmethod
    def log_likelihood(self, batch: Candidates, settings: LikelihoodSettings) -> Floats:
        """ln(L/L_peak) for [EoS, measurement]: the greatest along the curve, or ∫ dM of it."""

    def log_peak(self) -> float:
        """Σ ln L_peak, which only the evidence needs."""
        return 0.0

    def cautions(self, posterior: Candidates) -> list[str]:
        """What a user should know about how this measurement bears on these posterior draws."""
        return []

    def sketches(self) -> list[dict[str, Any]]:
        """What to draw: dicts of arrays with a `shape` that the plots know."""
        return []

    def fingerprints(self) -> list[bytes]:
        """Equal for equal data, whatever it is called."""
        data = (np.asarray(getattr(self, each.name), dtype=float) for each in fields(self)[1:])
        return [type(self).__name__.encode() + b"".join(each.tobytes() for each in data)]


def refuse_repeats(sets: Sequence[tuple[str, Sequence[Observation]]]) -> None:
    """Refuse a measurement that is in two of these sets, each named by its place."""
    refuse_shared_stars(
        [
            (
                place,
                [name for part in parts for name in part.names],
                [hashlib.sha256(x).digest() for part in parts for x in part.fingerprints()],
                all(part.may_coincide for part in parts),
            )
            for place, parts in sets
        ]
    )


class Observations:
    """Independent measurements of any kinds. Two sets add up with `+`."""

    def __init__(
        self,
        parts: Iterable[Observation],
        label: str = "",
        readings: Iterable[str] = (),
        files: Iterable[Path] = (),
    ) -> None:
        """`readings` say in a line each what was read, and `files` from where."""
        self.parts, self.label, self.readings = tuple(parts), label, tuple(readings)
        self.files = tuple(path.absolute() for path in files)
        self.names = tuple(name for part in self.parts for name in part.names)
        if len(self.names) > MAX_OBSERVATIONS:
            raise InputError(f"more observations than the limit of {MAX_OBSERVATIONS}")

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Observation]:
        return iter(self.parts)

    def __add__(self, other: "Observations") -> "Observations":
        refuse_repeats([("the first set", self.parts), ("the second set", other.parts)])
        origins = self.readings + other.readings, self.files + other.files
        return Observations(self.parts + other.parts, self.label or other.label, *origins)

    def __repr__(self) -> str:
        return f"Observations({', '.join(self.names[:8])}{', …' * (len(self) > 8)})"

    @property
    def needs_tides(self) -> bool:
        return any(part.needs_tides for part in self.parts)

    def log_likelihoods(self, batch: Candidates, settings: LikelihoodSettings) -> Floats:
        """ln(L/L_peak) for [EoS, measurement], with the population's p(M) where it applies."""
        columns = [np.empty((len(batch.curves), 0))]
        log_width: Any = 0.0
        if settings.kind == "marginal":
            low, high = settings.mass_range
            reach = np.fmin(batch.curves.max_mass, high) if settings.normalise_to_max_mass else high
            log_width = np.log(np.maximum(reach - low, 1e-9)).reshape(-1, 1)
        for part in self.parts:
            columns.append(part.log_likelihood(batch, settings) - part.stars_each * log_width)
        return np.concatenate(columns, axis=1)

    def digest(self) -> str:
        """Equal for the same data in any order."""
        prints = sorted(each for part in self.parts for each in part.fingerprints())
        return hashlib.sha256(b"".join(prints)).hexdigest()[:16]


def mass_window(low: float, high: float, settings: LikelihoodSettings) -> tuple[float, float]:
    """The part of a measurement's range of mass that the likelihood covers."""
    if settings.kind == "profile":
        return low, high
    return max(low, settings.mass_range[0]), min(high, settings.mass_range[1])
