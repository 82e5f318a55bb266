"""What can be asked of the stars of one EoS or of a batch, and of their matter.

A derived quantity is a method here and a line in `quantities`, which makes it a column of
`predict`, a band and a plot.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE, Rows
from eosinfer.eos.stiffness import peak_sound_speeds, sound_speeds
from eosinfer.errors import InputError
from eosinfer.quantities import HEAVIEST
from eosinfer.structure.baryons import binding_energies
from eosinfer.structure.curves import Curves
from eosinfer.units import SATURATION_NUMBER_DENSITY, SOLAR_MASS_KM

Search = Callable[[Floats], Floats]
"""From arguments [1 or EoS, k] to values [EoS, k]."""
Masses = ArrayLike | Sequence[float | str]

_AT_MAX = np.finfo(float).max  # stands for HEAVIEST among numbers


def numbers(given: Any, what: str, heaviest: bool = False) -> Floats:
    """Masses or densities as an array, of the same class if they are one."""
    try:
        return np.asanyarray(given, dtype=float)
    except ValueError, TypeError:
        cells = np.array(given, dtype=object)
    try:
        is_max = [heaviest and str(cell).lower() == HEAVIEST for cell in cells.flat]
        return np.where(np.reshape(is_max, cells.shape), _AT_MAX, cells).astype(float)
    except ValueError, TypeError:
        accepted = f"numbers in Msun, or {HEAVIEST!r}" if heaviest else "numbers"
        raise InputError(f"{what}: must be {accepted} (got {given!r:.60})") from None


def _centres(rows: Rows, curves: Curves, masses: Floats, column: int = DENSITY) -> Floats:
    return rows.at(ENTHALPY, curves.at_mass(masses, "central_enthalpy"), column)


class LookUps(ABC):
    """A mass is in Msun or "max", and a density is that of rest mass in ρ_sat; one, or an array.

    Each gives NaN where no stable star has the mass, or the EoS does not reach the density.
    Where two branches hold a mass, they answer for the less dense star.
    """

    rows: Rows
    hertz = 0.0

    @abstractmethod
    def _solved(self, masses: Floats, tides: bool) -> tuple[Rows, Curves]:
        """Matter and its curves, fine enough for these masses."""

    @abstractmethod
    def _look_up(self, search: Search, arguments: Floats) -> Floats:
        """The search's values, in the shape that the caller expects."""

    def _by_mass(
        self, mass: Masses, find: Callable[[Rows, Curves, Floats], Floats], tides: bool = False
    ) -> Floats:
        def search(at: Floats) -> Floats:
            rows, curves = self._solved(at, tides)
            if _AT_MAX in at:
                at = np.where(at == _AT_MAX, curves.max_mass[:, None], at)
            return find(rows, curves, at)

        return self._look_up(search, numbers(mass, "mass", heaviest=True))

    def _on_curve(self, mass: Masses, quantity: str, tides: bool = False) -> Floats:
        return self._by_mass(mass, lambda _, curves, at: curves.at_mass(at, quantity), tides)

    def _by_density(self, density: ArrayLike, search: Search) -> Floats:
        return self._look_up(search, numbers(density, "density"))

    def radius(self, mass: Masses) -> Floats:
        """The radius in km."""
        return self._on_curve(mass, "radius")

    def tidal_deformability(self, mass: Masses) -> Floats:
        """The dimensionless Λ."""
        return self._on_curve(mass, "tidal_deformability", tides=True)

    def moment_of_inertia(self, mass: Masses) -> Floats:
        """In 1e45 g cm², for slow rotation."""
        return self._on_curve(mass, "moment_of_inertia", tides=True)

    def compactness(self, mass: Masses) -> Floats:
        """GM/(Rc²)."""
        return self._by_mass(mass, lambda _, curves, at: SOLAR_MASS_KM * at / curves.at_mass(at))

    def baryon_mass(self, mass: Masses) -> Floats:
        """In Msun, at 1.66e-24 g per baryon. It is NaN for spinning stars."""

        def find(rows: Rows, curves: Curves, at: Floats) -> Floats:
            binding = binding_energies(rows, curves.at_mass(at, "central_enthalpy"))
            return np.asarray(at + binding + (np.nan if self.hertz else 0))

        return self._by_mass(mass, find)

    def _at_centre(self, mass: Masses, column: int) -> Floats:
        return self._by_mass(mass, functools.partial(_centres, column=column))

    def central_density(self, mass: Masses) -> Floats:
        """The rest-mass density in ρ_sat."""
        return self._at_centre(mass, DENSITY)

    def central_pressure(self, mass: Masses) -> Floats:
        """In MeV/fm³."""
        return self._at_centre(mass, PRESSURE)

    def central_energy_density(self, mass: Masses) -> Floats:
        """In MeV/fm³."""
        return self._at_centre(mass, ENERGY)

    def central_sound_speed_squared(self, mass: Masses) -> Floats:
        """In units of c²."""
        return self._by_mass(
            mass, lambda rows, curves, at: sound_speeds(rows, _centres(rows, curves, at))
        )

    def pressure(self, density: ArrayLike) -> Floats:
        """In MeV/fm³."""
        return self._by_density(density, self.rows.at_density)

    def energy_density(self, density: ArrayLike) -> Floats:
        """In MeV/fm³, with the rest mass."""
        return self._by_density(density, lambda at: self.rows.at_density(at, ENERGY))

    def sound_speed_squared(self, density: ArrayLike) -> Floats:
        """dP/dε, in units of c². It is 0 within a jump in density."""
        return self._by_density(density, lambda at: sound_speeds(self.rows, at))

    def chemical_potential(self, density: ArrayLike) -> Floats:
        """That of a baryon, (ε + P)/n, in MeV."""
        heat = self.energy_density(density) + self.pressure(density)
        return heat / (numbers(density, "density") * SATURATION_NUMBER_DENSITY)

    def adiabatic_index(self, density: ArrayLike) -> Floats:
        """Γ = d ln P/d ln ρ."""
        ratio = self.energy_density(density) / self.pressure(density)
        return self.sound_speed_squared(density) * (1 + ratio)

    def trace_anomaly(self, density: ArrayLike) -> Floats:
        """Δ = 1/3 − P/ε, which is 0 for conformal matter (Fujimoto et al. 2022)."""
        return 1 / 3 - self.pressure(density) / self.energy_density(density)

    def _peak(self, part: int) -> Floats:
        def find(rows: Rows, curves: Curves, at: Floats) -> Floats:
            return peak_sound_speeds(rows, _centres(rows, curves, at)[:, 0])[part][:, None]

        return self._by_mass(HEAVIEST, find)

    @property
    def peak_sound_speed_squared(self) -> Floats:
        """The greatest c_s² within the heaviest star."""
        return self._peak(0)

    @property
    def peak_density(self) -> Floats:
        """The density in ρ_sat at which c_s² has that peak."""
        return self._peak(1)

    @property
    def has_twins(self) -> Any:
        """Whether two stable branches hold the same mass, of 0.5 Msun or more."""
        return self._by_mass(HEAVIEST, lambda _, curves, __: curves.twins()[:, None]) > 0
