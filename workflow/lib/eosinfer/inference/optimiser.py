"""The most likely EoS: the maximum of the posterior density in the model's parameters.

The maximum often lies on a wall of the prior (causality, a floor, the least Mmax), where
gradients are of no use. So each start is a small population under differential evolution
(Storn & Price 1997), and all starts are evaluated in one batch.
"""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior

TOLERANCE = 2e-4  # in ln posterior, across a population
_MOST_GENERATIONS = 1000
# With more parameters than this, a step changes only some of them, which lets a population be
# small; and only the two best starts are polished beyond a rough tolerance.
_FEW, _CROSSOVER, _ROUGH = 8, 0.8, 0.1


def maximise(
    posterior: Posterior, points: Floats, values: Floats, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The best point of the cube, and its log posterior, from each start; the best comes first.

    `points` are posterior draws with the log posteriors `values`. The starts share none.
    """
    starts, dimensions = posterior.settings.sampler.optimiser_starts, posterior.dimensions
    few = dimensions <= _FEW
    size = 4 * dimensions + 4 if few else max(24, dimensions)
    lots = np.resize(random.permutation(len(points)), (starts, max(size, len(points) // starts)))
    chosen = np.take_along_axis(lots, np.argsort(-values[lots], axis=1)[:, :size], axis=1)
    members, scores = points[chosen], values[chosen]
    for _ in range(_MOST_GENERATIONS):
        bests = scores.max(axis=1)
        tolerances = np.where(few | (bests >= np.sort(bests)[-2]), TOLERANCE / 2, _ROUGH)
        active = np.flatnonzero(bests - np.median(scores, axis=1) > tolerances)
        if len(active) == 0:
            break
        own, shape = members[active], (len(active), size)
        island = np.arange(len(active))[:, None]
        ranking = np.argsort(-scores[active], axis=1)
        leader = ranking[island, random.integers(size // 4, size=shape)]
        first = random.integers(size, size=shape)
        second = (first + random.integers(1, size, size=shape)) % size
        pull = own[island, leader] - own + own[island, first] - own[island, second]
        if not few:
            pull *= random.random(pull.shape) < _CROSSOVER
        trial = own + random.uniform(0.45, 0.95, (*shape, 1)) * pull
        # A step through a face of the cube stops most of the way to it.
        trial = np.clip(trial, 0.2 * own, 0.8 + 0.2 * own)
        results = posterior.evaluate(trial.reshape(-1, dimensions)).posterior.reshape(shape)
        better = results > scores[active]
        members[active] = np.where(better[..., None], trial, own)
        scores[active] = np.where(better, results, scores[active])
    best = scores.argmax(axis=1)
    order = np.argsort(-scores.max(axis=1), kind="stable")
    return members[order, best[order]], scores[order, best[order]]
