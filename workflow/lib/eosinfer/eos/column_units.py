"""Which units a table's columns are in: those stated, or the only ones that make physical sense."""

import itertools
import re
from collections.abc import Iterator, Mapping

import numpy as np

from eosinfer import units as u
from eosinfer.arrays import Floats
from eosinfer.errors import InputError

# Factors to MeV/fm³; for a baryon density, to the rest-mass energy that it stands for.
_PER_FM3 = u.SATURATION_ENERGY_DENSITY / u.SATURATION_NUMBER_DENSITY
_MASS_UNITS = {"g/cm3": u.G_PER_CM3, "kg/m3": 1e-3 * u.G_PER_CM3}
_ENERGY_UNITS = _MASS_UNITS | {
    "MeV/fm3": 1.0,
    "GeV/fm3": 1e3,
    "dyn/cm2": u.DYN_PER_CM2,
    "Pa": 10 * u.DYN_PER_CM2,
    "1/fm4": u.HBAR_C,
    "1/m2": u.PER_M2,
    "1/km2": u.PER_KM2,
    "1/Msun2": u.PER_KM2 / u.SOLAR_MASS_KM**2,
}
_BARYON_UNITS = _MASS_UNITS | {
    "1/fm3": _PER_FM3,
    "1/cm3": 1e-39 * _PER_FM3,
    "1/m3": 1e-45 * _PER_FM3,
    "rho_sat": u.SATURATION_ENERGY_DENSITY,
}
_SYNONYMS = {"erg/cm3": "dyn/cm2", "dyne/cm2": "dyn/cm2", "j/m3": "pa", "n/m2": "pa"}
UNITS = {
    "pressure": _ENERGY_UNITS,
    "energy_density": _ENERGY_UNITS,
    "baryon_density": _BARYON_UNITS,
}

Columns = Mapping[str, Floats]


def _spelling(unit: str) -> str:
    text = re.sub(r"[\s^{}*$\\]", "", unit.lower().translate(str.maketrans("⁻²³⁴", "-234")))
    text = re.sub(r"(msun|fm|cm|km|m)-(\d)$", r"/\1\2", text)
    text = "1" + text if text.startswith("/") else text
    return _SYNONYMS.get(text, text)


def known_unit(quantity: str, unit: str, source: str) -> str:
    """Our spelling of a unit."""
    for name in UNITS[quantity]:
        if _spelling(name) == _spelling(unit):
            return name
    known = ", ".join(UNITS[quantity])
    raise InputError(f"{source}: unknown unit {unit!r} for {quantity}; set --units from {known}")


def converted(columns: Columns, units: Mapping[str, str]) -> dict[str, Floats]:
    """In MeV/fm³."""
    return {name: values * UNITS[name][units[name]] for name, values in columns.items()}


def _is_dense_matter(columns: Columns) -> bool:
    """Wide bounds that every cold EoS for neutron stars meets, and a wrong unit does not."""
    density = columns.get("energy_density", columns.get("baryon_density"))
    assert density is not None
    order = np.argsort(density)
    order = order[density[order] > 0]
    if len(order) < 2:
        return False
    density, pressure = density[order], columns["pressure"][order]
    if not (density[0] < 800 and 250 < density[-1] < 3e5 and 0.02 < pressure[-1] / density[-1] < 4):
        return False
    bound = density[0] > 110 and pressure[0] < 1e-3 * density[0]
    if not bound and density[0] < 300 and not 3 < np.interp(300, density, pressure) < 110:
        return False
    if len(columns) < 3:
        return True
    # ε starts near the rest-mass density, and outgrows it.
    rest_mass = columns["baryon_density"][order]
    light = min(int(np.searchsorted(density, 100)), len(density) - 1)
    return bool(
        0.8 < rest_mass[light] / density[light] < 1.2 and density[-1] > 1.02 * rest_mass[-1]
    )


def possible_units(columns: Columns, stated: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Each choice of the unstated units that makes the columns dense matter."""
    choices = [[stated[name]] if name in stated else list(UNITS[name]) for name in columns]
    thinned = {name: values[:: max(1, len(values) // 500)] for name, values in columns.items()}
    for choice in itertools.product(*choices):
        units = dict(zip(columns, choice, strict=True))
        if _is_dense_matter(converted(thinned, units)):
            yield units
