"""A digest that is equal for the same data in any order, so that evidences can be compared."""

import hashlib
from collections.abc import Callable, Iterable

import numpy as np

from eosinfer.errors import InputError
from eosinfer.models.polytropes import Polytropes
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Likelihood, Measurement
from eosinfer.settings.fit import LikelihoodSettings

PROBES = 256


def _probe(part: Likelihood) -> Candidates:
    model, random = Polytropes(), np.random.default_rng(0)
    rows = model.rows(model.from_unit(random.uniform(0.4, 0.95, (PROBES, 5)))[0])
    own = {
        name: prior.ppf(random.random(PROBES)) for name, prior in sorted(part.parameters.items())
    }
    return Candidates(rows, LikelihoodSettings(), own)


def _by_behaviour(part: Likelihood, own_probe: Callable[[], Candidates] | None) -> list[bytes]:
    """A function's data are hidden in it, so it is known by its values for fixed EoS."""
    with np.errstate(all="ignore"):
        try:
            values = part.log_likelihood(_probe(part))
        except InputError:  # it needs a parameter of its model, or that model's stars
            if own_probe is None:
                raise
            values = part.log_likelihood(own_probe())
    return [" ".join([*part.names, *(f"{value:.5g}" for value in values.ravel())]).encode()]


def digest_of(parts: Iterable[Likelihood], own_probe: Callable[[], Candidates] | None) -> str:
    prints = (
        part.fingerprints() if isinstance(part, Measurement) else _by_behaviour(part, own_probe)
        for part in parts
    )
    return hashlib.sha256(b"".join(sorted(x for each in prints for x in each))).hexdigest()[:16]
