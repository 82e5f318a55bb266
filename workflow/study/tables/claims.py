"""The paper's quantitative claims, each with the range that would bear it out and our estimate."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.storage import Record
from study.tables import verdicts as v
from study.tables.fits import typical
from study.tables.measures import Recovery
from study.tables.verdicts import Claim, of_one_realization

_UNBIASED = v.at_most(0.2)  # km, a fifth of the stars' error; the paper gives no number
_EVERYWHERE = "abstract, §5, §6"


def _regularizer_claims(values: Floats, regularizer: float | None) -> Iterator[Claim]:
    def high(rows: Floats) -> float:
        return float(np.percentile(rows[np.isfinite(rows)], 95))

    def penalty(curvature: float) -> float:
        return float(-np.expm1(-(curvature**2) / (2 * (regularizer or np.inf) ** 2)))

    text = "95% of the second derivatives of proposed EoS are under about 2"
    ours = v.resampled(values, high, 0.0, "tables")
    yield Claim("curvature_95", "§3.2", text, "≲ 2", v.at_most(2, True), ours)
    text = "At that value the regularizer costs about 3%"
    ours = v.resampled(values, lambda rows: penalty(high(rows)), 0.0, "tables")
    yield Claim("penalty_95", "§3.2", text, "~3%", v.at_most(0.03, True), ours, "%")
    text = "It costs at most that for any second derivative in the sample"
    ours = v.resampled(values, lambda rows: penalty(np.nanmax(rows)), 0.0, "tables")
    yield Claim("penalty_most", "§3.2", text, "≲ 3%", v.at_most(0.03, True), ours, "%")


def _single_claims(found: Recovery) -> Iterator[Claim]:
    misses, noise = found.misses, typical(found.errors.max(axis=1))
    text, worst = "Every pressure is within 30%", misses.max(1)
    yield of_one_realization("one_all_30", "§4", text, worst, v.at_most(0.3), noise)
    text, worst = "P2 to P5 are within 7%", misses[:, 1:].max(1)
    yield of_one_realization("one_upper_7", "§4", text, worst, v.at_most(0.07), noise)
    pairs = itertools.combinations(range(len(found.names)), 2)
    adjacent = np.array([second == first + 1 for first, second in pairs])
    text = "Adjacent pressures are slightly anti-correlated, with r from −0.5 to 0"
    worst = found.correlations[:, adjacent].min(1)
    yield of_one_realization("adjacent_correlation", "§4", text, worst, (-0.5, 0.0), noise)
    text = "Other pairs are uncorrelated, with r within ±0.3"
    worst = abs(found.correlations[:, ~adjacent]).max(1, initial=0)
    yield of_one_realization("distant_correlation", "§4", text, worst, v.at_most(0.3), noise)


def _mock_claims(found: Recovery) -> Iterator[Claim]:
    misses, second = found.misses, 1  # P2

    def lead(rows: Floats) -> float:
        high = np.percentile(rows, 68, axis=0)
        return float(high[second] / np.delete(high, second).min())

    text, ours = "P2 is within 15% in 95% of realizations", v.share_of(misses[:, second] < 0.15)
    yield Claim("P2_within_15", "§4", text, "95%", v.share_at_least(0.95), ours, "%")
    text, noise = "P2 is recovered to about 15% (the median error)", found.errors[:, second]
    ours = v.resampled(misses[:, second], np.median, typical(noise), "realizations")
    yield Claim("P2_typical", "§6", text, "~15%", v.at_most(0.15, True), ours, "%")
    text = "P2 is the best constrained (its 68% error over the least of the others')"
    ours = v.resampled(
        misses, lead, typical(found.errors.max(1)) / np.median(misses), "realizations"
    )
    yield Claim("P2_best", "§4", text, "< 1", v.at_most(1.0), ours)
    for index, name in (each for each in enumerate(found.names) if each[0] != second):
        text = f"{name} is within 20% in half of the realizations"
        where, ours = "§4, §6" if index else "§4", v.share_of(misses[:, index] < 0.2)
        yield Claim(f"{name}_within_20", where, text, "~50%", v.share_at_least(0.5), ours, "%")
    text, ours = "P2 is within 0.3 dex in every realization", v.share_of(found.dex[:, second] < 0.3)
    yield Claim("P2_within_0.3dex", "abstract", text, "100%", v.share_at_least(1.0), ours, "%")
    text = "All pressures are within 0.3 dex in every realization"
    ours = v.share_of(found.dex.max(1) < 0.3)
    yield Claim("all_within_0.3dex", "§4, §6", text, "100%", v.share_at_least(1.0), ours, "%")


def _transition_claims(found: Recovery) -> Iterator[Claim]:
    text, where = "With a phase transition, every pressure is within about 30%", "abstract, §4, §6"
    worst, noise = found.misses.max(1), typical(found.errors.max(1))
    yield of_one_realization("transition_all_30", where, text, worst, v.at_most(0.3, True), noise)
    text, noise = "With a phase transition, P2 is within 11%", typical(found.errors[:, 1])
    second = found.misses[:, 1]
    yield of_one_realization("transition_P2_11", "§4", text, second, v.at_most(0.11), noise)


def _largest(rows: list[Record], name: str = "marginal", signed: bool = True) -> v.Estimate:
    """The largest offset of an estimate from the truth."""
    offsets = [(row[name] - row["true"], row[f"{name}_error"]) for row in rows]
    sizes = [(offset if signed else abs(offset), error) for offset, error in offsets]
    return v.measured(*max(sizes)) if sizes else v.NOT_RUN


def _bias_claims(sweeps: dict[str, list[Record]]) -> Iterator[Claim]:
    five, three = sweeps["five"], sweeps["three"]

    def at(sweep: str, radius: float) -> list[Record]:
        return [row for row in sweeps.get(sweep, []) if row["target"] == radius]

    text = "Marginalizing biases the radius upward by nearly 1 km (the largest bias)"
    yield Claim(
        "bias_largest", _EVERYWHERE, text, "~1 km", v.about(1), _largest(five + three), "km"
    )
    text = "At 10 km the marginal radius is off by 0.5 km or more at every mass"
    ours = _largest([row | {"true": 0} for row in at("five", 10)], "least_offset")
    yield Claim("bias_10km", "§5", text, "≳ 0.5 km", v.at_least(0.5, True), ours, "km")
    text, ours = "At 12 km it is off by about 0.4 km", _largest(at("five", 12))
    yield Claim("bias_12km", "§5", text, "~0.4 km", v.about(0.4), ours, "km")
    for name, number in (("five", 0.6), ("three", 1.1)):
        text = f"At 9.6 km it is off by {number} km with {name} polytropes (under secant causality)"
        ours = _largest(at(f"{name}_secant", 9.6))
        yield Claim(f"bias_9.6km_{name}", "§5", text, f"{number} km", v.about(number), ours, "km")
    small = _largest([row for row in five if row["target"] < 12], signed=False)
    large = _largest([row for row in five if row["target"] >= 12], signed=False)
    text = "The bias is strongest at small radii (the largest under 12 km, less that above)"
    ours = v.measured(small.value - large.value, math.hypot(small.mc_error, large.mc_error))
    yield Claim("bias_small_radii", "§5", text, "> 0", v.at_least(0.0), ours, "km")
    text = "With three polytropes the marginal radius is right from 12 km up (the largest miss)"
    ours = _largest([row for row in three if row["target"] >= 12], signed=False)
    yield Claim("bias_three_large", "§5", text, "none", _UNBIASED, ours, "km")
    text = "A prior uniform in ln P biases it the other way (at 12 km)"
    ours = _largest(at("log_uniform", 12))
    yield Claim("bias_log_uniform", "§5", text, "< 0", v.at_most(0.0), ours, "km")
    text = "The most likely solution is unbiased at every radius (the largest miss)"
    ours = _largest(five + three, "most_likely", signed=False)
    yield Claim("most_likely_unbiased", _EVERYWHERE, text, "none", _UNBIASED, ours, "km")


def assess_claims(
    curvatures: Floats,
    regularizer: float | None,
    mock: Recovery,
    transition: Recovery,
    sweeps: dict[str, list[Record]],
) -> list[Claim]:
    """Every claim, from the measures of one reading of the paper."""
    claims = [*_regularizer_claims(curvatures, regularizer), *_single_claims(mock)]
    return [*claims, *_mock_claims(mock), *_transition_claims(transition), *_bias_claims(sweeps)]
