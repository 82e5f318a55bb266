"""Which fits each target needs. The Snakefile imports this, so it stays light."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from eosinfer.eos.names import MODELS, catalogue_names
from eosinfer.errors import InputError
from eosinfer.experiments.series import (
    InjectionData,
    LineData,
    MockData,
    ObservedData,
    Series,
    line_item,
    locate,
)
from eosinfer.settings.base import Settings
from eosinfer.settings.fit import FitSettings
from eosinfer.settings.study import BiasData, StarSample, StudySettings, TwoPolytropes

Planned = Iterator[tuple[Series, list[str]]]
SECANT = {"model": {"causality": "secant"}}
BASELINE = "default"


def _part(settings: Settings, kind: type[Settings]) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in kind.model_fields}


def _numbered(count: int) -> list[str]:
    return [str(number) for number in range(count)]


def _series(study: StudySettings, name: str, data: Any, data_name: str, fit: FitSettings) -> Series:
    paper = name.startswith("paper/")
    return Series(
        name=name, data=data, data_name=data_name, fit=fit, seeds=study.seeds, keeps_chains=paper
    )


def _mock_data(study: StudySettings, **options: Any) -> dict[str, MockData]:
    stars = _part(study.mock, StarSample) | options
    kinked = TwoPolytropes(**_part(study.phase_transition, TwoPolytropes))
    truths: dict[str, str | TwoPolytropes] = {"mock": study.mock.truth, "phase_transition": kinked}
    return {name: MockData(truth=truth, **stars) for name, truth in truths.items()}


def _line_data(study: StudySettings, generator: FitSettings) -> LineData:
    return LineData(generator=generator, **_part(study.sweep, BiasData))


def _three_polytropes(study: StudySettings, fit: FitSettings) -> FitSettings:
    return fit.changed(study.sweep.three_polytropes, "config: sweep.three_polytropes")


def experiments(study: StudySettings, fit: FitSettings, prefix: str) -> Planned:
    """The fits that the paper's claims rest on, under one reading of the paper."""
    counts = {
        "mock": study.mock.realizations,
        "phase_transition": study.phase_transition.realizations,
    }
    for name, data in _mock_data(study).items():
        yield _series(study, f"{prefix}/{name}", data, name, fit), _numbered(counts[name])
    sweep = study.sweep
    for suffix, base, radii in (
        ("", fit, sweep.radii),
        ("_secant", fit.changed(SECANT), sweep.secant_radii),
    ):
        for name, own in (("five", base), ("three", _three_polytropes(study, base))):
            series = _series(
                study, f"{prefix}/sweep_{name}{suffix}", _line_data(study, base), "line", own
            )
            yield series, [line_item(radius) for radius in radii]
    logarithmic = fit.changed({"prior": {"shape": "log-uniform"}})
    series = _series(
        study, f"{prefix}/sweep_log_uniform", _line_data(study, fit), "line", logarithmic
    )
    yield series, [line_item(radius) for radius in sweep.shown_radii]


def _changed_fits(
    base: FitSettings, changes: Mapping[str, Any], key: str
) -> dict[str, FitSettings]:
    listed = {name: each for name, each in changes.items() if each is not None}
    return {name: base.changed(each, f"config: {key}.{name}") for name, each in listed.items()}


def prior_series(study: StudySettings) -> dict[str, tuple[str, FitSettings]]:
    """Each prior of Figure 2 with its series. The study's own prior is realization 0 itself."""
    fits = _changed_fits(study.paper_fit, study.priors, "priors")
    return {
        name: ("paper/mock" if fit == study.paper_fit else f"paper/prior_{name}", fit)
        for name, fit in fits.items()
    }


def paper(study: StudySettings) -> Planned:
    yield from experiments(study, study.paper_fit, "paper")
    for name, fit in prior_series(study).values():
        if name != "paper/mock":
            yield _series(study, name, _mock_data(study)["mock"], "mock", fit), ["0"]


def variants(study: StudySettings) -> dict[str, tuple[str, FitSettings]]:
    """Each reading of the paper with the prefix of its series; the study's own comes first."""
    if study.sensitivity.get(BASELINE) is not None:
        raise InputError(f"config: sensitivity.{BASELINE}: that name is kept for the study itself")
    fits = {BASELINE: study.paper_fit} | _changed_fits(
        study.paper_fit, study.sensitivity, "sensitivity"
    )
    return {
        name: ("paper" if fit == study.paper_fit else f"sensitivity/{name}", fit)
        for name, fit in fits.items()
    }


def sensitivity(study: StudySettings) -> Planned:
    for prefix, fit in dict(variants(study).values()).items():
        yield from experiments(study, fit, prefix)


def calibration(study: StudySettings) -> Planned:
    own = study.calibration
    base = study.own_fit.changed(
        {
            "likelihood": {"mass_range": own.mass_range},
            "sampler": own.sampler.plain(),
            "evidence": False,
        }
    )
    uniform = base.changed({"prior": {"shape": "uniform"}})
    cases: dict[str, tuple[FitSettings, FitSettings, float]] = {
        kind: (base, base.changed({"likelihood": {"kind": kind}}), 1.0) for kind in own.likelihoods
    }
    controls = {
        "understated-errors": (base, base, 1 - own.understatement),
        # Sampling in ln P without the Jacobian turns the prior uniform in P into that in ln P.
        "dropped-jacobian": (uniform, base.changed({"prior": {"shape": "log-uniform"}}), 1.0),
    }
    models = {
        name: base.changed({"model": {"name": name}}) for name, count in own.models.items() if count
    }
    cases |= {name: controls[name] for name in own.controls}
    cases |= {name: (fit, fit, 1.0) for name, fit in models.items()}
    for name, (generator, fit, share) in cases.items():
        data = InjectionData(
            generator=generator, stated_error_share=share, **_part(own, StarSample)
        )
        count = own.models.get(name) or own.injections
        yield _series(study, f"calibration/{name}", data, "injection", fit), _numbered(count)


def radius_bias(study: StudySettings) -> Planned:
    own, data = study.radius_bias, _line_data(study, study.paper_fit)
    realizations = [None, *range(own.realizations)]
    for shape in own.priors:
        fit = study.paper_fit.changed({"prior": {"shape": shape}})
        items = [line_item(radius, number) for radius in own.radii for number in realizations]
        yield _series(study, f"radius_bias/{shape}", data, "line", fit), items


def forecast(study: StudySettings) -> Planned:
    own = study.forecast
    keys = ("truth", "stars", "radius_error", "mass_error", "mass_range", "inertia_error")
    axes = (
        own.truths,
        own.stars,
        own.radius_errors,
        own.mass_errors,
        own.mass_ranges,
        own.inertia_errors,
    )
    for values in itertools.product(*map(dict.fromkeys, axes)):
        data = MockData.parse(dict(zip(keys, values, strict=True), purpose="forecast"))
        yield (
            _series(study, f"forecast/{cell_name(data)}", data, "forecast", study.own_fit),
            _numbered(own.realizations),
        )


def cell_name(data: MockData) -> str:
    truth = "".join(letter if letter.isalnum() else "-" for letter in str(data.truth))
    inertia = "" if data.inertia_error is None else f"_I{data.inertia_error:g}"
    errors = f"R{data.radius_error:g}_M{data.mass_error:g}"
    return f"{truth}_N{data.stars}_{errors}_{data.mass_range[0]:g}-{data.mass_range[1]:g}{inertia}"


def _data_sets(study: StudySettings) -> dict[str, tuple[ObservedData, FitSettings]]:
    return {
        name: (
            ObservedData(file=each.file),
            study.own_fit.changed(each.fit, f"config: observed.{name}.fit"),
        )
        for name, each in study.observed.items()
        if each is not None
    }


def observed(study: StudySettings) -> Planned:
    for name, (data, fit) in _data_sets(study).items():
        yield _series(study, f"observed/{name}", data, name, fit), ["0"]


def models(study: StudySettings) -> Planned:
    data, base = _data_sets(study)[study.models.data_set]
    for name in study.models.names:
        fit = base.changed({"model": {"name": name}, "evidence": True})
        yield _series(study, f"models/{name}", data, "observed", fit), ["0"]
    five = study.paper_fit.changed({"evidence": True})
    for truth, mock in _mock_data(study, purpose="evidence").items():
        for name, fit in (("five", five), ("three", _three_polytropes(study, five))):
            yield (
                _series(study, f"models/{truth}_{name}", mock, truth, fit),
                _numbered(study.models.realizations),
            )


_PAPER_KEYS = ("seeds", "paper_fit", "curvature", "mock", "phase_transition", "sweep")
# Each target's fits, and the sections of the config that its results depend on.
TARGETS: dict[str, tuple[Callable[[StudySettings], Planned], tuple[str, ...]]] = {
    "paper": (paper, (*_PAPER_KEYS, "priors")),
    "sensitivity": (sensitivity, (*_PAPER_KEYS, "sensitivity")),
    "calibration": (calibration, ("seeds", "own_fit", "calibration")),
    "radius_bias": (radius_bias, ("seeds", "paper_fit", "sweep", "radius_bias")),
    "forecast": (forecast, ("seeds", "own_fit", "forecast")),
    "observed": (observed, ("seeds", "own_fit", "observed")),
    "models": (
        models,
        (
            "seeds",
            "own_fit",
            "paper_fit",
            "mock",
            "phase_transition",
            "sweep",
            "observed",
            "models",
        ),
    ),
}


def sections_of(study: StudySettings, target: str) -> dict[str, Any]:
    return study.model_dump(mode="json", include=set(TARGETS[target][1]))


def check_names(study: StudySettings) -> None:
    """Refuse an EoS, a model or a file that is not there, before any job starts."""
    tables = {
        "mock.truth": [study.mock.truth],
        "curvature.tables": study.curvature.tables,
        "forecast.truths": study.forecast.truths,
        "paper_fit.model.crust": [study.paper_fit.model.crust],
        "own_fit.model.crust": [study.own_fit.model.crust],
    }
    for key, names in tables.items():
        for name in names:
            if name.upper() not in catalogue_names() and not locate(name).exists():
                raise InputError(f"config: {key}: {name!r} is neither a file nor in the catalogue")
    chosen = {
        "models.names": study.models.names,
        "calibration.models": tuple(study.calibration.models),
    }
    for key, names in (chosen | {"own_fit.model.name": (study.own_fit.model.name,)}).items():
        for name in set(names) - set(MODELS):
            raise InputError(
                f"config: {key}: unknown model {name!r}; choose from {', '.join(MODELS)}"
            )
    for name, (data, _) in _data_sets(study).items():
        if not locate(data.file).is_file():
            raise InputError(f"config: observed.{name}.file: there is no file {data.file!r}")
