"""Mergers with Gaussian errors on the chirp mass, q and Λ̃: typed from a paper, or mocks."""

import functools
import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import kernel
from eosinfer.errors import InputError
from eosinfer.observations import tides as layout
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.checks import Errors, WideErrors
from eosinfer.observations.entries import Entry, Sources
from eosinfer.observations.gaussian_kernels import falling_exp
from eosinfer.observations.likelihood import Batched, Offers, even_lots, gaussian_points, two_piece
from eosinfer.observations.tides import SLOPE, around, between

CHIRP, RATIO, TILDE = range(3)
_REACH, _LEAST_RATIO = 3.6, 0.3  # the first in σ
_MAY_END = 2.0  # Msun


@kernel
def _sum_over_nodes(
    tables: tuple[Floats, Floats],
    mergers: tuple[Floats, Ints, Floats],
    profile: bool,
    scratch: Floats,
    result: Floats,
) -> None:
    """For [merger, column]: Σ weight · exp(−z²/2)/σ of Λ̃, or the greatest exp(−χ²/2)."""
    (nodes, starts, measured), terms, weights = mergers, scratch[0], scratch[1]
    for merger in range(len(result)):
        total, value = result[merger], measured[merger, 0] + layout.LEAST_TIDES
        per_below, per_above = 1 / measured[merger, 1], 1 / measured[merger, 2]
        total[:] = 0.0
        for index in range(starts[merger], starts[merger + 1]):
            node = nodes[index]
            first_share, second_share = node[layout.FIRST_SHARE], node[layout.SECOND_SHARE]
            firsts = around(tables[0], layout.WEIGHT, node[layout.FIRST_ROW])
            seconds = around(tables[1], layout.WEIGHT, node[layout.SECOND_ROW])
            for column in range(len(total)):
                weights[column] = between(firsts, column) * between(seconds, column)
            firsts = around(tables[0], layout.ROOT, node[layout.FIRST_ROW])
            seconds = around(tables[1], layout.ROOT, node[layout.SECOND_ROW])
            for column in range(len(total)):
                first, second = between(firsts, column), between(seconds, column)
                offset = first_share * first**3 + second_share * second**3 - value
                scale = per_below if offset < 0 else per_above
                terms[column] = falling_exp((offset * scale) ** 2 / 2) * (1.0 if profile else scale)
            area = node[layout.AREA]
            if profile:
                for column in range(len(total)):
                    total[column] = max(
                        total[column], area * terms[column] * (weights[column] > 0.5)
                    )
            else:
                for column in range(len(total)):
                    total[column] += area * terms[column] * weights[column]


def _ratio_scores(ratio: float, errors: Floats) -> tuple[float, float]:
    """The range of q's normal score. q may have been measured over 1."""
    low, high = ((end - ratio) / errors[int(end > ratio)] for end in (_LEAST_RATIO, 1.0))
    return max(low, -math.hypot(_REACH, min(high, 0.0))), min(high, _REACH)


def _nodes_of(values: Floats, errors: Floats, profile: bool) -> Floats:
    """The midpoint rule in the normal scores of q and of the chirp mass."""
    chirp, ratio, tilde = values
    low, high = _ratio_scores(ratio, errors[RATIO])
    # By how many of its errors Λ̃ moves as the chirp mass moves by one of its own, and with q.
    sharpness = max(tilde, errors[TILDE].min()) / errors[TILDE].min()
    moved = SLOPE * errors[CHIRP].max() / chirp * sharpness
    ends = two_piece(ratio, errors[RATIO], np.array([low, high]))
    # The step in q must resolve the population, and the edge that Mmax may cut.
    step = 0.02 if layout.component_masses(chirp, ends)[0].max() > _MAY_END else 0.05
    rows = max(1.1 * (high - low), np.ptp(ends) * max(1 / step, 0.5 * sharpness), 6)
    columns = 1 if moved < 0.15 else 2 * _REACH * math.hypot(1, moved) / 2.2
    fineness = 3 if profile else 1
    across, along = layout.lattice(*(math.ceil(min(x, 64) * fineness) for x in (rows, columns)))
    scores = low + (high - low) * across, 2 * _REACH * (along - 0.5)
    squares = scores[0] ** 2 + scores[1] ** 2
    heights, kept = np.exp((squares.min() - squares) / 2), squares < min(high, 0.0) ** 2 + 4**2
    if not profile:  # they add up to the share of q that is allowed
        heights *= (NormalDist().cdf(high) - NormalDist().cdf(low)) / heights[kept].sum()
    chirps, ratios = (
        two_piece(chirp, errors[CHIRP], scores[1]),
        two_piece(ratio, errors[RATIO], scores[0]),
    )
    return layout.nodes_at(chirps.clip(0.05), ratios, heights)[kept]


@dataclass(frozen=True, eq=False, repr=False)
class GaussianMergers(Batched):
    """Fields are [merger, (chirp mass, q, Λ̃)]. Unequal errors are as for stars."""

    values: Floats
    below: Floats
    above: Floats
    kind: ClassVar[str] = "a merger"
    may_coincide: ClassVar[bool] = True

    @functools.cached_property
    def _errors(self) -> Floats:
        return np.stack([self.below, self.above], axis=2)

    def _laid_out(self, profile: bool) -> tuple[Floats, Ints, Floats]:
        nodes = [_nodes_of(*x, profile) for x in zip(self.values, self._errors, strict=True)]
        tildes = np.column_stack([self.values[:, TILDE], self._errors[:, TILDE]])
        return np.vstack(nodes), np.cumsum([0, *map(len, nodes)]), tildes

    @functools.cached_property
    def _for_integrals(self) -> tuple[Floats, Ints, Floats]:
        return self._laid_out(profile=False)

    @functools.cached_property
    def _for_profiles(self) -> tuple[Floats, Ints, Floats]:
        return self._laid_out(profile=True)

    def log_likelihood(self, stars: Candidates) -> Floats:
        mergers = self._for_profiles if stars.profile else self._for_integrals
        tides = stars.tides_at(layout.rows_for(mergers[0]))
        scratch, totals = (np.empty((rows, len(tides.owners))) for rows in (2, len(self.names)))
        _sum_over_nodes(tides[:2], mergers, stars.profile, scratch, totals)
        widths = 1.0 if stars.profile else self._errors[:, TILDE].mean(axis=1)
        return np.log(tides.by_eos(totals, len(stars), stars.profile) * widths)

    def discrepancies(self, stars: Candidates) -> tuple[Floats, float]:
        return -2 * self.log_likelihood(stars), 1.0

    def log_peaks(self) -> Floats:
        return -np.log(math.sqrt(2 * math.pi) * self._errors[:, TILDE].mean(axis=1))

    def offers(self, random: np.random.Generator) -> Offers:
        (chirp, ratio, tilde), errors, count = self.values[0], self._errors[0], layout.MERGER_OFFERS
        scores = np.interp(even_lots(count, random), (0, 1), _ratio_scores(ratio, errors[RATIO]))
        ratios = two_piece(ratio, errors[RATIO], scores)
        chirps = two_piece(chirp, errors[CHIRP], random.standard_normal(count)).clip(0.05)

        def weigh(lambdas: Floats) -> Floats:
            offsets = (layout.tidal_shares(ratios[None]) * lambdas).sum(axis=0) - tilde
            scales = np.where(offsets < 0, *errors[TILDE])
            return np.asarray(-(scores**2 + (offsets / scales) ** 2) / 2 - np.log(scales))

        masses = np.array(layout.component_masses(chirps, ratios))
        return Offers(masses, weigh, "tidal_deformability")

    def sketches(self) -> list[dict[str, Any]]:
        (chirps, ratios, tildes), errors = self.values.T, self._errors[:, TILDE].T[..., None]
        tildes = two_piece(tildes[:, None], errors, np.array([-1, 0, 1])).clip(0)
        return [layout.merger_sketch(self.names, chirps, ratios.clip(None, 1), tildes)]

    def mass_points(self) -> list[tuple[str, Floats]]:
        points = []
        for name, values, errors in zip(self.names, self.values, self._errors, strict=True):
            ratios = gaussian_points(min(values[RATIO], 1), *errors[RATIO]).clip(_LEAST_RATIO, 1)
            points += [(name, np.sort(x)) for x in layout.component_masses(values[CHIRP], ratios)]
        return points


class TypedMasses(Entry):
    """A merger's masses as papers give them, in the source frame."""

    chirp_mass: Annotated[float, Field(ge=0.2, le=3.5)] | None = None
    chirp_mass_error: Errors = (1e-4, 1e-4)
    mass_ratio: Annotated[float, Field(gt=_LEAST_RATIO, le=1)] | None = None
    mass_ratio_error: Errors | None = None
    level: Annotated[float, Field(ge=0.5, le=0.9999)] | None = None
    """The probability that the errors enclose, if they are not 1σ."""

    def in_sigma(self, *keys: str) -> tuple[Floats, Floats]:
        """The values of these keys, and their errors [key, (below, above)] at 1σ."""
        for key in (
            x for each in keys for x in (each, f"{each}_error") if getattr(self, x) is None
        ):
            raise InputError(
                f"{key}: missing" + "; or give the `file` of its samples" * (key == keys[0])
            )
        scale = NormalDist().inv_cdf((1 + self.level) / 2) if self.level else 1.0
        values, errors = (
            np.array([getattr(self, x + end) for x in keys]) for end in ("", "_error")
        )
        if errors[CHIRP].max() > 0.3 * values[CHIRP] or errors[RATIO].max() > 1:
            raise InputError(
                "the error of chirp_mass or mass_ratio is too large; is it in per cent?"
            )
        return values, errors / scale


class TypedMergerEntry(TypedMasses):
    lambda_tilde: Annotated[float, Field(ge=0, le=2e4)] | None = None
    lambda_tilde_error: WideErrors | None = None

    def build(self, sources: Sources) -> GaussianMergers:
        values, errors = self.in_sigma("chirp_mass", "mass_ratio", "lambda_tilde")
        return GaussianMergers((self.name,), values[None], errors[None, :, 0], errors[None, :, 1])
