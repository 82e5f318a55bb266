"""Prior times likelihood (eqs. 7–14), for a batch of points of the model's unit cube."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.inference.radius_prior import flat_radius_weight
from eosinfer.models.model import Model
from eosinfer.observations.base import Candidates, Observations
from eosinfer.observations.mass import normal_cdf
from eosinfer.settings.fit import FitSettings
from eosinfer.structure.curves import BATCH_SIZE, LIGHTEST_MASS, resolution_for, solve_curves
from eosinfer.units import CANONICAL_MASS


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


@dataclass(frozen=True, eq=False)
class Posterior:
    model: Model
    observations: Observations
    settings: FitSettings

    @property
    def dimensions(self) -> int:
        return len(self.model.parameter_names)

    def without_data(self) -> "Posterior":
        return replace(self, observations=Observations([]))

    @functools.cached_property
    def _floors(self) -> Floats:
        reach = (0.999 * self.model.causal_up_to, 0.0)
        return np.array([*self.settings.prior.pressure_floors, reach]).T

    @functools.cached_property
    def _lightest(self) -> float:
        return min(self.settings.likelihood.mass_range[0], LIGHTEST_MASS)

    def candidates(self, parameters: Floats) -> Candidates:
        """Rows and stars. An EoS under a pressure floor, or that ends too soon, gets neither."""
        resolution = resolution_for(self._lightest)
        rows = self.model.rows(parameters, resolution)
        densities, floors = self._floors
        rows.counts[~(rows.at_density(densities) >= floors).all(axis=1)] = 0
        tides, lightest = self.observations.needs_tides, self._lightest
        curves = solve_curves(rows, tides=tides, lightest=lightest, resolution=resolution)
        return Candidates(rows, curves)

    def evaluate(self, points: Floats) -> Evaluation:
        parameters, jacobian = self.model.from_unit(points)
        prior = np.array(self.model.log_prior(parameters, self.settings.prior), dtype=float)
        likelihood = np.full(len(points), -np.inf)
        allowed: Ints = np.flatnonzero(prior > -np.inf)
        for start in range(0, len(allowed), BATCH_SIZE):
            chosen = allowed[start : start + BATCH_SIZE]
            batch = self.candidates(parameters[chosen])
            heavy_enough = batch.curves.max_mass >= self.settings.prior.min_max_mass
            prior[chosen[~heavy_enough]] = -np.inf
            if self.settings.prior.shape == "flat-radius":
                prior[chosen] += self._flat_radius(batch.curves.at_mass(CANONICAL_MASS)[:, 0])
            with np.errstate(invalid="ignore", divide="ignore"):  # in rows that were ruled out
                terms = self.observations.log_likelihoods(batch, self.settings.likelihood)
            likelihood[chosen] = np.where(heavy_enough, terms.sum(axis=1), -np.inf)
        return Evaluation(parameters, jacobian, prior, likelihood)

    def log_ratio(self, scores: Floats) -> Floats:
        """ln of the posterior density over the standard normal one, at these scores."""
        return self.evaluate(to_cube(scores)).in_cube

    def log_density(self, scores: Floats) -> Floats:
        """ln of the posterior density in the scores, less the normal's constant."""
        return self.log_ratio(scores) - 0.5 * np.einsum("ij,ij->i", scores, scores)

    def _flat_radius(self, radii: Floats) -> Floats:
        low, high = self.settings.prior.flat_radius_range
        inside = (radii >= low) & (radii <= high)
        return np.where(inside, np.interp(radii, *self._radius_weight), -np.inf)

    @functools.cached_property
    def _radius_weight(self) -> tuple[Floats, Floats]:
        plain = self.settings.changed({"prior": {"shape": "log-uniform"}})
        prior = Posterior(self.model, Observations([]), plain)

        def draw(points: Floats) -> tuple[Floats, Floats]:
            drawn = prior.evaluate(points)
            radii = prior.candidates(drawn.parameters).curves.at_mass(CANONICAL_MASS)[:, 0]
            return radii, drawn.in_cube

        return flat_radius_weight(draw, self.model, self.settings.prior)
