"""A set of independent observations."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.identity import digest_of
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.repeats import refuse_shared_stars

MAX_OBSERVATIONS = 20_000


def refuse_repeats(sets: Sequence[tuple[str, Sequence[Likelihood]]]) -> None:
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
        parts: Iterable[Likelihood],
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

    def __iter__(self) -> Iterator[Likelihood]:
        return iter(self.parts)

    def __add__(self, other: "Observations | Likelihood") -> "Observations":
        other = Observations([other]) if isinstance(other, Likelihood) else other
        if not isinstance(other, Observations):
            return NotImplemented
        refuse_repeats([("the first set", self.parts), ("the second set", other.parts)])
        origins = self.readings + other.readings, self.files + other.files
        return Observations(self.parts + other.parts, self.label or other.label, *origins)

    def __repr__(self) -> str:
        return f"Observations({', '.join(self.names[:8])}{', …' * (len(self) > 8)})"

    def digest(self, own_probe: Callable[[], Candidates] | None = None) -> str:
        return digest_of(self.parts, own_probe)

    def with_role(self, role: str) -> "Observations":
        return Observations(part for part in self.parts if part.role == role)

    def log_likelihoods(self, stars: Candidates) -> Floats:
        """ln(L/L_peak) for [EoS, name]."""
        with np.errstate(invalid="ignore", divide="ignore"):  # where an EoS is ruled out
            columns = [part.log_likelihood(stars) for part in self.parts]
        return np.concatenate([np.empty((len(stars), 0)), *columns], axis=1)

    def log_peaks(self) -> Floats:
        return np.concatenate([[], *(part.log_peaks() for part in self.parts)])
