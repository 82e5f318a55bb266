"""The factor that makes the prior flat in R(1.4): one over the ln P prior's own density of it."""

from collections.abc import Callable

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.density import smooth

_BATCHES, _BATCH = 400, 512


def flat_radius_weight(
    draw: Callable[[np.random.Generator, int], tuple[Floats, Floats]],
    radius_range: tuple[float, float],
    model_name: str,
) -> tuple[Floats, Floats]:
    """Radii, and ln of the factor at each. `draw` gives R(1.4) and ln weight for so many EoS."""
    random = np.random.default_rng(0)  # the prior must not depend on a fit's seed
    radii, log_weights = np.hstack([draw(random, _BATCH) for _ in range(_BATCHES)])
    kept, (low, high) = np.isfinite(radii + log_weights), radius_range
    if (radii[kept] < low + 0.1).sum() < 10 or (radii[kept] > high - 0.1).sum() < 10:
        raise InputError(f"prior.flat_radius_range: {model_name} hardly reaches {low} or {high} km")
    weights = np.exp(log_weights[kept] - log_weights[kept].max())
    grid = smooth(radii[kept, None], weights / weights.sum(), [(0, np.inf)], 400)
    return grid.origin[0] + grid.spacing[0] * np.arange(len(grid.values)), -np.log(grid.values)
