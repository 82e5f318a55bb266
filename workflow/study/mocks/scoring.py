"""How a fit of mock stars did against their truth."""

from collections.abc import Mapping

import numpy as np

from eosinfer.arrays import Mask
from eosinfer.inference.checks import predictive_checks
from eosinfer.inference.misfits import alarms
from eosinfer.inference.result import FitResult
from eosinfer.inference.statistics import quantiles_with_errors
from eosinfer.observations.collection import Observations
from eosinfer.storage import Record, Value
from study.mocks.designs import RANKED, RANKED_DRAWS
from study.mocks.series import prior_for, record_of


def _below(result: FitResult, column: str, truth: float) -> Mask:
    """Under its surface self-bound matter has no pressure. Such ties are broken at random."""
    draws, truth = np.nan_to_num(result.samples[column]), np.nan_to_num(truth)
    lots = np.random.default_rng(result.seed).random(len(draws) + 1)
    return np.asarray((draws < truth) | ((draws == truth) & (lots[1:] < lots[0])))


def scored(result: FitResult, data: Observations, truth: Mapping[str, float]) -> Record:
    """`truth` is by the columns of a fit."""
    # Evenly through the chain, and so from different walkers or far apart in one.
    picks = np.linspace(0, len(result.parameters) - 1, RANKED_DRAWS).round().astype(int)
    below = {name: _below(result, column, truth[column]) for name, column in RANKED.items()}
    values = []
    for name in ("radius_1.4", "max_mass"):
        shares, draws = np.array([0.16, 0.5, 0.84]), result.samples[name]
        (low, median, high), errors = quantiles_with_errors(draws, shares, result.effective_samples)
        values += [
            Value(f"{name}.true", truth[name], 0.0),
            Value(f"{name}.error", median - truth[name], errors[1]),
            Value(f"{name}.width", (high - low) / 2, errors[1]),
        ]
    checks = predictive_checks(prior_for(result.settings).given(data), result.parameters[picks])
    singles, together = alarms(checks)
    return record_of(result, values) | {
        "ranks": {name: int(each[picks].sum()) for name, each in below.items()},
        "shares_below": {name: float(each.mean()) for name, each in below.items()},
        "alarm": bool(singles.any() or together),
    }
