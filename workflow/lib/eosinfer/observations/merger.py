"""A merger's masses and tidal deformabilities, from its posterior samples.

Their density is estimated where it has no walls and is nearly Gaussian: in the chirp mass, the
normal score of q = m₂/m₁, ∛Λ̃ with Λ̃ = w₁Λ₁ + w₂Λ₂, and ln(w₂Λ₂/w₁Λ₁). It is integrated over the
first two, and averaged over the branches that hold each mass.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import inlined, kernel
from eosinfer.errors import InputError
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.clusters import Cloud
from eosinfer.observations.density import Density, estimate
from eosinfer.observations.likelihood import MASS_SHARES, Measurement
from eosinfer.structure.pieces import DEFORMABILITY, HIGH_MASS, LOW_MASS, locate_mass, quantity_at
from eosinfer.structure.quadrature import Weighting, weight_at

_MOST_BRANCHES, _MOST_PAIRS = 4, 200_000  # the second are held at once
_SLOPE = 6.0  # about −d ln Λ/d ln m
_LEVEL_SHARES = np.array([0.002, 0.01, 0.05, 0.2, 0.5])
_SCORES = np.linspace(-3.6, 3.6, 37)
_LEAST_TIDES = 0.01
# Fields of a node; and of a pair of stars on it, of which the first four are the density's axes.
_CHIRP, _SCORE, _FIRST_SHARE, _SECOND_SHARE, _FIRST_MASS, _SECOND_MASS, _AREA = range(7)
_SIZE, _BALANCE, _JACOBIAN, _WEIGHT = range(2, 6)


@inlined
def _deformabilities(pieces: Floats, mass: float, found: Floats) -> int:
    count = 0
    for index in range(len(pieces)):
        if pieces[index, LOW_MASS] < mass <= pieces[index, HIGH_MASS] and count < len(found):
            piece = pieces[index]
            found[count] = quantity_at(piece, locate_mass(piece, mass), DEFORMABILITY)
            count += 1
    return count


@inlined
def _holding(pieces: Floats, low: float, high: float) -> tuple[int, int]:
    """The run of pieces from the first to the last that holds one of these masses."""
    first, last = 0, len(pieces)
    while first < last and pieces[first, HIGH_MASS] < low:
        first += 1
    while first < last and pieces[last - 1, LOW_MASS] > high:
        last -= 1
    return first, last


def tidal_axes(
    first_share: Any, second_share: Any, first: Any, second: Any
) -> tuple[Any, Any, Any]:
    """The density's last two axes at Λ₁ and Λ₂, and the Jacobian of that map."""
    first, second = first + _LEAST_TIDES, second + _LEAST_TIDES
    one, other = first_share * first, second_share * second
    size = np.cbrt(one + other)
    return size, np.log(other / one), size / (3 * first * second)


_axes = inlined(tidal_axes)


@kernel
def _place_pairs(
    curves: tuple[Floats, Ints, int],
    nodes: tuple[Floats, Floats],
    weighting: Weighting,
    found: Floats,
    pairs: Floats,
    owners: Ints,
) -> tuple[int, int]:
    """From the given EoS on, while there is room. Returns the next EoS, and the count of pairs."""
    (all_pieces, spans, start), (table, extent), count = curves, nodes, 0
    for eos in range(start, len(spans)):
        if count + len(table) * _MOST_BRANCHES**2 > len(owners):
            return eos, count
        pieces = all_pieces[spans[eos, 0] : spans[eos, 1]]
        heavier = _holding(pieces, extent[0, 0], extent[1, 0])
        lighter = _holding(pieces, extent[0, 1], extent[1, 1])
        for index in range(len(table)):
            node = table[index]
            first_mass, second_mass = node[_FIRST_MASS], node[_SECOND_MASS]
            if second_mass < weighting.low or first_mass > weighting.reach[eos]:
                continue
            firsts = _deformabilities(pieces[heavier[0] : heavier[1]], first_mass, found[0])
            seconds = _deformabilities(pieces[lighter[0] : lighter[1]], second_mass, found[1])
            weight = weight_at(weighting, eos, first_mass) * weight_at(weighting, eos, second_mass)
            for first in range(firsts):
                for second in range(seconds):
                    pairs[_CHIRP, count], pairs[_SCORE, count] = node[_CHIRP], node[_SCORE]
                    pairs[_SIZE, count], pairs[_BALANCE, count], pairs[_JACOBIAN, count] = _axes(
                        node[_FIRST_SHARE], node[_SECOND_SHARE], found[0, first], found[1, second]
                    )
                    pairs[_WEIGHT, count] = weight * node[_AREA] / (firsts * seconds)
                    owners[count] = eos
                    count += 1
    return len(spans), count


def component_masses(chirp_mass: float | Floats, ratio: Floats) -> tuple[Floats, Floats]:
    heavier = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6
    return heavier, heavier * ratio


def tidal_shares(ratio: Floats) -> Floats:
    """w₁ and w₂ (Flanagan & Hinderer 2008)."""
    return np.asarray([1 + 12 * ratio, (12 + ratio) * ratio**4] / (13 / 16 * (1 + ratio) ** 5))


@dataclass(frozen=True, eq=False, repr=False)
class Merger(Measurement):
    chirp_mass: float
    density: Density
    """Without the chirp mass as an axis, if its spread cannot matter."""
    nodes: Floats
    tail: tuple[float, float]
    """The ∛Λ̃ under which the density goes on as a power, and that power."""
    levels: Floats
    """Of the density in Λ₁ and Λ₂, under which lie _LEVEL_SHARES of the samples.

    The last stands for the peak, which may be a spike of samples that were clipped at 0.
    """
    masses: Floats
    """[star, MASS_SHARES]"""

    def log_likelihood(self, stars: Candidates) -> Floats:
        curves, start, totals = stars.curves(tides=True), 0, np.zeros(len(stars))
        masses = self.nodes[:, _FIRST_MASS:_AREA]
        nodes = self.nodes, np.array([masses.min(axis=0), masses.max(axis=0)])
        room = min(len(stars) * len(masses), _MOST_PAIRS) + len(masses) * _MOST_BRANCHES**2
        pairs, owners = np.empty((_WEIGHT + 1, room)), np.empty(room, np.int64)
        while start < len(stars):
            rest, found = (curves.pieces, curves.spans, start), np.empty((2, _MOST_BRANCHES))
            start, count = _place_pairs(rest, nodes, stars.weighting, found, pairs, owners)
            axes = pairs[_JACOBIAN - self.density.clusters.means.shape[1] : _JACOBIAN, :count]
            under = np.minimum(axes[-2] / self.tail[0], 1)
            axes[-2] /= under
            values = self.density(axes) * under ** self.tail[1] * pairs[_JACOBIAN, :count]
            if stars.profile:
                np.maximum.at(totals, owners[:count], values)
            else:
                totals += np.bincount(owners[:count], values * pairs[_WEIGHT, :count], len(stars))
        return np.log(totals / self.levels[-1])[:, None]

    def log_peaks(self) -> Floats:
        return np.log(self.levels[-1:])

    def mass_points(self) -> list[tuple[str, Floats]]:
        return [(self.names[0], points) for points in self.masses]

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        """The χ² of a Gaussian whose contour holds as much as the best one touched."""
        from scipy.special import chdtri

        logs, levels = self.log_likelihood(stars), np.log(self.levels / self.levels[-1])
        squares = chdtri(self.density.clusters.means.shape[1], _LEVEL_SHARES)
        return np.interp(logs, levels, squares) + 2 * (logs.clip(levels[0], 0) - logs), 2.0

    def fingerprints(self) -> list[bytes]:
        return [b"Merger" + self.nodes.tobytes() + self.density.clusters.means.tobytes()]


def _nodes(density: Density, chirps: Floats, ratios: Floats) -> Floats:
    """The midpoint rule, with steps over which the density changes little along a usual EoS.

    `chirps` are the least, the mean and the greatest chirp mass; `ratios` are q at _SCORES.
    """
    clusters, size = density.clusters, density.clusters.means.shape[1]
    low, width = chirps[0] - 0.03 * np.ptp(chirps), 1.06 * np.ptp(chirps)
    # How a point moves across the range of the chirp mass, and across that of q.
    moves = np.zeros((2, 4, len(clusters.means)))
    moves[0, _CHIRP], moves[0, _SIZE] = (
        width,
        -_SLOPE / 3 * width / chirps[1] * clusters.means[:, -2],
    )
    moves[1, _SCORE], moves[1, _BALANCE] = np.ptp(_SCORES), -3 * math.log(ratios[-1] / ratios[0])
    whitened = np.einsum("kij,mjk->mki", clusters.whiteners, moves[:, -size:])
    spans = np.sqrt((clusters.weights * np.square(whitened).sum(axis=2)).sum(axis=1))
    columns = int(np.clip(spans[0] / 1.5, 6, 64)) if size == 4 else 1
    rows = int(np.clip(spans[1], 24 if size == 4 else 48, 128))
    row, column = np.divmod(np.arange(rows * columns), columns)
    score = _SCORES[0] + np.ptp(_SCORES) * (row + 0.5) / rows
    area, chirp = np.full(len(row), np.ptp(_SCORES) / len(row)), np.full(len(row), chirps[1])
    if size == 4:  # rows that are staggered resolve it more finely
        stagger = (0.5 + row * (math.sqrt(5) - 1) / 2) % 1
        chirp, area = low + width * (column + stagger) / columns, area * width
    ratio = np.interp(score, _SCORES, ratios)
    return np.column_stack(
        [chirp, score, *tidal_shares(ratio), *component_masses(chirp, ratio), area]
    )


def _low_tail(cloud: Cloud, sizes: Floats) -> tuple[float, float]:
    """If the tides are only bounded, real EoS lie where there are hardly any samples.

    A level density in Λ₁ and Λ₂ puts a share ∝ Λ̃² under Λ̃, which no Gaussian follows. So the power
    is measured on the lowest samples (Hill 1975), and taken as that one if it may be.
    """
    count = min(np.clip(0.03 * cloud.weights.sum(), 60, 600), cloud.weights.sum() / 4)
    (edge,) = cloud.quantiles(sizes, np.array([count / cloud.weights.sum()]))
    depth = (cloud.weights * np.log(edge / sizes).clip(0)).sum() / count
    power = 1 / (3 * depth + 1e-9)
    if power > 4:  # a lower bound on the tides
        return 1e-9, 0.0
    doubt = 4 / math.sqrt(count)
    return float(edge), float(3 * (power + np.clip(2 - power, -doubt, doubt)) - 1)


def merger_from_samples(name: str, masses: Floats, lambdas: Floats, weights: Floats) -> Merger:
    """From masses[2, n] and lambdas[2, n], in either order of the two stars."""
    cloud = Cloud.of([*masses, *lambdas], weights)
    masses, lambdas = cloud.points.T[:2], abs(cloud.points.T[2:])
    lambdas = np.where(masses[0] < masses[1], lambdas[::-1], lambdas)
    masses = np.sort(masses, axis=0)[::-1]
    chirps, ratios = masses.prod(axis=0) ** 0.6 / masses.sum(axis=0) ** 0.2, masses[1] / masses[0]
    knots = cloud.quantiles(ratios, np.array([*map(NormalDist().cdf, _SCORES)]))
    *tides, jacobians = tidal_axes(*tidal_shares(ratios), *lambdas)
    points = np.column_stack([chirps, np.interp(ratios, knots, _SCORES), *tides])
    chirp_mass = float(np.average(chirps, weights=cloud.weights))
    spread = math.sqrt(np.average((chirps / chirp_mass - 1) ** 2, weights=cloud.weights))
    density = None
    if spread < 0.003:  # then it matters only if it moves Λ̃ by a fair part of its error
        density = estimate(replace(cloud, points=points[:, 1:].copy()))
        sharpness = density.clusters.means[:, 1] / density.clusters.factors[:, 1, 1]
        moved = _SLOPE / 3 * spread * (sharpness @ density.clusters.weights)
        density = density if moved < 0.2 else None
    density = density or estimate(replace(cloud, points=points))
    shares, factors = density.clusters.weights, density.clusters.factors
    if shares @ factors[:, -1, -1] < 0.02 * min(1, 10 * np.log(tides[0]).std()):
        raise InputError(
            "lambda_2 follows from lambda_1 and the masses, so these samples already assume "
            "a relation between the two stars; use those with independent tides"
        )
    values = density(points.T[-density.clusters.means.shape[1] :]) * jacobians
    least, most = cloud.quantiles(chirps, np.array([1e-4, 1 - 1e-4]))
    nodes = _nodes(density, np.array([least, chirp_mass, most]), knots)
    quantiles = np.array([cloud.quantiles(each, MASS_SHARES) for each in masses])
    levels = cloud.quantiles(values, _LEVEL_SHARES)
    return Merger(
        (name,), chirp_mass, density, nodes, _low_tail(cloud, tides[0]), levels, quantiles
    )
