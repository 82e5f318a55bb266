"""An adaptive solver that shares no code, variable or EoS routine with the library's.

It integrates r, m, r H'/H and d ln ω/d ln r in ln P with LSODA, with the sound speed in the tidal
equation and an explicit condition at each jump. Matter is a list of smooth layers (P, ε).
"""

import itertools
import math
from typing import NamedTuple

import numba
import numpy as np
from scipy.integrate import cumulative_simpson, odeint

from eosinfer.eos.names import CATALOGUE_FILE

PER_KM2 = 1.3238333e-6  # one MeV/fm³
SUN = 1.4766250  # km
SATURATION = 151.45896  # ρ_sat c² in MeV/fm³
POINTS = 401


class Star(NamedTuple):
    mass: float
    radius: float
    tidal_deformability: float
    moment_of_inertia: float


@numba.njit
def slopes(state, log_pressure, log_pressures, log_energies):
    r, m, y, spin = state
    i = min(max(np.searchsorted(log_pressures, log_pressure), 1), len(log_pressures) - 1)
    power = (log_energies[i] - log_energies[i - 1]) / (log_pressures[i] - log_pressures[i - 1])
    p = math.exp(log_pressure)
    e = math.exp(log_energies[i] + power * (log_pressure - log_pressures[i]))
    area, metric = 4 * math.pi * r * r, 1 - 2 * m / r
    pull = (m + area * r * p) / (r * metric)
    dr = -r * p / ((e + p) * pull)
    q = (area * (5 * e + 9 * p + (e + p) * power * e / p) - 6) / metric - 4 * pull**2
    dy = -(y * y + y * (1 - area * (e - p)) / metric + q) / r
    dspin = (-spin * (spin + 3) + (4 + spin) * area * (e + p) / metric) / r
    return np.array([dr, area * e * dr, dy * dr, dspin * dr])


def solve_star(layers, central_pressure):
    layers = [
        np.log(np.array(layer) * PER_KM2) for layer in layers if layer[0][0] < central_pressure
    ]
    start = math.log(central_pressure * PER_KM2)
    p, e = math.exp(start), math.exp(np.interp(start, *layers[-1]))
    drop = min(1e-7, (start - layers[-1][0, 0]) / 100)
    r = math.sqrt(drop * p / (2 * math.pi * (e + p) * (e / 3 + p)))
    state, start = np.array([r, 4 / 3 * math.pi * r**3 * e, 2.0, 0.0]), start - drop
    for index in range(len(layers) - 1, -1, -1):
        layer, end = layers[index], layers[index][0, 0]
        tolerances = {"rtol": 1e-8, "atol": 1e-16, "mxstep": 200_000}  # Λ to 1e-5
        state = odeint(slopes, state, [start, end], args=tuple(layer), **tolerances)[-1]
        jump = math.exp(layer[1, 0]) - (math.exp(layers[index - 1][1, -1]) if index else 0)
        volume = 4 * math.pi * state[0] ** 3
        state[2] -= volume * jump / (state[1] + volume * math.exp(end))
        start = end
    r, m, y, spin = state
    c = m / r
    top = (1 - 2 * c) ** 2 * (2 + 2 * c * (y - 1) - y)
    bottom = 2 * c * (6 - 3 * y + 3 * c * (5 * y - 8)) + 3 * top * math.log(1 - 2 * c)
    bottom += 4 * c**3 * (13 - 11 * y + c * (3 * y - 2) + 2 * c**2 * (1 + y))
    inertia = r**3 * spin / (6 + 2 * spin) * 1.3465909e-2  # km³ to 1e45 g cm²
    return Star(m / SUN, r, 16 / 15 * top / bottom, inertia)


def published_table(name):
    with np.load(CATALOGUE_FILE) as catalogue:
        return catalogue[name] * 1e6 / PER_KM2


def crust(top_pressure=2.3630):
    """SLy up to a pressure; by default that at ρ_sat."""
    pressures, energies = published_table("SLY")
    top = np.exp(np.interp(np.log(top_pressure), np.log(pressures), np.log(energies)))
    below = pressures < top_pressure
    return np.append(pressures[below], top_pressure), np.append(energies[below], top)


def polytrope_layers(pressures, densities, top=12.0):
    layers, density = [crust()], 1.0
    for index, (end_pressure, end) in enumerate(zip(pressures, densities, strict=True)):
        pressure, energy = (column[-1] for column in layers[-1])
        gamma = math.log(end_pressure / pressure) / math.log(end / density)
        ratio = np.geomspace(
            1, (top if index == len(densities) - 1 else min(end, top)) / density, POINTS
        )
        work = cumulative_simpson(pressure * ratio ** (gamma - 2), x=ratio, initial=0)
        layers.append((pressure * ratio**gamma, ratio * (energy + work)))
        density = end
        if end >= top:
            break
    return layers


def sound_speed_layers(speeds, densities):
    layers, knots = [crust()], [1.0, *densities, 12.0]
    pressures, energies = layers[0]
    first = np.log(pressures[-1] / pressures[-2]) / np.log(energies[-1] / energies[-2])
    speeds = [first * pressures[-1] / energies[-1], *speeds, speeds[-1]]
    for low, high in itertools.pairwise(knots):
        pressure, energy = (column[-1] for column in layers[-1])
        grid = np.linspace(low, high, POINTS)
        speed = np.interp(grid, knots, speeds)
        potential = (
            (energy + pressure) / low * np.exp(cumulative_simpson(speed / grid, x=grid, initial=0))
        )
        energies = energy + cumulative_simpson(potential, x=grid, initial=0)
        layers.append(
            (pressure + cumulative_simpson(potential * speed, x=grid, initial=0), energies)
        )
    return layers


def spectral_layers(gammas):
    layers = [crust(4.43784199e-13 * 1e6 / PER_KM2)]
    pressure, energy = (column[-1] for column in layers[0])
    x = np.linspace(0, 10, 5 * POINTS)
    gamma = np.exp(np.polyval(gammas[::-1], x))
    growth = np.exp(cumulative_simpson(1 / gamma, x=x, initial=0))
    work = cumulative_simpson(pressure * np.exp(x) / (gamma * growth), x=x, initial=0)
    return [*layers, (pressure * np.exp(x), growth * (energy + work))]


def transition_layers(parameters, densities):
    *pressures, onset, jump, speed = parameters
    layers = polytrope_layers(pressures, densities, top=onset)
    pressure, energy = (column[-1] for column in layers[-1])
    core = np.geomspace(pressure, 20_000, 3 * POINTS)
    return [*layers, (core, energy * (1 + jump) + (core - pressure) / speed)]
