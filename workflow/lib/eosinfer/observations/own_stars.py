"""The stars of one source, given each EoS: a draw from the integrand of its likelihood."""

import itertools

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.tides import chirp_mass_of, tidal_shares
from eosinfer.quantities import OF_MASS, OF_TIDES

_OF_STATIC_STARS = (*OF_TIDES, "baryon_mass")


def draw_own_stars(
    source: Likelihood, candidates: Candidates, random: np.random.Generator
) -> dict[str, Floats]:
    """Columns with a row for each EoS. `source` has one name."""
    if (offers := source.offers(random)) is None:
        raise InputError(f"{source.names[0]} is not a measured star or merger, but {source.kind}")
    stars, bodies = source.seen(candidates), range(len(offers.masses))
    branches, each = stars.branches, np.arange(len(stars))
    # [branch, body, EoS, offer]. Branches that hold the same mass share it.
    values = np.array([[getattr(x, offers.quantity)(m) for m in offers.masses] for x in branches])
    held = np.isfinite(values)
    shares = held / held.sum(axis=0).clip(1) * [stars.weighting.at(m) for m in offers.masses]
    values[~held] = 1.0
    ways = np.array([*itertools.product(range(len(branches)), repeat=len(bodies))])
    with np.errstate(divide="ignore"):
        logs = [np.log(shares[x, bodies]).sum(0) + offers.weigh(values[x, bodies]) for x in ways]
    lots = np.hstack(logs) + random.gumbel(size=(len(stars), len(ways) * values.shape[-1]))
    way, offer = np.divmod(lots.argmax(axis=1), values.shape[-1])
    chances = source.neutron_star_chances(candidates).get(source.names[0], 1.0)
    real = (lots.max(axis=1) > -np.inf) & (random.random(len(stars)) < chances)
    masses, found = np.where(real, offers.masses[:, offer], np.nan), {}
    names = [x for x in OF_MASS if not (stars.hertz and x in _OF_STATIC_STARS)]
    for body, suffix in enumerate([""] if len(bodies) == 1 else ["_1", "_2"]):
        found[f"mass{suffix}"] = masses[body]
        for name in names:
            options = np.array([getattr(x, name)(stars.each(masses[body])) for x in branches])
            found[name + suffix] = options[ways[way, body], each]
    if len(bodies) == 2:
        ratios, tides = masses[1] / masses[0], [found[f"tidal_deformability_{n}"] for n in (1, 2)]
        found |= {"chirp_mass": chirp_mass_of(*masses), "mass_ratio": ratios}
        found["lambda_tilde"] = (tidal_shares(ratios) * tides).sum(axis=0)
    return found
