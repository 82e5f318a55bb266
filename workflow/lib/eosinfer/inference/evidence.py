"""The integral of a posterior, by bridge sampling (Meng & Wong 1996).

It compares the sampler's draws with fresh ones from its mixture. Unlike importance sampling, it
does not suffer where the mixture is too thin.
"""

import math

import numpy as np

from eosinfer.inference.sampler import Draws
from eosinfer.inference.walking import Target, log_normal

_FRESH_DRAWS = 12_000


def log_integral(target: Target, draws: Draws, random: np.random.Generator) -> tuple[float, float]:
    """Over the unit cube, with its error (Frühwirth-Schnatter 2004)."""
    mixture, effective = draws.mixture, draws.effective_samples
    fresh = mixture.draw(_FRESH_DRAWS, random)
    own, offered = (
        ratios + log_normal(scores) - mixture.log_density(scores)
        for scores, ratios in ((draws.scores, draws.log_ratios), (fresh, target.log_ratio(fresh)))
    )
    level, odds = float(np.median(own)), effective / _FRESH_DRAWS
    for _ in range(100):
        above = np.exp(np.minimum(offered - level, 300))
        terms = above / (1 + odds * above), 1 / (1 + odds * np.exp(np.minimum(own - level, 300)))
        level += (change := math.log(terms[0].mean() / terms[1].mean()))
        if abs(change) < 1e-6:
            break
    errors = (
        x.std() / x.mean() / n**0.5 for x, n in zip(terms, (_FRESH_DRAWS, effective), strict=True)
    )
    return level, math.hypot(*errors)
