"""The most likely EoS: the maximum of the posterior's `merit`.

The maximum often lies on a wall of the prior (causality, a floor, the least Mmax), where
gradients are of no use. So each start is a small population under differential evolution
(Storn & Price 1997), and all starts are evaluated in one batch.
"""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior

TOLERANCE = 2e-4  # in ln posterior, across a population
# A likelihood is level where the data do not reach. There a slight pull, per squared σ of the
# posterior, chooses its middle and not a wall.
_PULL = 0.02
_MOST_GENERATIONS, _MOST_DRAWS = 1000, 4000
# With more parameters than this, a step changes only some of them, which lets a population be
# small; and only the two best starts are polished beyond a rough tolerance.
_FEW, _CROSSOVER, _ROUGH = 8, 0.8, 0.1


def maximise(
    posterior: Posterior, points: Floats, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The best point of the cube, and its height, from each start; the best comes first.

    `points` are posterior draws. The starts share none.
    """
    starts, dimensions = posterior.settings.sampler.optimiser_starts, posterior.dimensions
    level, points = posterior.settings.most_likely == "likelihood", points[-_MOST_DRAWS:]
    middle, widths = np.median(points, axis=0), points.std(axis=0)

    def height(at: Floats) -> Floats:
        return np.asarray(
            posterior.merit(at) - level * _PULL * (((at - middle) / widths) ** 2).sum(1)
        )

    values, tolerance = height(points), _PULL / 4 if level else TOLERANCE / 2
    few = dimensions <= _FEW
    size = 4 * dimensions + 4 if few else max(24, dimensions)
    lots = np.resize(random.permutation(len(points)), (starts, max(size, len(points) // starts)))
    chosen = np.take_along_axis(lots, np.argsort(-values[lots], axis=1)[:, :size], axis=1)
    members, scores = points[chosen], values[chosen]
    for _ in range(_MOST_GENERATIONS):
        bests = scores.max(axis=1)
        tolerances = np.where(few | (bests >= np.sort(bests)[-2]), tolerance, _ROUGH)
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
        results = height(trial.reshape(-1, dimensions)).reshape(shape)
        better = results > scores[active]
        members[active] = np.where(better[..., None], trial, own)
        scores[active] = np.where(better, results, scores[active])
    best = scores.argmax(axis=1)
    order = np.argsort(-scores.max(axis=1), kind="stable")
    return members[order, best[order]], scores[order, best[order]]
