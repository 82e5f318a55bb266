"""The prior of a single parameter of a likelihood or a population."""

import contextlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError


@dataclass(frozen=True)
class Flat:
    """With the methods of a frozen scipy.stats distribution, which takes a second to import."""

    low: float
    high: float

    def ppf(self, shares: Floats) -> Floats:
        return self.low + shares * (self.high - self.low)

    def logpdf(self, values: Floats) -> Floats:
        return np.full(len(values), -math.log(self.high - self.low))


@dataclass(frozen=True)
class FlatInLog:
    low: float
    high: float

    def ppf(self, shares: Floats) -> Floats:
        return np.asarray(self.low * (self.high / self.low) ** shares)

    def logpdf(self, values: Floats) -> Floats:
        return -np.log(values * math.log(self.high / self.low))


def _prior(owner: str, name: object, given: Any) -> Any:
    if not (isinstance(name, str) and name.isidentifier()):
        raise InputError(f"{owner}: {name!r} cannot name a parameter; use letters, digits and _")
    with contextlib.suppress(TypeError, ValueError):
        prior = given if hasattr(given, "ppf") else Flat(*map(float, given))
        with np.errstate(all="ignore"):
            low, high = quartiles = prior.ppf(np.array([0.25, 0.75]))
        if hasattr(prior, "logpdf") and low < high and np.isfinite(prior.logpdf(quartiles)).all():
            return prior
    raise InputError(
        f"{owner}: the prior of {name} must be (low, high) or a frozen scipy.stats distribution "
        f"(got {given!r:.60})"
    )


def priors_of(owner: str, declared: Mapping[str, Any] | None) -> dict[str, Any]:
    if not isinstance(declared or {}, Mapping):
        raise InputError(f"{owner}: parameters must map each name to its prior")
    return {name: _prior(owner, name, given) for name, given in (declared or {}).items()}


def shared_priors(owners: Iterable[tuple[str, Mapping[str, Any]]]) -> dict[str, Any]:
    """Those that declare a parameter of one name share it, and must agree on its prior."""
    first: dict[str, tuple[str, Any]] = {}
    shares = np.array([0.01, 0.3, 0.5, 0.9])
    for owner, priors in owners:
        for name, prior in priors.items():
            other, known = first.setdefault(name, (owner, prior))
            if not np.allclose(known.ppf(shares), prior.ppf(shares), atol=0):
                raise InputError(f"{other} and {owner} give the parameter {name} different priors")
    return {name: prior for name, (_, prior) in first.items()}
