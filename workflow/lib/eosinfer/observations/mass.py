"""Masses alone, which shape the population and bound the maximum mass from below.

A mass is given by its quantiles at even normal scores, and is linear in the score between and
beyond them. That is exact for two-piece Gaussians, and holds samples and mass functions too.
"""

import functools
import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, ClassVar, Self

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.clusters import weighted_quantiles
from eosinfer.observations.likelihood import MASS_SCORES, Batched, Offers, even_lots, two_piece
from eosinfer.settings.fit import USUAL_MASSES
from eosinfer.structure.pieces import LOW_MASS
from eosinfer.structure.quadrature import Weighting

_REACH, _STEP = 4.0, 0.25
SCORES = np.arange(-_REACH, _REACH + _STEP, _STEP)
_PARTS = 16  # of a cell of the population, to find where in it a mass lies
_MOST_SKETCHED, _OFFERS = 3, 512


@helper
def _score(knots: Floats, mass: float) -> float:
    knot = 0
    while knot < len(knots) - 2 and knots[knot + 1] < mass:
        knot += 1
    return (knot + (mass - knots[knot]) / (knots[knot + 1] - knots[knot])) * _STEP - _REACH


@kernel
def _scores(knots: Floats, masses: Floats, result: Floats) -> None:
    for row in range(len(masses)):
        for star in range(len(knots)):
            result[row, star] = _score(knots[star], masses[row])


@inlined
def _share_under(knots: Floats, mass: float) -> float:
    return 0.5 * math.erfc(-_score(knots, mass) / math.sqrt(2))


@kernel
def _fill_cells(knots: Floats, edges: Floats, under: Floats, centres: Floats, held: Ints) -> None:
    """Each mass's share under each edge, its mean place in each cell, and the cells it fills."""
    for star in range(len(knots)):
        own, held[star, 0], held[star, 1] = knots[star], 0, 0
        for edge in range(len(edges)):
            under[star, edge] = _share_under(own, edges[edge])
        for cell in range(len(edges) - 1):
            share, mean = under[star, cell + 1] - under[star, cell], 0.0
            if under[star, cell + 1] < 1e-200:
                held[star, 0] = cell + 1
            centres[star, cell] = 0.5
            if share > 1e-12:
                for part in range(_PARTS):
                    mass = edges[cell] + (edges[cell + 1] - edges[cell]) * (part + 0.5) / _PARTS
                    mean += (under[star, cell + 1] - _share_under(own, mass)) / _PARTS
                centres[star, cell], held[star, 1] = mean / share, cell + 1
        if under[star, len(edges) - 1] < 0.5:
            held[star, 1] = len(edges) - 1


@kernel
def _integrate(
    masses: tuple[Floats, Floats, Floats, Ints], weighting: Weighting, ends: Floats, result: Floats
) -> None:
    """∫ L(M) p(M) dM up to the end of each EoS, for [EoS, star]."""
    (knots, under, centres, held), cells = masses, masses[2].shape[1]
    for eos in range(len(ends)):
        values, end = weighting.values[eos], max(min(ends[eos], weighting.high), weighting.low)
        position = (end - weighting.low) / (weighting.high - weighting.low) * cells
        last = min(int(position), cells - 1)
        for star in range(len(knots)):
            total = 0.0
            for cell in range(held[star, 0], min(held[star, 1], last + 1)):
                top, place = under[star, cell + 1], centres[star, cell]
                if cell == last:
                    top, place = _share_under(knots[star], end), min(place, position - last)
                height = values[cell] + place * (values[cell + 1] - values[cell])
                total += (top - under[star, cell]) * height
            result[eos, star] = total


@dataclass(frozen=True, eq=False, repr=False)
class Masses(Batched):
    knots: Floats
    """[star, SCORES]"""
    kind: ClassVar[str] = "a mass"
    may_coincide: ClassVar[bool] = True

    @classmethod
    def gaussian(cls, name: str, mass: float, errors: tuple[float, float]) -> Self:
        return cls((name,), two_piece(mass, errors, SCORES[None]))

    @classmethod
    def of_points(cls, name: str, masses: Floats, weights: Floats, reach: float = _REACH) -> Self:
        """Beyond the score `reach` the points are too few, and the tails go on as Gaussians."""

        def at(scores: Any) -> Floats:
            return weighted_quantiles(masses, weights, np.array([*map(NormalDist().cdf, scores)]))

        reach = min(reach, _REACH)
        inner, (lowest, low, high, highest) = (
            SCORES.clip(-reach, reach),
            at([-reach, 1 - reach, reach - 1, reach]),
        )
        tails = (SCORES - inner) * np.where(SCORES < 0, low - lowest, highest - high)
        return cls((name,), (at(inner) + tails + 1e-7 * SCORES)[None])

    def _at(self, score: float) -> Floats:
        return np.array([np.interp(score, SCORES, each) for each in self.knots])

    @functools.cached_property
    def _log_widths(self) -> Floats:
        return np.log(math.sqrt(2 * math.pi) * (self._at(1) - self._at(-1)) / 2)

    @functools.cached_property
    def _known_cells(self) -> dict[tuple[float, float, int], tuple[Floats, Floats, Ints]]:
        return {}

    def _integral(self, weighting: Weighting, ends: Floats) -> Floats:
        count, edges = len(self.names), weighting.values.shape[1]
        if (grid := (weighting.low, weighting.high, edges)) not in self._known_cells:
            held = np.empty((count, 2), np.int64)
            cells = np.empty((count, edges)), np.empty((count, edges - 1)), held
            _fill_cells(self.knots, np.linspace(*grid), *cells)
            self._known_cells[grid] = cells
        result = np.empty((len(ends), count))
        _integrate((self.knots, *self._known_cells[grid]), weighting, ends, result)
        return result

    def log_likelihood(self, stars: Candidates) -> Floats:
        curves, weighting = stars.curves(), stars.weighting
        heaviest = np.nan_to_num(curves.max_mass)
        # The stable branches together hold every mass between these. Spin takes light stars away.
        lightest = np.append(curves.pieces[:, LOW_MASS], 0.0)[curves.spans[:, 0]]
        if stars.profile:
            scores = np.empty((2 * len(stars), len(self.names)))
            _scores(self.knots, np.concatenate([heaviest, lightest]), scores)
            return -0.5 * (scores[: len(stars)].clip(None, 0) + scores[len(stars) :].clip(0)) ** 2
        if weighting.values.shape[1] == 1:
            weighting = weighting._replace(values=np.repeat(weighting.values, 2, axis=1))
        total = self._integral(weighting, np.minimum(heaviest, weighting.reach))
        if (lightest > weighting.low).any():
            total = (total - self._integral(weighting, lightest)).clip(0)
        return np.asarray(np.log(total) + self._log_widths)

    def mass_points(self) -> list[tuple[str, Floats]]:
        points = np.column_stack([self._at(score) for score in MASS_SCORES])
        # A tail toward light stars says nothing of the EoS, and is not worth solving them for.
        points[:, 0] = points[:, 0].clip(points[:, 1].clip(None, USUAL_MASSES[0]))
        return list(zip(self.names, points, strict=True))

    def offers(self, random: np.random.Generator) -> Offers:
        scores, knots = 2 * _REACH * (2 * even_lots(_OFFERS, random) - 1), self.knots[0]
        beyond = (scores - scores.clip(-_REACH, _REACH)) / _STEP
        masses = two_piece(np.interp(scores, SCORES, knots), np.diff(knots)[[0, -1]], beyond)
        return Offers(masses[None], lambda _: -(scores**2) / 2)

    def other_density(self) -> float:
        return 1.0

    def log_peaks(self) -> Floats:
        return -self._log_widths

    def sketches(self) -> list[dict[str, Any]]:
        """Of many, those that bound the maximum mass most."""
        limits = np.column_stack([self._at(-1), self._at(1)])
        return [
            {"shape": "mass", "name": self.names[star], "masses": limits[star].tolist()}
            for star in sorted(np.argsort(-self._at(-2))[:_MOST_SKETCHED])
        ]
