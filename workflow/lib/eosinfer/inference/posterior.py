"""Prior times likelihood (eqs. 7–14), for a batch of points of the unit cube."""

import copy
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.errors import InputError
from eosinfer.inference.radius_prior import RadiusWeight, flat_radius_weight
from eosinfer.inference.space import Space
from eosinfer.models.model import Model
from eosinfer.observations.candidates import Candidates, lightest_mass
from eosinfer.observations.collection import Observations
from eosinfer.observations.identity import PROBES
from eosinfer.observations.mass import normal_cdf
from eosinfer.observations.population import Population
from eosinfer.settings.fit import FitSettings, LikelihoodSettings
from eosinfer.structure.curves import BATCH_SIZE, resolution_for
from eosinfer.structure.predictions import available_threads
from eosinfer.units import CANONICAL_MASS

_AHEAD = 8 * BATCH_SIZE  # EoS that are held at once


@dataclass(frozen=True)
class Evaluation:
    """Logarithms for each point; −inf where the prior or the data rule it out."""

    parameters: Floats
    jacobian: Floats
    prior: Floats
    likelihood: Floats

    @property
    def posterior(self) -> Floats:
        """The density in the parameters. This is what is maximised and ranked."""
        return self.prior + self.likelihood

    @property
    def in_cube(self) -> Floats:
        """The density in the unit cube."""
        return self.prior + self.likelihood + self.jacobian


def to_cube(scores: Floats) -> Floats:
    """Samplers move in standard normal scores, where the cube has no walls."""
    points = np.empty(scores.shape)
    normal_cdf(np.ascontiguousarray(scores), points)
    return points


class Posterior:
    splits: tuple[int, ...] = ()

    def __init__(
        self,
        model: Model,
        observations: Observations,
        settings: FitSettings,
        population: Population | None = None,
    ) -> None:
        if population and settings.likelihood.kind == "profile":
            raise InputError("a population needs the marginal likelihood, not the profile")
        self.model, self.settings, self.population = model, settings, population or Population()
        self._floors = np.array([*settings.prior.pressure_floors, (0.999 * model.causal_up_to, 0)])
        self._radius_weight: RadiusWeight | None = None
        self._take(Observations([]))
        if settings.prior.shape == "flat-radius":
            self._radius_weight = self._flat_radius()
        self._take(observations)

    def _take(self, observations: Observations) -> None:
        self.observations, self.space = (
            observations,
            Space(self.model, self.population, observations),
        )
        self.data, self._theory = (observations.with_role(role) for role in ("data", "prior"))
        self._tides = False  # until a likelihood has asked for them

    def given(self, observations: Observations) -> "Posterior":
        """For other observations, without working out the prior again."""
        other = copy.copy(self)
        other._take(observations)
        return other

    def without_data(self) -> "Posterior":
        """The prior, in the same space."""
        prior = copy.copy(self)
        prior.data, prior._tides = Observations([]), False
        return prior

    @property
    def dimensions(self) -> int:
        return len(self.space.names)

    def candidates(
        self, values: Floats, settings: LikelihoodSettings | None = None, tides: bool = False
    ) -> Candidates:
        """An EoS under a pressure floor, or that ends too soon, gets no rows and no stars."""
        settings = settings or self.settings.likelihood
        rows = self.model.rows(self.space.of_model(values), resolution_for(lightest_mass(settings)))
        rows.counts[~(rows.at_density(self._floors[:, 0]) >= self._floors[:, 1]).all(axis=1)] = 0
        named = self.space.by_name(values)
        return Candidates(rows, settings, named, self.population, tides)

    def batches(
        self, values: Floats, settings: LikelihoodSettings | None = None, tides: bool = False
    ) -> Iterator[Candidates]:
        """Solved on all cores. Models and likelihoods are called from this thread alone."""
        threads, tides = available_threads(), tides or self._tides
        for first in range(0, len(values), _AHEAD):
            parts = np.split(
                part := values[first : first + _AHEAD], range(BATCH_SIZE, len(part), BATCH_SIZE)
            )
            unsolved = (self.candidates(each, settings, tides) for each in parts)
            if threads == 1 or len(parts) == 1:
                yield from unsolved
                continue
            with ThreadPoolExecutor(threads) as pool:
                for stars, solving in [(each, pool.submit(each.curves)) for each in unsolved]:
                    solving.result()
                    yield stars

    def evaluate(self, points: Floats) -> Evaluation:
        values, jacobian = self.space.from_unit(points)
        own = self.space.log_prior(values, self.settings.prior)
        prior, likelihood = np.full((2, len(points)), -np.inf)
        allowed: Ints = np.flatnonzero(own > -np.inf)
        for index, stars in enumerate(self.batches(values[allowed])):
            kept = np.flatnonzero(stars.curves().max_mass >= self.settings.prior.min_max_mass)
            if len(kept):
                chosen = allowed[index * BATCH_SIZE + kept]
                stars = stars.take(kept) if len(kept) < len(stars) else stars
                prior[chosen] = own[chosen] + self._log_prior_of(stars)
                likelihood[chosen] = self.data.log_likelihoods(stars).sum(axis=1)
                self._tides |= stars.tides
        return Evaluation(values, jacobian, prior, likelihood)

    def log_ratio(self, scores: Floats) -> Floats:
        """ln of the posterior density over the standard normal one, at these scores."""
        return self.evaluate(to_cube(scores)).in_cube

    def probe(self) -> Candidates:
        """Some EoS of the prior, always the same."""
        points = np.random.default_rng(0).random((20 * PROBES, self.dimensions))
        drawn = self.without_data().evaluate(points)
        return self.candidates(drawn.parameters[np.isfinite(drawn.prior)][:PROBES])

    def why_nothing_fits(self, random: np.random.Generator) -> str:
        bare = self.without_data()
        bare._theory = Observations([])
        drawn = bare.evaluate(random.random((20_000, self.dimensions)))
        allowed = drawn.parameters[np.isfinite(drawn.prior)][:2000]
        if len(allowed) < 5:
            return self._why_no_prior(drawn.parameters[:2000])
        observations = self.observations
        terms = np.vstack([observations.log_likelihoods(stars) for stars in self.batches(allowed)])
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
        if prior.shape == "flat-radius":
            cuts += f", flat_radius_range {list(prior.flat_radius_range)}"
        return f"the prior allows almost no EoS; check its {cuts}"

    def _log_prior_of(self, stars: Candidates) -> Floats:
        total: Floats = self._theory.log_likelihoods(stars).sum(axis=1)
        if self._radius_weight is None:
            return total
        return total + self._radius_weight(stars.radius(CANONICAL_MASS))

    def _flat_radius(self) -> RadiusWeight:
        def prior_with(weight: RadiusWeight) -> Posterior:
            prior = copy.copy(self)
            prior._radius_weight = weight
            return prior

        def radii_at(scores: Floats) -> Floats:
            batches = self.batches(self.space.from_unit(to_cube(scores))[0])
            return np.concatenate([stars.radius(CANONICAL_MASS) for stars in batches])

        return flat_radius_weight(prior_with, radii_at, self.settings.prior.flat_radius_range)
