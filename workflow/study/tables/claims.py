"""The paper's quantitative claims, each with the range that would bear it out and our estimate."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.storage import Record
from study.tables import verdicts as v
from study.tables.fits import typical
from study.tables.measures import Recovery

_UNBIASED = 0.2  # km, a fifth of the stars' error; the paper gives no number


@dataclass(frozen=True)
class Claim:
    key: str
    where: str
    text: str
    paper: str
    accepted: v.Range
    ours: v.Estimate
    unit: str = ""
    """A % is kept as a fraction."""

    @property
    def verdict(self) -> str:
        return self.ours.verdict(self.accepted)


def _regularizer_claims(values: Floats, regularizer: float | None) -> Iterator[Claim]:
    def high(rows: np.ndarray) -> float:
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


def _mock_claims(found: Recovery) -> Iterator[Claim]:
    misses, noise = found.misses, found.errors.max(axis=1)
    second = 1  # P2
    text, ours = (
        "One SLy realization: every pressure is within 30%",
        v.one_draw(misses.max(1), noise),
    )
    yield Claim("one_all_30", "§4", text, "< 30%", v.at_most(0.30), ours, "%")
    text, ours = (
        "One SLy realization: P2 to P5 are within 7%",
        v.one_draw(misses[:, 1:].max(1), noise),
    )
    yield Claim("one_upper_7", "§4", text, "3–7%", v.at_most(0.07), ours, "%")

    pairs = list(itertools.combinations(enumerate(found.names), 2))
    links = found.correlations.T
    adjacent = np.array([j == i + 1 for (i, _), (j, _) in pairs])
    text = "Adjacent pressures are slightly anti-correlated (the most negative r)"
    ours = v.one_draw(links[adjacent].min(0), noise)
    yield Claim("adjacent_correlation", "§4", text, "slight", (-0.5, 0.0), ours)
    text = "Other pairs are uncorrelated (the largest absolute r)"
    ours = v.one_draw(abs(links[~adjacent]).max(0, initial=0), noise)
    yield Claim("distant_correlation", "§4", text, "none", v.at_most(0.3), ours)

    text, ours = "P2 is within 15% in 95% of realizations", v.share_of(misses[:, second] < 0.15)
    yield Claim("P2_within_15", "§4", text, "95%", v.share_at_least(0.95), ours, "%")
    text = "P2 is recovered to about 15% (the median error)"
    ours = v.resampled(
        misses[:, second], np.median, typical(found.errors[:, second]), "realizations"
    )
    yield Claim("P2_typical", "§6", text, "~15%", v.at_most(0.15, True), ours, "%")

    def lead(rows: np.ndarray) -> float:
        high = np.percentile(rows, 68, axis=0)
        return float(high[second] / np.delete(high, second).min())

    text = "P2 is the best constrained (its 68% error over the least of the others')"
    ours = v.resampled(misses, lead, typical(noise) / np.median(misses), "realizations")
    yield Claim("P2_best", "§4", text, "< 1", v.at_most(1.0), ours)
    for index, name in enumerate(found.names):
        if index != second:
            text, ours = (
                f"{name} is within 20% in half of the realizations",
                v.share_of(misses[:, index] < 0.2),
            )
            where = "§4" if index == 0 else "§4, §6"
            yield Claim(f"{name}_within_20", where, text, "~50%", v.share_at_least(0.5), ours, "%")
    text, ours = "P2 is within 0.3 dex in every realization", v.share_of(found.dex[:, second] < 0.3)
    yield Claim("P2_within_0.3dex", "abstract", text, "100%", v.share_at_least(1.0), ours, "%")
    text, ours = (
        "All pressures are within 0.3 dex in every realization",
        v.share_of(found.dex.max(1) < 0.3),
    )
    yield Claim("all_within_0.3dex", "§4, §6", text, "100%", v.share_at_least(1.0), ours, "%")


def _transition_claims(found: Recovery) -> Iterator[Claim]:
    text = "With a phase transition, every pressure is within about 30%"
    ours = v.one_draw(found.misses.max(1), found.errors.max(1))
    yield Claim(
        "transition_all_30", "abstract, §4, §6", text, "~30%", v.at_most(0.3, True), ours, "%"
    )
    text = "With a phase transition, P2 is within 11%"
    ours = v.one_draw(found.misses[:, 1], found.errors[:, 1])
    yield Claim("transition_P2_11", "§4", text, "11%", v.at_most(0.11), ours, "%")


def _offset(row: Record, name: str = "marginal") -> float:
    return float(row[name] - row["true"])


def _largest(rows: list[Record], name: str = "marginal", signed: bool = True) -> v.Estimate:
    """The largest offset of an estimate from the truth."""
    if not rows:
        return v.NOT_RUN
    size = (lambda row: _offset(row, name)) if signed else (lambda row: abs(_offset(row, name)))
    row = max(rows, key=size)
    return v.measured(size(row), row[f"{name}_error"])


def _bias_claims(sweeps: dict[str, list[Record]]) -> Iterator[Claim]:
    names = ("five", "three", "five_secant", "three_secant", "log_uniform")
    five, three, five_secant, three_secant, logarithmic = (sweeps.get(n, []) for n in names)

    def at(rows: list[Record], radius: float) -> v.Estimate:
        return _largest([row for row in rows if row["target"] == radius])

    text = "Marginalizing biases the radius upward by nearly 1 km (the largest bias)"
    yield Claim(
        "bias_largest",
        "abstract, §5, §6",
        text,
        "~1 km",
        v.about(1.0),
        _largest(five + three),
        "km",
    )
    least = [(x["least_offset"], x["least_offset_error"]) for x in five if x["target"] == 10]
    ours = v.measured(*least[0]) if least else v.NOT_RUN
    text = "At 10 km the marginal radius is off by 0.5 km or more at every mass"
    yield Claim("bias_10km", "§5", text, "≳ 0.5 km", v.at_least(0.5, True), ours, "km")
    text = "At 12 km it is off by about 0.4 km"
    yield Claim("bias_12km", "§5", text, "~0.4 km", v.about(0.4), at(five, 12), "km")
    for name, rows, number in (("five", five_secant, 0.6), ("three", three_secant, 1.1)):
        text = f"At 9.6 km it is off by {number} km with {name} polytropes (under secant causality)"
        yield Claim(
            f"bias_9.6km_{name}", "§5", text, f"{number} km", v.about(number), at(rows, 9.6), "km"
        )
    halves = [
        _largest([r for r in five if (r["target"] < 12) == small], signed=False)
        for small in (True, False)
    ]
    text = "The bias is strongest at small radii (the largest under 12 km, less that above)"
    ours = v.measured(halves[0].value - halves[1].value, math.hypot(*(h.mc_error for h in halves)))
    yield Claim("bias_small_radii", "§5", text, "> 0", v.at_least(0.0), ours, "km")
    text = "With three polytropes the marginal radius is right from 12 km up (the largest miss)"
    ours = _largest([row for row in three if row["target"] >= 12], signed=False)
    yield Claim("bias_three_large", "§5", text, "none", v.at_most(_UNBIASED), ours, "km")
    text = "A prior uniform in ln P biases it the other way (at 12 km)"
    yield Claim("bias_log_uniform", "§5", text, "< 0", v.at_most(0.0), at(logarithmic, 12), "km")
    text = "The most likely solution is unbiased at every radius (the largest miss)"
    ours = _largest(five + three, "most_likely", signed=False)
    yield Claim(
        "most_likely_unbiased", "abstract, §5, §6", text, "none", v.at_most(_UNBIASED), ours, "km"
    )


def assess_claims(
    curvatures: Floats,
    regularizer: float | None,
    mock: Recovery,
    transition: Recovery,
    sweeps: dict[str, list[Record]],
) -> list[Claim]:
    """Every claim, from the measures of one reading of the paper."""
    return [
        *_regularizer_claims(curvatures, regularizer),
        *_mock_claims(mock),
        *_transition_claims(transition),
        *_bias_claims(sweeps),
    ]
