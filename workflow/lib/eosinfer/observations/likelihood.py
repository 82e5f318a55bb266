"""From stars to ln L. Built-in observations and users' own have this one interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from eosinfer.arguments import public
from eosinfer.arrays import Floats, Ints
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.observations.calling import call
from eosinfer.observations.candidates import Candidates
from eosinfer.priors import priors_of

if TYPE_CHECKING:
    from eosinfer.observations.collection import Observations

ROLES = ("data", "prior")
MASS_SHARES, MASS_SCORES = np.array([0.1, 0.5, 0.9]), (-1.2816, 0, 1.2816)
_OTHER_RADII = (6.0, 18.0)  # km, over which an object that is no neutron star is spread


def two_piece(median: Any, errors: Any, scores: Any) -> Floats:
    """The values at these normal scores, given the errors (below, above)."""
    return np.asarray(median + scores * np.where(scores < 0, *errors))


def gaussian_points(median: Any, below: Any, above: Any) -> Floats:
    """At MASS_SHARES."""
    return np.array([two_piece(median, (below, above), z) for z in MASS_SCORES])


def even_lots(count: int, random: np.random.Generator) -> Floats:
    """From 0 to 1, with a random start."""
    return (np.arange(count) + random.random()) / count


def even_picks(weights: Floats, count: int, random: np.random.Generator) -> Ints:
    """Systematic resampling."""
    totals = np.cumsum(weights)
    return np.searchsorted(totals, even_lots(count, random) * totals[-1])


class Offers(NamedTuple):
    """Masses that a source's stars may have."""

    masses: Floats
    """[star, offer]"""
    weigh: Callable[[Floats], Floats]
    """From their `quantity` [star, EoS, offer] to ln of L times the room of each offer."""
    quantity: str = "radius"


class Likelihood:
    """An observation of your own. Add it to others with `+`, or fit it alone.

    Parameters
    ----------
    name : str or strs
        One name, or one for each column that the function returns.
    function : function
        `function(stars, **parameters)` gives ln L for each EoS of a batch. `stars` has the look-ups
        of `Stars`, in their units, with a first axis over the EoS. NaN rules an EoS out.
    parameters : dict
        The prior of each parameter of its own, as (low, high) or a frozen scipy.stats
        distribution. Likelihoods that declare the same name share that parameter.
    role : str
        data, or prior for what shapes the prior and earns no evidence, such as theory.

    Examples
    --------
    >>> eosinfer.Likelihood("mine", lambda stars: -0.5 * ((stars.radius(1.6) - 12.0) / 0.5) ** 2)
    Likelihood(mine)
    """

    names: tuple[str, ...]
    parameters: Mapping[str, Any] = MappingProxyType({})
    role = "data"
    kind: ClassVar[str] = "a function"
    """What it gives, for lists and messages."""
    hertz = 0.0
    may_coincide: ClassVar[bool] = False
    """Whether two stars can have the same data, as a few rounded numbers can."""
    is_of_an_object: ClassVar[bool] = True
    """If not, a source in its name does not make it a repeat of that source."""
    needs_crust: ClassVar[bool] = False
    is_hard_limit: ClassVar[bool] = False
    """Whether L is 1 where its `overshoot` is 0, and else 0."""

    @public
    def __init__(
        self,
        name: str | Sequence[str],
        function: Callable[..., Any],
        parameters: Mapping[str, Any] | None = None,
        *,
        role: str = "data",
    ) -> None:
        self.names = tuple(map(str, name)) if isinstance(name, list | tuple) else (str(name),)
        if not (self.names and callable(function)):
            raise InputError("Likelihood takes a name, and then a function of the stars")
        if role not in ROLES:
            raise InputError(f"{self.names[0]}: role must be {' or '.join(ROLES)} (got {role!r})")
        self.function, self.role = function, role
        self.parameters = priors_of(self.names[0], parameters)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.names[:8])})"

    def __add__(self, other: "Likelihood | Observations") -> "Observations":
        from eosinfer.observations.collection import Observations

        return Observations([self]) + other

    def log_likelihood(self, stars: Candidates) -> Floats:
        """ln L less `log_peaks`, for [EoS, name]. It includes p(M) for each mass that is free."""
        name, known = self.names[0], stars.sampled
        values = call(name, self.function, stars, **{key: known[key] for key in self.parameters})
        shape = len(stars), len(self.names)
        if values.shape != shape and not (shape[1] == 1 and values.shape == shape[:1]):
            wanted = shape if shape[1] > 1 else shape[:1]
            raise InputError(
                f"{name}: must give ln L for each EoS, in the shape {wanted}, not {values.shape}"
            )
        if (values == np.inf).any():
            raise InputError(f"{name}: gave an infinite ln L; −inf or NaN rules an EoS out")
        return np.where(np.isnan(values), -np.inf, values).reshape(shape)

    def take(self, chosen: Ints) -> "Likelihood":
        """Some of its names, but not all."""

        def function(stars: Candidates, **parameters: Floats) -> Floats:
            return np.asarray(self.function(stars, **parameters))[:, chosen]

        names = [self.names[index] for index in chosen]
        return Likelihood(names, function, self.parameters, role=self.role)

    def seen(self, stars: Candidates) -> Candidates:
        """The stars as this source has them."""
        return stars

    def offers(self, random: np.random.Generator) -> Offers | None:
        """If its first name is that of a star or a merger."""
        return None

    def table_bytes(self) -> int:
        """The size of its density, if that is tabulated."""
        return 0

    def neutron_star_chances(self, stars: Candidates) -> dict[str, Floats]:
        """For each name that may be no neutron star, the probability that it is, given each EoS."""
        return {}

    def log_peaks(self) -> Floats:
        """ln of the greatest L for each name, where that is known."""
        return np.zeros(len(self.names))

    def overshoot(self, rows: Rows) -> Floats:
        """How far each EoS lies outside a hard limit. That guides a search."""
        return np.zeros(len(rows))

    def mass_points(self) -> list[tuple[str, Floats]]:
        """For each mass that it measures, a name and the quantiles at MASS_SHARES."""
        return []

    def cautions(self, posterior: Candidates) -> list[str]:
        """What a user should know about how this measurement bears on these posterior draws."""
        return []

    def sketches(self) -> list[dict[str, Any]]:
        """What to draw: dicts of arrays with a `shape` that the plots know."""
        return []

    def fingerprints(self) -> list[bytes]:
        """For each name; equal if the same is entered twice."""
        return [f"{name} {id(self.function)}".encode() for name in self.names]


@dataclass(frozen=True, eq=False, repr=False)
class Measurement(Likelihood):
    """A likelihood that is given by numbers. A subclass adds them as fields, and knows its peak."""

    names: tuple[str, ...]
    role: str = field(default="data", kw_only=True)
    kind: ClassVar[str] = "a measurement"

    def discrepancies(self, stars: Candidates) -> tuple[Floats, Floats | float]:
        """χ² [EoS, name] at the closest point of each curve, and its degrees of freedom.

        `stars` are set to the profile. A mere bound has a degree of freedom only where it bites.
        """
        squares = -2 * self.log_likelihood(stars)
        return squares, np.where(squares > 0, 1.0, 0.0)

    def other_density(self) -> float:
        """L of what is measured beside the mass, if the object is no neutron star."""
        return 1 / np.ptp(_OTHER_RADII)

    def fingerprints(self) -> list[bytes]:
        """Equal for equal data, whatever it is called."""
        data = (np.asarray(getattr(self, each.name), dtype=float) for each in fields(self)[2:])
        return [type(self).__name__.encode() + b"".join(each.tobytes() for each in data)]


@dataclass(frozen=True, eq=False, repr=False)
class Batched(Measurement):
    """Measurements that are far faster together. Each further field has a row for each name."""

    def _columns(self) -> dict[str, Floats]:
        return {each.name: getattr(self, each.name) for each in fields(self)[2:]}

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(part._columns().values() for part in parts), strict=True)
        names = tuple(name for part in parts for name in part.names)
        return cls(names, *map(np.concatenate, columns), role=parts[0].role)

    def take(self, chosen: Ints) -> Self:
        columns: dict[str, Any] = {key: rows[chosen] for key, rows in self._columns().items()}
        return replace(self, names=tuple(self.names[row] for row in chosen), **columns)

    def fingerprints(self) -> list[bytes]:
        kind = getattr(self, "quantity", type(self).__name__).encode()
        return [kind + row.tobytes() for row in np.column_stack([*self._columns().values()])]
