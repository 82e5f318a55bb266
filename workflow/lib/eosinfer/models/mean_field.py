"""A relativistic σ–ω–ρ mean field with the ω–ρ coupling (Horowitz & Piekarewicz 2001).

In the notation of `couplings`, with M* = M − Φ, the fields and the proton fraction solve

    A_s Φ + κΦ²/2 + λΦ³/6 = n_scalar,       A_v W + ζW³/6 + 2Λ_v B²W = n,
    (A_ρ + 2Λ_v W²) B = (n_p − n_n)/2,      μ_e = E*_n − E*_p − B.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import Rows
from eosinfer.models.couplings import (
    PROPERTIES,
    couplings_for,
    properties_for,
    published_couplings,
)
from eosinfer.models.nucleons import (
    NUCLEON_MASS,
    PER_FM3,
    PRESSURE_FIELD,
    THREE_PI2,
    Nucleonic,
    fermi_energy,
    lepton_charge,
    lepton_energy,
    write_state,
)
from eosinfer.models.ranged import Ranges
from eosinfer.units import SATURATION_NUMBER_DENSITY

Fields = tuple[float, float, float, float]
"""Φ, W, B and the protons' Fermi momentum, in MeV."""
_SETTLED = 2e-5  # MeV


@inlined
def _scalar_density(k: float, mass: float) -> tuple[float, float, float]:
    """E*, n_scalar and its slope in M*, for one kind of nucleon."""
    level = math.sqrt(k * k + mass * mass)
    log = mass * mass * math.log((k + level) / mass)
    slope = k * (level + 2 * mass * mass / level) - 3 * log
    return level, mass * (k * level - log) * (0.5 / math.pi**2), slope * (0.5 / math.pi**2)


@helper
def _state(couplings: Floats, number: float, guess: Fields, state: Floats) -> Fields:
    """Write the state and return its fields, by Newton's method; NaN if none is stable."""
    a_scalar, kappa, quartic, a_vector = couplings[0], couplings[1], couplings[2], couplings[3]
    zeta, a_rho, mixed = couplings[4], couplings[5], 2 * couplings[6]
    phi, w, b, proton = guess
    for _ in range(40):
        phi = min(phi, 0.999 * NUCLEON_MASS)
        mass, neutron = NUCLEON_MASS - phi, np.cbrt(THREE_PI2 * number - proton**3)
        p_level, p_scalar, p_slope = _scalar_density(proton, mass)
        n_level, n_scalar, n_slope = _scalar_density(neutron, mass)
        # Each field's step is its value here, plus its rate times the step of the momentum.
        phi_slope = a_scalar + phi * (kappa + phi * quartic / 2) + p_slope + n_slope
        miss = phi * (a_scalar + phi * (kappa / 2 + phi * quartic / 6)) - p_scalar - n_scalar
        contrast, states = mass * (1 / p_level - 1 / n_level), proton**2 / math.pi**2
        phi_step, phi_rate = -miss / phi_slope, states * contrast / phi_slope
        ww, wb = a_vector + zeta * w * w / 2 + mixed * b * b, 2 * mixed * w * b
        bb = a_rho + mixed * w * w
        w_miss = w * (a_vector + zeta * w * w / 6 + mixed * b * b) - number
        b_miss, inverse = bb * b - proton**3 / THREE_PI2 + number / 2, 1 / (ww * bb - wb * wb)
        w_step, w_rate = (wb * b_miss - bb * w_miss) * inverse, -wb * states * inverse
        b_step, b_rate = (wb * w_miss - ww * b_miss) * inverse, ww * states * inverse
        potential = n_level - p_level - b
        charge, slope = lepton_charge(potential)
        fall = proton * (proton / (neutron * n_level) + 1 / p_level) - contrast * phi_rate + b_rate
        step = charge - proton**3 + slope * (contrast * phi_step - b_step)
        step = min(max(step / (3 * proton**2 + slope * fall), -proton / 2), (neutron - proton) / 2)
        if not abs(phi_step) + abs(w_step) + abs(b_step) + abs(step) > _SETTLED:
            if not (phi_slope > 0 and bb > 0 and abs(step) <= _SETTLED):
                break
            energy = fermi_energy(proton, mass) + fermi_energy(neutron, mass)
            energy += phi**2 * (a_scalar / 2 + phi * (kappa / 6 + phi * quartic / 24))
            energy += w * w * (a_vector / 2 + zeta * w * w / 8 + 1.5 * mixed * b * b)
            energy += a_rho * b * b / 2 + lepton_energy(potential)
            pressure = (n_level + w - b / 2) * number - energy
            write_state(state, pressure, energy, proton, neutron, potential)
            return phi, w, b, proton
        phi, w = phi + phi_step + phi_rate * step, w + w_step + w_rate * step
        b, proton = b + b_step + b_rate * step, proton + step
    return math.nan, math.nan, math.nan, math.nan


@kernel
def _equilibria(couplings: Floats, densities: Floats, states: Floats) -> None:
    for eos in range(len(couplings)):
        own, unit = couplings[eos], SATURATION_NUMBER_DENSITY * PER_FM3
        number = unit * densities[eos, 0]
        w = number / own[3]
        last = guess = 1.2 * w, w, -0.45 * number / (own[5] + 2 * own[6] * w * w), 110.0
        for point in range(densities.shape[1] if min(own[0], own[3], own[5]) > 0 else 0):
            new = _state(own, unit * densities[eos, point], guess, states[eos, point])
            if math.isnan(new[0]):
                break
            old, last = last if point else new, new
            guess = (
                2 * new[0] - old[0],
                2 * new[1] - old[1],
                2 * new[2] - old[2],
                new[3] ** 2 / old[3],
            )


class MeanField(Nucleonic):
    """By its saturation: `n0` (fm⁻³), `E0`, `K`, `J`, `L` (MeV), `mstar` = M*/M, and ζ = `zeta`.

    `eos` and `predict` also take the name of a published set, or a dict of couplings.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> print(f"{eosinfer.MeanField().eos('FSU2R').proton_fraction(2.0):.1f}")
    0.1
    """

    name = "mean-field"
    units = dict(Nucleonic.units, n0="fm^-3", mstar="", zeta="") | dict.fromkeys(
        ("E0", "K", "J", "L"), "MeV"
    )

    def _set_up(self) -> None:
        super()._set_up()
        self.refuse_densities()

    def usual_ranges(self) -> Ranges:
        ranges = (0.14, 0.17), (-17, -15), (0.5, 0.8), (180, 320), (26, 42), (20, 140), (0, 0.06)
        return dict(zip(PROPERTIES, ranges, strict=True))

    @staticmethod
    def saturation(couplings: str | Mapping[str, float]) -> dict[str, float]:
        """The parameters for a published set, such as FSU2R, or for these couplings.

        They are m_sigma, gs2, gv2, grho2, kappa (MeV), lambda, zeta and Lambda_v; and m_omega and
        m_rho, if those are not 782.5 and 763 MeV.
        """
        return properties_for(
            published_couplings(couplings) if isinstance(couplings, str) else couplings
        )

    def as_batch(self, parameters: Any) -> Floats:
        def converted(given: Any) -> Any:
            keys = given.keys() if hasattr(given, "keys") and np.ndim(given) < 2 else ()
            coupled = isinstance(given, str) or ("gs2" in keys and "mstar" not in keys)
            return self.saturation(given) if coupled else given

        listed = isinstance(parameters, list)
        return super().as_batch([*map(converted, parameters)] if listed else converted(parameters))

    def states(self, parameters: Floats, densities: Floats) -> Floats:
        named, states = self.by_name(parameters), np.full((*densities.shape, 4), np.nan)
        with np.errstate(all="ignore"):  # what is not a number yields no rows
            couplings = couplings_for(np.array([named[name][:, 0] for name in PROPERTIES]))
        _equilibria(np.ascontiguousarray(couplings.T), densities, states)
        return states

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        """It ends where Γ falls under 1. The scalar field is then about to collapse, and the
        instability that may follow is too narrow for the solver's steps to see.
        """
        steps = self.core_densities(len(parameters), 1.0)
        densities, states = steps, self.states(parameters, steps)
        soft = np.diff(states[..., PRESSURE_FIELD] / steps) < 0
        if resolution != 1:
            densities = self.core_densities(len(parameters), resolution)
            states = self.states(parameters, densities)
        states[densities > np.where(soft, steps[:, :-1], np.inf).min(axis=1, keepdims=True)] = (
            np.nan
        )
        return self.rows_of(densities, states, resolution)
