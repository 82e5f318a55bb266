"""The settings of one fit. The defaults are those for a user's own data."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from eosinfer.errors import InputError
from eosinfer.settings.base import MassRange, Positive, Settings, rising
from eosinfer.units import PAPER_DENSITIES

MAX_SEGMENTS = 24
Density = Annotated[float, Field(gt=1, le=30)]
Densities = Annotated[
    tuple[Density, ...], Field(min_length=1, max_length=MAX_SEGMENTS), AfterValidator(rising)
]
LikelihoodKind = Literal["marginal", "profile"]
PriorShape = Literal["log-uniform", "uniform", "flat-radius"]


def log_even_densities(segments: int) -> tuple[float, ...]:
    """Densities that divide 1 to 7.4 ρ_sat evenly in the logarithm."""
    if not 1 <= segments <= MAX_SEGMENTS:
        raise InputError(f"segments: must be from 1 to {MAX_SEGMENTS} (got {segments})")
    return tuple(PAPER_DENSITIES[-1] ** ((index + 1) / segments) for index in range(segments))


def _named_densities(value: Any) -> Any:
    names = {"printed": PAPER_DENSITIES, "log-even": log_even_densities(len(PAPER_DENSITIES))}
    if isinstance(value, str) and value not in names:
        raise ValueError("must be 'printed', 'log-even' or a list")
    return names[value] if isinstance(value, str) else value


def _off_is_none(value: Any) -> Any:
    # YAML reads a bare `off` as False.
    return None if value is False or str(value).lower() in ("off", "none", "null") else value


def _as_ranges(given: Any) -> Any:
    """From {name: [low, high]}, or {name: value}. YAML leaves 1/3 as text."""
    if not isinstance(given, Mapping):
        return given
    ranges = []
    for name, ends in sorted(given.items()):
        try:
            low, high = ends if isinstance(ends, list | tuple) else (ends, ends)
            ranges.append((name, float(Fraction(str(low))), float(Fraction(str(high)))))
        except ValueError, ZeroDivisionError:
            raise ValueError(f"{name} must be a number, or [low, high]") from None
    return ranges


def _none_falls(ranges: Any) -> Any:
    for name in (name for name, low, high in ranges if low > high):
        raise ValueError(f"the range of {name} must rise")
    return ranges


Ranges = Annotated[
    tuple[tuple[str, float, float], ...], BeforeValidator(_as_ranges), AfterValidator(_none_falls)
]
OF_SOME_MODELS = ("bounds", "extension", "modes")


class ModelSettings(Settings):
    name: str = "polytropes"
    densities: Annotated[Densities | None, BeforeValidator(_named_densities)] = None
    crust: str | None = "SLY"
    max_central_density: Density = 12.0
    causality: Literal["local", "secant"] = "local"
    free_saturation_pressure: bool = True
    bounds: Ranges | None = None
    extension: bool | None = None
    modes: Annotated[int, Field(ge=4, le=64)] | None = None

    @model_validator(mode="after")
    def _reaches_last_density(self) -> Self:
        if self.max_central_density < (self.densities or PAPER_DENSITIES)[-1]:
            raise ValueError("max_central_density lies under the last of the densities")
        return self


class PriorSettings(Settings):
    shape: PriorShape = "flat-radius"
    regularizer: Annotated[Positive | None, BeforeValidator(_off_is_none)] = 8.0
    pressure_floors: tuple[tuple[Annotated[float, Field(gt=0, le=7.4)], Positive], ...] = ()
    min_max_mass: Annotated[float, Field(ge=0, le=3)] = 1.97
    flat_radius_range: Annotated[tuple[Positive, Positive], AfterValidator(rising)] | None = None
    """Unless it is given, the model's `radius_range`."""

    @property
    def flat_radii(self) -> tuple[float, float] | tuple[()]:
        """The ends of the range, where there is one."""
        return (self.shape == "flat-radius" and self.flat_radius_range) or ()


USUAL_MASSES = (0.5, 3.2)


class LikelihoodSettings(Settings):
    kind: LikelihoodKind = "marginal"
    population: Literal["fitted", "flat"] = "fitted"
    mass_range: MassRange | None = None
    """Unless it is given, the usual one, widened where the data need that."""
    normalise_to_max_mass: bool = False
    """Implies a population that is not fitted."""

    @property
    def masses(self) -> tuple[float, float]:
        return self.mass_range or USUAL_MASSES

    @property
    def fits_population(self) -> bool:
        fixed = self.kind == "profile" or self.normalise_to_max_mass
        return self.population == "fitted" and not fixed


# A name for `sampler.name`, and the function that walks from one set of walkers to the next.
SAMPLERS = {
    "mixture": "eosinfer.inference.walking:walk",
    "emcee": "eosinfer.inference.ensemble:walk",
}


def _known_sampler(name: str) -> str:
    if name not in SAMPLERS:
        raise ValueError(f"must be {' or '.join(SAMPLERS)}")
    return name


class SamplerSettings(Settings):
    name: Annotated[str, AfterValidator(_known_sampler)] = "mixture"
    walkers: Annotated[int, Field(ge=16, le=1024, multiple_of=2)] = 64
    autocorrelation_times: Annotated[float, Field(ge=10)] = 50.0
    effective_samples: Annotated[int, Field(ge=100, le=1_000_000)] = 2000
    max_steps: Annotated[int, Field(ge=10, le=1_000_000)] = 40_000
    optimiser_starts: Annotated[int, Field(ge=2, le=64)] = 6
    effective_eos: Annotated[float, Field(ge=0)] = 50.0
    """The least effective size of an EoS set under the posterior."""


class FitSettings(Settings):
    """All the settings of a fit. `fit` takes them as a dict too.

    Parameters
    ----------
    model : dict
        `name`, and the parameters of `Model`.
    prior : dict
        `shape` (flat-radius, log-uniform or uniform), `flat_radius_range` in km, `regularizer` (λ
        or None), `min_max_mass` in Msun, and `pressure_floors` as pairs of ρ_sat and MeV/fm³.
    likelihood : dict
        `kind` (marginal or profile), `population` (fitted or flat), `mass_range` in Msun, and
        `normalise_to_max_mass`.
    sampler : dict
        `name` (mixture or emcee), `walkers`, `effective_samples`, `autocorrelation_times`,
        `max_steps`, `optimiser_starts`, and for a set `effective_eos`.
    most_likely : str
        likelihood or posterior: what the most likely EoS maximises.
    evidence : bool
        Whether to compute ln Z.

    Examples
    --------
    >>> eosinfer.FitSettings(prior={"min_max_mass": 2.0}).prior.shape
    'flat-radius'
    """

    model: ModelSettings = Field(default_factory=ModelSettings)
    prior: PriorSettings = Field(default_factory=PriorSettings)
    likelihood: LikelihoodSettings = Field(default_factory=LikelihoodSettings)
    sampler: SamplerSettings = Field(default_factory=SamplerSettings)
    most_likely: Literal["likelihood", "posterior"] = "likelihood"
    evidence: bool = False


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "model": {"free_saturation_pressure": False},
        "prior": {
            "shape": "uniform",
            "pressure_floors": [[1.4, 3.60], [2.2, 11.70]],
            "flat_radius_range": [10.5, 14.2],
        },
        "likelihood": {"kind": "profile", "population": "flat"},
        "most_likely": "posterior",
        "sampler": {"name": "emcee"},
    },
}


def preset_settings(name: str) -> FitSettings:
    if name.lower() not in PRESETS:
        raise InputError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
    return FitSettings.parse(PRESETS[name.lower()])
