"""What a likelihood is given: a batch of stars, with the parameters and population of each."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.rows import Rows
from eosinfer.observations.population import Population
from eosinfer.observations.tides import ALL_ROWS, Tides, tabulate
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure import quadrature
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.curves import LIGHTEST_MASS
from eosinfer.structure.quadrature import Weighting

Named = Mapping[str, Floats]


def lightest_mass(settings: LikelihoodSettings) -> float:
    return min(settings.masses[0], LIGHTEST_MASS)


class Candidates(StarBatch):
    def __init__(
        self,
        rows: Rows,
        settings: LikelihoodSettings,
        parameters: Named | None = None,
        population: Population | None = None,
        tides: bool = False,
        lightest: float = LIGHTEST_MASS,
        derive: Callable[[Named], Named] = lambda parameters: {},
    ) -> None:
        super().__init__(rows, min(lightest, lightest_mass(settings)), tides)
        self.settings, self.profile = settings, settings.kind == "profile"
        self._parameters, self.population = parameters or {}, population or Population()
        self._derive = derive

    def _copies(self, named: Named) -> dict[str, Floats]:
        return {name: self.each(values.copy()) for name, values in named.items()}

    @property
    def sampled(self) -> dict[str, Floats]:
        """The parameters alone. Derived quantities can cost as much as the stars."""
        return self._copies(self._parameters)

    @functools.cached_property
    def _derived(self) -> Named:
        return self._derive(self._parameters)

    @property
    def parameters(self) -> dict[str, Floats]:
        """All parameters and the model's derived quantities, each with a value for each EoS."""
        return self.sampled | self._copies(self._derived)

    def take(self, chosen: Ints) -> Self:
        part = super().take(chosen)
        part._parameters = {name: values[chosen] for name, values in self._parameters.items()}
        for cached in ("weighting", "_derived", "_tides"):
            vars(part).pop(cached, None)
        return part

    def spinning(self, hertz: float, *, extrapolate: bool = False) -> Self:
        part = super().spinning(hertz, extrapolate=extrapolate)
        if hertz:
            vars(part).pop("weighting", None)
        return part

    @functools.cached_property
    def weighting(self) -> Weighting:
        """p(M). A profile takes the greatest value along the curve, at any mass."""
        if self.profile:
            return Weighting(
                np.ones((len(self), 1)), 0.0, np.inf, np.full(len(self), np.inf), np.inf
            )
        if self._static is None:
            return self.population.weighting(self)
        # Where the population ends at Mmax, spin lets it go on a little.
        static, ends = self._static.weighting, self._static.curves().max_mass
        further = np.fmin(self.curves().max_mass, static.high)
        return static._replace(reach=np.where(static.reach < ends, static.reach, further))

    def tides_at(self, rows: range) -> Tides:
        """Λ at these rows at least. A second merger that needs others gets them all."""
        known: Tides | None = vars(self).get("_tides")
        if known is None or rows.start < known.rows.start or rows.stop > known.rows.stop:
            rows = rows if known is None else ALL_ROWS
            known = tabulate(self.curves(tides=True), self.weighting, rows, self.profile)
            vars(self)["_tides"] = known
        return known

    def log_integral(
        self,
        density: Callable[..., Any],
        *per_eos: Floats,
        masses: tuple[float, float] = (0.0, np.inf),
        steps: tuple[float, float] = (0.02, 0.1),
    ) -> Floats:
        """ln ∫ dM p(M) density(M, R(M), *per_eos) over all stable branches, for each EoS.

        `density` gets flat arrays. It must change little over `steps` in Msun and km.
        """
        points, owners = quadrature.nodes_along(self.curves(), self.weighting, masses, steps)
        own = (np.broadcast_to(each, len(self))[owners] for each in per_eos)
        values = density(points[quadrature.MASS], points[quadrature.VALUE], *own)
        totals = np.zeros(len(self))
        if self.profile:
            np.maximum.at(totals, owners, values)
        else:
            np.add.at(totals, owners, values * points[quadrature.WEIGHT])
        with np.errstate(divide="ignore"):
            return self.each(np.log(totals))
