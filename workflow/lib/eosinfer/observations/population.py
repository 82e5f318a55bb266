"""How the masses of neutron stars are distributed."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from eosinfer.arguments import public
from eosinfer.arrays import Floats
from eosinfer.compiled import kernel
from eosinfer.errors import InputError
from eosinfer.observations.calling import call
from eosinfer.priors import priors_of
from eosinfer.structure.quadrature import Weighting

if TYPE_CHECKING:
    from eosinfer.observations.candidates import Candidates

_STEP = 0.02  # Msun


@kernel
def _normalise(values: Floats, step: float, cells: Floats) -> None:
    """By the exact integral of the line through each row, over so many cells."""
    for eos in range(len(values)):
        row, total = values[eos], 0.0
        for cell in range(len(row) - 1):
            held = min(max(cells[eos] - cell, 0.0), 1.0)
            total += held * (row[cell] + held / 2 * (row[cell + 1] - row[cell]))
        scale = 1 / (step * total) if total > 0 else 0.0
        for cell in range(len(row)):
            row[cell] *= scale


class Population:
    """p(M), with parameters that are fitted along with the EoS. Without a density it is flat.

    Parameters
    ----------
    density : function
        `density(masses, stars, **parameters)` gives p [EoS, mass] up to a factor, at masses in
        Msun. Each parameter comes as a column [EoS, 1].
    parameters : dict
        The prior of each, as for a `Likelihood`.

    Examples
    --------
    >>> power = eosinfer.Population(lambda masses, stars, slope: masses**slope, {"slope": (-4, 0)})
    >>> list(power.parameters)
    ['slope']
    """

    units: ClassVar[Mapping[str, str]] = {}
    panel: ClassVar[float] = 2 * _STEP
    """Msun, over which p changes little."""

    @public
    def __init__(
        self,
        density: Callable[..., Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        self.density, self.parameters = density, priors_of("the population", parameters)

    def heaviest(self, stars: "Candidates") -> Floats:
        """For each EoS, the mass up to which p is normalised, and above which it is 0."""
        if stars.settings.normalise_to_max_mass:
            return stars.curves().max_mass
        return np.full(len(stars), np.inf)

    def log_prior(self, stars: "Candidates") -> Floats:
        """ln of a factor on the prior of its parameters, whose mean is 1 for each EoS."""
        return np.zeros(len(stars))

    def derived(self, stars: "Candidates") -> dict[str, Floats]:
        return {}

    def _values(self, masses: Floats, stars: "Candidates") -> Floats:
        assert self.density is not None
        known = stars.sampled
        own = {name: known[name][:, None] for name in self.parameters}
        values = call("the population", self.density, masses, stars, **own)
        if values.shape not in ((len(stars), len(masses)), masses.shape) or not (values >= 0).all():
            raise InputError(
                "the population: its density must be [EoS, mass], and 0 or more at all masses"
            )
        return values

    def weighting(self, stars: "Candidates") -> Weighting:
        low, high = stars.settings.masses
        reach = np.fmin(self.heaviest(stars), high)
        if self.density is None:
            return Weighting(1 / np.maximum(reach[:, None] - low, 1e-9), low, high, reach, np.inf)
        masses, step = np.linspace(low, high, 2 + int((high - low) / _STEP), retstep=True)
        values = np.array(np.broadcast_to(self._values(masses, stars), (len(stars), len(masses))))
        _normalise(values, step, (reach - low) / step)
        return Weighting(values, low, high, reach, self.panel)
