"""The stars of many EoS at once."""

import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.matter import Matter
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.quantities import Column
from eosinfer.structure.curves import LIGHTEST_MASS, Curves, resolution_for, solve_curves
from eosinfer.structure.lookups import LookUps, Search
from eosinfer.structure.spin import checked_spin, spinning_curves, trusted_curves


class PerEos(np.ndarray):
    """An array whose first axis runs over the EoS of a batch. Arithmetic keeps the mark."""


class StarBatch(LookUps):
    """The look-ups of `solve`, with a first axis that runs over the EoS.

    An argument that was worked out from `max_mass`, a parameter or another look-up holds a value
    for each EoS, and is used that way. Stars, and their tides, are solved when first asked for.
    """

    def __init__(self, rows: Rows, lightest: float = LIGHTEST_MASS, tides: bool = False) -> None:
        """`rows` have the resolution for `lightest`. `tides` spares solving twice."""
        self.rows, self.tides, self._lightest = rows, tides, lightest
        self._curves: Curves | None = None
        self._finer: StarBatch | None = None
        self._static: Self | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self)} EoS)"

    def curves(self, tides: bool = False) -> Curves:
        if self._curves is None or (tides and not self.tides):
            self.tides |= tides
            self._curves = solve_curves(
                self.rows,
                tides=self.tides,
                lightest=self._lightest,
                resolution=resolution_for(self._lightest),
            )
        return self._curves

    @property
    def max_mass(self) -> Floats:
        return self.each(self.curves().max_mass.copy())

    def each(self, values: ArrayLike) -> Floats:
        """Mark an array as holding a value for each EoS, where a function has lost the mark."""
        return np.asarray(values, dtype=float).view(PerEos)

    def column(self, column: Column) -> Floats:
        found = getattr(self, column.quantity)
        return self.each(found if column.place is None else found(column.argument))

    def take(self, chosen: Ints) -> Self:
        """Some of the EoS, with what has been solved of them."""
        part = copy.copy(self)
        part.rows, part._finer = self.rows.take(chosen), None
        part._curves = self._curves and self._curves.take(chosen)
        part._static = None if self._static is None else self._static.take(chosen)
        return part

    @property
    def branches(self) -> list[Self]:
        """The first stable branch of every EoS, then the second, which most lack, and so on."""
        found = []
        for curves in self.curves(tides=True).branches():
            found.append(part := copy.copy(self))
            part._curves, part._lightest = curves, 0.0  # so it is not solved again
        return found

    def spinning(self, hertz: float, *, extrapolate: bool = False) -> Self:
        """The stars at this spin, with equatorial radii and without tides.

        Self-bound stars, twins and those close to shedding mass are NaN, unless you `extrapolate`.
        """
        static = self if self._static is None else self._static
        if not (hertz := checked_spin(hertz)):
            return static
        part, curves = copy.copy(static), static.curves()
        part._curves = (
            spinning_curves(curves, hertz)
            if extrapolate
            else trusted_curves(self.rows, curves, hertz)
        )
        part.hertz = hertz
        part._static, part.tides, part._lightest = static, True, 0.0  # so it is not solved again
        return part

    def _solved(self, masses: Floats, tides: bool) -> tuple[Rows, Curves]:
        if not (self._lightest and (masses < self._lightest).any()):
            return self.rows, self.curves(tides)
        if self._finer is None:
            rows = Matter.of(self.rows).rows(resolution_for(0.0))
            self._finer = StarBatch(rows, 0.0, tides)
        return self._finer.rows, self._finer.curves(tides)

    def _look_up(self, search: Search, arguments: Floats) -> Floats:
        given = np.asarray(arguments)
        if not (isinstance(arguments, PerEos) and given.ndim):
            return self.each(search(given.reshape(1, -1)).reshape(len(self), *given.shape))
        if len(given) != len(self):
            raise InputError(f"the first axis must run over the {len(self)} EoS: {given.shape}")
        return self.each(search(given.reshape(len(self), -1)).reshape(given.shape))
