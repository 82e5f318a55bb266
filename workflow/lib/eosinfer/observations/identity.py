"""A digest that is equal for the same data in any order, so that evidences can be compared."""

import hashlib
from collections.abc import Iterable

import numpy as np

from eosinfer.errors import InputError
from eosinfer.models.polytropes import Polytropes
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Likelihood, Measurement
from eosinfer.settings.fit import LikelihoodSettings

_PROBES = np.array([[6.4, 25.0, 90.0, 300.0, 850.0], [9.0, 45.0, 170.0, 480.0, 1100.0]])
_PROBES = np.vstack([_PROBES, [18.0, 85.0, 250.0, 550.0, 1200.0]])


def _by_behaviour(part: Likelihood) -> list[bytes]:
    """A function's data are hidden in it, so it is known by its values for three fixed EoS."""
    own = {name: prior.ppf(np.array([0.4, 0.5, 0.7])) for name, prior in part.parameters.items()}
    stars = Candidates(Polytropes().rows(_PROBES), LikelihoodSettings(), own)
    try:
        with np.errstate(all="ignore"):
            values = part.log_likelihood(stars).ravel()
    except InputError:  # it needs a parameter of its model
        values = np.empty(0)
    return [" ".join([*part.names, *(f"{value:.5g}" for value in values)]).encode()]


def digest_of(parts: Iterable[Likelihood]) -> str:
    prints = (
        part.fingerprints() if isinstance(part, Measurement) else _by_behaviour(part)
        for part in parts
    )
    return hashlib.sha256(b"".join(sorted(x for each in prints for x in each))).hexdigest()[:16]
