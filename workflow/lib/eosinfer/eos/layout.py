"""Which columns of a table are P and ε, and in what units.

Every reading that the labels allow is tried. One is accepted only on evidence; without any,
the message gives the flags for the likeliest.
"""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.evidence import is_dense_matter, obeys_first_law, reaches_a_core
from eosinfer.eos.rows import ENERGY
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.reading.files import too_long
from eosinfer.reading.notation import bare, quantity_named, unit_factor, unit_in
from eosinfer.reading.table import Table
from eosinfer.units import BARYON_UNITS, ENERGY_UNITS, SATURATION_ENERGY_DENSITY

MAX_ROWS, _MOST_COLUMNS = 1_000_000, 16
P, E, N = "pressure", "energy_density", "baryon_density"
_UNITS = {P: ENERGY_UNITS, E: ENERGY_UNITS, N: BARYON_UNITS}
# A table in these looks like a table in no other unit. One in fm⁻⁴ could be in ρ_sat c².
_UNMISTAKABLE = {"MeV/fm3", "g/cm3", "dyn/cm2", "kg/m3", "Pa", "1/m2", "1/fm3", "1/cm3", "1/m3"}
_SUFFIX = r"(tot|total)?(c2|cgs|si|[mg]evfm3|gcm3|dyne?cm2|ergcm3|fm[34]|cm3|n0)?"
ALIASES = {
    name: rf"(log10|log|lg|ln)?({pattern}){_SUFFIX}"
    for name, pattern in {
        P: r"p|pr|pres|press|pressure",
        E: r"e|ev|ε|eps|(var)?epsilon|edens?|(total|mass)?energy(density)?",
        N: r"nb?|nbar|rhob|(baryon(ic)?(number|mass)?|number|restmass)density",
        "density": r"rho|ρ|density|massdensity",  # either of the two, by custom
    }.items()
}
_OF_STARS = {"mass": r"m(ass|g|grav)?(m?sun|m?sol)?", "radius": r"r(adius)?(km)?"}
_BASES = {"log10": 10.0, "ln": np.e}
_LOGARITHMS = {"log10": ["log10"], "log": ["log10", "ln"], "lg": ["log10"], "ln": ["ln"], "": [""]}


class Column(NamedTuple):
    place: int
    quantity: str
    unit: str
    """Such as `g/cm3` or `log10(g/cm3)`."""
    stated: bool
    named: bool
    values: Floats
    """In MeV/fm³."""


class Reading(NamedTuple):
    pressure: Column
    density: Column
    witness: Column | None
    """A baryon density with which the two obey the first law."""

    @property
    def columns(self) -> list[Column]:
        return sorted(each for each in self if each)

    def agrees_with(self, other: Reading) -> bool:
        pairs = zip(self[:2], other[:2], strict=True)
        return all(
            a.quantity == b.quantity and np.allclose(a.values, b.values, 0.01, equal_nan=True)
            for a, b in pairs
        )

    def remarks(self) -> list[str]:
        """On what had to be worked out."""
        parts = (f"column {x.place + 1} as {x.quantity} in {x.unit}" for x in self.columns)
        evident = all(each.stated and each.named for each in (self.pressure, self.density))
        return [] if evident else [f"read {', '.join(parts)}"]

    def matter(self, table: Table) -> tuple[Floats, Floats]:
        """P and ε in MeV/fm³, in the table's order."""
        own = self.pressure, self.density
        pressures, densities = (
            _converted(table.finite(values, x.place, x.quantity), x.quantity, x.unit)
            for x, values in zip(own, table.load([x.place for x in own]), strict=True)
        )
        assert pressures is not None and densities is not None
        if self.density.quantity == N:
            return _energy_by_first_law(densities, pressures)
        return pressures, densities

    def flags(self) -> str:
        columns = {each.place: each for each in self.columns}
        listed = [columns.get(place) for place in range(max(columns) + 1)]
        names = ",".join(each.quantity if each else "skip" for each in listed)
        units = ",".join(each.unit if each else "skip" for each in listed)
        return shlex.join(["--columns", names, "--units", units])


def _converted(values: Floats, quantity: str, unit: str) -> Floats | None:
    if match := re.fullmatch(r"(log10|ln)\((.*)\)", unit):
        values, unit = _BASES[match[1]] ** values.clip(-200, 200), match[2]
    factor = unit_factor(unit, _UNITS[quantity])
    return None if factor is None else values * factor


def _measures(unit: str, quantity: str) -> bool:
    return _converted(np.ones(1), quantity, unit) is not None


def _quantity(label: str, unit: str) -> str | None:
    """A plain density is the baryons' if its unit counts them."""
    name = quantity_named(label, ALIASES)
    return N if name == "density" and unit and not _measures(unit, E) else name


def _logarithm(label: str) -> str:
    return next(each for each in _LOGARITHMS if bare(label).startswith(each))


def _meanings(place: int, label: str, unit: str, values: Floats) -> Iterator[Column]:
    """What a column could be, given its label and the unit that the user or the label states."""
    name = _quantity(label, unit)
    logs = _LOGARITHMS[_logarithm(label) if name and not re.match(r"(log10|ln)\(", unit) else ""]
    hidden = ["log10"] if not unit and np.nanmax(abs(values), initial=0) < 45 else []
    for quantity in {"density": (E, N), None: (P, E, N)}.get(name, (str(name),)):
        for log, each in itertools.product(logs + hidden, [unit] if unit else _UNITS[quantity]):
            scaled = _converted(values, quantity, full := f"{log}({each})" if log else each)
            if scaled is not None and np.isfinite(scaled).mean() > 0.7:
                named = name == quantity and log in logs
                yield Column(place, quantity, full, bool(unit), named, scaled)


def _readings(
    labels: Sequence[str], units: Sequence[str], columns: Sequence[Floats]
) -> list[Reading]:
    """Those that make dense matter, the likeliest first."""
    filled = np.isfinite([x for x in columns if np.isfinite(x).mean() > 0.7] or columns)
    some = np.flatnonzero(filled.all(axis=0))[:: 1 + filled.shape[1] // 500]
    options = [
        each
        for place, label in enumerate(labels)
        if len(some) > 3 and label != "skip"
        for each in _meanings(place, label, units[place], columns[place][some])
    ]
    pressures = [each for each in options if each.quantity == P]
    densities = [each for each in options if each.quantity != P and reaches_a_core(each.values)]
    found = []
    for pressure, density in itertools.product(pressures, densities):
        if pressure.place != density.place and is_dense_matter(density.values, pressure.values):
            witnesses = (
                each
                for each in densities
                if (density.quantity, each.quantity) == (E, N)
                and each.place not in (pressure.place, density.place)
                and obeys_first_law(each.values, density.values, pressure.values)
            )
            found.append(Reading(pressure, density, next(witnesses, None)))

    def doubt(reading: Reading) -> tuple[bool, ...]:
        # Beside a specific internal energy u, with which ρ(1 + u) is ε, ρ is the rest mass.
        rest, pressure = reading.density.values, reading.pressure.values
        internal = any(obeys_first_law(rest, rest * (1 + u[some]), pressure) for u in columns)
        mistaken = (reading.density.quantity == E) == internal
        return not reading.witness, not _is_plain(reading), mistaken

    return sorted(found, key=doubt)


def _is_plain(reading: Reading) -> bool:
    """Whether the units leave no doubt about the scale."""
    counted = reading.witness and re.fullmatch(r"1/[fc]?m3", reading.witness.unit)
    return bool(counted) or all(
        each.stated or each.unit.rstrip(")").rpartition("(")[2] in _UNMISTAKABLE
        for each in (reading.pressure, reading.density)
    )


def _with_evidence(
    readings: list[Reading], labels: Sequence[str], units: Sequence[str]
) -> list[Reading]:
    if lawful := [each for each in readings if each.witness and _is_plain(each)]:
        return lawful
    # No third column checks the two. Then their names must be beyond doubt, and unless both
    # units are stated, there must be no other density that contradicts them.
    names = map(_quantity, labels, units, strict=True)
    fitting = (not x or _measures(x, E) or _measures(x, N) for x in units)
    densities = [name for name in itertools.compress(names, fitting) if name not in (None, P)]
    rho_is_energy = N in densities and E not in densities
    return [
        each
        for each in filter(_is_plain, readings)
        if each.pressure.named
        and (each.density.named or (each.density.quantity == E and rho_is_energy))
        and (each.density.quantity == E or densities == [N])
        and (len(densities) == 1 or (each.pressure.stated and each.density.stated))
    ]


def _known_format(table: Table, columns: Sequence[Floats]) -> tuple[list[str], list[str]] | None:
    """Names and units for the formats of LALSimulation, LORENE and RNS."""
    places = [place for place, values in enumerate(columns) if np.isfinite(values).any()]
    first, unnamed = columns[0], not any(quantity_named(x, ALIASES) for x in table.labels)
    numbered = np.all(first == np.round(first)) and np.median(np.diff(first)) == 1
    counted = any(line.split()[0].isdigit() for line in table.preamble)
    if numbered and len(places) in (4, 9) and (unnamed or "n_B [" in "".join(table.preamble)):
        layout = {places[2]: (E, "g/cm3"), places[3]: (P, "dyn/cm2")}
    elif unnamed and counted and len(places) == 4:
        layout = {places[0]: (E, "g/cm3"), places[1]: (P, "dyn/cm2")}
    elif unnamed and len(places) == 2 and np.nanmax(columns) < 1e-6:
        layout = {places[0]: (P, "1/m2"), places[1]: (E, "1/m2")}
    else:
        return None
    names, units = zip(*(layout.get(n, ("skip", "")) for n in range(len(columns))), strict=True)
    return list(names), list(units)


def _as_told(
    table: Table, names: Sequence[str] | None, units: Sequence[str] | None
) -> tuple[list[str], list[str]]:
    """The table's labels and units, with the user's in their place."""
    labels, width = list(table.labels), len(table.labels)
    stated = [unit_in(label) if quantity_named(label, ALIASES) else "" for label in labels]
    if max(len(names or ()), len(units or ())) > width:
        raise InputError(f"{table.source}: has only {width} columns")
    for index, name in enumerate([*names, *["skip"] * (width - len(names))] if names else ()):
        if name.lower() in ("skip", "_", "-"):
            labels[index] = "skip"
        elif quantity_named(name, ALIASES):
            labels[index] = f"{_logarithm(labels[index]) if stated[index] else ''} {name}"
        else:
            raise InputError(f"{table.source}: unknown column {name!r}; use {P}, {E}, {N} or skip")
    # Units are listed for every column, or only for those that are not skipped.
    wanted = [index for index, label in enumerate(labels) if label != "skip"]
    only_wanted = units and len(units) == len(wanted) and "skip" not in units
    for place, unit in zip(wanted if only_wanted else range(width), units or (), strict=False):
        stated[place] = "" if unit == "skip" else unit
    for label, unit in zip(labels, stated, strict=True):
        name = quantity_named(label, ALIASES) or ""
        kind = name if name in _UNITS else E
        if unit and name and (name == P or units) and not _measures(unit, kind):
            advice = f"set --units from {', '.join(_UNITS[kind])}"
            raise InputError(f"{table.source}: unknown unit {unit!r} for {name}; {advice}")
    return labels, stated


def _energy_by_first_law(rest_mass: Floats, pressures: Floats) -> tuple[Floats, Floats]:
    order = np.lexsort((pressures, rest_mass))
    order = order[(pressures[order] > 0) & (rest_mass[order] > 0)]
    densities = rest_mass[order] / SATURATION_ENERGY_DENSITY
    rows = Eos("", densities, np.maximum.accumulate(pressures[order]), rest_mass[order]).rows()
    return pressures[order], rows.at_density(densities, ENERGY)[0]


def _final_word(labels: list[str], units: list[str], columns: Sequence[Floats]) -> list[Reading]:
    """What the user has named, with every unit, whether or not it looks like dense matter."""
    given = [place for place, label in enumerate(labels) if units[place] and label != "skip"]
    meanings = (x for n in given for x in _meanings(n, labels[n], units[n], columns[n]))
    told = {each.quantity: each for each in meanings if each.named}
    density = told.get(E) or told.get(N)
    complete = len(told) == len(labels) - labels.count("skip")
    return [Reading(told[P], density, None)] if complete and P in told and density else []


def _refusal(table: Table, readings: list[Reading]) -> InputError:
    if len({quantity_named(label, _OF_STARS) for label in table.labels} - {None}) > 1:
        return InputError(f"{table.source}: lists masses and radii of stars, and is not an EoS")
    if not readings:
        return InputError(
            f"{table.source}: its columns are dense matter in no known units. If it is an EoS, "
            f"name them with --columns ({P}, {E}, {N}, skip), and their units with --units"
        )
    flags = list(dict.fromkeys(each.flags() for each in readings))
    if re.search(r"m_?\{?(sun|sol|\\odot|[☉⊙])\}? ?= ?[gc1]", " ".join(table.preamble).lower()):
        flags.sort(key=lambda each: "Msun" not in each)
    return InputError(
        f"{table.source}: neither its labels nor the first law settle what it holds. "
        f"If this is right, pass it: {flags[0]}" + "".join(f"; or {each}" for each in flags[1:3])
    )


def reading_of(table: Table, names: Sequence[str] | None, units: Sequence[str] | None) -> Reading:
    """`names` and `units` are what the user says of the columns."""
    if table.most_rows > MAX_ROWS:
        raise too_long(table.source, MAX_ROWS)
    labels, stated = _as_told(table, names, units)
    known = [n for n, x in enumerate(labels) if n < _MOST_COLUMNS or quantity_named(x, ALIASES)]
    labels = [labels[n] if n in known else "skip" for n in range(known[-1] + 1)]
    stated, columns = stated[: len(labels)], table.load(range(len(labels)))
    if len(columns[0]) < 4:
        raise InputError(f"{table.source}: an EoS needs at least 4 rows")
    standard = _known_format(table, columns) if names is None and units is None else None
    accepted = _final_word(labels, stated, columns) if names else []
    with np.errstate(all="ignore"):
        for attempt in filter(None, [standard, (labels, stated)]):
            readings = [] if accepted else _readings(*attempt, columns)
            accepted = accepted or _with_evidence(readings, *attempt)
        if not accepted or not all(map(accepted[0].agrees_with, accepted)):
            blank = [""] * min(len(labels), _MOST_COLUMNS)
            unlabelled = _readings(blank, blank, columns[:_MOST_COLUMNS])
            lawful = [each for each in unlabelled if each.witness]
            raise _refusal(table, accepted or lawful or readings or unlabelled)
    return accepted[0]
