"""Mock measurements of any EoS."""

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arguments import public
from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.collection import Observations
from eosinfer.observations.gaussian import GaussianInertia, GaussianStars
from eosinfer.observations.gaussian_mergers import GaussianMergers
from eosinfer.observations.tides import chirp_mass_of, tidal_shares
from eosinfer.observations.wrappers import wrapped
from eosinfer.structure.lookups import numbers
from eosinfer.structure.stars import SpinningStars, Stars

DOUBLE_PULSAR_MASS = 1.338  # J0737−3039A

Seed = int | np.random.Generator | np.random.SeedSequence


def _each(
    name: str, given: ArrayLike, count: int, low: float = 0.0, high: float = np.inf
) -> Floats:
    values = np.asarray(given, dtype=float)
    if values.shape not in ((), (1,), (count,)) or not ((values > low) & (values < high)).all():
        limits = "positive" if high == np.inf else f"between {low:g} and {high:g}"
        raise InputError(
            f"{name} of a mock must be {limits}: one number, or one for each of {count}"
        )
    return np.broadcast_to(values, count)


def _refuse_other_truths(stars: object) -> None:
    if not isinstance(stars, Stars):
        raise InputError(f"stars: must be what solve gives, as in solve('SLY') (got {stars!r:.60})")


def _on_any_branch(stars: Stars, masses: Floats, quantity: str, lots: Floats) -> Floats:
    """`lots` [branch, mass] choose between the branches that hold a mass."""
    options = np.array([getattr(branch, quantity)(masses) for branch in stars.branches])
    if np.isnan(options).all(axis=0).any():
        raise InputError(
            f"mock masses from {masses.min():g} to {masses.max():g} Msun need stable "
            f"stars, but the true EoS has them from {stars.min_mass:.3f} to {stars.max_mass:.3f}"
        )
    return np.asarray(
        options[np.where(np.isnan(options), -1, lots).argmax(0), np.arange(len(masses))]
    )


@public
def mock_observations(
    stars: Stars,
    masses: ArrayLike,
    *,
    mass_error: ArrayLike = 0.1,
    radius_error: ArrayLike = 0.5,
    correlation: ArrayLike = 0.0,
    inertia_error: float | None = None,
    dither: bool = True,
    seed: Seed = 0,
) -> Observations:
    """Measure stars of a known EoS.

    Parameters
    ----------
    stars : Stars
        The truth, from `solve`.
    masses : floats
        The true ones, in Msun. One that several branches hold is put on one of them at random.
    mass_error, radius_error, correlation : floats
        1σ, in Msun and km; one for all stars, or one for each.
    inertia_error : float
        Adds the moment of inertia at 1.338 Msun, with this relative error.
    dither : bool
        Whether to add Gaussian noise.
    seed : int
        Of the noise.

    Examples
    --------
    >>> len(eosinfer.mock_observations(eosinfer.solve("SLY"), [1.2, 1.4, 1.9], radius_error=0.3))
    3
    """
    _refuse_other_truths(stars)
    random, true_masses = np.random.default_rng(seed), np.atleast_1d(numbers(masses, "masses"))
    if (count := len(true_masses)) == 0:
        raise InputError("masses: needs at least one")
    errors = _each("mass_error", mass_error, count), _each("radius_error", radius_error, count)
    tilts = _each("correlation", correlation, count, -1, 1)
    noise = random.standard_normal((2, count + 1)) * dither
    radii = _on_any_branch(
        stars, true_masses, "radius", random.random((len(stars.branches), count))
    )
    scores = tilts * noise[0, 1:] + np.sqrt(1 - tilts**2) * noise[1, 1:]
    measured = true_masses + errors[0] * noise[0, 1:], radii + errors[1] * scores
    parts = [wrapped(GaussianStars.create(*measured, *errors, tilts), stars.hertz, 1)]
    if inertia_error is not None:
        inertia = float(stars.spinning(0).moment_of_inertia(DOUBLE_PULSAR_MASS))
        error = _each("inertia_error", inertia_error, 1)[0] * inertia
        value = inertia + error * noise[0, 0]
        parts.append(
            GaussianInertia.create(DOUBLE_PULSAR_MASS, value, 1e-4, error, names=["inertia"])
        )
    return Observations(parts)


@public
def mock_mergers(
    stars: Stars,
    masses: ArrayLike,
    *,
    lambda_tilde_error: ArrayLike = 50.0,
    mass_ratio_error: ArrayLike = 0.05,
    chirp_mass_error: ArrayLike = 0.005,
    dither: bool = True,
    seed: Seed = 0,
) -> Observations:
    """Measure mergers of a known EoS.

    Parameters
    ----------
    stars : Stars
        The truth, from `solve`.
    masses : pairs of floats
        The true ones of each merger, in Msun.
    lambda_tilde_error, mass_ratio_error, chirp_mass_error : floats
        1σ; one for all, or one for each. That of the source's chirp mass is in Msun.
    dither, seed
        As for `mock_observations`.

    Examples
    --------
    >>> eosinfer.mock_mergers(eosinfer.solve("SLY"), [[1.4, 1.3], [1.6, 1.2]]).names
    ('merger 1', 'merger 2')
    """
    _refuse_other_truths(stars)
    random, pairs = np.random.default_rng(seed), np.atleast_2d(numbers(masses, "masses"))
    if pairs.shape[1:] != (2,) or not len(pairs):
        raise InputError("mock mergers need a pair of masses each, as in [[1.4, 1.3], [1.6, 1.2]]")
    if isinstance(stars, SpinningStars):
        raise InputError("mock mergers need static stars, since spinning ones have no tides")
    (lighter, heavier), count = np.sort(pairs).T, len(pairs)
    lots = random.random((2, len(stars.branches), count))
    tides = [
        _on_any_branch(stars, each, "tidal_deformability", own)
        for each, own in zip((heavier, lighter), lots, strict=True)
    ]
    ratios = lighter / heavier
    if ratios.min() < 0.35:
        raise InputError("the lighter star of a mock merger needs over 0.35 of the other's mass")
    true = [chirp_mass_of(heavier, lighter), ratios, (tidal_shares(ratios) * tides).sum(axis=0)]
    errors = np.column_stack(
        [
            _each("chirp_mass_error", chirp_mass_error, count, 0, 0.3),
            _each("mass_ratio_error", mass_ratio_error, count, 0, 1),
            _each("lambda_tilde_error", lambda_tilde_error, count),
        ]
    )
    values = np.column_stack(true) + errors * random.standard_normal(errors.shape) * dither
    names = tuple(f"merger {number + 1}" for number in range(count))
    return Observations([GaussianMergers(names, values, errors, errors)])
