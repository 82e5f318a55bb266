"""A table of what many EoS imply for stars and for matter."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.eos.rows import Rows
from eosinfer.errors import InputError
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.curves import BATCH_SIZE, LIGHTEST_MASS, resolution_for
from eosinfer.units import OF_DENSITY, OF_MASS, OF_TIDES


class ManyEos(Protocol):
    """A model's draws, or the matter that a fit has kept."""

    def __len__(self) -> int: ...

    def rows(self, resolution: float = 1.0, part: slice = ...) -> Rows: ...


def available_threads() -> int:
    """OMP_NUM_THREADS, which Snakemake and schedulers set, or the cores that we may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(limit) if limit.isdigit() and int(limit) > 0 else cores or 1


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


def predict_table(
    many: ManyEos,
    masses: ArrayLike,
    quantities: Sequence[str],
    densities: ArrayLike = (),
    threads: int | None = 1,
) -> tuple[list[str], Floats]:
    """Names and values of max_mass, each quantity at each mass or density, and the pressures."""
    masses, densities = (np.array(each, dtype=float).ravel() for each in (masses, densities))
    places = dict.fromkeys(OF_MASS, masses) | dict.fromkeys(OF_DENSITY, densities)
    wanted = dict.fromkeys([*([quantities] if isinstance(quantities, str) else quantities)])
    for unknown in wanted.keys() - places:
        raise InputError(f"unknown quantity {unknown!r}; use {', '.join(places)}")
    columns = {name: places[name] for name in wanted | {"pressure": None} if len(places[name])}
    names = ["max_mass", *(f"{name}_{x:.10g}" for name, at in columns.items() for x in at)]
    table = np.empty((len(many), len(names)))
    lightest, tides = min([LIGHTEST_MASS, *masses]), bool(columns.keys() & OF_TIDES)

    def work(part: slice) -> None:
        stars = StarBatch(many.rows(resolution_for(lightest), part), lightest, tides)
        found = [getattr(stars, name)(at) for name, at in columns.items()]
        np.concatenate([stars.max_mass[:, None], *found], axis=1, out=table[part])

    _in_batches(work, len(many), threads or available_threads())
    return names, table
