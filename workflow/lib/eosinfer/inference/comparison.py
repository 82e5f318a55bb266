"""Fits beside each other, and the catalogue's tables against a set of observations."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.names import catalogue_names
from eosinfer.inference import weighting
from eosinfer.inference.bands import intervals, share_names
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.result import FitResult
from eosinfer.models.eos_set import EosSet, load_eos_set
from eosinfer.observations.collection import Observations
from eosinfer.quantities import COMMON_COLUMNS, Column
from eosinfer.settings.fit import FitSettings, LikelihoodSettings, PriorSettings
from eosinfer.storage import Record, rows_of
from eosinfer.structure.batch import StarBatch

_MOST_NAMED = 10


def against(name: str, fits: Mapping[str, FitResult]) -> tuple[str | None, str]:
    """The first fit with an evidence of the same data and likelihood, and a note on that."""
    own, known = fits[name], {key: fit for key, fit in fits.items() if fit.evidence}
    if name not in known:
        return None, "fitted without evidence"
    same = [key for key, fit in known.items() if fit.data_digest == own.data_digest]
    alike = [key for key in same if fits[key].settings.likelihood == own.settings.likelihood]
    if alike[0] == next(iter(known)):
        return alike[0], ""
    if len(alike) > 1:
        return alike[0], f"against {alike[0]}"
    return None, "other data" if same[0] == name else "another likelihood"


def data_named(fit: FitResult) -> str:
    names = fit.observation_names
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
        len(names) > _MOST_NAMED
    )


def side_by_side(
    fits: Mapping[str, FitResult], names: Sequence[str] = COMMON_COLUMNS, level: float = 0.9
) -> list[Record]:
    """A row per fit."""
    rows = []
    for name, fit in fits.items():
        row: Record = {"fit": name, "model": fit.settings.model.name}
        for column, ends in zip(
            names, intervals(values_among(fit, fits, names), level), strict=True
        ):
            row |= {f"{column}.{q}": x for q, x in zip(share_names(level), ends, strict=True)}
        value, error = fit.evidence or (math.nan, math.nan)
        first, note = against(name, fits)
        other, other_error = (first is not None and fits[first].evidence) or (math.nan, math.nan)
        row |= {
            "log_evidence": value,
            "log_evidence_error": error,
            "log_bayes_factor": value - other,
        }
        row["log_bayes_factor_error"] = math.hypot(error, other_error) * (first != name)
        rows.append(row | {"note": note, "observations": data_named(fit)})
    return rows


def values_among(fit: FitResult, fits: Mapping[str, FitResult], names: Sequence[str]) -> Floats:
    """[draw, name]. It is NaN for what only the other fits' models have."""
    others = {name for each in fits.values() for name in each.samples if not Column.named(name)}
    others |= set(COMMON_COLUMNS)  # format 1 lacks R(2.0), and may have lost its model
    own = [name in fit.samples or name not in others for name in names]
    table = np.full((len(fit.samples["max_mass"]), len(names)), np.nan)
    table[:, own] = fit.values([name for name, kept in zip(names, own, strict=True) if kept])
    return table


def _log_likelihoods(tables: EosSet, observations: Observations, settings: FitSettings) -> Floats:
    """Of each table, less the peaks, over any other parameters. A fixed seed keeps it the same."""
    posterior, random = Posterior(tables, observations, settings), np.random.default_rng(0)
    return weighting.weigh(posterior, weighting.rough_logs(posterior, random), random, True).logs


def rank_tables(observations: Observations, settings: LikelihoodSettings) -> list[Record]:
    """Each table's ln likelihood, the best first.

    What has the role prior counts in the order and the Bayes factors, but not in ln L.
    """
    tables = load_eos_set(catalogue_names())
    uncut = FitSettings(prior=PriorSettings(shape="uniform", min_max_mass=0), likelihood=settings)
    data, theory = (observations.with_role(role) for role in ("data", "prior"))
    totals = _log_likelihoods(tables, data, uncut) + data.log_peaks().sum()
    columns: Record = {"eos": tables.names, "log_likelihood": totals}
    if theory:
        columns["log_prior"] = _log_likelihoods(tables, theory, uncut)
        totals = totals + columns["log_prior"]
    stars = StarBatch(tables.rows(tables.as_batch(np.c_[: len(tables)])))
    columns |= {"radius_1.4": stars.radius(1.4), "max_mass": stars.max_mass}
    with np.errstate(invalid="ignore"):  # if none fits
        rows = rows_of(columns | {"log_bayes_factor": totals - totals.max()})
    return [rows[place] for place in np.argsort(-totals, kind="stable")]
