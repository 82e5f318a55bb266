"""What each observation does to a result, by leaving it out.

Dividing its likelihood out of the draws is quick, but fails in two ways. The weights may have so
heavy a tail that a few draws carry them (Vehtari et al. 2024). Or the observation may be a wall, as
a band of theory is: then the weights look fine, but no draw lies beyond it. Trial steps from the
draws show that. In either case the fit is made again.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.bands import intervals, share_names, shares_for
from eosinfer.inference.fitting import derived_seed, run_fit
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.result import FitResult, named_values
from eosinfer.inference.walking import log_normal
from eosinfer.models.model import Members
from eosinfer.observations.clusters import effective_count, weighted_quantiles
from eosinfer.storage import Record

_HEAVIEST_TAIL = 0.5  # Pareto's k, under which the weights have a variance
_LEAST_SHARE = 0.25  # of the draws' effective number
_MOST_LEAK = 0.02
_TRIALS, _RULED_OUT = 2048, -1e6


def _tail_index(logs: Floats) -> float:
    """Hill's estimate of Pareto's k, from the 3√n greatest weights."""
    top = np.sort(logs)[-math.ceil(3 * math.sqrt(len(logs))) :]
    return float(top.mean() - top[0])


def _log_terms(posterior: Posterior, scores: Floats) -> tuple[Floats, Floats]:
    """ln of the posterior's density, and each observation's ln L [point, name]."""
    bare, observations = posterior.without_theory(), posterior.observations
    found = bare.evaluate(to_cube(scores))
    terms, allowed = np.zeros((len(scores), len(observations))), np.isfinite(found.in_cube)
    parts = [observations.log_likelihoods(x) for x in bare.batches(found.parameters[allowed])]
    terms[allowed] = np.fmax(np.vstack([terms[:0], *parts]), _RULED_OUT)
    return found.in_cube + log_normal(scores) + terms.sum(axis=1), terms


def _leaks(posterior: Posterior, result: FitResult) -> Floats:
    """Of the steps that a chain without each observation takes, the share that no draw covers."""
    random, scores = np.random.default_rng(result.seed), result.scores.astype(float)
    starts, one, other = scores[random.integers(len(scores), size=(3, _TRIALS))]
    # Some of the parameters at a time, or among many hardly any step would be taken.
    moving = random.random(starts.shape) < 3 / starts.shape[1]
    (before, own), (after, moved) = (
        _log_terms(posterior, x) for x in (starts, starts + 0.7 * moving * (one - other))
    )
    with np.errstate(invalid="ignore"):  # single precision may put a start over a wall
        gains = np.nan_to_num(after - before, nan=-np.inf)[:, None] - moved + own
    sound = own.min(axis=1, keepdims=True) > _RULED_OUT
    taken = sound * np.exp(np.minimum(gains, 0) + np.minimum(np.median(own, axis=0) - own, 20))
    least = result.log_likelihoods.min(axis=0) - posterior.observations.log_peaks()
    return np.asarray((taken * (moved < least - 0.01)).sum(axis=0) / taken.sum(axis=0))


def _reweighted(table: Floats, weights: Floats, level: float) -> Floats:
    found = np.full((table.shape[1], 3), np.nan)
    for row, values in zip(found, table.T, strict=True):
        if (known := ~np.isnan(values)).any():
            row[:] = weighted_quantiles(values[known], weights[known], shares_for(level))
    return found


def _refitted(posterior: Posterior, seed: int, names: Sequence[str]) -> tuple[Floats, float]:
    result = run_fit(posterior, seed, "samples")
    members = Members(posterior.model, posterior.space.of_model(result.parameters))
    return named_values(names, result.samples, lambda: members), result.effective_samples


def leave_one_out(
    posterior: Posterior,
    result: FitResult,
    names: Sequence[str],
    level: float,
    progress: Callable[[int, int], None] | None = None,
) -> list[Record]:
    """A row per observation, with the intervals of the columns `names` without it."""
    table, observations, rows = result.values(names), posterior.observations, []
    medians = intervals(table, level)[:, 1]
    posterior = posterior.with_settings({"evidence": False})
    # A set's order is not kept, so no step can be tried in it.
    leaks = np.ones(len(observations)) if result.eos_set else _leaks(posterior, result)
    for index, name in enumerate(observations.names):
        if progress:
            progress(index, len(observations))
        logs = -result.log_likelihoods[:, index].astype(float)
        share = effective_count(weights := np.exp(logs - logs.max())) / len(logs)
        if (
            leaks[index] < _MOST_LEAK
            and share > _LEAST_SHARE
            and _tail_index(logs) < _HEAVIEST_TAIL
        ):
            found, effective = _reweighted(table, weights, level), share * result.effective_samples
            method = "reweighted"
        else:
            rest, seed = observations.without(index), derived_seed(result.seed, f"without {index}")
            gone = {*observations[index].parts[0].parameters}
            gone -= {x for part in rest.parts for x in part.parameters}
            known = [x for x in names if x not in gone]
            values, effective = _refitted(posterior.given(rest), seed, known)
            found, method = np.full((len(names), 3), np.nan), "refitted"
            found[[x in known for x in names]] = intervals(values, level)
        row: Record = {"observation": name}
        for column, ends, median in zip(names, found, medians, strict=True):
            row |= {f"{column}.{q}": x for q, x in zip(share_names(level), ends, strict=True)}
            row[f"{column}.shift"] = median - ends[1]
        rows.append(row | {"method": method, "effective_samples": round(effective)})
    if progress:
        progress(len(rows), len(rows))
    return rows
