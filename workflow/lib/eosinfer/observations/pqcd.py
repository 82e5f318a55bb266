"""The perturbative-QCD constraint of Komoltsev & Kurkela 2022 (PRL 128, 202701).

An EoS at (μ_L, n_L, P_L) must be able to reach pQCD at (μ_H, n_H, P_H) while staying stable and
causal. Since dP = n dμ and n/μ cannot fall, that bounds P_H − P_L on both sides.
"""

import functools
import math
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.entries import Entry, Role, Sources
from eosinfer.observations.likelihood import Measurement
from eosinfer.settings.fit import Density
from eosinfer.units import HBAR_C, PAPER_DENSITIES, SATURATION_NUMBER_DENSITY

_SCALES = 65
Scale = Annotated[float, Field(ge=1, le=4)]


def _quark_pressure(potential: float, scales: Floats) -> Floats:
    """Three massless flavours, renormalised at X μ/3, with the two-loop α_s for Λ = 378 MeV.

    The series is complete to α_s² (Kurkela et al. 2010). The α_s³ term is the soft part of
    Gorda et al. 2021, with the value that Komoltsev & Kurkela use.
    """
    log = 2 * np.log(scales * potential / 3 / 378)
    coupling = 4 * math.pi / (9 * log) * (1 - 64 / 81 * np.log(log) / log)
    a = coupling / math.pi
    second_order = 3 * a**2 * (np.log(3 * a) + 3 * np.log(scales / 2) + 5.0021)
    free = 3 / (4 * math.pi**2) * (potential / 3) ** 4 / HBAR_C**3
    return np.asarray(free * (1 - 2 * a - second_order + 0.484816 * coupling**3))


def quark_matter(potential: float, scales: Floats) -> tuple[Floats, Floats]:
    """P in MeV/fm³, and n = dP/dμ in fm⁻³, at a baryon chemical potential in MeV."""
    below, pressure, above = (_quark_pressure(potential + step, scales) for step in (-0.5, 0, 0.5))
    return pressure, above - below


@dataclass(frozen=True, eq=False, repr=False)
class PerturbativeQcd(Measurement):
    """The likelihood is the share of scales X, even in ln X, that the EoS can reach."""

    density: float
    potential: float
    scale_range: tuple[float, float]
    kind: ClassVar[str] = "perturbative QCD"

    @functools.cached_property
    def _high_end(self) -> tuple[Floats, Floats]:
        return quark_matter(self.potential, np.geomspace(*self.scale_range, _SCALES))

    def log_likelihood(self, stars: Candidates) -> Floats:
        # An EoS that ends sooner is matched at its end.
        last = stars.rows.last()
        ended = last[:, [DENSITY]] < self.density
        pressure, energy, density = (
            np.where(ended, last[:, [column]], stars.rows.at_density(self.density, column))
            for column in (PRESSURE, ENERGY, DENSITY)
        )
        number = density * SATURATION_NUMBER_DENSITY
        low, high = (energy + pressure) / number, self.potential
        high_pressure, high_number = self._high_end
        rise, room = high_pressure - pressure, (high**2 - low**2) / 2
        reachable = (
            (low < high) & (rise >= room * number / low) & (rise <= room * high_number / high)
        )
        return np.asarray(np.log(reachable.mean(axis=1, keepdims=True)))


class PqcdEntry(Entry):
    role: Role = "prior"
    density: Density = PAPER_DENSITIES[-1]
    chemical_potential: Annotated[float, Field(ge=2200, le=6000)] = 2600.0
    scale_range: tuple[Scale, Scale] = (1.0, 4.0)

    def build(self, sources: Sources) -> PerturbativeQcd:
        return PerturbativeQcd(
            (self.name,), self.density, self.chemical_potential, self.scale_range
        )
