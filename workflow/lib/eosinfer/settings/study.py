"""The settings of the study. Their values, and what each means, are in config.yaml."""

from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import Field, TypeAdapter, model_validator

from eosinfer.settings.base import Mass, MassRange, Positive, Settings
from eosinfer.settings.fit import Density, FitSettings, LikelihoodKind, PriorShape, SamplerSettings

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$")]  # goes into paths
Changes = dict[str, Any]
"""Part of a fit's settings, laid over the rest."""
Realizations = Annotated[int, Field(ge=1, le=100_000)]
StarCount = Annotated[int, Field(ge=1, le=5000)]
Radius = Annotated[float, Field(ge=8, le=16)]
Radii = Annotated[tuple[Radius, ...], Field(min_length=1)]
Seed = Annotated[int, Field(ge=0)]


class Seeds(Settings):
    data: Seed
    sampler: Seed


class StarSample(Settings):
    stars: StarCount
    mass_range: MassRange
    mass_error: Positive
    radius_error: Positive


class Curvature(Settings):
    tables: Annotated[tuple[str, ...], Field(min_length=1)]


class Mock(StarSample):
    truth: str
    realizations: Realizations


class TwoPolytropes(Settings):
    gammas: tuple[Annotated[float, Field(ge=0, le=8)], Annotated[float, Field(gt=0, le=8)]]
    break_density: Annotated[Density, Field(le=7)]


class PhaseTransition(TwoPolytropes):
    realizations: Realizations


class BiasData(StarSample):
    line_mass_error: Positive
    line_radius_error: Positive
    averaged_masses: Annotated[tuple[Annotated[Mass, Field(ge=0.5)], ...], Field(min_length=1)]


class Sweep(BiasData):
    radii: Radii
    shown_radii: tuple[Radius, Radius]
    secant_radii: tuple[Radius, ...]
    three_polytropes: Changes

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
    models: dict[str, Realizations | None]
    significance: Annotated[float, Field(ge=0.001, le=0.2)]
    sampler: SamplerSettings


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


class DataSet(Settings):
    file: str
    fit: Changes = Field(default_factory=dict)


class Models(Settings):
    names: Annotated[tuple[str, ...], Field(min_length=1)]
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
    own_fit: FitSettings
    calibration: Calibration
    radius_bias: RadiusBias
    forecast: Forecast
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

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.observed.get(self.models.data_set) is None:
            raise ValueError(f"models.data_set: {self.models.data_set!r} is not under `observed`")
        if not any(changes is not None for changes in self.priors.values()):
            raise ValueError("priors: Figure 2 needs at least one")
        if self.paper_fit.model.name != "polytropes":
            raise ValueError(
                "paper_fit.model.name: the paper's study is of polytropes; see `own_fit`"
            )
        if len(self.paper_fit.model.densities or range(5)) < 2:
            raise ValueError("paper_fit.model.densities: the paper's study needs at least two")
        return self
