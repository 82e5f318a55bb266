"""Estimates with their intervals, and the rule that turns one into a verdict."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Mask

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"
DEPENDS = "depends on the reading"
ORDINARY = 1 / 6  # a share of realizations; to be among that many takes no more than 1σ of luck
ROUGHLY = 0.25  # how far "about" reaches, as a share of the paper's number
SHARE_SLACK = 0.10  # about one binomial σ of the paper's own 32 realizations
_PERCENTS = [2.5, 16, 84, 97.5]
_SIGMAS = np.array([-1.96, -1.0, 1.0, 1.96])
_RESAMPLES = 2000

Range = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    value: float
    edges: Floats
    """The 2.5, 16, 84 and 97.5% points."""
    mc_error: float
    basis: str
    trials: int = 0
    """For a share, what it is a share of."""

    def verdict(self, accepted: Range) -> str:
        """Reproduced if the 68% interval lies in the range; not if the 95% one lies outside."""
        outer_low, low, high, outer_high = self.edges
        if accepted[0] <= low and high <= accepted[1]:
            return REPRODUCED
        return (
            NOT_REPRODUCED if outer_high < accepted[0] or outer_low > accepted[1] else INCONCLUSIVE
        )


@dataclass(frozen=True)
class Claim:
    key: str
    where: str
    text: str
    paper: str
    accepted: Range
    ours: Estimate
    unit: str = ""
    """A % is kept as a fraction."""
    median: tuple[float, float] | None = None
    """For a claim about one realization: the median of what it bounds, with its noise."""

    @property
    def verdict(self) -> str:
        return self.ours.verdict(self.accepted)


def share_of(hits: Mask) -> Estimate:
    """A share of realizations, with Wilson's intervals."""
    count, share, z = len(hits), float(np.mean(hits)), _SIGMAS
    spread = z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    edges = np.clip((share + z**2 / (2 * count) + spread) / (1 + z**2 / count), 0, 1)
    return Estimate(share, edges, 1 / count, f"share of {count} realizations", count)


def resampled(
    rows: Floats, statistic: Callable[[Floats], float], mc_error: float, what: str
) -> Estimate:
    """A statistic of rows, with bootstrap intervals."""
    random = np.random.default_rng(0)
    picks = (random.integers(len(rows), size=len(rows)) for _ in range(_RESAMPLES))
    edges = np.percentile([statistic(rows[each]) for each in picks], _PERCENTS)
    edges = edges if len(rows) > 2 else _SIGMAS * np.nan
    return Estimate(float(statistic(rows)), edges, mc_error, f"bootstrap over {len(rows)} {what}")


def measured(value: float, error: float) -> Estimate:
    """A number from data without noise, so with Monte Carlo error alone."""
    return Estimate(float(value), value + _SIGMAS * error, float(error), "Monte Carlo error")


NOT_RUN = Estimate(math.nan, _SIGMAS * math.nan, 0.0, "not run with these settings")


def about(number: float) -> Range:
    return (1 - ROUGHLY) * number, (1 + ROUGHLY) * number


def at_most(number: float, roughly: bool = False) -> Range:
    return -math.inf, about(number)[1] if roughly else number


def at_least(number: float, roughly: bool = False) -> Range:
    return about(number)[0] if roughly else number, math.inf


def share_at_least(share: float) -> Range:
    return at_least(share - SHARE_SLACK)


def of_one_realization(
    key: str, where: str, text: str, values: Floats, holds: Range, mc_error: float
) -> Claim:
    """The paper's noise is another draw than ours, so we ask how often its finding holds."""
    share = share_of((holds[0] <= values) & (values <= holds[1]))
    text, median = f"{text} (how often it holds)", (float(np.median(values)), mc_error)
    return Claim(key, where, text, "in its one", at_least(ORDINARY), share, "%", median)
