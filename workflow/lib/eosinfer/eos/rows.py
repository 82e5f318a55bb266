"""The plain arrays that every EoS yields, and the solver reads.

A row holds pseudo-enthalpy h, pressure, energy density and rest-mass density; rows rise from
the surface (h = 0). Between two rows P(h) is the cubic with slopes dP/dh = ε + P, so no sound
speed is needed. Two rows with equal h are a density jump.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel

ENTHALPY, PRESSURE, ENERGY, DENSITY = range(4)

# The longest step between rows at resolution 1, in ln ρ, in ln P and in h.
DENSITY_STEP, PRESSURE_STEP, ENTHALPY_STEP = 0.17, 0.45, 0.1
# Polytropes round their steps up in every segment. Other matter needs as many.
SMOOTH_FINENESS = 1.3


@dataclass(frozen=True)
class Rows:
    """A batch of EoS. `values[i, :counts[i]]` are the rows of one; a count of 0 means no EoS."""

    values: Floats
    counts: Ints
    crust: "Rows | None" = None
    """The shared first rows in full, where those in `values` were thinned for the solver."""

    @classmethod
    def starting_with(
        cls, first_rows: Floats, size: int, room: int, crust: "Rows | None" = None
    ) -> "Rows":
        """`size` EoS that share their first rows, with room for more."""
        values = np.empty((size, len(first_rows) + room, 4))
        values[:, : len(first_rows)] = first_rows
        return cls(values, np.full(size, len(first_rows)), crust)

    def __len__(self) -> int:
        return len(self.counts)

    def last(self) -> Floats:
        """The densest row of each EoS."""
        return self.values[np.arange(len(self)), np.maximum(self.counts, 1) - 1]

    def at_density(self, densities: ArrayLike, column: int = PRESSURE) -> Floats:
        """A column at each density (ρ_sat), for each EoS; NaN outside its range."""
        wanted = np.array(densities, dtype=float, ndmin=1)
        result = np.empty((len(self), len(wanted)))
        _interpolate(self.values, self.counts, wanted, column, result)
        if self.crust is not None and wanted.min(initial=1.0) < 1:
            exact = self.crust.at_density(wanted, column)
            result = np.where(np.isnan(exact + result), result, exact)
        return result


@inlined
def steps_across(density_span: float, pressure_span: float, enthalpy_span: float) -> float:
    """How many steps resolve these spans of ln ρ, ln P and h at resolution 1."""
    return max(
        density_span * (1 / DENSITY_STEP),
        pressure_span * (1 / PRESSURE_STEP),
        enthalpy_span * (1 / ENTHALPY_STEP),
    )


@inlined
def read_row(rows: Floats, index: int) -> tuple[float, float, float, float]:
    return rows[index, ENTHALPY], rows[index, PRESSURE], rows[index, ENERGY], rows[index, DENSITY]


@inlined
def write_row(
    rows: Floats, index: int, enthalpy: float, pressure: float, energy: float, density: float
) -> None:
    rows[index, ENTHALPY] = enthalpy
    rows[index, PRESSURE] = pressure
    rows[index, ENERGY] = energy
    rows[index, DENSITY] = density


@helper
def _power_law(rows: Floats, count: int, density: float, column: int) -> float:
    if count < 2 or not rows[1, DENSITY] <= density <= rows[count - 1, DENSITY] * (1 + 1e-12):
        return math.nan
    below, above = 1, count - 1
    while above - below > 1:
        middle = (below + above) // 2
        if rows[middle, DENSITY] < density:
            below = middle
        else:
            above = middle
    if density >= rows[above, DENSITY] or rows[above, DENSITY] == rows[below, DENSITY]:
        return rows[above, column]
    share = math.log(density / rows[below, DENSITY])
    share /= math.log(rows[above, DENSITY] / rows[below, DENSITY])
    return rows[below, column] * (rows[above, column] / rows[below, column]) ** share


@kernel
def _interpolate(
    values: Floats, counts: Ints, densities: Floats, column: int, result: Floats
) -> None:
    for eos in range(len(counts)):
        for index in range(len(densities)):
            result[eos, index] = _power_law(values[eos], counts[eos], densities[index], column)
