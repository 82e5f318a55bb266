"""What a batch of parameters implies for stars and for matter."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.model import Model
from eosinfer.errors import InputError
from eosinfer.structure.curves import BATCH_SIZE, LIGHTEST_MASS, resolution_for, solve_curves
from eosinfer.units import CANONICAL_MASS, PAPER_DENSITIES

STELLAR_QUANTITIES = ("radius", "tidal_deformability", "moment_of_inertia")
PRESSURE_COLUMNS = tuple(f"pressure_{density:g}" for density in PAPER_DENSITIES)
Columns = dict[str, Floats]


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
    model: Model,
    parameters: Floats,
    masses: Sequence[float] | Floats,
    quantities: Sequence[str],
    densities: Sequence[float] | Floats = (),
    threads: int = 1,
) -> tuple[list[str], Floats]:
    """Names and values of max_mass, each quantity at each mass, and P at each density."""
    for quantity in quantities:
        if quantity not in STELLAR_QUANTITIES:
            raise InputError(f"unknown quantity {quantity!r}; use {', '.join(STELLAR_QUANTITIES)}")
    names = ["max_mass", *(f"{name}_{mass:.10g}" for name in quantities for mass in masses)]
    names += [f"pressure_{density:.10g}" for density in densities]
    table = np.empty((len(parameters), len(names)))
    lightest = min([LIGHTEST_MASS, *masses])
    resolution, tides = resolution_for(lightest), bool(set(quantities) - {"radius"})
    masses, densities = np.array(masses, dtype=float), np.array(densities, dtype=float)

    def work(batch: slice) -> None:
        rows = model.rows(parameters[batch], resolution)
        curves = solve_curves(rows, tides=tides, lightest=lightest, resolution=resolution)
        stellar = (curves.at_mass(masses, quantity) for quantity in quantities)
        parts = [curves.max_mass[:, None], *stellar, rows.at_density(densities)]
        np.concatenate(parts, axis=1, out=table[batch])

    _in_batches(work, len(parameters), threads)
    return names, table


def describe(model: Model, parameters: Floats) -> Columns:
    """The parameters, and what every fit reports whatever its model."""
    quantities = STELLAR_QUANTITIES[:2]
    names, table = predict_table(model, parameters, [CANONICAL_MASS], quantities, PAPER_DENSITIES)
    own = dict(zip(model.parameter_names, parameters.T, strict=True))
    return own | dict(zip(names, table.T, strict=True))


def radii_at(model: Model, parameters: Floats, masses: Sequence[float] | Floats) -> Floats:
    return predict_table(model, parameters, masses, ["radius"])[1][:, 1:]
