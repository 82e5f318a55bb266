"""Gaussian stars as people write them: a plain table, or entries of an observations file."""

import re
from typing import Annotated

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import (
    STAR_NAMES,
    STAR_UNITS,
    Errors,
    StarMass,
    StarRadius,
    check_stars,
)
from eosinfer.observations.collection import MAX_OBSERVATIONS
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import Entry, FileEntry, Sources, StarEntry
from eosinfer.observations.gaussian import GaussianInertia, GaussianStars
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.repeats import refuse_repeated_stars
from eosinfer.observations.wrappers import wrapped
from eosinfer.reading.files import MEGABYTE, too_long
from eosinfer.reading.notation import bare, number, printed
from eosinfer.structure.spin import MAX_SPIN

MAX_TABLE_BYTES = 32 * MEGABYTE
Correlation = Annotated[float, Field(gt=-1, lt=1)]

_REFERENCE = re.compile(r"et al|\D(19|20)\d\d\b|NICER")  # `source` may be the star or the paper
_ERROR = r"(errs?|errors?|sig|sigma|std|sd|stddev|unc|uncertainty)"
_SIDES = {"": "", "_low": "(low|lower|lo|minus|down|neg)", "_high": "(high|upper|hi|up|plus|pos)"}
_ERROR_NAMES = {
    f"{quantity}_error{side}": rf"({names}({_ERROR}{words}|{words}{_ERROR})"
    rf"|({_ERROR}|d|δ|e)(in|on|of)?{names}{words}|{words}{_ERROR}(in|on|of)?{names})(km|msun)?"
    for quantity, names in STAR_NAMES.items()
    for side, words in _SIDES.items()
}
STARS = Vocabulary(
    STAR_NAMES
    | {
        "name": r"(star|source|pulsar|object|psr|id)?(name)?(?<=\w\w)",
        "correlation": r"(mr)?(correlation|corr|rho|ρ)(coefficient)?(mr|rm|massradius)?",
        "covariance": r"(mr)?(covariance|cov)(mr|rm|massradius)?",
        "spin": r"((spin|rotation(al)?)freq(uency)?|(f|nu|ν)?spin)(hz)?",
        "neutron_star_probability": r"(neutronstar|ns)prob(ability)?",
    }
    | _ERROR_NAMES,
    r"err|sigma|unc|std|^var|variance|^cov|^cor+|correl|pearson|sys(t|tematics?)?$|weight|wt$|prior|redshift|lambda|tidal|inertia"
    r"|^(use|used|include|exclude|ignore|level|cl|ci|limit)$|confidence|credib"
    r"|^(m|mass|r|radius)(low|lower|lo|min|minus|down|high|upper|hi|max|up|plus|limit|q?\d\d)",
    STAR_UNITS
    | {"spin": {"Hz": 1.0, "kHz": 1e3}}
    | {name: STAR_UNITS[name.partition("_")[0]] for name in _ERROR_NAMES},
)


class _Cells:
    """The cells of a table of stars, which may hold values with their errors."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.table = columns, columns.table
        self.rows = self.table.first_rows(MAX_OBSERVATIONS + 1)
        if len(self.rows) > MAX_OBSERVATIONS:
            raise too_long(self.table.source, MAX_OBSERVATIONS)

    def text(self, quantity: str) -> list[str]:
        index = self.columns.use(quantity, len(self.rows))
        return [cells[index] for _, cells in self.rows]

    def parts(self, quantity: str) -> Floats:
        """[value, below, above] × star."""
        return np.array([printed(cell, self.table.decimal) for cell in self.text(quantity)]).T

    def finite(self, quantity: str, values: Floats) -> Floats:
        return self.table.finite(values, self.columns.found[quantity], quantity)

    def _error_column(self, name: str, side: int, scale: float, values: Floats) -> Floats:
        unit, own_scale = self.columns.unit(name), self.columns.scale(name)
        parts = self.parts(name)
        errors = np.where(np.isnan(parts[0]), parts[1 + side], parts[0])  # as in +1.3/−0.2
        if name.endswith("_low") and not (errors > 0).any():  # written with its sign
            errors = -errors
        if unit == "%":
            return np.asarray(errors * values / 100)
        if own_scale is None and scale != 1 and np.nanmin(errors * scale / values) < 1e-4:
            raise InputError(f"{self.table.source}: {name} needs a unit, as its value has one")
        return np.asarray(errors * (own_scale or scale))

    def measured(self, quantity: str) -> tuple[Floats, Floats]:
        """Values, and errors [star, (below, above)]."""
        scale = self.columns.scale(quantity) or 1.0 if quantity in self.columns else 1.0
        values, *sides = self.parts(quantity) * scale
        self.finite(quantity, values)
        for side, suffix in enumerate(("_low", "_high")):
            name = f"{quantity}_error{suffix}"
            name = name if name in self.columns else f"{quantity}_error"
            if name in self.columns or np.isnan(sides[side]).all():
                self.columns.use(name, len(values))
                listed = self._error_column(name, side, scale, values)
                agree = ~(abs(listed - sides[side]) > 1e-9)
                self.table.require(agree, listed, f"{name} {{}} is not that beside the {quantity}")
                sides[side] = self.finite(name, np.fmax(listed, sides[side]))
            self.table.require(
                sides[side] > 0, sides[side], f"{name} is {{}}, but must be positive"
            )
        return values, np.column_stack(sides)

    def correlations(self, areas: Floats) -> Floats:
        """`areas` are σ_M σ_R."""
        correlations = np.zeros(len(areas))
        for name, scale in (("covariance", 1 / areas), ("correlation", 1.0)):
            if name in self.columns:
                values = np.array([number(x or "0", self.table.decimal) for x in self.text(name)])
                values = self.finite(name, values) * scale
                origin = " (from the covariance)" * (name == "covariance")
                self.table.require(
                    abs(values) < 1, values, f"correlation {{}}{origin} is not between -1 and 1"
                )
                agree = (correlations == 0) | (abs(values - correlations) < 0.02)
                self.table.require(agree, values, "correlation {} is not that of the covariance")
                correlations = np.where(values == 0, correlations, values)
        return correlations

    def optional(self, quantity: str, usual: float) -> Floats:
        """`usual` holds where there is no such column, or its cell is empty."""
        if quantity not in self.columns:
            return np.full(len(self.rows), usual)
        if quantity == "spin" and self.columns.unit(quantity) and not self.columns.scale(quantity):
            raise InputError(f"{self.table.source}: spin must be a frequency in Hz, not a period")
        scale, cells = self.columns.scale(quantity) or 1.0, self.text(quantity)
        values = (scale * printed(x, self.table.decimal)[0] for x in cells)
        empty = (x.lower() in ("", "-", "--", "–", "—", "nan", "none") for x in cells)
        return self.finite(quantity, np.where([*empty], usual, [*values]))

    def _name_column(self) -> int | None:
        """The column `name`; else one called like it; else the first, if it holds names."""
        found, labels = self.columns.found, [bare(label) for label in self.table.labels]
        if "name" in found:
            index = labels.index("name") if "name" in labels else found["name"]
            cited = any(_REFERENCE.search(cells[index]) for _, cells in self.rows)
            return None if labels[index] == "source" and cited else index
        first = [cells[0] for _, cells in self.rows]
        if 0 in found.values() or re.search(STARS.telling, labels[0]):
            return None
        distinct = not labels[0] or len(set(first)) == len(first)
        texts = (np.isnan(printed(x)[0]) or re.fullmatch(r"0\d+", x) for x in filter(None, first))
        return 0 if distinct and any(texts) else None

    def names(self) -> list[str]:
        if (index := self._name_column()) is None:
            return [""] * len(self.rows)
        self.columns.found["name"] = index
        names = self.text("name")
        for (place, _), name in zip(self.rows, names, strict=True):
            if name.lower() in ("total", "sum", "mean", "average", "median"):
                raise InputError(f"{self.table.source}, {place}: {name} is not a star; remove it")
        return names


class TableEntry(FileEntry, StarEntry):
    def parts(self, sources: Sources) -> list[Likelihood]:
        table = self.open(sources, STARS, MAX_TABLE_BYTES)
        cells = _Cells(columns := Columns(table, STARS, self.columns))
        names = cells.names()
        (masses, mass_errors), (radii, radius_errors) = map(cells.measured, STAR_NAMES)
        check_stars(table, masses, radii)
        for name, values, errors in (
            ("mass", masses, mass_errors),
            ("radius", radii, radius_errors),
        ):
            complaint = f"{name}_error {{}} exceeds the {name}; is its unit right?"
            table.require(errors.max(1) < values, errors.max(1), complaint)
        correlations = cells.correlations(mass_errors.mean(1) * radius_errors.mean(1))
        numbers = masses, radii, mass_errors, radius_errors, correlations
        places = [place for place, _ in cells.rows]
        refuse_repeated_stars(table.source, places, names, np.column_stack(numbers))
        names = [name or f"star {index}" for index, name in enumerate(names, start=1)]
        stars, spins = GaussianStars.create(*numbers, names), cells.optional("spin", self.spin)
        complaint = f"spin {{}} is not a frequency from 0 to {MAX_SPIN:g} Hz"
        table.require((spins >= 0) & (spins <= MAX_SPIN), spins, complaint)
        chances = cells.optional("neutron_star_probability", self.neutron_star_probability)
        complaint = "neutron_star_probability {} is not over 0 and at most 1"
        table.require((chances > 0) & (chances <= 1), chances, complaint)
        sources.readings.append(columns.account())
        alike: dict[tuple[float, float], list[int]] = {}
        for row, kind in enumerate(zip(spins.tolist(), chances.tolist(), strict=True)):
            alike.setdefault(kind, []).append(row)
        return [wrapped(stars.take(np.array(rows)), *kind) for kind, rows in alike.items()]


class GaussianEntry(StarEntry):
    mass: StarMass
    radius: StarRadius
    mass_error: Errors
    radius_error: Errors
    correlation: Correlation = 0.0

    def build(self, sources: Sources) -> GaussianStars:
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

    def build(self, sources: Sources) -> GaussianInertia:
        errors = [self.mass_error], [self.moment_of_inertia_error]
        inertia = self.moment_of_inertia
        return GaussianInertia.create(self.mass, inertia, *errors, self.correlation, [self.name])
