"""A published density over mass and radius: a row for each point, or a matrix."""

import math
import re
from pathlib import Path
from typing import Literal

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import (
    RADIUS_LIMITS,
    STAR_NAMES,
    STAR_UNITS,
    check_stars,
    order_by_size,
)
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import FileEntry, Sources, StarEntry
from eosinfer.observations.surface import Surface
from eosinfer.reading import files
from eosinfer.reading.formats import MAX_BYTES, is_path, read_arrays
from eosinfer.reading.notation import number, quantity_named
from eosinfer.reading.table import ArrayTable, Table

GRID = Vocabulary(
    STAR_NAMES
    | {"density": r"p|pdf|(posterior)?(prob|probability)?(density)?(mr)?(?<=\w{4})|likelihood"},
    r"weight|prior",
    STAR_UNITS,
)
_MOST_CELLS = 1000  # along an axis, after resampling
_LEAST_MATRIX = 6  # columns

Matrix = tuple[Floats, Floats, Floats]
"""Masses, radii, and the density [mass, radius]."""


def _regular(axis: Floats) -> Floats:
    """Even points that resolve an axis, which are its own if it is even but for rounding."""
    steps = np.diff(axis)
    count = len(axis) if np.ptp(steps) < 0.2 * steps.mean() else np.ptp(axis) / steps.min() + 1
    return np.linspace(axis[0], axis[-1], round(min(count, _MOST_CELLS)))


def _surface(name: str, source: str, masses: Floats, radii: Floats, values: Floats) -> Surface:
    if not values.any():
        raise InputError(f"{source}: the density is 0 everywhere")
    rim = np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
    if rim.min() > values.min() and rim.max() == values.max():
        raise InputError(
            f"{source}: is lowest inside and highest at its rim; is it χ², no density?"
        )
    axes = _regular(masses), _regular(radii)
    values = np.array([np.interp(axes[1], radii, row) for row in values])
    values = np.column_stack([np.interp(axes[0], masses, column) for column in values.T])
    origin, spacing = np.array([[axis[0], axis[1] - axis[0]] for axis in axes]).T
    return Surface((name,), np.ascontiguousarray(values / values.max()), origin, spacing)


def _as_density(source: str, values: Floats, logarithm: bool | None) -> Floats:
    """A logarithm may be shifted above 0. It then stays high over most of the grid."""
    if logarithm is None and np.ptp(values) > 3 and np.median(values) > values.max() / 2:
        raise InputError(
            f"{source}: its values hardly fall toward the edges, as those of ln L would; "
            "say `logarithm: true` or `logarithm: false`"
        )
    return np.exp(values - np.nanmax(values)) if logarithm else values


def _from_points(columns: Columns, logarithm: bool | None) -> Matrix:
    table = columns.table
    masses, radii, density = columns.numbers("mass", "radius", "density").values()
    check_stars(table, masses, radii, cloud=True)
    density = _as_density(table.source, density, logarithm)
    table.require(density >= 0, density, "density {} is negative; for ln L say `logarithm: true`")
    (mass_axis, i), (radius_axis, j) = (np.unique(a, return_inverse=True) for a in (masses, radii))
    shape = len(mass_axis), len(radius_axis)
    # Rows of zero density are often left out, but scattered samples fill no grid.
    if min(shape) < 2 or math.prod(shape) > min(20 * len(density), files.MAX_ROWS):
        raise InputError(f"{table.source}: its masses and radii do not form a grid")
    if np.bincount(i * shape[1] + j).max() > 1:
        raise InputError(f"{table.source}: a point of the grid is listed twice")
    values = np.zeros(shape)
    values[i, j] = density
    return mass_axis, radius_axis, values


def _is_axis(values: Floats) -> bool:
    return bool(np.all(np.diff(values) > 0) or np.all(np.diff(values) < 0))


def _checked(source: str, masses: Floats, radii: Floats, values: Floats) -> Matrix:
    """With rising axes at the cells' centres, though they may be given as the cells' edges."""
    masses, radii = (
        (axis[1:] + axis[:-1]) / 2 if len(axis) == size + 1 else axis
        for axis, size in zip((masses, radii), values.shape, strict=True)
    )
    if values.shape != (len(masses), len(radii)) or not (_is_axis(masses) and _is_axis(radii)):
        raise InputError(f"{source}: its masses and radii are not the axes of its matrix")
    check_stars(ArrayTable(source, [("", values)]), masses, radii, cloud=True)
    for place in np.argwhere(~(np.isfinite(values) & (values >= 0)))[:1]:
        raise InputError(
            f"{source}: the density at {masses[place[0]]:g} Msun and {radii[place[1]]:g} km "
            f"is {values[tuple(place)]:g}, not a number from 0 up"
        )
    return np.sort(masses), np.sort(radii), values[np.argsort(masses)][:, np.argsort(radii)]


class GridEntry(FileEntry, StarEntry):
    mass: tuple[float, float] | None = None
    radius: tuple[float, float] | None = None
    """The first and the last, for a matrix without axes."""
    rows: Literal["mass", "radius"] | None = None
    logarithm: bool | None = None

    def _oriented(self, source: str, values: Floats, axes: dict[str, Floats]) -> Matrix:
        """A matrix apart from its axes. Unless its shape tells, `rows` says how it lies."""
        rows = self.rows
        if len(axes) == 2 and len(axes["mass"]) != len(axes["radius"]):
            longer = len(axes["mass"]) > len(axes["radius"])
            rows = "mass" if longer == (values.shape[0] > values.shape[1]) else "radius"
        if rows is None or not (len(axes) == 2 or (self.mass and self.radius)):
            ends = "" if len(axes) == 2 else "`mass: [first, last]`, `radius: [first, last]` and "
            raise InputError(f"{source}: this matrix needs {ends}`rows: mass` or `rows: radius`")
        values = values if rows == "mass" else values.T
        if self.mass and self.radius:
            axes = {
                "mass": np.linspace(*self.mass, values.shape[0]),
                "radius": np.linspace(*self.radius, values.shape[1]),
            }
        return axes["mass"], axes["radius"], values

    def _stored_matrix(self, path: Path) -> Matrix | None:
        """A matrix in a binary file, beside its axes or their mesh."""
        with files.blaming(path):
            arrays = read_arrays(files.opener(path), str(path), MAX_BYTES) or {}
            within = f"/{(self.dataset or '').strip('/')}/"
            plain = {name: array for name, array in arrays.items() if not array.dtype.names}
            kinds = {name: quantity_named(Path(name).name, GRID.aliases) for name in plain}
            matrices = [
                name
                for name, array in plain.items()
                if within in f"//{name}/" and kinds[name] not in STAR_NAMES
                if array.ndim == 2 and min(array.shape) >= _LEAST_MATRIX
            ]
            if len(matrices) > 1:
                raise InputError(f"{path}: holds several matrices; set `dataset` to one of them")
            if not matrices:
                return None
            if re.search(r"(?i)chi|χ|log|ln|nll", Path(matrices[0]).name) and not self.logarithm:
                advice = "if it is ln L, say `logarithm: true`"
                raise InputError(f"{path}: {matrices[0]} is no density; {advice}")
            beside = [name for name in plain if Path(name).parent == Path(matrices[0]).parent]
            if any(plain[name].size > files.MAX_ROWS for name in beside):
                raise files.too_long(path)
            values = np.array(plain[matrices[0]], dtype=float)
            axes = {
                str(kinds[name]): np.array(plain[name], dtype=float)
                for name in beside
                if kinds[name] in STAR_NAMES
            }
            if len(axes) == 2 and axes["mass"].ndim == 2:
                by_rows = np.ptp(axes["mass"][:, 0]) > 0
                mass, radius, values = (
                    x if by_rows else x.T for x in (axes["mass"], axes["radius"], values)
                )
                return mass[:, 0], radius[0], values
            return self._oriented(str(path), values, axes)

    def _typed_matrix(self, table: Table) -> Matrix:
        """A matrix in a table, with one axis along its top and the other down its side, or none."""
        values = np.column_stack(table.load(range(len(table.labels))))
        top = np.array([number(label, table.decimal) for label in table.labels[1:]])
        if self.mass or self.radius:
            return self._oriented(table.source, values, {})
        if not _is_axis(top):
            top, values = values[0, 1:], values[1:]
        if not (_is_axis(top) and _is_axis(side := values[:, 0])):
            return self._oriented(table.source, values, {})
        by_mass = np.median(side) < RADIUS_LIMITS[0]
        return (side, top, values[:, 1:]) if by_mass else (top, side, values[:, 1:].T)

    def read(self, sources: Sources) -> tuple[Surface, Columns | str]:
        file = sources.locate(self.file)
        source, matrix = str(file), self._stored_matrix(file) if is_path(file) else None
        if matrix is None:
            table = self.open(sources, GRID)
            named = any(quantity_named(label, GRID.aliases) for label in table.labels[1:])
            if named or self.columns or len(table.labels) < _LEAST_MATRIX:
                columns = Columns(table, GRID, self.columns, order_by_size(table, "density"))
                told = bool(self.logarithm) if named or self.columns else self.logarithm
                return _surface(self.name, table.source, *_from_points(columns, told)), columns
            source, matrix = table.source, self._typed_matrix(table)
        values = _as_density(source, matrix[2], self.logarithm)
        masses, radii, values = _checked(source, *matrix[:2], values)
        return _surface(self.name, source, masses, radii, values), (
            f"{source}: a matrix of {len(masses)} masses from {masses[0]:g} to {masses[-1]:g} Msun "
            f"by {len(radii)} radii from {radii[0]:g} to {radii[-1]:g} km"
        )
