"""A mass as people have it: with an error, as samples, or from a binary's mass function."""

from statistics import NormalDist
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import MASS_COMPLAINT, MASS_LIMITS, Errors, StarMass, WideErrors
from eosinfer.observations.clusters import effective_count
from eosinfer.observations.columns import Columns
from eosinfer.observations.entries import FileEntry, Sources, StarEntry
from eosinfer.observations.likelihood import two_piece
from eosinfer.observations.mass import Masses
from eosinfer.observations.samples import SAMPLES, weighted
from eosinfer.settings.base import Positive
from eosinfer.settings.fit import USUAL_MASSES

_TAIL_SAMPLES = 10
_PARTNERS = ("total_mass", "mass_ratio", "companion_mass")


def mass_from_samples(name: str, masses: Floats, weights: Floats) -> Masses:
    reach = -NormalDist().inv_cdf(_TAIL_SAMPLES / max(effective_count(weights), 150))
    return Masses.of_points(name, masses, weights, reach)


class MassSamplesEntry(FileEntry, StarEntry):
    def read(self, sources: Sources) -> tuple[Masses, Columns]:
        table = self.open(sources, SAMPLES, numbers=1)
        alone = ("mass",) * (len(table.labels) == 1 and not table.labels[0].removeprefix("array"))
        columns = Columns(table, SAMPLES, self.columns, alone)
        (masses,), weights = weighted(columns, ["mass"])
        usual = MASS_LIMITS[0] <= np.median(masses) <= MASS_LIMITS[1]
        table.require((masses > 0) & (masses < 3 * MASS_LIMITS[1]) & usual, masses, MASS_COMPLAINT)
        return mass_from_samples(self.name, masses, weights), columns


class MassEntry(StarEntry):
    mass: StarMass | None = None
    mass_error: Errors | None = None
    mass_function: Positive | None = None
    """m_c³ sin³i/(m + m_c)² in Msun, from the neutron star's own orbit."""
    mass_function_error: Errors | None = None
    total_mass: Positive | None = None
    total_mass_error: Errors | None = None
    mass_ratio: Positive | None = None
    """m/m_c"""
    mass_ratio_error: WideErrors | None = None
    companion_mass: Positive | None = None
    companion_mass_error: Errors | None = None
    inclination: Annotated[float, Field(gt=2, lt=178)] | None = None
    """In degrees. Without it the orbit may lie in any way."""
    inclination_error: WideErrors | None = None

    def _spread(self, key: str, scores: Floats) -> tuple[Floats, Floats]:
        """Values at these scores, and their weights."""
        values = two_piece(getattr(self, key), getattr(self, f"{key}_error"), scores)
        return values, np.exp(-(scores**2) / 2) * (values > 0)

    def _from_orbit(self, partner: str) -> Masses:
        """L(m) is the density of the mass function, which is that of the orbits over |∂f/∂m|."""
        known, chances = self._spread(partner, np.linspace(-5, 5, 160)[:, None])
        angles, shares = np.linspace(0.05, 89.95, 900), np.ones(900)
        if self.inclination:
            angles, shares = self._spread("inclination", np.linspace(-5, 5, 300))
        function: Any = self.mass_function
        if self.mass_function_error:  # a scatter of values among the orbits
            scores = np.random.default_rng(0).standard_normal((len(known), len(angles)))
            function = abs(self._spread("mass_function", scores)[0])
        known, sines = abs(known) + 1e-9, abs(np.sin(np.radians(angles))) + 1e-9
        if partner == "total_mass":
            slack = np.cbrt(function * known**2) / sines
            masses = known - slack
        elif partner == "mass_ratio":
            masses = slack = function * known * (1 + known) ** 2 / sines**3
        else:
            slack = np.sqrt((known * sines) ** 3 / function)
            masses = slack - known
        weights = chances * shares * sines * slack / function
        # With the ratio alone L hardly falls toward high masses, so it must be cut somewhere.
        possible = (masses > MASS_LIMITS[0]) & (masses < USUAL_MASSES[1]) & (weights > 0)
        if (chances * shares * sines)[possible].sum() < 1e-3 * (chances * shares * sines).sum():
            raise InputError(
                f"mass_function and {partner} give no mass from {MASS_LIMITS[0]:g} to "
                f"{USUAL_MASSES[1]:g} Msun; mass_ratio is the neutron star's over its companion's"
            )
        return Masses.of_points(self.name, masses[possible], weights[possible])

    def build(self, sources: Sources) -> Masses:
        given = [x for x in ("mass", *_PARTNERS, "inclination") if getattr(self, x) is not None]
        for key in ("mass", *_PARTNERS, "inclination"):
            if (key in given) != (getattr(self, f"{key}_error") is not None):
                raise InputError(f"{key}{'_error' * (key in given)}: missing")
        if self.mass and self.mass_error and len(given) == 1 and not self.mass_function:
            if max(self.mass_error) >= self.mass:
                raise InputError("mass_error exceeds the mass; is it in per cent?")
            return Masses.gaussian(self.name, self.mass, self.mass_error)
        if (
            self.mass_function
            and len(given) == 1 + bool(self.inclination)
            and given[0] in _PARTNERS
        ):
            return self._from_orbit(given[0])
        raise InputError(
            f"needs mass, or file, or mass_function with one of {', '.join(_PARTNERS)}"
        )
