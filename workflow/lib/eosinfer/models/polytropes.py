"""Piecewise polytropes, with the pressures at fixed densities as parameters (paper, §2)."""

import math

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.chain import append_polytropes, exprel, extend_last_polytrope
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE, Rows
from eosinfer.models.model import Model
from eosinfer.settings.fit import PriorSettings


class Polytropes(Model):
    """Polytropes between `densities`; by default the paper's five. Parameters: P1, P2, …

    It takes the parameters of `Model`. Pressures are in MeV/fm³.

    Examples
    --------
    >>> eosinfer.Polytropes(segments=3).parameter_names
    ('P1', 'P2', 'P3')
    """

    name = "polytropes"
    causalities = ("local", "secant")

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return self.knot_names("P")

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        """Each coordinate is Γ as a share of the largest causal Γ, so eqs. 12 and 13 hold."""
        pressures, log_jacobian = np.empty(points.shape), np.empty(len(points))
        secant = self.settings.causality == "secant"
        points = np.ascontiguousarray(points)
        _causal_pressures(points, self.join, self.knots, secant, pressures, log_jacobian)
        return pressures, log_jacobian

    def _log_shape(self, log_pressures: Floats, prior: PriorSettings) -> Floats:
        """Under flat-radius, P_sat is flat itself, as nuclear physics takes the slope L to be.

        Flat in its logarithm, most EoS of 12 km would have half the P_sat of published ones.
        """
        first = int(prior.shape == "flat-radius" and self.settings.free_saturation_pressure)
        return np.asarray(-log_pressures[:, first:].sum(axis=1) * (prior.shape != "uniform"))

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        log_pressures = np.log(parameters)
        result = self._log_shape(log_pressures, prior)
        if prior.regularizer is not None:  # eq. 14
            join = np.full((len(parameters), 1), math.log(self.join[PRESSURE]))
            curvature = second_derivatives(
                np.log([self.join_density, *self.knots]), np.hstack([join, log_pressures])
            )
            result -= (curvature**2).sum(1) / (2 * prior.regularizer**2)
        return result

    def walls(self, points: Floats, parameters: Floats) -> dict[str, Floats]:
        found: dict[str, Floats] = {}
        for name, shares in zip(self.parameter_names[: len(self.knots)], points.T, strict=False):
            advice = "try more segments, or the model sound-speed"
            if not (found or self.settings.free_saturation_pressure):
                advice = "set model.free_saturation_pressure, which lets matter stiffen sooner"
            found[f"the causal limit on {name}; {advice}"] = 1 - shares
            found[f"a sound speed of 0 up to {name}; try other densities, or another model"] = (
                shares
            )
        return found

    def greatest_last_pressure(self, parameters: Floats) -> Floats:
        """The causal limit on the last pressure, given the others (the line in Figure 4)."""
        soft = np.maximum.accumulate(np.column_stack([parameters[:, :-1], parameters[:, -2]]), 1)
        rows, density = self.rows(soft), self.knots[-2]
        limits = np.empty((len(soft), 1))
        for limit, energy, pressure in zip(
            limits, rows.at_density(density, ENERGY)[:, 0], soft[:, -2], strict=True
        ):
            join, secant = (
                np.array([0.0, pressure, energy, density]),
                self.settings.causality == "secant",
            )
            _causal_pressures(
                np.ones((1, 1)), join, self.knots[-1:], secant, limit[None], np.empty(1)
            )
        return limits[:, 0]

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        rows = self.bare_crusts(len(parameters), resolution)
        densities = np.empty(parameters.shape)
        densities[:] = self.knots
        append_polytropes(rows.values, rows.counts, densities, parameters, resolution)
        limit, local = self.settings.max_central_density, self.settings.causality == "local"
        extend_last_polytrope(rows.values, rows.counts, limit, local, resolution)
        return rows


def second_derivatives(log_densities: Floats, log_pressures: Floats) -> Floats:
    """d²ln P/d(ln ρ)² at the interior densities, along the last axis."""
    gammas = (log_pressures[..., 1:] - log_pressures[..., :-1]) / np.diff(log_densities)
    return (gammas[..., 1:] - gammas[..., :-1]) * (2 / (log_densities[2:] - log_densities[:-2]))


@inlined
def _segment_end(share: float, span: float, gamma: float) -> tuple[float, float]:
    """P and ε + P after a segment, in units of ε + P before it, where P was `share`."""
    growth, gain = math.exp(span), exprel((gamma - 1) * span)
    pressure = share * growth * (1 + (gamma - 1) * span * gain)
    return pressure, growth * (1 + share * gamma * span * gain)


@inlined
def _acausality(share: float, span: float, gamma: float, secant: bool) -> float:
    """ln c_s² at the segment's end, or ln ΔP/Δε across it."""
    pressure, heat = _segment_end(share, span, gamma)
    if secant:
        return math.log((pressure - share) / (heat - pressure - 1 + share))
    return math.log(gamma * pressure / heat)


@helper
def _stiffest_gamma(share: float, span: float, secant: bool) -> float:
    """The Γ at the causal limit, by the secant method. Γ = 2 is causal whenever P ≤ ε."""
    previous, gamma = 2.0, 4.0
    previous_miss = _acausality(share, span, previous, secant)
    for _ in range(40):
        miss = _acausality(share, span, gamma, secant)
        step = miss * (gamma - previous) / (miss - previous_miss)
        previous, previous_miss, gamma = gamma, miss, max(gamma - step, 1 + gamma / 4)
        if not abs(step) > 1e-5:
            break
    return gamma * (1 - 1e-7)


@kernel
def _causal_pressures(
    points: Floats,
    join: Floats,
    knots: Floats,
    secant: bool,
    pressures: Floats,
    log_jacobian: Floats,
) -> None:
    first_share = join[PRESSURE] / (join[PRESSURE] + join[ENERGY])
    first_stiffest = _stiffest_gamma(first_share, math.log(knots[0] / join[DENSITY]), secant)
    for eos in range(len(points)):
        share, heat, density = first_share, join[PRESSURE] + join[ENERGY], join[DENSITY]
        pressure, jacobian = join[PRESSURE], 1.0
        for knot in range(len(knots)):
            span = math.log(knots[knot] / density)
            stiffest = _stiffest_gamma(share, span, secant) if knot else first_stiffest
            end_pressure, end_heat = _segment_end(share, span, stiffest * points[eos, knot])
            pressures[eos, knot] = pressure = max(pressure, end_pressure * heat)
            jacobian *= pressure * stiffest * span
            share, heat, density = end_pressure / end_heat, end_heat * heat, knots[knot]
        log_jacobian[eos] = math.log(jacobian)
