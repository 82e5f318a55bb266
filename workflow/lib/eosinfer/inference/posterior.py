"""Prior times likelihood (eqs. 7–14), for a batch of points of the unit cube."""

import contextlib
import copy
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.cores import Crew, crew
from eosinfer.eos.rows import DENSITY
from eosinfer.errors import InputError
from eosinfer.gaussians import normal_cdf
from eosinfer.inference.radius_prior import RadiusWeight, flat_radius_weight, remembered
from eosinfer.inference.space import Space
from eosinfer.models.model import Model
from eosinfer.observations.candidates import Candidates, lightest_mass
from eosinfer.observations.collection import Observations
from eosinfer.observations.identity import PROBES
from eosinfer.observations.likelihood import Likelihood, Measurement
from eosinfer.observations.mass_range import with_mass_range
from eosinfer.observations.population import Population
from eosinfer.observations.two_peaks import TwoPeaks
from eosinfer.settings.fit import FitSettings, LikelihoodSettings
from eosinfer.structure.curves import BATCH_SIZE, resolution_for
from eosinfer.units import CANONICAL_MASS

_LEAST_SHARE, _MOST_CORES = 32, 16  # points for a core; a batch has no work for more cores
_STEEPNESS = 100.0  # ln of the fall outside a hard limit, per unit of its overshoot


@dataclass(frozen=True)
class Evaluation:
    """Logarithms for each point; −inf where the prior or the data rule it out."""

    parameters: Floats
    jacobian: Floats
    prior: Floats
    likelihood: Floats
    theory: Floats
    """The part of the prior that comes from observations."""

    @property
    def posterior(self) -> Floats:
        """The density in the parameters."""
        return self.prior + self.likelihood

    @property
    def in_cube(self) -> Floats:
        """The density in the unit cube."""
        return self.prior + self.likelihood + self.jacobian


def _is_ours(part: object) -> bool:
    return type(part).__module__.startswith("eosinfer.")


def to_cube(scores: Floats) -> Floats:
    """Samplers move in standard normal scores, where the cube has no walls."""
    points = np.empty(scores.shape)
    normal_cdf(np.ascontiguousarray(scores), points)
    return points


class Posterior:
    def __init__(
        self,
        model: Model,
        observations: Observations,
        settings: FitSettings,
        population: Population | None = None,
    ) -> None:
        if population and settings.likelihood.kind == "profile":
            raise InputError("a population needs the marginal likelihood, not the profile")
        radii = settings.prior.flat_radius_range or model.radius_range
        settings = settings.changed({"prior": {"flat_radius_range": radii}})
        self.model, self._stated, self._own_population = model, settings, population
        self._floors = np.reshape(settings.prior.pressure_floors, (-1, 2))
        self._crew: Crew | None = None
        self._radius_weight: RadiusWeight | None = None
        self._take(observations)
        if settings.prior.shape == "flat-radius":
            self._radius_weight = _flat_radius(model, settings, radii)

    def _take(self, observations: Observations) -> None:
        for part in (x for x in observations.parts if x.needs_crust and self.model.is_self_bound):
            raise InputError(
                f"{part.names[0]} is about nucleons, and {self.model.name} is self-bound matter"
            )
        likelihood = with_mass_range(self._stated.likelihood, observations)
        self.settings = self._stated.model_copy(update={"likelihood": likelihood})
        self.observations, self.population = observations, self._own_population or Population()
        self.data, self._theory = (observations.with_role(role) for role in ("data", "prior"))
        self._tides = False  # until a likelihood has asked for them
        self.space = Space(self.model, self.population, observations.parts)
        if not self._own_population and likelihood.fits_population and self._weighs_masses():
            self.population = TwoPeaks()
            self.space = Space(self.model, self.population, observations.parts)

    def _weighs_masses(self) -> bool:
        """Whether a likelihood asks for p(M). A user's function shows that only by running."""
        if any(part.mass_points() for part in self.observations.parts):
            return True
        functions = Observations(
            x for x in self.observations.parts if not isinstance(x, Measurement)
        )
        if not functions or len(stars := self.probe()) == 0:
            return bool(functions)
        functions.log_likelihoods(stars)
        return "weighting" in vars(stars)

    def given(self, observations: Observations) -> Posterior:
        """For other observations, without working out the prior again."""
        other = copy.copy(self)
        other._take(observations)
        return other

    def of_model(self, model: Model) -> Posterior:
        """For a model that has the same prior, but maps the cube onto it in another way."""
        other = copy.copy(self)
        other.model, other.space = model, Space(model, self.population, self.observations.parts)
        return other

    def without_data(self) -> Posterior:
        """The prior, in the same space."""
        prior = copy.copy(self)
        prior.data, prior._tides = Observations([]), False
        return prior

    def prior_alone(self) -> Posterior:
        """The prior, without the default population unless a part of it needs that."""
        prior, parts = self.without_data(), self._theory.parts
        if self.splits and all(isinstance(x, Measurement) and not x.mass_points() for x in parts):
            prior.population = Population()
            prior.space = Space(self.model, prior.population, self.observations.parts)
        return prior

    def with_settings(self, changes: Mapping[str, Any]) -> Posterior:
        """For changes that leave the prior as it is."""
        other = copy.copy(self)
        other._stated = self._stated.changed(changes)
        return other.given(self.observations)

    def without_theory(self) -> Posterior:
        bare = self.without_data()
        bare._theory = Observations([])
        return bare

    @property
    def has_own_population(self) -> bool:
        return self._own_population is not None

    @property
    def dimensions(self) -> int:
        return len(self.space.names)

    @property
    def splits(self) -> tuple[int, ...]:
        """The default population's parameters come last, and say little about the EoS."""
        own = isinstance(self.population, TwoPeaks)
        return (self.dimensions - len(self.population.parameters),) * own

    def candidates(
        self, values: Floats, settings: LikelihoodSettings | None = None, tides: bool = False
    ) -> Candidates:
        """An EoS under a floor, outside a band of theory or that ends too soon gets no stars."""
        settings = settings or self.settings.likelihood
        rows = self.model.rows(self.space.of_model(values), resolution_for(lightest_mass(settings)))
        allowed = rows.last()[:, DENSITY] >= 0.999 * self.model.causal_up_to
        allowed &= (rows.at_density(self._floors[:, 0]) >= self._floors[:, 1]).all(axis=1)
        for part in (x for x in self._theory.parts if x.is_hard_limit):
            allowed &= part.overshoot(rows) == 0
        rows.counts[~allowed] = 0
        named = self.space.by_name(values)
        return Candidates(rows, settings, named, self.population, tides, derive=self.space.derived)

    def batches(
        self, values: Floats, settings: LikelihoodSettings | None = None, tides: bool = False
    ) -> Iterator[Candidates]:
        for first in range(0, len(values), BATCH_SIZE):
            yield self.candidates(
                values[first : first + BATCH_SIZE], settings, tides or self._tides
            )

    def __copy__(self) -> Posterior:
        """The crew works on the original."""
        other = object.__new__(Posterior)
        vars(other).update(vars(self), _crew=None)
        return other

    @contextlib.contextmanager
    def on_all_cores(self) -> Iterator[Posterior]:
        """With the same values. A user's code may not survive a fork, so it gets one core."""
        parts, other = (*self.data.parts, *self._theory.parts), copy.copy(self)
        ours = all(map(_is_ours, (self.model, *parts))) and not self._own_population
        if ours := ours and all(isinstance(part, Measurement) for part in parts):
            # A trial loads the kernels once for all, and settles whether tides are needed.
            trial = self.space.from_unit(np.random.default_rng(0).random((32, self.dimensions)))
            stars = self.candidates(trial[0])
            stars.curves()
            Observations(parts).log_likelihoods(stars)
            other._tides = stars.tides
        with crew(copy.copy(other).evaluate, _MOST_CORES if ours else 1) as other._crew:
            yield other

    def evaluate(self, points: Floats) -> Evaluation:
        if not (self._crew and (count := min(len(self._crew), len(points) // _LEAST_SHARE)) > 1):
            return self.at(*self.space.from_unit(points))
        parts = self._crew.map(np.array_split(points, count))
        return Evaluation(
            *map(np.concatenate, zip(*(vars(x).values() for x in parts), strict=True))
        )

    def at(self, values: Floats, jacobian: Floats) -> Evaluation:
        own = self.space.log_prior(values, self.settings.prior)
        prior, likelihood, theory = np.full((3, len(values)), -np.inf)
        allowed: Ints = np.flatnonzero(own > -np.inf)
        # An EoS past a hard limit gets no stars, so those that have stars are within them all.
        soft = Observations(x for x in self._theory.parts if not x.is_hard_limit)
        for index, stars in enumerate(self.batches(values[allowed])):
            kept = np.flatnonzero(stars.curves().max_mass >= self.settings.prior.min_max_mass)
            if len(kept):
                chosen = allowed[index * BATCH_SIZE + kept]
                stars = stars.take(kept) if len(kept) < len(stars) else stars
                theory[chosen] = soft.log_likelihoods(stars).sum(axis=1)
                prior[chosen] = own[chosen] + theory[chosen] + self._log_prior_of(stars)
                likelihood[chosen] = self.data.log_likelihoods(stars).sum(axis=1)
                self._tides |= stars.tides
        return Evaluation(values, jacobian, prior, likelihood, theory)

    def merit(self, points: Floats) -> Floats:
        """What the most likely EoS maximises.

        For `likelihood` that leaves out the prior's shape and the population's prior. A factor
        such as 1/ΠP would drive each pressure that the data do not reach down to the one before.
        """
        found = self.evaluate(points)
        if self.settings.most_likely == "posterior":
            return found.posterior
        values, plain = (
            found.parameters,
            self.settings.prior.model_copy(update={"shape": "uniform"}),
        )
        own = self.space.log_prior(values, plain, but=self.population.parameters)
        return np.where(found.prior > -np.inf, own + found.theory + found.likelihood, -np.inf)

    def log_ratio(self, scores: Floats) -> Floats:
        """ln of the posterior density over the standard normal one, at these scores."""
        return self.evaluate(to_cube(scores)).in_cube

    def approach(self) -> Approach | None:
        limits = [part for part in (*self.data.parts, *self._theory.parts) if part.is_hard_limit]
        return Approach(self.without_theory(), limits) if limits else None

    def probe(self) -> Candidates:
        """Some EoS of the prior, always the same."""
        points = np.random.default_rng(0).random((20 * PROBES, self.dimensions))
        drawn = (bare := self.without_theory()).evaluate(points)
        return bare.candidates(drawn.parameters[np.isfinite(drawn.prior)][:PROBES])

    def why_nothing_fits(self, random: np.random.Generator) -> str:
        drawn = (bare := self.without_theory()).evaluate(random.random((20_000, self.dimensions)))
        allowed = drawn.parameters[np.isfinite(drawn.prior)][:2000]
        if len(allowed) < 5:
            return self._why_no_prior(drawn.parameters[:2000])
        observations = self.observations
        terms = np.vstack([observations.log_likelihoods(stars) for stars in bare.batches(allowed)])
        if hopeless := [observations.names[n] for n in np.flatnonzero(~np.isfinite(terms).any(0))]:
            return f"no allowed EoS fits {', '.join(hopeless[:5])}; check its values and units"
        return "almost no allowed EoS fits all the observations together"

    def _why_no_prior(self, values: Floats) -> str:
        model, prior = self.model, self.settings.prior
        rows = model.rows(self.space.of_model(values))
        if np.isfinite(rows.at_density(0.999 * model.causal_up_to)).mean() < 0.01:
            return (
                f"almost no EoS of {model.name} rises and stays causal up to "
                f"{model.causal_up_to:g} ρ_sat; if it need not, give it `densities` that end sooner"
            )
        cuts = f"pressure_floors {list(prior.pressure_floors)}, min_max_mass {prior.min_max_mass}"
        if prior.flat_radii:
            cuts += f", flat_radius_range {list(prior.flat_radii)}"
        return f"the prior allows almost no EoS; check its {cuts}"

    def _log_prior_of(self, stars: Candidates) -> Floats:
        total = self.population.log_prior(stars)
        if self._radius_weight is None:
            return total
        return total + self._radius_weight(stars.radius(CANONICAL_MASS))


@dataclass(frozen=True)
class Approach:
    """A target that leads into a narrow band, which plain draws from the cube would miss."""

    prior: Posterior
    limits: list[Likelihood]

    @property
    def dimensions(self) -> int:
        return self.prior.dimensions

    @property
    def splits(self) -> tuple[int, ...]:
        return self.prior.splits

    def log_ratio(self, scores: Floats) -> Floats:
        found = self.prior.evaluate(to_cube(scores))
        rows = self.prior.candidates(found.parameters).rows
        misses = np.sum([part.overshoot(rows) for part in self.limits], axis=0)
        return np.where(found.prior > -np.inf, -_STEEPNESS * misses, -np.inf)

    def approach(self) -> None:
        return None

    def why_nothing_fits(self, random: np.random.Generator) -> str:
        names = ", ".join(part.names[0] for part in self.limits)
        return f"no allowed EoS reaches all the densities of {names}"


def _flat_radius(model: Model, settings: FitSettings, radii: tuple[float, float]) -> RadiusWeight:
    plain = FitSettings(prior=settings.prior.changed({"shape": "log-uniform"}))
    base = Posterior(model, Observations([]), plain)

    def prior_with(weight: RadiusWeight) -> Posterior:
        prior = copy.copy(base)
        prior.settings, prior._radius_weight = FitSettings(prior=settings.prior), weight
        return prior

    def radii_at(scores: Floats) -> Floats:
        batches = base.batches(base.space.from_unit(to_cube(scores))[0])
        return np.concatenate([stars.radius(CANONICAL_MASS) for stars in batches])

    # A prior is known by its values, since a model can be changed in many ways.
    scores = np.random.default_rng(0).standard_normal((2 * BATCH_SIZE, base.dimensions))
    ratios = base.log_ratio(scores)
    stated = settings.prior.canonical() + model.settings.canonical()
    identity = stated.encode() + ratios.tobytes() + radii_at(scores).tobytes()
    find = functools.partial(flat_radius_weight, prior_with, radii_at, radii)
    if not np.isfinite(ratios).any():
        return find()
    return remembered(identity, find, on_disk=_is_ours(model))
