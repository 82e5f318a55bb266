"""Chains of polytropes, written as rows.

A segment is given by its spans Δ = ln(ρ₁/ρ₀) and L = ln(P₁/P₀) = ΓΔ. With a = P₀/(ε₀ + P₀)
the first law gives e^(h₁ − h₀) = 1 + a L exprel(L − Δ), and ε + P ∝ ρ e^h. That holds as it
stands for Γ = 1, for a density jump (L = 0) and for incompressible matter (Δ = 0).
"""

import math

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import DENSITY, PRESSURE, read_row, steps_across, write_row


@inlined
def exprel(x: float) -> float:
    """(eˣ − 1)/x."""
    return math.expm1(x) / x if x != 0.0 else 1.0


@helper
def append_segment(
    rows: Floats, count: int, end_density: float, end_pressure: float, resolution: float
) -> int:
    """Add a polytrope after the last row. Returns the new count, or 0 if P or ρ would fall."""
    enthalpy, pressure, energy, density = read_row(rows, count - 1)
    if not (end_density >= density and pressure <= end_pressure < math.inf):
        return 0
    density_span = math.log(end_density / density)
    pressure_span = math.log(end_pressure / pressure)
    heat = energy + pressure
    # dh = dP/(ε + P), with ε + P growing about as ρ and as the rise in P.
    rise = end_pressure - pressure
    enthalpy_span = 2 * rise / (heat * (1 + end_density / density) + rise)
    steps = max(1, math.ceil(resolution * steps_across(density_span, pressure_span, enthalpy_span)))
    if count + steps > len(rows):
        return 0
    density_ratio = math.exp(density_span / steps)
    pressure_ratio = math.exp(pressure_span / steps)
    gain_per_share = pressure_span / steps * exprel((pressure_span - density_span) / steps)
    for index in range(count, count + steps):
        gain = gain_per_share * pressure / heat
        enthalpy += math.log1p(gain)
        heat = density_ratio * (heat + gain_per_share * pressure)
        pressure = min(pressure * pressure_ratio, end_pressure)  # rounding must not overshoot
        density *= density_ratio
        write_row(rows, index, enthalpy, pressure, heat - pressure, density)
    # Exact ends, so that a pressure is reported as it was given.
    rows[count + steps - 1, PRESSURE] = end_pressure
    rows[count + steps - 1, DENSITY] = end_density
    return count + steps


@helper
def append_point(rows: Floats, count: int, density: float, pressure: float, energy: float) -> int:
    """The new count, or 0. Without an ε, the first law gives it."""
    if math.isnan(energy):
        return append_segment(rows, count, density, pressure, 0.0)
    enthalpy, last_pressure, last_energy, _ = read_row(rows, count - 1)
    if not (last_energy <= energy < math.inf and last_pressure <= pressure < math.inf):
        return 0
    # dh = dP/(ε + P), with ε + P a power of P.
    heat, span = last_energy + last_pressure, math.log(pressure / last_pressure)
    enthalpy += last_pressure / heat * span * exprel(span - math.log((energy + pressure) / heat))
    write_row(rows, count, enthalpy, pressure, energy, density)
    return count + 1


@kernel
def append_polytropes(
    values: Floats, counts: Ints, densities: Floats, pressures: Floats, resolution: float
) -> None:
    """Continue each EoS through its points (densities[i], pressures[i])."""
    for eos in range(len(counts)):
        rows = values[eos]
        for point in range(pressures.shape[1]):
            count, density, pressure = counts[eos], densities[eos, point], pressures[eos, point]
            if count == 0:
                break
            if density != rows[count - 1, DENSITY] or pressure != rows[count - 1, PRESSURE]:
                counts[eos] = append_segment(rows, count, density, pressure, resolution)


@kernel
def extend_last_polytrope(
    values: Floats, counts: Ints, max_density: float, while_causal: bool, resolution: float
) -> None:
    """Continue each EoS with its last Γ to `max_density`, or to where c_s = c."""
    for eos in range(len(counts)):
        rows, count = values[eos], counts[eos]
        if count == 0:
            continue
        _, pressure, energy, density = read_row(rows, count - 1)
        gamma = math.log(pressure / rows[count - 2, PRESSURE])
        gamma /= math.log(density / rows[count - 2, DENSITY])
        span = math.log(max_density / density)
        sound_speed_squared = gamma * pressure / (energy + pressure)
        if while_causal and sound_speed_squared >= 1:
            continue
        if while_causal and gamma > 2:
            # c_s² = 1 where (ρ/ρ₀)^(Γ − 1) = ((Γ − 1)/c_s₀² − 1)/(Γ − 2).
            growth = ((gamma - 1) / sound_speed_squared - 1) / (gamma - 2)
            span = min(span, math.log(growth) / (gamma - 1))
        if span > 1e-6:
            end_density = min(density * math.exp(span), max_density)
            end_pressure = pressure * math.exp(gamma * span)
            counts[eos] = append_segment(rows, count, end_density, end_pressure, resolution)
