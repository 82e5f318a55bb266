"""The analysis of Rutherford et al. 2024 (ApJL 971, L19), through eosinfer's public interface.

python examples/rutherford2024.py
"""

import numpy as np
from scipy.integrate import cumulative_trapezoid

import eosinfer

N0 = 0.16 / 0.16265  # their saturation density, in ρ_sat
E0 = 150.34  # their unit of energy density, 2.68e14 g/cm³, in MeV/fm³
DATA = ("J0030", "J0740", "J0437", "GW170817", "GW190425")
SETTINGS = {
    "prior": {"min_max_mass": 1.0},
    "likelihood": {"mass_range": [1.0, 3.0], "normalise_to_max_mass": True},
}


class ChiralPolytrope(eosinfer.Model):
    """Up to 1.5 n₀ a polytrope within the N3LO band, whose index follows its norm."""

    default_densities = (1.6,)  # it need not stay causal further; its stars end where it does not

    def band(self, norm):
        return 2.361 + (2.814 - 2.361) * (norm - 2.207) / (3.056 - 2.207)

    def up_to_the_core(self, norm, densities):
        """Another polytrope joins the band at 0.5792 n₀ to the crust at 0.5 n₀."""
        n, index = np.minimum(densities / N0, 1.5), self.band(norm)
        crust = self.crust.pressure(0.5 * N0)
        bridge = np.log(norm * 0.5792**index / crust) / np.log(0.5792 / 0.5)
        joined = np.where(n < 0.5792, crust * (n / 0.5) ** bridge, norm * n**index)
        return np.where(n < 0.45, np.nan, joined)


class Polytropes(ChiralPolytrope):
    """Their PP: three polytropes, with two breaks that may come in either order."""

    name = "rutherford-pp"
    bounds = {
        "norm": (2.207, 3.056),
        "gamma_1": (0, 8),
        "gamma_2": (0, 8),
        "gamma_3": (0.5, 8),
        "break_1": (2, 8.3),
        "break_2": (2, 8.3),
    }

    def log_prior(self, parameters, prior):
        return np.where(parameters[:, 4] < parameters[:, 5], 0, -np.inf)

    def pressure(self, parameters, densities):
        norm, first, second, third, low, high = parameters.T[:, :, None]
        n = densities / N0
        core = (n.clip(1.5, low) / 1.5) ** first * (n.clip(low, high) / low) ** second
        return self.up_to_the_core(norm, densities) * core * (n.clip(high) / high) ** third


class SoundSpeed(ChiralPolytrope):
    """Their CS: c_s² is a Gaussian on a logistic curve that tends to 1/3, in x = ε/E0."""

    name = "rutherford-cs"
    bounds = {
        "norm": (2.207, 3.056),
        "height": (0.1, 1.5),
        "centre": (1.5, 12),
        "relative_width": (0.05, 2),
        "middle": (1.5, 37),
        "steepness": (0.1, 1),
    }

    def at_the_core(self, norm):
        """P, ε and c_s² at 1.5 n₀, with ε from the first law."""
        densities = np.geomspace(0.5 * N0, 1.5 * N0, 100)
        pressures = self.up_to_the_core(norm, densities)
        work = np.trapezoid(pressures / densities**2, densities)[:, None]
        energy = densities[-1] * (self.crust.energy_density(densities[0]) / densities[0] + work)
        pressure = pressures[:, -1:]
        return pressure, energy, self.band(norm) * pressure / (energy + pressure)

    def speed(self, parameters, x):
        norm, height, centre, width, middle, steepness = parameters.T[:, :, None]
        _, energy, start = self.at_the_core(norm)
        at = np.hstack([energy / E0, x])
        peak = height * np.exp(-(((at / centre - 1) / width) ** 2) / 2)
        rise = 1 / (1 + np.exp(-steepness * (at - middle)))
        floor = (start - peak[:, :1] - rise[:, :1] / 3) / (1 - rise[:, :1])
        return (peak + floor + (1 / 3 - floor) * rise)[:, 1:]

    def log_prior(self, parameters, prior):
        """Causal everywhere, and rising toward 1/3 in the end."""
        speeds = self.speed(parameters, np.tile(np.geomspace(50, 1.6, 120), (len(parameters), 1)))
        steps = np.diff(speeds)
        last = steps[np.arange(len(steps)), (abs(steps) > 1e-15).argmax(axis=1)]
        return np.where((last < 0) & (speeds.max(axis=1) <= 1), 0, -np.inf)

    def pressure(self, parameters, densities):
        found = self.up_to_the_core(parameters[:, :1], densities)
        if (core := densities > 1.5 * N0).any():
            pressure, energy, _ = self.at_the_core(parameters[:, :1])
            energies = energy * np.geomspace(1, 25, 200)
            speeds = self.speed(parameters, energies / E0).clip(0)
            pressures = pressure + cumulative_trapezoid(speeds, energies, initial=0)
            logs = cumulative_trapezoid(1 / (energies + pressures), energies, initial=0)
            wanted = np.log(densities[core] / (1.5 * N0))
            for row, *known in zip(found, logs, pressures, strict=True):
                row[core] = np.interp(wanted, *known, right=np.nan)
        return found


def even_in_log_density(masses, stars):
    """p(M) if ln ε at the centre is flat. Its last step of 0.01 Msun stands for the peak."""
    heaviest = stars.max_mass[:, None]
    ends = np.minimum(masses - 0.01, heaviest - 0.01), np.minimum(masses + 0.01, heaviest)
    low, high = (stars.energy_density(stars.central_density(stars.each(x))) for x in ends)
    return np.nan_to_num(np.log(high / low) / (ends[1] - ends[0])).clip(0)


def free_merger_masses(stars):
    """They draw a merger's masses from the range that its chirp mass allows, and not from p(M).

    So this divides out p of both stars, at their usual masses in GW170817 and GW190425.
    """
    usual = np.array([1.46, 1.27, 1.74, 1.56])
    ends = stars.each(np.column_stack([np.ones(len(stars)), stars.max_mass]))
    span = np.diff(np.log(stars.energy_density(stars.central_density(ends))))
    return -np.log(even_in_log_density(usual, stars) / span).sum(axis=1)


def analyse(model, more=(), spin=False, their_masses=True, seed=0):
    observations = eosinfer.published(*DATA, *more, spin=spin)
    if not their_masses:
        return eosinfer.fit(observations, model, seed=seed, settings={"prior": SETTINGS["prior"]})
    observations += eosinfer.Likelihood("merger masses", free_merger_masses)
    population = eosinfer.Population(even_in_log_density)
    return eosinfer.fit(observations, model, seed=seed, settings=SETTINGS, population=population)


if __name__ == "__main__":
    draws = analyse(Polytropes()).predict([1.4, 2.0], densities=[2 * N0, 3 * N0])
    print(draws.quantile([0.025, 0.5, 0.975]))
