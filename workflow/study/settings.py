"""The settings of the study. Their values, and what each means, are in config.yaml."""

import itertools
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import AfterValidator, Field, TypeAdapter, model_validator

from eosinfer.errors import InputError
from eosinfer.models import MODELS
from eosinfer.settings.base import MassRange, Positive, Settings
from eosinfer.settings.fit import (
    FitSettings,
    LikelihoodKind,
    PriorShape,
    SamplerSettings,
    log_even_densities,
)
from eosinfer.units import PAPER_DENSITIES
from study.digests import locate, named_files
from study.mocks.designs import (
    InjectionData,
    LineData,
    LineSample,
    MergerData,
    MergerSample,
    MockData,
    Seeds,
    StarCount,
    StarSample,
    TruePopulation,
    TwoPolytropes,
)
from study.published import CASES

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$")]  # goes into paths
Changes = dict[str, Any]
"""Part of a fit's settings, laid over the rest."""
Realizations = Annotated[int, Field(ge=1, le=100_000)]
Radius = Annotated[float, Field(ge=8, le=16)]
Radii = Annotated[tuple[Radius, ...], Field(min_length=1)]
BASELINE = "default"


def _known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(f"unknown model; choose from {', '.join(MODELS)}")
    return name


ModelName = Annotated[str, AfterValidator(_known_model)]


def _part(settings: Settings, kind: type[Settings]) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in kind.model_fields}


def _as_folder(name: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in name)


class Curvature(Settings):
    tables: Annotated[tuple[str, ...], Field(min_length=1)]


class Mock(StarSample):
    truth: str
    realizations: Realizations


class PhaseTransition(TwoPolytropes):
    realizations: Realizations


class Sweep(LineSample):
    radii: Radii
    shown_radii: tuple[Radius, Radius]
    secant_radii: tuple[Radius, ...]
    three_polytropes: Changes
    effective_samples: Annotated[int, Field(ge=100, le=1_000_000)]

    @model_validator(mode="after")
    def _shown_are_fitted(self) -> Self:
        if not set(self.shown_radii) <= set(self.radii):
            raise ValueError("shown_radii must be among the radii")
        return self


class Calibration(StarSample):
    injections: Realizations
    likelihoods: Annotated[tuple[LikelihoodKind, ...], Field(min_length=1)]
    controls: tuple[Literal["understated-errors", "dropped-jacobian"], ...]
    understatement: Annotated[float, Field(gt=0, lt=1)]
    control_injections: Realizations
    models: dict[ModelName, Realizations | Literal["same"] | None]
    significance: Annotated[float, Field(ge=0.001, le=0.2)]
    sampler: SamplerSettings


class Robustness(Settings):
    tables: Annotated[tuple[Name, ...], Field(min_length=1)]
    designs: dict[Name, StarSample | None]
    realizations: Realizations
    populations: Annotated[tuple[TruePopulation, ...], Field(min_length=1)]
    stars: Annotated[tuple[StarCount, ...], Field(min_length=1)]
    mass_error: Positive
    radius_error: Positive
    injections: Realizations
    sampler: Changes

    def chosen_designs(self) -> list[str]:
        return [name for name, design in self.designs.items() if design]

    @model_validator(mode="after")
    def _has_a_design(self) -> Self:
        if not self.chosen_designs():
            raise ValueError("designs: needs at least one")
        return self


class RadiusBias(Settings):
    priors: Annotated[tuple[PriorShape, ...], Field(min_length=1)]
    radii: Radii
    realizations: Realizations


class Forecast(Settings):
    truths: Annotated[tuple[str, ...], Field(min_length=1)]
    stars: Annotated[tuple[StarCount, ...], Field(min_length=1)]
    radius_errors: Annotated[tuple[Positive, ...], Field(min_length=1)]
    mass_errors: Annotated[tuple[Positive, ...], Field(min_length=1)]
    mass_ranges: Annotated[tuple[MassRange, ...], Field(min_length=1)]
    inertia_errors: Annotated[tuple[Positive | None, ...], Field(min_length=1)]
    realizations: Realizations
    sampler: Changes

    def cells(self) -> dict[str, MockData]:
        """Every combination, by a name that can be a folder's."""
        keys = ("truth", "stars", "radius_error", "mass_error", "mass_range", "inertia_error")
        axes = (getattr(self, key if key == "stars" else f"{key}s") for key in keys)
        found = {}
        for values in itertools.product(*axes):
            data = MockData.parse(dict(zip(keys, values, strict=True)))
            truth = _as_folder(str(data.truth))
            inertia = "" if data.inertia_error is None else f"_I{data.inertia_error:g}"
            errors, (low, high) = f"R{data.radius_error:g}_M{data.mass_error:g}", data.mass_range
            found[f"{truth}_N{data.stars}_{errors}_{low:g}-{high:g}{inertia}"] = data
        return found


class MergerForecast(MergerSample):
    truths: Annotated[tuple[str, ...], Field(min_length=1)]
    mergers: Annotated[tuple[StarCount, ...], Field(min_length=1)]
    realizations: Realizations

    def cells(self) -> dict[str, MergerData]:
        shared = _part(self, MergerSample)
        return {
            f"{_as_folder(truth)}_N{count}": MergerData(truth=truth, mergers=count, **shared)
            for truth, count in itertools.product(self.truths, self.mergers)
        }


class Reproductions(Settings):
    file: str
    cases: Annotated[tuple[str, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _are_known(self) -> Self:
        if not set(self.cases) <= CASES.keys():
            raise ValueError(f"cases: choose from {', '.join(CASES)}")
        return self


class DataSet(Settings):
    file: str
    fit: Changes = Field(default_factory=dict)


class Models(Settings):
    names: Annotated[tuple[ModelName, ...], Field(min_length=1)]
    data_set: Name
    realizations: Realizations


class StudySettings(Settings):
    seeds: Seeds
    fits_per_job: Literal["auto"] | Annotated[int, Field(ge=1, le=10_000)]
    paper_fit: FitSettings
    curvature: Curvature
    mock: Mock
    priors: dict[Name, Changes | None]
    phase_transition: PhaseTransition
    sweep: Sweep
    sensitivity: dict[Name, Changes | None]
    realizations_factor: Annotated[int, Field(ge=1, le=1000)]
    own_fit: FitSettings
    calibration: Calibration
    robustness: Robustness
    radius_bias: RadiusBias
    forecast: Forecast
    merger_forecast: MergerForecast
    reproductions: Reproductions
    observed: dict[Name, DataSet | None]
    models: Models

    @classmethod
    def from_sections(cls, sections: dict[str, Any]) -> Self:
        """Only these sections, so that a step cannot use one that does not rerun it."""
        types = get_type_hints(cls, include_extras=True)
        typed = {
            key: TypeAdapter(types[key]).validate_python(each) for key, each in sections.items()
        }
        return cls.model_construct(**typed)

    def sections(self, *names: str) -> dict[str, Any]:
        return self.model_dump(mode="json", include={"seeds", *names})

    def _changed_fits(self, section: str) -> dict[str, FitSettings]:
        listed = ((name, x) for name, x in getattr(self, section).items() if x is not None)
        return {x: self.paper_fit.changed(each, f"config: {section}.{x}") for x, each in listed}

    def readings(self) -> dict[str, tuple[str, FitSettings]]:
        """Each reading of the paper with the folder of its fits; the study's own comes first."""
        fits = {BASELINE: self.paper_fit} | self._changed_fits("sensitivity")
        return {
            name: ("paper" if fit == self.paper_fit else f"sensitivity/{name}", fit)
            for name, fit in fits.items()
        }

    def text_allows(self, fit: FitSettings) -> bool:
        """Whether this is the study's fit, but for what the paper states in two ways."""
        own = self.paper_fit.model
        stated = (own.densities, PAPER_DENSITIES, log_even_densities(len(PAPER_DENSITIES)))
        back = fit.changed({"model": {"densities": own.densities, "causality": own.causality}})
        return back == self.paper_fit and fit.model.densities in stated

    def prior_rows(self) -> dict[str, tuple[str, FitSettings]]:
        """Each row of Figure 2 with its series. The study's own prior is realization 0 itself."""
        return {
            name: ("paper/mock" if fit == self.paper_fit else f"paper/prior_{name}", fit)
            for name, fit in self._changed_fits("priors").items()
        }

    def mock_data(self, experiment: str) -> MockData:
        """Of `mock` or of `phase_transition`, which differ in their truth alone."""
        kinked = TwoPolytropes(**_part(self.phase_transition, TwoPolytropes))
        truth = self.mock.truth if experiment == "mock" else kinked
        return MockData(truth=truth, **_part(self.mock, StarSample))

    def line_data(self, generator: FitSettings) -> LineData:
        return LineData(generator=generator, **_part(self.sweep, LineSample))

    def with_polytropes(self, count: str, fit: FitSettings) -> FitSettings:
        changes = self.sweep.three_polytropes if count == "three" else {}
        return fit.changed(changes, "config: sweep.three_polytropes")

    def data_sets(self) -> dict[str, tuple[str, FitSettings]]:
        """The file and the settings of each."""
        return {
            name: (each.file, self.own_fit.changed(each.fit, f"config: observed.{name}.fit"))
            for name, each in self.observed.items()
            if each is not None
        }

    def calibration_cases(self) -> dict[str, tuple[InjectionData, FitSettings, int]]:
        """What is injected, how it is fitted, and how often."""
        own = self.calibration
        base = self.own_fit.changed({"sampler": own.sampler.plain(), "evidence": False})
        flat = base.changed({"likelihood": {"population": "flat", "mass_range": own.mass_range}})
        fitted = base.likelihood.fits_population
        base = (
            base.changed({"likelihood": {"mass_range": base.likelihood.masses}}) if fitted else flat
        )

        def case(
            generator: FitSettings, fit: FitSettings, count: int, share: float = 1.0
        ) -> tuple[InjectionData, FitSettings, int]:
            masses = "prior" if generator.likelihood.fits_population else "range"
            values = {"generator": generator, "population": masses, "stated_error_share": share}
            return InjectionData.parse(values | _part(own, StarSample)), fit, count

        uniform, in_log = (
            flat.changed({"prior": {"shape": x}}) for x in ("uniform", "log-uniform")
        )
        offered = {
            "marginal": case(
                base, base.changed({"likelihood": {"kind": "marginal"}}), own.injections
            ),
            "profile": case(
                flat, flat.changed({"likelihood": {"kind": "profile"}}), own.injections
            ),
            "understated-errors": case(flat, flat, own.control_injections, 1 - own.understatement),
            # Sampling in ln P without the Jacobian turns the prior uniform in P into that in ln P.
            "dropped-jacobian": case(uniform, in_log, own.control_injections),
        }
        cases: dict[str, Any] = {name: offered[name] for name in (*own.likelihoods, *own.controls)}
        for name, count in own.models.items():
            if count:
                fit = base.changed({"model": {"name": name}})
                cases[name] = case(fit, fit, own.injections if count == "same" else count)
        return cases

    def robustness_methods(self) -> dict[str, FitSettings]:
        changes = {"sampler": self.robustness.sampler, "evidence": False}
        methods = {"default": self.own_fit, "paper": self.paper_fit}
        return {name: fit.changed(changes, "config: robustness") for name, fit in methods.items()}

    def forecast_fit(self) -> FitSettings:
        return self.own_fit.changed({"sampler": self.forecast.sampler}, "config: forecast")

    def population_cases(self) -> dict[str, InjectionData]:
        own = self.robustness
        shared = {"generator": self.own_fit, "mass_range": self.own_fit.likelihood.masses}
        shared |= {"mass_error": own.mass_error, "radius_error": own.radius_error}
        return {
            f"{name}_{count}": InjectionData.parse(shared | {"population": name, "stars": count})
            for count, name in itertools.product(own.stars, own.populations)
        }

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.own_fit.model.name not in MODELS:
            raise ValueError(f"own_fit.model.name: choose from {', '.join(MODELS)}")
        if self.sensitivity.get(BASELINE) is not None:
            raise ValueError(f"sensitivity.{BASELINE}: that name is kept for the study itself")
        if not any(changes is not None for changes in self.priors.values()):
            raise ValueError("priors: Figure 2 needs at least one")
        if self.paper_fit.model.name != "polytropes":
            raise ValueError(
                "paper_fit.model.name: the paper's study is of polytropes; see `own_fit`"
            )
        if len(self.paper_fit.model.densities or range(5)) < 2:
            raise ValueError("paper_fit.model.densities: the paper's study needs at least two")
        return self


def _with_nulls(item: Any) -> Any:
    """Nested values of --config arrive as text. pydantic reads the numbers, but not null."""
    if isinstance(item, Mapping):
        return {key: _with_nulls(each) for key, each in item.items()}
    if isinstance(item, list):
        return [_with_nulls(each) for each in item]
    return None if item == "null" else item


def read_config(config: Mapping[str, Any]) -> StudySettings:
    """Refuses a setting that cannot be, or a file that is not there, before any job starts."""
    study = StudySettings.parse(_with_nulls(config), "config")
    for key, name in named_files(study.plain()):
        if not locate(name).exists():
            raise InputError(f"config: {key}: {name!r} is neither a file nor in the catalogue")
    for name, (_, fit) in (*study.readings().items(), *study.prior_rows().items()):
        if fit.likelihood.fits_population:
            key = "paper_fit" if fit == study.paper_fit else name
            raise InputError(f"config: {key}: the paper's study needs likelihood.population: flat")
    study.data_sets(), study.robustness_methods(), study.forecast_fit()
    study.with_polytropes("three", study.paper_fit)
    return study
