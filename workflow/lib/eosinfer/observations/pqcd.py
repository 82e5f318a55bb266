"""The perturbative-QCD constraint of Komoltsev & Kurkela 2022 (PRL 128, 202701).

An EoS at (μ_L, n_L, P_L) must be able to reach pQCD at (μ_H, n_H, P_H) while staying stable and
causal. Since dP = n dμ and n/μ cannot fall, that bounds P_H − P_L on both sides.
"""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE
from eosinfer.observations.base import Candidates, Entry, Observation
from eosinfer.settings.fit import Density, LikelihoodSettings
from eosinfer.units import HBAR_C, PAPER_DENSITIES, SATURATION_NUMBER_DENSITY

_SCALES = 65
Scale = Annotated[float, Field(ge=1, le=4)]


def quark_matter(potential: float, scales: Floats) -> tuple[Floats, Floats]:
    """P in MeV/fm³ and n in fm⁻³ at a baryon chemical potential in MeV.

    This is the fit of Fraga, Kurkela & Vuorinen 2014 (ApJL 781, L25), for scales X from 1 to 4.
    """
    free = 3 / (4 * math.pi**2) * (potential / 3) ** 4 / HBAR_C**3
    strength, distance = 0.5034 * scales**-0.3553, potential / 1000 - 1.452 * scales**-0.9101
    pressure = free * (0.9008 - strength / distance)
    return pressure, 4 * pressure / potential + free * strength / distance**2 / 1000


@dataclass(frozen=True, eq=False)
class PerturbativeQcd(Observation):
    """The likelihood is the share of scales X, even in ln X, that the EoS can reach."""

    density: float
    potential: float
    scale_range: tuple[float, float]
    stars_each: ClassVar[int] = 0

    @functools.cached_property
    def _high_end(self) -> tuple[Floats, Floats]:
        return quark_matter(self.potential, np.geomspace(*self.scale_range, _SCALES))

    def log_likelihood(self, batch: Candidates, settings: LikelihoodSettings) -> Floats:
        # An EoS that ends sooner is matched at its end.
        last = batch.rows.last()
        ended = last[:, [DENSITY]] < self.density
        pressure, energy, density = (
            np.where(ended, last[:, [column]], batch.rows.at_density(self.density, column))
            for column in (PRESSURE, ENERGY, DENSITY)
        )
        number = density * SATURATION_NUMBER_DENSITY
        low, high = (energy + pressure) / number, self.potential
        high_pressure, high_number = self._high_end
        rise, room = high_pressure - pressure, (high**2 - low**2) / 2
        reachable = (
            (low < high) & (rise >= room * number / low) & (rise <= room * high_number / high)
        )
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(reachable.mean(axis=1, keepdims=True)))


class PqcdEntry(Entry):
    density: Density = PAPER_DENSITIES[-1]
    chemical_potential: Annotated[float, Field(ge=2200, le=6000)] = 2600.0
    scale_range: tuple[Scale, Scale] = (1.0, 4.0)

    def build(self, folder: Path) -> PerturbativeQcd:
        return PerturbativeQcd(
            (self.name,), self.density, self.chemical_potential, self.scale_range
        )
