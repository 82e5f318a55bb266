"""The true masses of mock stars. Each population ends at the truth's Mmax, if not before."""

from collections.abc import Callable

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.two_peaks import TwoPeaks
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.stars import Stars
from study.mocks.designs import InjectionData


def _peak(masses: Floats, centre: float, width: float) -> Floats:
    return np.asarray(np.exp(-0.5 * np.square((masses - centre) / width)) / width)


_DENSITIES: dict[str, Callable[[Floats], Floats]] = {
    # Like the Galaxy's pulsars (Alsing, Silva & Berti 2018), and like its double neutron stars.
    "bimodal": lambda m: 0.65 * _peak(m, 1.34, 0.07) + 0.35 * _peak(m, 1.8, 0.21),
    "narrow": lambda m: _peak(m, 1.33, 0.09),
    "flat": lambda m: 1.0 * (m > 1),
    "skewed": lambda m: np.maximum(m - 1.1, 0) * np.exp(-m / 0.15),
}


def _from_prior(
    masses: Floats, truth: Stars, settings: LikelihoodSettings, random: np.random.Generator
) -> Floats:
    """The cut is drawn as the method states it, not by way of the weight that a fit gives it."""
    population = TwoPeaks()
    named = {name: prior.ppf(random.random(1)) for name, prior in population.parameters.items()}
    named["population_cut"] = random.uniform(1.5, truth.max_mass, 1) + 9 * random.integers(2)
    values, low, high, reach, _ = Candidates(truth.rows, settings, named, population).weighting
    grid = np.linspace(low, high, values.shape[1])
    return np.asarray(np.interp(masses, grid, values[0], 0, 0) * (masses < reach))


def true_masses(data: InjectionData, truth: Stars, random: np.random.Generator) -> Floats:
    if data.population == "range":
        return random.uniform(*data.mass_range, data.stars)
    settings = data.generator.likelihood
    masses = np.linspace(settings.masses[0], truth.max_mass, 20_000, endpoint=False)
    if data.population == "prior":
        density = _from_prior(masses, truth, settings, random)
    else:
        density = _DENSITIES[data.population](masses)
    return random.choice(masses, data.stars, p=density / density.sum())
