"""What can be said of any measured star: that it spins, or that it may be no neutron star."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Likelihood, Measurement, Offers
from eosinfer.settings.fit import USUAL_MASSES

_MOST_EXTRAPOLATED = 0.05  # of the posterior, without a warning


@dataclass(frozen=True, eq=False, repr=False)
class Wrapper(Measurement):
    inner: Measurement

    @property
    def may_coincide(self) -> bool:  # type: ignore[override]
        return self.inner.may_coincide

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.inner.kind

    def take(self, chosen: Ints) -> Likelihood:
        inner: Any = self.inner.take(chosen)
        return replace(self, names=inner.names, inner=inner)

    def offers(self, random: np.random.Generator) -> Offers | None:
        return self.inner.offers(random)

    def table_bytes(self) -> int:
        return self.inner.table_bytes()

    def log_peaks(self) -> Floats:
        return self.inner.log_peaks()

    def mass_points(self) -> list[tuple[str, Floats]]:
        return self.inner.mass_points()

    def sketches(self) -> list[dict[str, Any]]:
        return self.inner.sketches()

    def fingerprints(self) -> list[bytes]:
        return self.inner.fingerprints()


@dataclass(frozen=True, eq=False, repr=False)
class Spinning(Wrapper):
    """Where the relations for spin do not hold they are extrapolated, with a warning.

    To rule those EoS out, or to take their stars as static, would be further from the truth.
    """

    hertz: float

    def seen(self, stars: Candidates) -> Candidates:
        return stars.spinning(self.hertz, extrapolate=True)

    def log_likelihood(self, stars: Candidates) -> Floats:
        return self.inner.log_likelihood(self.seen(stars))

    def discrepancies(self, stars: Candidates) -> tuple[Floats, Floats | float]:
        return self.inner.discrepancies(self.seen(stars))

    def cautions(self, posterior: Candidates) -> list[str]:
        with np.errstate(divide="ignore", invalid="ignore"):
            trusted = self.inner.log_likelihood(posterior.spinning(self.hertz))
            doubted = trusted < self.log_likelihood(posterior) - math.log(2)
        warning = (
            "the posterior has spinning stars that are self-bound, twins or close to shedding "
            "mass; the effect of their spin is extrapolated"
        )
        found = self.inner.cautions(self.seen(posterior))
        return found + [warning] * bool(doubted.mean(axis=0).max() > _MOST_EXTRAPOLATED)


@dataclass(frozen=True, eq=False, repr=False)
class Doubtful(Wrapper):
    """A neutron star with a prior `probability`. Any other object is flat over the mass range."""

    probability: float
    of_other: float
    """Such an object's likelihood of what is measured beside the mass."""

    @property
    def hertz(self) -> float:  # type: ignore[override]
        return self.inner.hertz

    def seen(self, stars: Candidates) -> Candidates:
        return self.inner.seen(stars)

    def cautions(self, posterior: Candidates) -> list[str]:
        return self.inner.cautions(posterior)

    def _log_other(self, stars: Candidates) -> float:
        spread = self.of_other / np.ptp(stars.settings.masses)
        return math.log1p(-self.probability) + (0.0 if stars.profile else math.log(spread))

    def _terms(self, stars: Candidates) -> tuple[Floats, Floats]:
        other = self._log_other(stars) - self.log_peaks() * (not stars.profile)
        return math.log(self.probability) + self.inner.log_likelihood(stars), other

    def log_likelihood(self, stars: Candidates) -> Floats:
        return np.asarray(np.logaddexp(*self._terms(stars)))

    def neutron_star_chances(self, stars: Candidates) -> dict[str, Floats]:
        with np.errstate(divide="ignore"):
            own, other = self._terms(stars)
        return dict(zip(self.names, np.exp(own - np.logaddexp(own, other)).T, strict=True))

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        """It cannot contradict an EoS."""
        return np.zeros((len(stars), len(self.names))), 0.0

    def mass_points(self) -> list[tuple[str, Floats]]:
        return [(name, np.minimum(x, USUAL_MASSES[1])) for name, x in self.inner.mass_points()]


def wrapped(part: Measurement, spin: float, probability: float) -> Measurement:
    other = part.other_density()
    part = Spinning(part.names, part, spin) if spin else part
    return Doubtful(part.names, part, probability, other) if probability < 1 else part
