"""The plain arrays that every EoS yields, and the solver reads.

A row holds pseudo-enthalpy h, pressure, energy density and rest-mass density; rows rise from
the surface (h = 0). Between two rows P(h) is the cubic with slopes dP/dh = ε + P, so no sound
speed is needed. Two rows with equal h are a density jump.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel

if TYPE_CHECKING:
    from eosinfer.eos.crust import Crust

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
    crust: Crust | None
    """What their first rows were thinned from, for the solver."""
    crust_ends: Floats
    """The density up to which each EoS is that crust; 0 for one that has its own, or none."""

    @classmethod
    def empty(cls, size: int, room: int) -> Rows:
        return cls(np.empty((size, room, 4)), np.zeros(size, dtype=np.int64), None, np.zeros(size))

    def __len__(self) -> int:
        return len(self.counts)

    def of(self, eos: int) -> Floats:
        return np.asarray(self.values[eos, : self.counts[eos]])

    def take(self, chosen: Ints) -> Rows:
        return Rows(self.values[chosen], self.counts[chosen], self.crust, self.crust_ends[chosen])

    def last(self) -> Floats:
        """The densest row of each EoS."""
        return self.values[np.arange(len(self)), np.maximum(self.counts, 1) - 1]

    def at(self, known: int, values: ArrayLike, column: int) -> Floats:
        """A column [EoS, k] where another has the values [k] or [EoS, k]; NaN outside its range."""
        wanted = np.array(values, dtype=float, ndmin=2, order="C")
        result = np.empty((len(self), wanted.shape[1]))
        _interpolate(self.values, self.counts, known, wanted, column, result)
        return result

    def at_density(self, densities: ArrayLike, column: int = PRESSURE) -> Floats:
        """The same at densities in ρ_sat."""
        return self.with_full_crust(lambda rows, at: rows.at(DENSITY, at, column), densities)

    def with_full_crust(
        self, look_up: Callable[[Rows, Floats], Floats], densities: ArrayLike
    ) -> Floats:
        """Within the crust, its own table answers for the few rows that the solver has of it."""
        wanted = np.array(densities, dtype=float, ndmin=2)
        result = look_up(self, wanted)
        if self.crust is not None and (wanted < self.crust.top[DENSITY]).any():
            exact = look_up(self.crust.full, wanted.reshape(1, -1)).reshape(wanted.shape)
            within = (wanted < self.crust_ends[:, None]) & (self.counts[:, None] > 0)
            result = np.where(within, exact, result)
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
def _power_law(rows: Floats, count: int, known: int, value: float, column: int) -> float:
    # The allowance is for an EoS that ends at this value, and was stored in single precision.
    if count < 2 or not rows[1, known] <= value <= rows[count - 1, known] * (1 + 1e-7):
        return math.nan
    below, above = 1, count - 1
    while above - below > 1:
        middle = (below + above) // 2
        if rows[middle, known] < value:
            below = middle
        else:
            above = middle
    if value >= rows[above, known] or rows[above, known] == rows[below, known]:
        return rows[above, column]
    share = math.log(value / rows[below, known]) / math.log(rows[above, known] / rows[below, known])
    if known == ENTHALPY:  # along a polytrope, e^h is linear in P/ρ
        low, high = rows[below], rows[above]
        growth = high[PRESSURE] * low[DENSITY] / (low[PRESSURE] * high[DENSITY]) - 1 + 1e-300
        share = math.expm1(value - low[ENTHALPY]) / math.expm1(high[ENTHALPY] - low[ENTHALPY])
        share = math.log1p(share * growth) / math.log1p(growth)
    return rows[below, column] * (rows[above, column] / rows[below, column]) ** share


@kernel
def _interpolate(
    values: Floats, counts: Ints, known: int, wanted: Floats, column: int, result: Floats
) -> None:
    for eos in range(len(counts)):
        own = wanted[min(eos, len(wanted) - 1)]
        for index in range(len(own)):
            result[eos, index] = _power_law(values[eos], counts[eos], known, own[index], column)
