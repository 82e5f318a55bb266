"""The walls of the prior that a posterior presses against."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior
from eosinfer.observations.two_peaks import TwoPeaks
from eosinfer.priors import Flat
from eosinfer.units import CANONICAL_MASS

_DRAWS = 2000
_MOST_NAMED = 2
# The posterior's median lies among this share of the prior that is nearest to the wall. A model's
# own limits are mostly those of physics, which good data often come near.
_NEAREST, _NEAREST_OF_MODEL = 0.12, 0.03
# The posterior's 10% distance over its median one is 0.2 if it is level up to the wall, less if it
# rises, and 0.3 if it peaks 1σ away.
_TOUCHING = 0.22


def _distances(posterior: Posterior, points: Floats) -> list[dict[str, Floats]]:
    """From the model's walls, and from those of the settings."""
    space, prior = posterior.space, posterior.settings.prior
    values = space.from_unit(points := points[:: 1 + len(points) // _DRAWS])[0]
    of_model, found = posterior.model.walls(space.of_model(points), space.of_model(values)), {}
    floors = [density for density, _ in prior.pressure_floors]
    max_mass, radius, *pressures = np.hstack(
        [
            np.vstack([stars.max_mass, stars.radius(CANONICAL_MASS), stars.pressure(floors).T])
            for stars in posterior.batches(values)
        ]
    )
    least = prior.min_max_mass
    found[f"Mmax ≥ {least:g} Msun; lower prior.min_max_mass"] = max_mass - least
    for (density, least), pressure in zip(prior.pressure_floors, pressures, strict=True):
        wall = f"P({density:g} ρ_sat) ≥ {least:g} MeV/fm³; lower it in prior.pressure_floors"
        found[wall] = pressure - least
    for end in prior.flat_radii:
        found[f"R(1.4) = {end:g} km; widen prior.flat_radius_range"] = abs(radius - end)
    ours = posterior.population.parameters if isinstance(posterior.population, TwoPeaks) else ()
    for name, own in space.priors.items():
        for end in (own.low, own.high) if isinstance(own, Flat) and name not in ours else ():
            column = values[:, space.names.index(name)]
            found[f"the bound {name} = {end:g}; widen its prior"] = abs(column - end)
    return [of_model, found]


def pressed_walls(posterior: Posterior, points: Floats, prior_points: Floats) -> list[str]:
    """Warnings of the walls that the data have driven the posterior into hardest."""
    pressed = {}
    groups = _distances(posterior, points), _distances(posterior, prior_points)
    for walls, before, nearest in zip(*groups, (_NEAREST_OF_MODEL, _NEAREST), strict=True):
        for wall, distances in walls.items():
            near, median = np.quantile(distances, [0.1, 0.5])
            if near < _TOUCHING * median and (share := np.mean(before[wall] < median)) < nearest:
                pressed[wall] = share / nearest
    hardest = sorted(pressed, key=pressed.__getitem__)[:_MOST_NAMED]
    return [f"the posterior presses against a wall of the prior, {wall}" for wall in hardest]
