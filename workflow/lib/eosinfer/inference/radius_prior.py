"""The factor that makes the prior flat in R(1.4): one over the ln P prior's own density of it."""

from collections.abc import Callable

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.models.model import Model
from eosinfer.observations.density import smooth
from eosinfer.settings.fit import PriorSettings

_BATCHES, _BATCH = 400, 512
_known: dict[tuple[type, str, str], tuple[Floats, Floats]] = {}


def flat_radius_weight(
    draw: Callable[[Floats], tuple[Floats, Floats]], model: Model, prior: PriorSettings
) -> tuple[Floats, Floats]:
    """Radii, and ln of the factor at each. `draw` gives R(1.4) and ln weight for unit points."""
    key = (type(model), model.settings.canonical(), prior.canonical())
    if key not in _known:
        random = np.random.default_rng(0)  # the prior must not depend on a fit's seed
        shape = (_BATCH, len(model.parameter_names))
        radii, log_weights = np.hstack([draw(random.random(shape)) for _ in range(_BATCHES)])
        kept = np.isfinite(radii + log_weights)
        low, high = prior.flat_radius_range
        if (radii[kept] < low + 0.1).sum() < 10 or (radii[kept] > high - 0.1).sum() < 10:
            raise InputError(
                f"prior.flat_radius_range: {model.name} hardly reaches {low} or {high} km"
            )
        weights = np.exp(log_weights[kept] - log_weights[kept].max())
        grid = smooth(radii[kept, None], weights / weights.sum(), [(0, np.inf)], 400)
        centres = grid.origin[0] + grid.spacing[0] * np.arange(len(grid.values))
        _known[key] = centres, -np.log(grid.values)
    return _known[key]
