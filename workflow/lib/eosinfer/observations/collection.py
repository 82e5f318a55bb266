"""A set of independent observations."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.identity import digest_of
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.mass import Masses
from eosinfer.observations.published.overlaps import Claim, overlaps
from eosinfer.observations.published.sources import (
    SPIN_CITATION,
    Source,
    is_published,
    sources_named,
)
from eosinfer.observations.repeats import refuse_shared_stars
from eosinfer.observations.wrappers import spins
from eosinfer.reading.documents import is_yaml

MAX_OBSERVATIONS = 20_000


class Observations:
    """Independent measurements of any kinds. Two sets add up with `+`."""

    def __init__(
        self,
        parts: Iterable[Likelihood],
        label: str = "",
        readings: Iterable[str] = (),
        files: Iterable[Path] = (),
        published: Mapping[str, Source] | None = None,
    ) -> None:
        """`readings` say in a line each what was read, and `files` from where.

        `published` has the source of each name that is built in.
        """
        self.parts, self.label, self.readings = tuple(parts), label, tuple(readings)
        self.files, self.published = tuple(path.absolute() for path in files), dict(published or {})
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
        return combined([("the first set", self), ("the second set", other)])

    def __repr__(self) -> str:
        return f"Observations({', '.join(self.names[:8])}{', …' * (len(self) > 8)})"

    def without(self, *names: str) -> "Observations":
        """All but the observations of these names. A published one may be spelt in any way."""
        gone = set(names) & set(self.names)
        for name in (name for name in names if name not in gone):
            known = sources_named(name) if is_published(str(name)) else []
            meant = {x.name for x in known}
            if not (found := {key for key, x in self.published.items() if x.name in meant}):
                raise InputError(f"{name!r} is not among the names of {self!r}")
            gone |= found
        parts = (rest for part in self.parts for rest in part.without(gone))
        published = {name: x for name, x in self.published.items() if name not in gone}
        return Observations(parts, self.label, self.readings, self.files, published)

    @property
    def citations(self) -> list[str]:
        """For the observations that are built in, and for the effect of spin."""
        found = [source.reference() for source in self.published.values()]
        return [*dict.fromkeys(found), *[f"Spin: {SPIN_CITATION}"] * any(map(spins, self.parts))]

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


Placed = Sequence[tuple[str, Observations]]
"""Sets, each with the place that it came from."""


def _without_overlaps(sets: Placed) -> Placed:
    """A published collection leaves out the stars that others have. Other overlaps are refused."""
    claims = []
    for number, (_, own) in enumerate(sets):
        names = [name for part in own if part.is_of_an_object for name in part.names]
        claims += [Claim(number, name, own.published.get(name)) for name in names]
        claims += [Claim(number, file.name, None) for file in own.files if not is_yaml(file)]
    spare: dict[int, dict[str, None]] = {}
    for pair in overlaps(claims):
        known, other = (claim.source.gives_way if claim.source else 0 for claim in pair)
        if known == other:
            first, second = sorted(pair, key=lambda claim: claim.number)
            raise InputError(
                f"{sets[second.number][0]}: {second.name} is entered twice, first as {first.name} "
                f"in {sets[first.number][0]}. Keep one; `eosinfer published` says what each holds"
            )
        loser = pair[known < other]
        spare.setdefault(loser.number, {})[loser.name] = None
    found = list(sets)
    for number, dropped in spare.items():
        rest = sets[number][1].without(*dropped)
        rest.readings += (
            f"{', '.join(dropped)} once only, and not from a published collection too",
        )
        found[number] = sets[number][0], rest
    return found


def _marks(place: str, own: Observations) -> tuple[str, list[str], list[bytes], list[bool]]:
    """A timing mass that lies within a published posterior counts as entered."""
    held = [(name, x.holds) for name, x in own.published.items() if x.holds]
    parts = [*own.parts, *(Masses.gaussian(name, mass, (x, x)) for name, (mass, x) in held)]
    names = [name for part in parts for name in part.names]
    prints = [hashlib.sha256(x).digest() for part in parts for x in part.fingerprints()]
    chance = [part.may_coincide for part in own.parts for _ in part.names] + [False] * len(held)
    return place, names, prints, chance


def combined(sets: Placed) -> Observations:
    """Refuses a measurement that is in two of the sets."""
    if any(own.published for _, own in sets):
        sets = _without_overlaps(sets)
    refuse_shared_stars([_marks(*each) for each in sets])
    return Observations(
        (part for _, own in sets for part in own.parts),
        next((own.label for _, own in sets if own.label), ""),
        (line for _, own in sets for line in own.readings),
        (file for _, own in sets for file in own.files),
        {name: source for _, own in sets for name, source in own.published.items()},
    )
