"""Fits beside each other, and the catalogue's tables against a set of observations."""

import math
from collections.abc import Mapping

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.names import catalogue_names
from eosinfer.inference import weighting
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.result import FitResult
from eosinfer.models.eos_set import EosSet, load_eos_set
from eosinfer.observations.collection import Observations
from eosinfer.settings.fit import FitSettings, LikelihoodSettings, PriorSettings
from eosinfer.storage import Record, rows_of
from eosinfer.structure.batch import StarBatch
from eosinfer.units import PRESSURE_COLUMNS

COMMON_COLUMNS = ("radius_1.4", "tidal_deformability_1.4", "max_mass", *PRESSURE_COLUMNS)


def _obstacle(fit: FitResult, reference: FitResult | None) -> str:
    if fit.evidence is None or reference is None:
        return "fitted without evidence"
    if fit.data_digest != reference.data_digest:
        return "other data"
    return "another likelihood" if fit.settings.likelihood != reference.settings.likelihood else ""


def side_by_side(fits: Mapping[str, FitResult]) -> list[Record]:
    """A row per fit. Bayes factors are against the first fit that has an evidence."""
    reference = next((fit for fit in fits.values() if fit.evidence), None)
    rows = []
    for name, fit in fits.items():
        summary = {row.key: row.value for row in fit.summary()}
        row: Record = {"fit": name, "model": fit.settings.model.name}
        row |= {
            f"{c}.{q}": summary[f"{c}.{q}"] for c in COMMON_COLUMNS for q in ("q05", "q50", "q95")
        }
        value, error = fit.evidence or (math.nan, math.nan)
        row |= {"log_evidence": value, "log_evidence_error": error}
        row |= {"log_bayes_factor": math.nan, "log_bayes_factor_error": math.nan}
        if not (obstacle := _obstacle(fit, reference)) and reference and reference.evidence:
            row["log_bayes_factor"] = value - reference.evidence[0]
            row["log_bayes_factor_error"] = math.hypot(error, reference.evidence[1]) * (
                fit is not reference
            )
        rows.append(row | {"note": obstacle})
    return rows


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
    columns = {"eos": tables.names, "log_likelihood": totals}
    if theory:
        columns["log_prior"] = _log_likelihoods(tables, theory, uncut)
        totals = totals + columns["log_prior"]
    stars = StarBatch(tables.rows(tables.as_batch(np.c_[: len(tables)])))
    columns |= {"radius_1.4": stars.radius(1.4), "max_mass": stars.max_mass}
    with np.errstate(invalid="ignore"):  # if none fits
        rows = rows_of(columns | {"log_bayes_factor": totals - totals.max()})
    return [rows[place] for place in np.argsort(-totals, kind="stable")]
