"""Self-bound matter with a constant sound speed: P = c_s² (ε − ε_s). At 1/3 it is the bag model."""

import functools
import math
from collections.abc import Mapping

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.models.model import Model
from eosinfer.models.ranged import Ranged, Ranges
from eosinfer.units import SATURATION_ENERGY_DENSITY


@functools.cache
def _depths(resolution: float) -> Floats:
    """Shares of the span of ln ρ. Near the surface P grows as they do, so they close in on it."""
    near = np.geomspace(1e-3, 0.1, math.ceil(12 * resolution), endpoint=False)
    return np.concatenate([[0, 1e-7], near, np.linspace(0.1, 1, math.ceil(28 * resolution))])


class QuarkStar(Ranged):
    """A bare surface at `surface_density` (ρ_sat), where ε = ρc², and c_s² = `cs2` throughout.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> eos = eosinfer.QuarkStar().eos(surface_density=1.6, cs2=1 / 3)
    >>> print(f"{eosinfer.solve(eos).max_mass:.1f}")
    2.0
    """

    name = "quark-star"
    crust = None
    radius_range = (8.0, 16.0)
    own_energies = True
    units = {"surface_density": "rho_sat", "cs2": "", "bag_constant": "MeV/fm^3"}  # noqa: RUF012

    def _checked_crust(self, crust: str | None) -> None:
        if crust not in (None, Model.crust):  # the second is what settings have by default
            raise InputError(f"model: {self.name} has no crust")

    def _set_up(self) -> None:
        super()._set_up()
        self.refuse_densities()

    def usual_ranges(self) -> Ranges:
        return {"surface_density": (1.0, 4.5), "cs2": (0.2, 1.0)}

    def derived(self, parameters: Floats) -> Mapping[str, Floats]:
        """The B of P = A μ^(1 + 1/c_s²) − B."""
        density, speed = (self.by_name(parameters)[name][:, 0] for name in self.usual_ranges())
        return {"bag_constant": density * SATURATION_ENERGY_DENSITY * speed / (1 + speed)}

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        """h = c_s² ln(ρ/ρ_s), and ε + P = ε_s (ρ/ρ_s)^(1 + c_s²)."""
        surface, speed = (self.by_name(parameters)[name] for name in self.usual_ranges())
        highest = self.settings.max_central_density
        with np.errstate(all="ignore"):  # what is not a number yields no rows
            logs = np.log(highest / surface) * _depths(resolution)
            energy = surface * SATURATION_ENERGY_DENSITY
            gain = energy * np.expm1((1 + speed) * logs) / (1 + speed)
            values = np.stack(
                [speed * logs, speed * gain, energy + gain, surface * np.exp(logs)], 2
            )
        valid = ((surface > 0) & (surface < highest) & (speed > 0) & (speed <= 1))[:, 0]
        return Rows(values, valid * values.shape[1], None, np.zeros(len(parameters)))
