"""How well a posterior fits its own observations."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Likelihood, Measurement
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.storage import Record


def _profile(posterior: Posterior) -> LikelihoodSettings:
    return posterior.settings.likelihood.changed({"kind": "profile"})


def _best_values(posterior: Posterior, values: Floats) -> Floats:
    """For each observation, the greatest ln(L/L_peak) along the curves of these draws."""
    batches = posterior.batches(values, _profile(posterior))
    terms = (posterior.observations.log_likelihoods(stars) for stars in batches)
    return np.asarray(np.fmax.reduce([np.fmax.reduce(each) for each in terms]))


def misfits(posterior: Posterior, values: Floats, prior: Floats) -> Record:
    """How many σ from each observation the closest EoS pass."""
    observations, together = posterior.observations, _best_values(posterior, values)
    alone = np.maximum(together, _best_values(posterior, prior))
    # The peak of a user's function is known only as the best that any EoS reaches.
    known = [isinstance(part, Measurement) for part in observations.parts for _ in part.names]
    alone, together = np.sqrt(2 * np.maximum(np.where(known, 0, alone) - [alone, together], 0))
    return {"names": list(observations.names), "alone": alone, "together": together}


def _discrepancies(part: Likelihood, stars: Candidates) -> Floats:
    """χ² and its degrees of freedom, [2, EoS, name]."""
    if not isinstance(part, Measurement):
        return np.full((2, len(stars), len(part.names)), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        values, freedom = part.discrepancies(stars)
    return np.array([values.clip(0, 1e9), np.broadcast_to(freedom, values.shape)])


def predictive_checks(posterior: Posterior, values: Floats) -> Record:
    """Posterior-predictive probabilities (Gelman, Meng & Stern 1996), over these draws.

    Given an EoS, the χ² of a repeat follows its usual law, so none need be simulated.
    """
    from scipy.special import chdtrc

    def chances(squares: Floats, freedom: Floats) -> Floats:
        return np.array([squares, freedom, np.where(freedom == 0, 1, chdtrc(freedom, squares))])

    observations, joint = posterior.observations, []
    sums = np.zeros((3, len(observations)))
    counted = [
        x.role == "data" and isinstance(x, Measurement) for x in observations.parts for _ in x.names
    ]
    for stars in posterior.batches(values, _profile(posterior)):
        parts = [_discrepancies(part, stars) for part in observations.parts]
        terms = np.concatenate([np.empty((2, len(stars), 0)), *parts], axis=2)
        sums += chances(*terms).sum(axis=1)
        joint.append(chances(*terms[..., counted].sum(axis=2)))
    squares, freedom, together = np.hstack(joint) * (1 if any(counted) else np.nan)
    means = dict(zip(("chi_squared", "freedom", "probability"), sums / len(values), strict=True))
    error = float(together.std() / np.sqrt(len(values) / 2))
    totals = [float(squares.mean()), float(freedom.mean())]
    return means | {"together": [float(together.mean()), error], "totals": totals}
