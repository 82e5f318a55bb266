"""The default target: the numbers behind each figure, and the claims."""

from pathlib import Path

import numpy as np

from eosinfer.eos.polytropes import Polytropes
from eosinfer.experiments import plan
from eosinfer.experiments.runs.common import model_for
from eosinfer.experiments.series import line_item
from eosinfer.experiments.tables import claim_tables
from eosinfer.experiments.tables.claims import assess_claims
from eosinfer.experiments.tables.fits import Fits
from eosinfer.experiments.tables.measures import Recovery, curvatures, sweep_rows
from eosinfer.inference.regions import DENSITIES, MASSES
from eosinfer.settings.fit import FitSettings
from eosinfer.settings.study import StudySettings
from eosinfer.storage import Record, Value, rows_of, write_table, write_text

_DIGITS = 5
_FIGURE_MASSES = 0.4  # Msun; lighter stars are off every figure


def _outline_rows(outline: np.ndarray, **labels: str) -> list[Record]:
    masses, radii = outline[:, ~(outline[0] < _FIGURE_MASSES)]
    return rows_of({"mass": masses, "radius": radii}, **labels)


def _stellar_rows(drawing: Record, panel: str) -> list[Record]:
    low, high = drawing["region"]["radius"]
    held, stars = np.isfinite(low), drawing["stars"]
    region = {"mass": MASSES[held], "low": low[held], "high": high[held]}
    errors = {f"{name}_error": stars[f"{name}_errors"][:, 0] for name in ("mass", "radius")}
    return [
        *_outline_rows(drawing["truth"]["outline"], panel=panel, layer="truth"),
        *_outline_rows(drawing["most_likely"]["outline"], panel=panel, layer="most_likely"),
        *rows_of(region, panel=panel, layer="region"),
        *rows_of(
            {"mass": stars["masses"], "radius": stars["radii"], **errors}, panel=panel, layer="data"
        ),
    ]


def _recovery_rows(drawing: Record, panel: str) -> list[Record]:
    rows = _stellar_rows(drawing, panel)
    for name in ("truth", "most_likely"):
        curve = {"density": DENSITIES, "pressure": drawing[name]["pressure"]}
        rows += rows_of(curve, panel=panel, layer=f"{name}_eos")
    low, high = drawing["region"]["pressure"]
    return rows + rows_of(
        {"density": DENSITIES, "low": low, "high": high}, panel=panel, layer="region_eos"
    )


def _prior_title(fit: FitSettings) -> str:
    shapes = {
        "uniform": "Uniform in P",
        "log-uniform": "Uniform in ln P",
        "flat-radius": "Flat in R(1.4)",
    }
    regularizer = fit.prior.regularizer
    return f"{shapes[fit.prior.shape]}, " + (
        f"λ = {regularizer:g}" if regularizer else "no regularizer"
    )


def _correlation_rows(record: Record, fit: FitSettings) -> list[Record]:
    """Samples, the truth, and the causal limit on the last pressure given the true ones before."""
    model = model_for(fit.model)
    assert isinstance(model, Polytropes)
    names, samples = model.parameter_names, record["drawing"]["samples"]
    true = np.array([record["summary"][f"{name}.true"].value for name in names])
    grid = np.tile(true, (30, 1))
    grid[:, -2] = np.linspace(0.9 * samples[:, -2].min(), 1.1 * samples[:, -2].max(), len(grid))
    limit = {names[-2]: grid[:, -2], names[-1]: model.greatest_last_pressure(grid)}
    return [
        *rows_of(dict(zip(names, true[:, None], strict=True)), layer="truth"),
        *rows_of(limit, layer="causal_limit"),
        *rows_of(dict(zip(names, samples.T, strict=True)), layer="sample"),
    ]


def _cumulative_rows(names: tuple[str, ...], errors: np.ndarray, column: str) -> list[Record]:
    shares = np.arange(1, len(errors) + 1) / len(errors)
    ordered = zip(names, np.sort(errors, axis=0).T, strict=True)
    return [
        r for name, each in ordered for r in rows_of({column: each, "share": shares}, pressure=name)
    ]


def _figure_tables(study: StudySettings, fits: Fits) -> dict[str, list[Record]]:
    fit, tables = study.paper_fit, study.curvature.tables
    densities, values = curvatures(tables, fit)
    places = sorted(
        zip(*np.nonzero(np.isfinite(values)), strict=True), key=lambda place: values[place]
    )
    priors = [
        (_prior_title(each), fits[name]["0"]["drawing"])
        for name, each in plan.prior_series(study).values()
    ]
    first = priors[0][1]
    formers = (
        _outline_rows(each, panel=priors[0][0], layer=f"curve_{n}")
        for n, each in enumerate(first["formers"])
    )
    mock, kinked = (
        Recovery.of(fits, f"paper/{name}", fit) for name in ("mock", "phase_transition")
    )
    shown = {
        f"{r:g} km": fits["paper/sweep_five"][line_item(r)]["drawing"]
        for r in study.sweep.shown_radii
    }
    sweeps = [(name, suffix) for name in ("five", "three") for suffix in ("", "_secant")]
    return {
        "figure1": [
            {
                "eos": tables[i],
                "density": densities[j],
                "curvature": values[i, j],
                "share": n / len(places),
            }
            for n, (i, j) in enumerate(places, start=1)
        ],
        "figure2": [row for title, drawing in priors for row in _recovery_rows(drawing, title)],
        "figure3": _stellar_rows(first, priors[0][0]) + [row for rows in formers for row in rows],
        "figure4": _correlation_rows(fits["paper/mock"]["0"], fit),
        "figure5": _recovery_rows(fits["paper/phase_transition"]["0"]["drawing"], _prior_title(fit))
        + rows_of(
            {"density": model_for(fit.model).knots}, panel=_prior_title(fit), layer="fiducial"
        ),
        "figure6": _cumulative_rows(mock.names, 100 * mock.misses, "error_percent"),
        "figure7": [
            row
            for title, drawing in shown.items()
            for row in _stellar_rows(drawing, title)
            + rows_of(drawing["marginal"], panel=title, layer="marginal")
        ],
        "figure8": [
            {
                "polytropes": name,
                "causality": suffix[1:] or fit.model.causality,
                "extra": int(bool(suffix)),
            }
            | row
            for name, suffix in sweeps
            for row in sweep_rows(fits, f"paper/sweep_{name}{suffix}")
        ],
        "error_cdf_sly": _cumulative_rows(mock.names, mock.dex, "error_dex"),
        "error_cdf_phase_transition": _cumulative_rows(kinked.names, kinked.dex, "error_dex"),
    }


def write_paper(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    tables = _figure_tables(study, fits)
    for name, rows in tables.items():
        write_table(folder / f"{name}.csv", rows, _DIGITS)
    claims = assess_claims(study, study.paper_fit, fits, "paper")
    write_table(folder / "claims.csv", map(claim_tables.claim_row, claims), 4)
    write_table(folder / "work" / "claims_readable.csv", map(claim_tables.readable_row, claims))
    write_text(folder / "claims.md", claim_tables.claims_page(claims))
    fits.write_summaries(folder / "fits")
    values = [claim_tables.claim_value(claim) for claim in claims]
    for name in ("mock", "phase_transition"):
        summary = fits[f"paper/{name}"]["0"]["summary"]
        values += [
            row._replace(key=f"{name}.{key}")
            for key, row in summary.items()
            if key.endswith(".true")
        ]
        found = Recovery.of(fits, f"paper/{name}", study.paper_fit)
        for pressure, ratios, errors in zip(
            found.names, found.ratios.T, found.errors.T, strict=True
        ):
            error = np.sqrt(np.square(errors).sum()) / len(errors)
            values.append(Value(f"{name}.{pressure}.mean_ratio_to_true", ratios.mean(), error))
            values.append(Value(f"{name}.{pressure}.mean_miss", abs(ratios - 1).mean(), error))
    for row in tables["figure8"]:
        stem = f"sweep.{row['polytropes']}{'_secant' * row['extra']}.{line_item(row['target'])}"
        for name in ("true", "most_likely", "marginal"):
            values.append(Value(f"{stem}.{name}", row[name], row.get(f"{name}_error", 0.0), "km"))
    return values
