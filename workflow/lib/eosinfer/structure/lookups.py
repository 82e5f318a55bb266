"""What can be asked of the stars of one EoS or of a batch, and of their matter.

A derived quantity is a method here and a line in `units`, which makes it a column of `predict`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE, Rows
from eosinfer.structure.curves import Curves

Search = Callable[[Floats], Floats]
"""From arguments [1 or EoS, k] to values [EoS, k]."""


class LookUps(ABC):
    """Each gives NaN where no stable star has the mass, or the EoS does not reach the density.

    Where two branches hold a mass, they answer for the less dense star.
    """

    rows: Rows

    @abstractmethod
    def _solved(self, masses: Floats, tides: bool) -> tuple[Rows, Curves]:
        """Matter and its curves, fine enough for these masses."""

    @abstractmethod
    def _look_up(self, search: Search, arguments: ArrayLike) -> Floats:
        """The search's values, in the shape that the caller expects."""

    def _on_curve(self, mass: ArrayLike, quantity: str, tides: bool = False) -> Floats:
        return self._look_up(lambda at: self._solved(at, tides)[1].at_mass(at, quantity), mass)

    def _at_centre(self, mass: ArrayLike, column: int) -> Floats:
        def search(masses: Floats) -> Floats:
            rows, curves = self._solved(masses, False)
            return rows.at(ENTHALPY, curves.at_mass(masses, "central_enthalpy"), column)

        return self._look_up(search, mass)

    def radius(self, mass: ArrayLike) -> Floats:
        """In km."""
        return self._on_curve(mass, "radius")

    def tidal_deformability(self, mass: ArrayLike) -> Floats:
        """The dimensionless Λ."""
        return self._on_curve(mass, "tidal_deformability", tides=True)

    def moment_of_inertia(self, mass: ArrayLike) -> Floats:
        """In 1e45 g cm², for slow rotation."""
        return self._on_curve(mass, "moment_of_inertia", tides=True)

    def central_pressure(self, mass: ArrayLike) -> Floats:
        """In MeV/fm³."""
        return self._at_centre(mass, PRESSURE)

    def central_density(self, mass: ArrayLike) -> Floats:
        """Rest-mass density in ρ_sat."""
        return self._at_centre(mass, DENSITY)

    def pressure(self, density: ArrayLike) -> Floats:
        """In MeV/fm³, at a rest-mass density in ρ_sat."""
        return self._look_up(self.rows.at_density, density)

    def energy_density(self, density: ArrayLike) -> Floats:
        """In MeV/fm³, at a rest-mass density in ρ_sat."""
        return self._look_up(lambda at: self.rows.at_density(at, ENERGY), density)
