"""Gaussian stars as people write them: a plain table, or entries of an observations file."""

import re
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.base import MAX_OBSERVATIONS, Entry
from eosinfer.observations.checks import (
    MASS_NAMES,
    RADIUS_NAMES,
    Errors,
    StarMass,
    StarRadius,
    check_stars,
)
from eosinfer.observations.gaussian import GaussianInertia, GaussianStars
from eosinfer.reading.binary import read_table
from eosinfer.reading.files import MEGABYTE
from eosinfer.reading.table import Table, unit_in
from eosinfer.reading.text import parse_table

MAX_TABLE_BYTES = 4 * MEGABYTE
Correlation = Annotated[float, Field(gt=-1, lt=1)]

_ONE_SIGMA = r"|km|.*(sun|sol|odot|[☉⊙]).*|1[ -]?(σ|sigma)|68 ?%.*"
_ERROR = r"(err|error|sigma|std|unc|uncertainty)"
_SIDES = {"": "", "_low": "(low|lower|lo|minus)", "_high": "(high|upper|hi|up|plus)"}
_ALIASES = {
    "mass": MASS_NAMES,
    "radius": RADIUS_NAMES,
    "name": r"name|star|source|pulsar|object|id",
    "correlation": r"(correlation|corr|rho)(mr|rm)?",
} | {
    f"{quantity}_error{side}": rf"({names}{_ERROR}|({_ERROR}|d|e){names}){words}(km|msun)?"
    for quantity, names in (("mass", MASS_NAMES), ("radius", RADIUS_NAMES))
    for side, words in _SIDES.items()
}


def _errors(table: Table, found: dict[str, int], quantity: str, values: Floats) -> Floats:
    sides = []
    for side in ("_low", "_high"):
        name = next(
            (n for n in (f"{quantity}_error{side}", f"{quantity}_error") if n in found), None
        )
        if name is None:
            raise _missing(table, f"{quantity}_error")
        unit = unit_in(table.labels[found[name]])
        if not re.fullmatch(_ONE_SIGMA, unit, re.IGNORECASE):
            raise InputError(f"{table.source}: {name} is marked {unit!r}; give 1σ in Msun or km")
        errors = table.numbers(found[name], name)
        if name.endswith("_low") and (errors < 0).all():  # written with its sign
            errors = -errors
        table.require(errors > 0, errors, f"{name} is {{}}, but must be positive")
        table.require(
            errors < values, errors, f"{name} {{}} exceeds the {quantity}; is its unit right?"
        )
        sides.append(errors)
    return np.column_stack(sides)


def _missing(table: Table, column: str) -> InputError:
    has = f"it has {', '.join(table.labels)}" if table.labels else "no header names each column"
    needs = "mass, radius, mass_error and radius_error"
    return InputError(f"{table.source}: the column {column} is missing ({has}); it needs {needs}")


def _stars_in(table: Table) -> GaussianStars:
    if len(table) > MAX_OBSERVATIONS:
        raise InputError(f"{table.source}: has more stars than the limit of {MAX_OBSERVATIONS}")
    found = table.find(_ALIASES)
    for name in ("mass", "radius"):
        if name not in found:
            raise _missing(table, name)
    masses, radii = (table.numbers(found[name], name) for name in ("mass", "radius"))
    check_stars(table, masses, radii)
    correlations = np.zeros(len(table))
    if "correlation" in found:
        correlations = table.numbers(found["correlation"], "correlation", default=0.0)
        table.require(abs(correlations) < 1, correlations, "correlation {} is not between -1 and 1")
    names = None
    if "name" in found and table.cells:
        names = [row[found["name"]] or f"star {n + 1}" for n, row in enumerate(table.cells)]
    errors = _errors(table, found, "mass", masses), _errors(table, found, "radius", radii)
    return GaussianStars.create(masses, radii, *errors, correlations, names)


def parse_stars(text: str, source: str) -> GaussianStars:
    return _stars_in(parse_table(text, source, _ALIASES))


def read_stars(path: Path) -> GaussianStars:
    return _stars_in(read_table(path, _ALIASES, MAX_TABLE_BYTES))


class TableEntry(Entry):
    file: str

    def build(self, folder: Path) -> GaussianStars:
        return read_stars(folder / Path(self.file).expanduser())


class GaussianEntry(Entry):
    mass: StarMass
    radius: StarRadius
    mass_error: Errors
    radius_error: Errors
    correlation: Correlation = 0.0

    def build(self, folder: Path) -> GaussianStars:
        if max(self.radius_error) >= self.radius or max(self.mass_error) >= self.mass:
            raise InputError("an error exceeds its value; are they in Msun and km?")
        errors = [self.mass_error], [self.radius_error]
        return GaussianStars.create(self.mass, self.radius, *errors, self.correlation, [self.name])


class InertiaEntry(Entry):
    mass: StarMass
    moment_of_inertia: Annotated[float, Field(gt=0.05, lt=10)]
    moment_of_inertia_error: Errors
    mass_error: Errors = (1e-4, 1e-4)
    correlation: Correlation = 0.0

    def build(self, folder: Path) -> GaussianInertia:
        errors = [self.mass_error], [self.moment_of_inertia_error]
        inertia = self.moment_of_inertia
        return GaussianInertia.create(self.mass, inertia, *errors, self.correlation, [self.name])
