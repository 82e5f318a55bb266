"""EoS files: which column holds what, and LALSimulation's format for writing."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.column_units import converted, known_unit, possible_units
from eosinfer.eos.compose import is_compose, read_compose
from eosinfer.eos.rows import ENERGY, PRESSURE
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.reading.binary import read_table
from eosinfer.reading.files import MEGABYTE
from eosinfer.reading.table import Table, quantity_named, unit_in
from eosinfer.storage import write_text
from eosinfer.units import PER_M2, SATURATION_ENERGY_DENSITY

MAX_TABLE_BYTES = 64 * MEGABYTE

_UNIT_SUFFIX = r"(c2|cgs|si|[mg]evfm3|gcm3|dyne?cm2|ergcm3|fm3|cm3)?"
_ALIASES = {
    "pressure": rf"(p|pr|pres|press|pressure){_UNIT_SUFFIX}",
    "energy_density": rf"(e|ε|eps|epsilon|edens?|(total|mass)?energy(density)?){_UNIT_SUFFIX}",
    "baryon_density": rf"(nb?|(baryon(number)?|number|restmass)density){_UNIT_SUFFIX}",
    "density": rf"(rho|ρ|density|massdensity){_UNIT_SUFFIX}",  # either of the two, by custom
}

Layout = dict[str, tuple[int, str]]
"""For each quantity its column, and its unit if that is known."""


def _standard_layout(table: Table) -> Layout | None:
    first = table.values[:, 0]
    numbered = bool(np.all(first == np.round(first)) and np.median(np.diff(first)) == 1)
    preamble = [line.split() for line in table.preamble if line.lstrip()[0] != "#"]
    counted = any(words[0].isdigit() for words in preamble)
    lorene_or_lal = table.width == 9 or (table.width == 4 and not table.labels)
    if numbered and lorene_or_lal and (not table.labels or "n_B" in "".join(table.preamble)):
        return {"energy_density": (2, "g/cm3"), "pressure": (3, "dyn/cm2")}
    if table.labels:
        return None
    if counted and table.width == 4:  # RNS
        return {"energy_density": (0, "g/cm3"), "pressure": (1, "dyn/cm2")}
    if table.width == 2 and np.nanmax(table.values) < 1e-6:  # LAL's older form
        return {"pressure": (0, "1/m2"), "energy_density": (1, "1/m2")}
    return None


def _named_layout(table: Table, columns: Sequence[str] | None) -> Layout:
    found = table.find(_ALIASES, columns)
    if "density" in found:
        open_meanings = {"energy_density", "baryon_density"} - set(found)
        if len(open_meanings) == 2:
            raise InputError(
                f"{table.source}: `density` could be energy_density or baryon_density; "
                "say which with --columns"
            )
        column = found.pop("density")
        found |= dict.fromkeys(open_meanings, column)
    if "pressure" not in found or len(found) < 2:
        raise InputError(
            f"{table.source}: cannot tell the columns for sure; name them in order with "
            "--columns, from pressure, energy_density, baryon_density and skip"
        )
    labels = list(table.labels or [""] * table.width)
    return {
        name: (column, unit_in(labels[column]) if quantity_named(labels[column], _ALIASES) else "")
        for name, column in found.items()
    }


def _layouts(table: Table, columns: Sequence[str] | None) -> list[Layout]:
    if columns is None and (standard := _standard_layout(table)):
        return [standard]
    if columns is None and not table.labels and table.width == 3:
        # The Arizona tables do not keep to one order. The three quantities check each other.
        orders = itertools.permutations(("baryon_density", "pressure", "energy_density"))
        return [{name: (column, "") for column, name in enumerate(order)} for order in orders]
    return [_named_layout(table, columns)]


def _energy_by_first_law(rest_mass: Floats, pressures: Floats) -> tuple[Floats, Floats]:
    order = np.lexsort((pressures, rest_mass))
    order = order[(pressures[order] > 0) & (rest_mass[order] > 0)]
    densities = rest_mass[order] / SATURATION_ENERGY_DENSITY
    rows = Eos("", densities, np.maximum.accumulate(pressures[order]), rest_mass[order]).rows()
    return pressures[order], rows.at_density(densities, ENERGY)[0]


def read_pressure_and_energy(
    path: Path, columns: Sequence[str] | None, units: Sequence[str] | None
) -> tuple[Floats, Floats, list[str]]:
    """P and ε in MeV/fm³, in the file's order, and a remark if units had to be worked out."""
    if is_compose(path):
        return *read_compose(path, MAX_TABLE_BYTES), []
    table = read_table(path, _ALIASES, MAX_TABLE_BYTES)
    if len(table) < 4:
        raise InputError(f"{path}: an EoS needs at least 4 rows")
    found = []
    for layout in _layouts(table, columns):
        if units is not None:
            given = [*units, *[""] * table.width]
            layout = {name: (column, given[column]) for name, (column, _) in layout.items()}
        values = {name: table.numbers(column, name) for name, (column, _) in layout.items()}
        stated = {n: known_unit(n, unit, table.source) for n, (_, unit) in layout.items() if unit}
        complete = len(stated) == len(layout)
        # Where the user has named every column and unit, that is final.
        for choice in [stated] if complete and columns else possible_units(values, stated):
            parts = (f"{name} in {choice[name]}" for name in sorted(layout, key=layout.__getitem__))
            found.append((converted(values, choice), [] if complete else [", ".join(parts)]))
    if len(found) != 1:
        options = "; or ".join(remarks[0] for _, remarks in found[:3] if remarks)
        cause = f"could be {options}" if found else "as labelled, is dense matter in no known units"
        raise InputError(
            f"{path}: {cause}; name each column with --columns (pressure, energy_density, "
            "baryon_density, skip), and its unit with --units"
        )
    matter, remarks = found[0][0], [f"read the columns as {each}" for each in found[0][1]]
    if "energy_density" in matter:
        return matter["pressure"], matter["energy_density"], remarks
    return *_energy_by_first_law(matter["baryon_density"], matter["pressure"]), remarks


def write_lal_table(eos: Eos, path: Path) -> None:
    """Write P and ε in m⁻², both strictly rising, as LALSimulation requires."""
    rows = eos.rows(6.0)
    table = rows.values[0, 1 : rows.counts[0]][:, [PRESSURE, ENERGY]] / PER_M2
    table *= 1 + 1e-8 * np.arange(len(table))[:, None]
    write_text(path, "".join(f"{pressure:.15e}\t{energy:.15e}\n" for pressure, energy in table))
