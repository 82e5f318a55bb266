"""A table of what many EoS imply for stars and for matter."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.cores import available_cores
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.quantities import (
    HEAVIEST,
    OF_DENSITY,
    OF_MASS,
    OF_TIDES,
    QUANTITIES,
    Column,
    checked_density_unit,
)
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.curves import BATCH_SIZE, LIGHTEST_MASS, resolution_for
from eosinfer.structure.lookups import Masses, numbers


class ManyEos(Protocol):
    """A model's draws, or the matter that a fit has kept."""

    def __len__(self) -> int: ...

    def rows(self, resolution: float = 1.0, part: slice = ...) -> Rows: ...


def _in_batches(work: Callable[[slice], None], count: int, threads: int) -> None:
    # Threads meet at the GIL once per call, so they take more at a time.
    size = 2 * BATCH_SIZE if threads == 1 else 4 * BATCH_SIZE
    batches = [slice(start, start + size) for start in range(0, count, size)]
    if threads == 1 or len(batches) < 2:
        for batch in batches:
            work(batch)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, batches))


def values_of(
    many: ManyEos, columns: Sequence[Column], threads: int | None = None, branch: int | None = None
) -> Floats:
    """[EoS, column]; with a `branch`, of the stars on that one alone, counted from 0."""
    if not (threads is None or (isinstance(threads, int | np.integer) and threads >= 0)):
        raise InputError(f"threads: must be a whole number, or None for all (got {threads!r:.60})")
    groups: dict[str, dict[int, Any]] = {}
    for index, column in enumerate(columns):
        groups.setdefault(column.quantity, {})[index] = column.argument
    asked = [(name, list(own), list(own.values())) for name, own in groups.items()]
    masses = (x.place for x in columns if x.quantity in OF_MASS and isinstance(x.place, float))
    lightest, tides = min([LIGHTEST_MASS, *masses]), bool(groups.keys() & OF_TIDES)
    table = np.empty((len(many), len(columns)))

    def work(part: slice) -> None:
        stars = StarBatch(many.rows(resolution_for(lightest), part), lightest, tides)
        if branch is not None:
            if branch >= len(stars.branches):
                table[part] = np.nan
                return
            stars = stars.branches[branch]
        for name, indices, places in asked:
            found, adjacent = getattr(stars, name), indices[-1] - indices[0] < len(indices)
            where = slice(indices[0], indices[-1] + 1) if adjacent else indices
            table[part, where] = found(places) if callable(found) else found[:, None]

    _in_batches(work, len(many), threads or available_cores())
    return table


def columns_at(
    quantity: object, masses: Masses, densities: ArrayLike, density_unit: str = "rho_sat"
) -> list[Column]:
    if isinstance(quantity, str) and (column := Column.named(quantity)):
        return [column]
    if not (isinstance(quantity, str) and quantity in QUANTITIES):
        raise InputError(f"unknown quantity {quantity!r:.60}; use {', '.join(QUANTITIES)}")
    if quantity in OF_MASS:
        heaviest, given = numbers(HEAVIEST, "", True), numbers(masses, "masses", True).ravel()
        return [Column(quantity, HEAVIEST if x == heaviest else x) for x in given.tolist()]
    unit = checked_density_unit(density_unit)
    return [Column(quantity, x, unit) for x in numbers(densities, "densities").ravel().tolist()]


def predict_table(
    many: ManyEos,
    masses: Masses,
    quantities: Sequence[str],
    densities: ArrayLike = (),
    threads: int | None = 1,
    density_unit: str = "rho_sat",
) -> tuple[list[str], Floats]:
    """Names and values of max_mass, each quantity at each mass or density, and the pressures."""
    wanted = np.array(quantities, dtype=object).ravel().tolist()
    if not np.size(densities) and (idle := [x for x in OF_DENSITY if x in wanted]):
        raise InputError(f"{idle[0]} needs `densities`, as in densities=[2, 4]")
    names = dict.fromkeys(["max_mass", *wanted, "pressure"])
    columns = [x for name in names for x in columns_at(name, masses, densities, density_unit)]
    return [column.name for column in columns], values_of(many, columns, threads)
