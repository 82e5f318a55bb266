"""Central credible intervals: of single columns, and of a quantity along mass or density."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eosinfer.arguments import checked_level
from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.migration import stored_band
from eosinfer.inference.result import FitResult
from eosinfer.inference.statistics import column_quantiles, quantiles_with_errors
from eosinfer.quantities import OF_DENSITY, OF_MASS, checked_density_unit
from eosinfer.structure.lookups import numbers
from eosinfer.structure.predictions import columns_at, values_of
from eosinfer.units import DENSITY_UNITS, PAPER_DENSITIES

MASSES = np.round(np.arange(0.5, 4.0, 0.025), 3)
DENSITIES = np.unique(np.round([*np.geomspace(0.5, 9, 80), 1.0, *PAPER_DENSITIES], 4))
_MOST_VALUES = 4_000_000  # that are held at once


def shares_for(level: Any) -> Floats:
    """Of the draws, under the low end, the median and the high end."""
    return 0.5 + checked_level(level) * np.array([-0.5, 0, 0.5])


def share_names(level: float) -> list[str]:
    """As in a summary: q05, q50 and q95."""
    return [f"q{100 * share:02g}" for share in shares_for(level)]


def intervals(table: Floats, level: float) -> Floats:
    """[column, (low, median, high)] of table[draw, column], among the draws that have a value."""
    found = [quantiles_with_errors(x, shares_for(level), len(table))[0] for x in table.T]
    return np.reshape(found, (-1, 3))


def band(
    result: FitResult,
    quantity: str,
    shares: Sequence[float] | Floats,
    at: Any = None,
    density_unit: str = "rho_sat",
    prior: bool = False,
    branch: int | None = None,
) -> tuple[Floats, Floats]:
    """The masses or densities, and the quantiles [share, place] among the EoS that reach each.

    They are NaN where under 5% do; of the usual places, those are left out.
    """
    if not (isinstance(quantity, str) and quantity in OF_MASS | OF_DENSITY):
        known = ", ".join(OF_MASS | OF_DENSITY)
        raise InputError(f"there is no band of {quantity!r:.60}; use {known}")
    if branch is not None and not (branch in (0, 1, 2) and quantity in OF_MASS):
        raise InputError(f"branch: must be 0, 1 or 2, for a quantity by mass (got {branch!r:.60})")
    scale = 1.0 if quantity in OF_MASS else DENSITY_UNITS[checked_density_unit(density_unit)]
    usual = MASSES[result.samples["max_mass"].max() > MASSES] if not prior else MASSES
    usual = usual if quantity in OF_MASS else DENSITIES / scale
    places = usual if at is None else numbers(at, "at").ravel()
    try:
        many = result.prior_eos if prior else result.posterior_eos
    except InputError:
        if (found := stored_band(result.drawing, quantity, shares, places * scale, prior)) is None:
            raise
    else:
        parts = np.array_split(places, 1 + len(places) * len(many) // _MOST_VALUES)
        tables = (
            values_of(many, columns_at(quantity, x, x, density_unit), None, branch) for x in parts
        )
        found = np.hstack([column_quantiles(table, np.asarray(shares)) for table in tables])
    kept = np.isfinite(found).all(axis=0) | (at is not None)
    return places[kept], found[:, kept]
