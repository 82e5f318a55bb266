"""Lindblom's (2010) spectral expansion: ln Γ = Σ γ_k x^k with x = ln(P/P₀)."""

import math

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import SMOOTH_FINENESS, Rows, read_row, steps_across, write_row
from eosinfer.models.model import Model
from eosinfer.settings.fit import PriorSettings
from eosinfer.units import PER_M2

REFERENCE_PRESSURE = 4.43784199e-13 * PER_M2  # P₀, as in LALSimulation
LEAST_GAMMA, GREATEST_GAMMA = 0.6, 4.5  # Carney, Wade & Irwin 2018
_BOUNDED_UP_TO = 12.3081  # in x, as in LALSimulation

# The allowed γ are a thin sliver of their box, but ln Γ at four points fills its own.
_FROM_LOG_GAMMAS = np.linalg.inv(np.vander([0.0, 3.0, 7.0, _BOUNDED_UP_TO], increasing=True))
_POWERS = np.vander(np.linspace(0, _BOUNDED_UP_TO, 33), 4, increasing=True).T


class Spectral(Model):
    """Four coefficients, flat within `bounds` where 0.6 ≤ Γ ≤ 4.5 and causal to 7.4 ρ_sat.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> eosinfer.Spectral().bounds['gamma0']
    (0.2, 2.0)
    """

    name = "spectral"
    bounds = {  # noqa: RUF012
        "gamma0": (0.2, 2.0),
        "gamma1": (-1.6, 1.7),
        "gamma2": (-0.6, 0.6),
        "gamma3": (-0.02, 0.02),
    }

    def _set_up(self) -> None:
        self.refuse_densities()
        logs = np.log([self.crust.pressures, self.crust.densities])
        self.join_density = float(np.exp(np.interp(math.log(REFERENCE_PRESSURE), *logs)))
        self._box = np.array(list(self.bounds.values())).T

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        width = math.log(GREATEST_GAMMA / LEAST_GAMMA)
        log_gammas = math.log(LEAST_GAMMA) + width * points
        log_jacobian = 4 * math.log(width) + math.log(abs(np.linalg.det(_FROM_LOG_GAMMAS)))
        parameters = np.einsum("nj,kj->nk", log_gammas, _FROM_LOG_GAMMAS, order="C")
        return parameters, np.full(len(points), log_jacobian)

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        gammas = np.exp(np.einsum("nk,kx->nx", parameters, _POWERS))
        allowed = ((gammas >= LEAST_GAMMA - 1e-9) & (gammas <= GREATEST_GAMMA + 1e-9)).all(1)
        allowed &= ((parameters >= self._box[0]) & (parameters <= self._box[1])).all(1)
        return np.where(allowed, 0.0, -np.inf)

    def walls(self, points: Floats, parameters: Floats) -> dict[str, Floats]:
        return super().walls(points, parameters) | {
            f"the least Γ, {LEAST_GAMMA}; try another model": points.min(axis=1),
            f"the greatest Γ, {GREATEST_GAMMA}; try another model": 1 - points.max(axis=1),
        }

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        rows = self.bare_crusts(len(parameters), resolution, room=100)
        limit = self.settings.max_central_density
        _append_spectral(rows.values, rows.counts, parameters, limit, resolution)
        return rows


@inlined
def _gamma(coefficients: Floats, x: float) -> float:
    first, second, third, fourth = (
        coefficients[0],
        coefficients[1],
        coefficients[2],
        coefficients[3],
    )
    return math.exp(first + x * (second + x * (third + x * fourth)))


@helper
def _append_core(
    rows: Floats, count: int, coefficients: Floats, max_density: float, resolution: float
) -> int:
    """d ln ρ = dx/Γ and dμ = dP/ρ, with μ = (ε + P)/ρ ∝ e^h, by Simpson's rule in x."""
    enthalpy, pressure, energy, density = read_row(rows, count - 1)
    x, gamma = 0.0, _gamma(coefficients, 0.0)
    share = 1.0  # of a full step; under 1 for the last, which ends on a limit
    while count < len(rows):
        heat = energy + pressure
        speed = gamma * pressure / heat
        fineness = SMOOTH_FINENESS * (4 if speed > 0.96 else 1)  # not to step over a peak of c_s
        step = share / (fineness * resolution * steps_across(1 / gamma, 1.0, pressure / heat))
        middle, end = _gamma(coefficients, x + step / 2), _gamma(coefficients, x + step)
        half_span = step / 24 * (5 / gamma + 8 / middle - 1 / end)
        span = step / 6 * (1 / gamma + 4 / middle + 1 / end)
        pressure_ratio, density_ratio = math.exp(step), math.exp(span)
        gain = 1 + 4 * math.exp(step / 2 - half_span) + pressure_ratio / density_ratio
        gain *= step / 6 * pressure / heat
        end_heat = heat * density_ratio * (1 + gain)
        end_speed = end * pressure * pressure_ratio / end_heat
        if not (end_speed > 0 and speed < 1):
            return 0
        if share == 1 and (end_speed > 1 or density * density_ratio > max_density):
            share = min(0.9999, math.log(max_density / density) / span)
            if end_speed > 1:
                share = min(share, math.log(speed) / math.log(speed / end_speed))
            continue
        x, gamma, enthalpy = x + step, end, enthalpy + math.log1p(gain)
        pressure, density = pressure * pressure_ratio, density * density_ratio
        energy = end_heat - pressure
        write_row(rows, count, enthalpy, pressure, energy, density)
        count += 1
        if share < 1:
            return count
    return 0


@kernel
def _append_spectral(
    values: Floats, counts: Ints, coefficients: Floats, max_density: float, resolution: float
) -> None:
    for eos in range(len(counts)):
        counts[eos] = _append_core(
            values[eos], counts[eos], coefficients[eos], max_density, resolution
        )
