"""Fits beside each other, and the catalogue's tables against a set of observations."""

import math
from collections.abc import Mapping

from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.names import catalogue_names
from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.collection import Observations
from eosinfer.observations.mass_range import with_mass_range
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.storage import Record
from eosinfer.structure.curves import FINE_RESOLUTION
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


def rank_tables(observations: Observations, settings: LikelihoodSettings) -> list[Record]:
    """Each table's ln likelihood, the best first, with masses flat.

    What has the role prior counts in the order and the Bayes factors, but not in ln L.
    """
    for part in (part for part in observations if part.parameters):
        raise InputError(f"{part.names[0]} has parameters of its own, which a ranking cannot fit")
    rows: list[Record] = []
    settings = with_mass_range(settings, observations)
    data, theory = (observations.with_role(role) for role in ("data", "prior"))
    for name in catalogue_names():
        solved = Candidates(
            load_eos(name).rows(FINE_RESOLUTION), settings, tides=True, lightest=0.0
        )
        total = data.log_likelihoods(solved).sum() + data.log_peaks().sum()
        row = {"eos": name, "log_likelihood": float(total)}
        row |= {"log_prior": float(theory.log_likelihoods(solved).sum())} if theory else {}
        row |= {"radius_1.4": float(solved.radius(1.4)[0]), "max_mass": float(solved.max_mass[0])}
        rows.append(row)
    totals = {row["eos"]: row["log_likelihood"] + row.get("log_prior", 0.0) for row in rows}
    best = max(totals.values())
    rows.sort(key=lambda row: -totals[row["eos"]])
    return [row | {"log_bayes_factor": totals[row["eos"]] - best} for row in rows]
