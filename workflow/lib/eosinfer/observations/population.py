"""How the masses of neutron stars are distributed."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.calling import call
from eosinfer.priors import priors_of

if TYPE_CHECKING:
    from eosinfer.observations.candidates import Candidates

_STEP = 0.02  # Msun


class Population:
    """p(M), with parameters that are fitted along with the EoS. By default it is flat.

    `density(masses, stars, **parameters)` gives p [EoS, mass] up to a factor. Each parameter
    comes as a column [EoS, 1]; `parameters` gives its prior, as for a `Likelihood`.
    """

    def __init__(
        self,
        density: Callable[..., Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        self.density, self.parameters = density, priors_of("the population", parameters)

    def table(self, stars: "Candidates") -> Floats:
        """p [EoS, k], normalised, at even masses across the range; one value where it is flat."""
        (low, high), settings = stars.settings.mass_range, stars.settings
        reach = np.full((len(stars), 1), high)
        if settings.normalise_to_max_mass:
            reach = np.fmin(stars.curves().max_mass[:, None], high)
        if self.density is None:
            return np.asarray(1 / np.maximum(reach - low, 1e-9))
        masses, step = np.linspace(low, high, 2 + int((high - low) / _STEP), retstep=True)
        own = {name: stars.parameters[name][:, None] for name in self.parameters}
        values = call("the population", self.density, masses, stars, **own)
        if values.shape not in ((len(stars), len(masses)), masses.shape) or not (values >= 0).all():
            raise InputError(
                "the population: its density must be [EoS, mass], and 0 or more at all masses"
            )
        widths = np.clip(reach - masses[:-1], 0, step)
        total = (widths * (values[..., 1:] + values[..., :-1])).sum(axis=1, keepdims=True) / 2
        return np.where(total > 0, values / total, 0.0)
