"""A merger's masses and tidal deformabilities, from its posterior samples.

Their density is estimated where it has no walls and is nearly Gaussian: in the chirp mass, the
normal score of q = m₂/m₁, ∛Λ̃ with Λ̃ = w₁Λ₁ + w₂Λ₂, and ln(w₂Λ₂/w₁Λ₁). It is integrated over the
first two, and averaged over the branches that hold each mass.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import kernel
from eosinfer.errors import InputError
from eosinfer.observations import tides as layout
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.clusters import Cloud
from eosinfer.observations.density import Density, estimate
from eosinfer.observations.likelihood import MASS_SHARES, Measurement, Offers, even_lots
from eosinfer.observations.tides import LEAST_TIDES, SLOPE, around, between, tidal_shares

_LEVEL_SHARES = np.array([0.002, 0.01, 0.05, 0.2, 0.5])
_SCORES = np.linspace(-3.6, 3.6, 37)
_FAINTEST_NODE = 1e-4  # of the greatest density of the masses
_MOST_PAIRS = 20_000  # that are held at once
# Fields of a pair of stars. The first four are the density's axes.
_CHIRP, _SCORE, _SIZE, _BALANCE, _JACOBIAN, _WEIGHT = range(6)


@kernel
def _place_pairs(
    tables: tuple[Floats, Floats], nodes: Floats, places: Floats, pairs: Floats
) -> None:
    """pairs[field, node, column]. The Jacobian is that from Λ₁ and Λ₂."""
    for index in range(len(nodes)):
        node = nodes[index]
        first_row, second_row = node[layout.FIRST_ROW], node[layout.SECOND_ROW]
        first_share, second_share = node[layout.FIRST_SHARE], node[layout.SECOND_SHARE]
        first_scale, second_scale = np.cbrt(first_share), np.cbrt(second_share)
        pairs[_CHIRP, index], pairs[_SCORE, index] = places[index, 0], places[index, 1]
        sizes, jacobians = pairs[_SIZE, index], pairs[_JACOBIAN, index]
        firsts = around(tables[0], layout.ROOT, first_row)
        seconds = around(tables[1], layout.ROOT, second_row)
        for column in range(len(sizes)):
            first, second = between(firsts, column), between(seconds, column)
            total = first_share * first**3 + second_share * second**3
            size = 1.13 * max(first_scale * first, second_scale * second)
            for _ in range(2):  # Halley's method for the cube root, which vectorises
                size *= (size**3 + 2 * total) / (2 * size**3 + total)
            sizes[column], jacobians[column] = size, size / (3 * (first * second) ** 3)
        balances, level = pairs[_BALANCE, index], math.log(second_share / first_share)
        firsts = around(tables[0], layout.LOG_ROOT, first_row)
        seconds = around(tables[1], layout.LOG_ROOT, second_row)
        for column in range(len(sizes)):
            balances[column] = level + 3 * (between(seconds, column) - between(firsts, column))
        weights = pairs[_WEIGHT, index]
        firsts = around(tables[0], layout.WEIGHT, first_row)
        seconds = around(tables[1], layout.WEIGHT, second_row)
        for column in range(len(sizes)):
            weights[column] = between(firsts, column) * between(seconds, column)


@dataclass(frozen=True, eq=False, repr=False)
class Merger(Measurement):
    density: Density
    """Without the chirp mass as an axis, if its spread cannot matter."""
    chirps: Floats
    """The least, the mean and the greatest chirp mass."""
    ratios: Floats
    """q at even normal scores."""
    tail: tuple[float, float]
    """The ∛Λ̃ under which the density goes on as a power, and that power."""
    levels: Floats
    """Of the density in Λ₁ and Λ₂, under which lie _LEVEL_SHARES of the samples.

    The last stands for the peak, which may be a spike of samples that were clipped at 0.
    """
    masses: Floats
    """[star, MASS_SHARES]"""
    last_axis: ClassVar[int] = _BALANCE
    kind: ClassVar[str] = "a merger"

    @property
    def chirp_mass(self) -> float:
        return float(self.chirps[1])

    @property
    def _axes(self) -> slice:
        return slice(self.last_axis + 1 - self.density.clusters.means.shape[1], self.last_axis + 1)

    def _counts(self, chirp_range: float) -> tuple[int, int]:
        """Of steps in q and in the chirp mass, over which the density changes little."""
        clusters = self.density.clusters
        sizes = clusters.means[:, _SIZE - self._axes.start]
        # How a point moves along a usual EoS across the range of q, and of the chirp mass.
        moves = np.zeros((2, 4, len(sizes)))
        moves[0, _SCORE] = np.ptp(_SCORES)
        moves[0, _BALANCE] = -3 * math.log(self.ratios[-1] / self.ratios[0])
        moves[1, _CHIRP] = chirp_range
        moves[1, _SIZE] = -SLOPE / 3 * chirp_range / self.chirp_mass * sizes
        whitened = np.einsum("kij,mjk->mki", clusters.whiteners, moves[:, self._axes])
        spans = np.sqrt((clusters.weights * np.square(whitened).sum(axis=2)).sum(axis=1))
        if self._axes.start > _CHIRP:
            return int(np.clip(1.5 * spans[0], 24, 128)), 1
        return int(np.clip(spans[0], 12, 128)), int(np.clip(spans[1] / 1.5, 6, 64))

    @functools.cached_property
    def _nodes(self) -> tuple[Floats, Floats]:
        """The midpoint rule's, and their chirp masses and scores."""
        width = 1.06 * np.ptp(self.chirps)
        across, along = layout.lattice(*self._counts(width))
        scores, area = _SCORES[0] + np.ptp(_SCORES) * across, np.ptp(_SCORES) / len(across)
        places = np.column_stack([np.full(len(scores), self.chirp_mass), scores])
        if self._axes.start == _CHIRP:
            places[:, 0], area = self.chirps[::2].mean() + width * (along - 0.5), area * width
            logs = self.density.clusters.of_first(2).shares(places)[1]
            places = places[logs > logs.max() + math.log(_FAINTEST_NODE)]
        ratios = np.interp(places[:, 1], _SCORES, self.ratios)
        return layout.nodes_at(places[:, 0], ratios, np.full(len(places), area)), places

    def _in_tides(self, pairs: Floats) -> Floats:
        """The density in the Λ that were sampled, at pairs[field, n]."""
        sizes, (edge, power) = pairs[_SIZE], self.tail
        factors = pairs[_JACOBIAN] if self.last_axis == _BALANCE else 1 / (3 * sizes**2)
        if len(low := np.flatnonzero(sizes < edge)):
            factors[low] *= (sizes[low] / edge) ** power
            sizes[low] = edge
        return np.asarray(self.density(pairs[self._axes]) * factors)

    def log_likelihood(self, stars: Candidates) -> Floats:
        (nodes, places), parts = self._nodes, []
        tides = stars.tides_at(layout.rows_for(nodes))
        step = 1 + _MOST_PAIRS // max(len(tides.owners), 1)
        for some in (slice(first, first + step) for first in range(0, len(nodes), step)):
            pairs = np.empty((_WEIGHT + 1, len(nodes[some]), len(tides.owners)))
            _place_pairs(tides[:2], nodes[some], places[some], pairs)
            values = self._in_tides(pairs.reshape(len(pairs), -1)).reshape(pairs.shape[1:])
            values *= pairs[_WEIGHT] > 0.5 if stars.profile else pairs[_WEIGHT]
            parts.append(values.max(0) if stars.profile else values.sum(0) * nodes[0, layout.AREA])
        total = (np.maximum if stars.profile else np.add).reduce(parts, keepdims=True)
        return np.log(tides.by_eos(total, len(stars), stars.profile) / self.levels[-1])

    def log_peaks(self) -> Floats:
        return np.log(self.levels[-1:])

    def table_bytes(self) -> int:
        return self.density.ratios.nbytes

    def mass_points(self) -> list[tuple[str, Floats]]:
        return [(self.names[0], points) for points in self.masses]

    def offers(self, random: np.random.Generator) -> Offers:
        count, (least, mean, most) = layout.MERGER_OFFERS, self.chirps
        scores = _SCORES[0] + np.ptp(_SCORES) * even_lots(count, random)
        chirps = least + (most - least) * random.permutation(even_lots(count, random))
        if self._axes.start > _CHIRP:  # the ends lie 3.7σ out
            chirps = random.normal(mean, (most - least) / 7.4, count)
        ratios = np.interp(scores, _SCORES, self.ratios)

        def weigh(lambdas: Floats) -> Floats:
            (size, balance), jacobians = _tidal_axes(ratios[None], lambdas)
            pairs = np.array(np.broadcast_arrays(chirps, scores, size, balance, jacobians))
            return np.log(self._in_tides(pairs.reshape(len(pairs), -1))).reshape(size.shape)

        masses = np.array(layout.component_masses(chirps, ratios))
        return Offers(masses, weigh, "tidal_deformability")

    def sketches(self) -> list[dict[str, Any]]:
        sizes = self.density.clusters.draw(20_000, np.random.default_rng(0))
        tildes = np.quantile(sizes[:, _SIZE - self._axes.start].clip(0), [[0.16, 0.5, 0.84]]) ** 3
        ratio = np.interp([0.0], _SCORES, self.ratios)
        return [layout.merger_sketch(self.names, self.chirps[1:2], ratio, tildes)]

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        """The χ² of a Gaussian whose contour holds as much as the best one touched."""
        from scipy.special import chdtri

        logs, levels = self.log_likelihood(stars), np.log(self.levels / self.levels[-1])
        squares = chdtri(self.density.clusters.means.shape[1], _LEVEL_SHARES)
        squares = np.interp(logs, levels, squares) + 2 * (logs.clip(levels[0], 0) - logs)
        return squares, float(self.last_axis - _SCORE)

    def fingerprints(self) -> list[bytes]:
        return [b"Merger" + self.ratios.tobytes() + self.density.clusters.means.tobytes()]


@dataclass(frozen=True, eq=False, repr=False)
class TildeMerger(Merger):
    """Of samples that have Λ̃ alone."""

    last_axis: ClassVar[int] = _SIZE


def _low_tail(cloud: Cloud, sizes: Floats, level: int) -> tuple[float, float]:
    """If the tides are only bounded, real EoS lie where there are hardly any samples.

    A level density in Λ₁ and Λ₂ puts a share ∝ Λ̃² under Λ̃, and one in Λ̃ a share ∝ Λ̃, which no
    Gaussian follows. So the power is measured on the lowest samples (Hill 1975), and taken as
    that `level` one if it may be.
    """
    count = min(np.clip(0.03 * cloud.weights.sum(), 60, 600), cloud.weights.sum() / 4)
    (edge,) = cloud.quantiles(sizes, np.array([count / cloud.weights.sum()]))
    depth = (cloud.weights * np.log(edge / sizes).clip(0)).sum() / count
    power = 1 / (3 * depth + 1e-9)
    if power > 4:  # a lower bound on the tides
        return 1e-9, 0.0
    doubt = 2 * level / math.sqrt(count)
    return float(edge), float(3 * (power + np.clip(level - power, -doubt, doubt)) - 1)


def _tidal_axes(ratios: Floats, lambdas: Floats) -> tuple[list[Floats], Floats]:
    """The density's last axes, and the Jacobian of the map to them."""
    lambdas = lambdas + LEAST_TIDES
    if len(lambdas) == 1:
        return [np.cbrt(lambdas[0])], lambdas[0] ** (-2 / 3) / 3
    one, other = tidal_shares(ratios) * lambdas
    size = np.cbrt(one + other)
    return [size, np.log(other / one)], size / (3 * lambdas.prod(axis=0))


def merger_from_samples(
    name: str,
    masses: Floats,
    lambdas: Floats,
    weights: Floats,
    estimate: Callable[[Cloud], Density] = estimate,
) -> Merger:
    """From masses[2, n], in either order of the two stars, and their lambdas[2, n] or Λ̃[1, n]."""
    cloud = Cloud.of([*masses, *lambdas], weights)
    masses, lambdas = cloud.points.T[:2], abs(cloud.points.T[2:])
    lambdas = np.where(masses[0] < masses[1], lambdas[::-1], lambdas)
    masses = np.sort(masses, axis=0)[::-1]
    chirps, ratios = layout.chirp_mass_of(*masses), masses[1] / masses[0]
    knots = cloud.quantiles(ratios, np.array([*map(NormalDist().cdf, _SCORES)]))
    tides, jacobians = _tidal_axes(ratios, lambdas)
    points = np.column_stack([chirps, np.interp(ratios, knots, _SCORES), *tides])
    chirp_mass = float(np.average(chirps, weights=cloud.weights))
    spread = math.sqrt(np.average((chirps / chirp_mass - 1) ** 2, weights=cloud.weights))
    density = None
    if spread < 0.003:  # then it matters only if it moves Λ̃ by a fair part of its error
        density = estimate(replace(cloud, points=points[:, 1:].copy()))
        sharpness = density.clusters.means[:, 1] / density.clusters.factors[:, 1, 1]
        moved = SLOPE / 3 * spread * (sharpness @ density.clusters.weights)
        density = density if moved < 0.2 else None
    density = density or estimate(replace(cloud, points=points))
    shares, factors = density.clusters.weights, density.clusters.factors
    if len(tides) == 2 and shares @ factors[:, -1, -1] < 0.02 * min(1, 10 * np.log(tides[0]).std()):
        raise InputError(
            "lambda_2 follows from lambda_1 and the masses, so these samples already assume "
            "a relation between the two stars; use those with independent tides"
        )
    values = density(points.T[-density.clusters.means.shape[1] :]) * jacobians
    least, most = cloud.quantiles(chirps, np.array([1e-4, 1 - 1e-4]))
    return (Merger if len(tides) == 2 else TildeMerger)(
        (name,),
        density,
        np.array([least, chirp_mass, most]),
        knots,
        _low_tail(cloud, tides[0], len(tides)),
        cloud.quantiles(values, _LEVEL_SHARES),
        np.array([cloud.quantiles(each, MASS_SHARES) for each in masses]),
    )
