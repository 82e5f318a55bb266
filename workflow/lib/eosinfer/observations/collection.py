"""A set of independent observations."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.display import Sheet, Shown, number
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
from eosinfer.reading.documents import is_yaml

if TYPE_CHECKING:
    import pandas as pd

MAX_OBSERVATIONS = 20_000


class Observations(Shown):
    """Independent measurements of any kinds, as `read_observations` and `published` give them.

    Two sets add up with `+`. A name, a number, a slice or a list of those picks some of them, and
    a loop gives them one by one.

    Attributes
    ----------
    names : tuple of str
        One for each observation, in order.
    readings : tuple of str
        For each file, a line that says what was read.

    Examples
    --------
    >>> data = eosinfer.published("J0030", "J0740") + eosinfer.published("pqcd")
    >>> data.names
    ('J0030', 'J0740', 'pqcd')
    >>> data[1:].names, "J0030" in data["pqcd"]
    (('J0740', 'pqcd'), False)
    """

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

    def __iter__(self) -> Iterator["Observations"]:
        return (self._picked([index]) for index in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return bool(self._named(name))

    def __getitem__(self, key: str | int | slice | Sequence[str | int]) -> "Observations":
        return self._picked(self._indices(key))

    def __add__(self, other: "Observations | Likelihood") -> "Observations":
        other = Observations([other]) if isinstance(other, Likelihood) else other
        if not isinstance(other, Observations):
            raise InputError(
                f"observations add to what read_observations or published give, not {other!r:.60}"
            )
        return combined([("the first set", self), ("the second set", other)])

    def _named(self, name: object) -> list[int]:
        """A published one may be spelt in any way."""
        meant = {name} & set(self.names) if isinstance(name, str) else set()
        if not meant and isinstance(name, str) and is_published(name):
            known = {each.name for each in sources_named(name)}
            meant = {key for key, source in self.published.items() if source.name in known}
        return [index for index, own in enumerate(self.names) if own in meant]

    def _indices(self, key: Any) -> list[int]:
        if isinstance(key, list | tuple):
            return [index for each in key for index in self._indices(each)]
        if isinstance(key, slice):
            return list(range(len(self))[key])
        if isinstance(key, int | np.integer) and -len(self) <= key < len(self):
            return [int(key) % len(self)]
        if not (found := self._named(key)):
            names = ", ".join(self.names[:20]) + ", …" * (len(self) > 20)
            raise InputError(f"{key!r:.60} is not among the {len(self)} observations: {names}")
        return found

    @functools.cached_property
    def _places(self) -> list[tuple[int, int]]:
        """For each name, its part and its row there."""
        return [(n, row) for n, part in enumerate(self.parts) for row in range(len(part.names))]

    def _picked(self, indices: Iterable[int]) -> "Observations":
        """In their own order."""
        rows: dict[int, list[int]] = {}
        for part, row in sorted({self._places[index] for index in indices}):
            rows.setdefault(part, []).append(row)
        pairs = ((self.parts[part], own) for part, own in rows.items())
        parts = [x if len(own) == len(x.names) else x.take(np.array(own)) for x, own in pairs]
        names = (name for part in parts for name in part.names)
        published = {name: self.published[name] for name in names if name in self.published}
        return Observations(parts, self.label, self.readings, self.files, published)

    def without(self, *names: str | int) -> "Observations":
        """All but some.

        Parameters
        ----------
        names : str or int
            Those to leave out, by name or by number.

        Examples
        --------
        >>> eosinfer.published("J0030", "J0740").without("J0030").names
        ('J0740',)
        """
        return self._picked(set(range(len(self))).difference(self._indices(names)))

    def _rows(self) -> list[dict[str, Any]]:
        rows = []
        for part in self.parts:
            masses = np.reshape([x[1] for _, x in part.mass_points()], (len(part.names), -1))
            for name, own in zip(part.names, masses, strict=True):
                source = self.published.get(name)
                rows.append(
                    {"name": name, "gives": part.kind.removeprefix("a "), "role": part.role}
                    | {"mass": own.max() if len(own) else np.nan, "spin": part.hertz or np.nan}
                    | {"source": source.citation if source else ""}
                )
        return rows

    def table(self) -> "pd.DataFrame":
        """A row for each: what it `gives`, its `role`, `mass` in Msun, `spin` in Hz and `source`.

        The mass is the measured median; of a merger, the heavier star's.
        """
        import pandas as pd

        return pd.DataFrame(self._rows())

    def sheet(self) -> Sheet:
        rows = [
            [number(x) if isinstance(x, float) else x for x in row.values()] for row in self._rows()
        ]
        title = f"{self.label}: " * bool(self.label) + f"{len(self)} observation(s)"
        return Sheet(title, ["name", "gives", "role", "M (Msun)", "spin (Hz)", "source"], rows)

    @property
    def citations(self) -> list[str]:
        """For the observations that are built in, and for the effect of spin."""
        found = [source.reference() for source in self.published.values()]
        return [
            *dict.fromkeys(found),
            *[f"Spin: {SPIN_CITATION}"] * any(x.hertz for x in self.parts),
        ]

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
    for index, (_, own) in enumerate(sets):
        names = [name for part in own.parts if part.is_of_an_object for name in part.names]
        claims += [Claim(index, name, own.published.get(name)) for name in names]
        claims += [Claim(index, file.name, None) for file in own.files if not is_yaml(file)]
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
    for index, dropped in spare.items():
        rest = sets[index][1].without(*dropped)
        rest.readings += (
            f"{', '.join(dropped)} once only, and not from a published collection too",
        )
        found[index] = sets[index][0], rest
    return found


def _marks(place: str, own: Observations) -> tuple[str, list[str], list[bytes], list[bool]]:
    """A timing mass that lies within a published posterior counts as entered."""
    held = [(name, x.holds) for name, x in own.published.items() if x.holds]
    parts = [*own.parts, *(Masses.gaussian(name, mass, (x, x)) for name, (mass, x) in held)]
    in_full = {name: x.star for name, x in own.published.items() if x.star}
    names = [in_full.get(name, name) for part in parts for name in part.names]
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
