"""Mock measurements of any EoS."""

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.errors import InputError
from eosinfer.observations.collection import Observations
from eosinfer.observations.gaussian import GaussianInertia, GaussianStars
from eosinfer.structure.stars import Stars

DOUBLE_PULSAR_MASS = 1.338  # J0737−3039A

Seed = int | np.random.Generator | np.random.SeedSequence


def mock_observations(
    stars: Stars,
    masses: ArrayLike,
    *,
    mass_error: ArrayLike = 0.1,
    radius_error: ArrayLike = 0.5,
    inertia_error: float | None = None,
    dither: bool = True,
    seed: Seed = 0,
) -> Observations:
    """Measure stars of these true masses, with Gaussian noise unless `dither` is off.

    A mass that several branches hold is put on one of them at random. `inertia_error` adds
    the moment of inertia at 1.338 Msun, with that relative error.
    """
    mass_error, radius_error = np.asarray(mass_error, float), np.asarray(radius_error, float)
    if not min(mass_error.min(), radius_error.min(), inertia_error or 1) > 0:
        raise InputError("the errors of mock observations must be positive")
    random = np.random.default_rng(seed)
    true_masses = np.array(masses, dtype=float, ndmin=1)
    options = np.array([branch.radius(true_masses) for branch in stars.branches])
    if np.isnan(options).all(axis=0).any():
        raise InputError(
            f"mock masses from {true_masses.min():g} to {true_masses.max():g} Msun need stable "
            f"stars, but the true EoS has them from {stars.min_mass:.3f} to {stars.max_mass:.3f}"
        )
    noise = random.standard_normal((2, len(true_masses) + 1)) * dither
    lots = np.where(np.isnan(options), -1, random.random(options.shape))
    radii = options[lots.argmax(axis=0), np.arange(len(true_masses))]
    measured = true_masses + mass_error * noise[0, 1:], radii + radius_error * noise[1, 1:]
    parts = [GaussianStars.create(*measured, mass_error, radius_error)]
    if inertia_error is not None:
        inertia = float(stars.moment_of_inertia(DOUBLE_PULSAR_MASS))
        error = inertia_error * inertia
        value = inertia + error * noise[0, 0]
        parts.append(
            GaussianInertia.create(DOUBLE_PULSAR_MASS, value, 1e-4, error, names=["inertia"])
        )
    return Observations(parts)
