"""One equation of state, as a table with a polytrope between each two rows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.eos.chain import append_polytropes
from eosinfer.eos.rows import DENSITY_STEP, ENERGY, ENTHALPY_STEP, PRESSURE, PRESSURE_STEP, Rows
from eosinfer.errors import InputError
from eosinfer.units import SATURATION_ENERGY_DENSITY


def _filled_in(pressures: Floats, energies: Floats) -> tuple[Floats, Floats]:
    """Add rows on each power law until a polytrope between two strays by under 1e-5 in P."""
    logs = np.log([pressures, energies])
    bend = np.diff(logs).prod(axis=0) * np.diff(pressures / (energies + pressures)) / 8
    parts = np.maximum(1, np.ceil(np.sqrt(np.abs(bend) / 1e-5))).astype(int)
    position = np.concatenate([[0], np.cumsum(parts)])
    filled = np.exp([np.interp(np.arange(position[-1] + 1), position, each) for each in logs])
    filled[:, position] = pressures, energies
    filled = np.maximum.accumulate(filled, axis=1)
    return filled[0], filled[1]


@dataclass(frozen=True, eq=False)
class Eos:
    """Cold matter as a table, from `load_eos` or a model's `eos`. `solve` gives its stars.

    Attributes
    ----------
    densities : array
        Of rest mass, in ρ_sat.
    pressures, energy_densities : array
        In MeV/fm³.

    Examples
    --------
    >>> eosinfer.load_eos("SLY").energy_density([1.0, 2.0]).round().tolist()
    [155.0, 318.0]
    """

    name: str
    densities: Floats = field(repr=False)
    pressures: Floats = field(repr=False)
    energy_densities: Floats = field(repr=False)
    repairs: tuple[str, ...] = ()
    """What was changed in the table as it was read."""
    composition: Floats | None = field(default=None, repr=False)
    """Densities and their proton fractions [2, k], from a nuclear model."""

    @classmethod
    def from_pressures(
        cls, name: str, pressures: Floats, energy_densities: Floats, repairs: tuple[str, ...] = ()
    ) -> Eos:
        """Matter with P a power of ε between the given rows, as LALSimulation and RNS take it.

        The rest-mass density follows from the first law, with ρc² = ε in the first row.
        """
        pressures, energy_densities = _filled_in(pressures, energy_densities)
        rises = np.diff(np.log(pressures))
        spans = growths = np.diff(np.log(energy_densities))
        shares = pressures[:-1] / energy_densities[:-1]
        # Newton's method on ln(ε₁/ε₀) = Δ + ln(1 + (P₀/ε₀) Δ exprel(L − Δ)), with exprel held.
        for _ in range(30):
            excess = rises - spans
            work = shares * np.divide(
                np.expm1(excess), excess, out=np.ones_like(excess), where=excess != 0
            )
            miss = spans + np.log1p(work * spans) - growths
            spans = np.maximum(spans - miss / (1 + work / (1 + work * spans)), spans / 4)
        first = energy_densities[0] / SATURATION_ENERGY_DENSITY
        densities = first * np.exp(np.concatenate([[0.0], np.cumsum(spans)]))
        return cls(name, densities, pressures, energy_densities, repairs)

    def rows(self, resolution: float = 1.0) -> Rows:
        """The solver's rows. Under the table's first pressure the density stays constant."""
        density, pressure, energy = self.densities[0], self.pressures[0], self.energy_densities[0]
        surface = np.array(
            [[0.0, 0.0, energy, density], [np.log1p(pressure / energy), pressure, energy, density]]
        )
        steps = np.log(self.densities[-1] / density) / DENSITY_STEP
        steps += np.log(self.pressures[-1] / pressure) * (1 / PRESSURE_STEP + 1 / ENTHALPY_STEP)
        rows = Rows.empty(1, 2 + len(self.pressures) + int(resolution * steps))
        rows.values[0, :2], rows.counts[0] = surface, 2
        append_polytropes(
            rows.values,
            rows.counts,
            np.array(self.densities[None, 1:]),
            np.array(self.pressures[None, 1:]),
            float(resolution),
        )
        return rows

    def pressure(self, density: ArrayLike) -> Floats:
        """P in MeV/fm³ at each rest-mass `density` in ρ_sat; NaN outside the table."""
        return self._at_density(density, PRESSURE)

    def energy_density(self, density: ArrayLike) -> Floats:
        """ε in MeV/fm³ at each rest-mass `density` in ρ_sat; NaN outside the table."""
        return self._at_density(density, ENERGY)

    def proton_fraction(self, density: ArrayLike) -> Floats:
        """Protons per baryon at each rest-mass `density` in ρ_sat; NaN outside the core."""
        if self.composition is None:
            raise InputError(f"{self.name} has no composition; metamodel and mean-field have one")
        known, fractions = self.composition
        return np.asarray(np.interp(np.asarray(density), known, fractions, np.nan, np.nan))[()]

    def _at_density(self, density: ArrayLike, column: int) -> Floats:
        values = self.rows(4.0).at_density(np.ravel(density), column)
        return values.reshape(np.shape(density))[()]

    @property
    def acausal_pressure(self) -> float:
        """The pressure at which ΔP/Δε first exceeds 1, or infinity.

        It is taken over 4% in ε, so that a table's rounding does not count.
        """
        energies = self.energy_densities
        low, high = energies / 1.02, np.minimum(1.02 * energies, energies[-1])
        rise = np.interp(high, energies, self.pressures) - np.interp(low, energies, self.pressures)
        fast = (rise > 1.001 * (high - low)) & (low > energies[0])
        return float(self.pressures[fast.argmax()]) if fast.any() else np.inf
