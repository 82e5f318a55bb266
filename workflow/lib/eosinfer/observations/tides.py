"""What all mergers share: Λ on a grid of masses, and the nodes at which a binary looks it up.

A table has a column for each EoS, so that a node is the same few rows for all of them and loops
over the EoS vectorise. An EoS with twins has a column for each pairing of its branches.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import inlined, kernel
from eosinfer.structure.curves import Curves
from eosinfer.structure.pieces import (
    BRANCH,
    DEFORMABILITY,
    HIGH_MASS,
    LOW_MASS,
    locate_mass,
    quantity_at,
)
from eosinfer.structure.quadrature import Weighting, weight_at

LEAST_TIDES = 0.01  # is added to Λ, so that its logarithm is finite
MERGER_OFFERS = 1024
SLOPE = 6.0  # about −d ln Λ/d ln m
_STEP, _HEAVIEST = 0.02, 4.2  # Msun; between rows Λ is good to 0.05%
# Layers of a table: ∛Λ, its logarithm, and p(M) times the branch's share.
ROOT, LOG_ROOT, WEIGHT = range(3)
# Fields of a node. Each star has its row of the table, as a fraction, and its share of Λ̃.
FIRST_ROW, SECOND_ROW, FIRST_SHARE, SECOND_SHARE, AREA = range(5)


class Tides(NamedTuple):
    heavier: Floats
    lighter: Floats
    """[layer, row, column], for each star of a pair."""
    owners: Ints
    """The EoS of each column."""
    rows: range
    """Those that are filled."""

    def by_eos(self, values: Floats, count: int, profile: bool) -> Floats:
        """From [merger, column] to [EoS, merger]."""
        if len(self.owners) == count:
            return values.T
        firsts = np.searchsorted(self.owners, np.arange(count))
        return np.asarray((np.maximum if profile else np.add).reduceat(values.T, firsts))


def component_masses(chirp_mass: float | Floats, ratio: Floats) -> tuple[Floats, Floats]:
    heavier = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6
    return heavier, heavier * ratio


def chirp_mass_of(first: Floats, second: Floats) -> Floats:
    return np.asarray((first * second) ** 0.6 / (first + second) ** 0.2)


def tidal_shares(ratio: Floats) -> Floats:
    """w₁ and w₂ in Λ̃ = w₁Λ₁ + w₂Λ₂ (Flanagan & Hinderer 2008)."""
    return np.asarray([1 + 12 * ratio, (12 + ratio) * ratio**4] / (13 / 16 * (1 + ratio) ** 5))


def merger_sketch(
    names: Sequence[str], chirps: Floats, ratios: Floats, tildes: Floats
) -> dict[str, Any]:
    """Λ̃ is nearly the Λ of a star in a binary of equal masses. `tildes` are at −1, 0 and 1σ."""
    masses, (heavier, lighter) = 2**0.2 * chirps, component_masses(chirps, ratios)
    shape = {"shape": "mergers", "quantity": "tidal_deformability", "names": list(names)}
    spans = np.column_stack([masses - lighter, heavier - masses]).clip(0), np.diff(tildes)
    return shape | {
        "masses": masses,
        "values": tildes[:, 1],
        "mass_errors": spans[0],
        "value_errors": spans[1],
    }


def nodes_at(chirps: Floats, ratios: Floats, areas: Floats) -> Floats:
    rows = np.clip(component_masses(chirps, ratios), 0, _HEAVIEST) / _STEP
    return np.column_stack([*rows, *tidal_shares(ratios), areas])


def rows_for(nodes: Floats) -> range:
    return range(int(nodes[:, SECOND_ROW].min()), int(nodes[:, FIRST_ROW].max()) + 2)


def lattice(rows: int, columns: int) -> tuple[Floats, Floats]:
    """Midpoints in the unit square. Rows that are staggered resolve the second axis more finely."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    stagger = (0.5 + row * (math.sqrt(5) - 1) / 2) % 1 if columns > 1 else 0.5
    return (row + 0.5) / rows, (column + stagger) / columns


@inlined
def around(table: Floats, layer: int, row: float) -> tuple[Floats, Floats, float]:
    """The rows on either side of a node, and how far it lies between them."""
    return table[layer, int(row)], table[layer, int(row) + 1], row - int(row)


@inlined
def between(rows: tuple[Floats, Floats, float], column: int) -> float:
    return rows[0][column] + rows[2] * (rows[1][column] - rows[0][column])


@kernel
def _fill(
    pieces: Floats, branches: Ints, weighting: Weighting, rows: tuple[int, int], table: Floats
) -> None:
    """A column for each branch (EoS, first piece, end). WEIGHT gets its share of a row's cell."""
    for column in range(len(branches)):
        eos, index, end = branches[column, 0], branches[column, 1], branches[column, 2]
        if end == index:
            continue
        lightest, heaviest = pieces[index, LOW_MASS], pieces[end - 1, HIGH_MASS]
        low, high = max(lightest, weighting.low), min(heaviest, weighting.reach[eos])
        for row in range(max(rows[0], int(low / _STEP) - 1), min(rows[1], int(high / _STEP) + 3)):
            mass = row * _STEP
            while index < end - 1 and pieces[index, HIGH_MASS] < mass:
                index += 1
            piece = pieces[index]
            log = math.log(
                quantity_at(piece, locate_mass(piece, mass), DEFORMABILITY) + LEAST_TIDES
            )
            held = max(min(high, mass + _STEP / 2) - max(low, mass - _STEP / 2), 0.0) / _STEP
            table[ROOT, row, column], table[LOG_ROOT, row, column] = math.exp(log / 3), log / 3
            table[WEIGHT, row, column] = held
            table[WEIGHT + 1, row, column] = weight_at(weighting, eos, mass)


@kernel
def _list_branches(pieces: Floats, spans: Ints, branches: Ints) -> int:
    count = 0
    for eos in range(len(spans)):
        first, end = spans[eos, 0], spans[eos, 1]
        for index in range(first + 1, max(end, first + 1) + 1):
            if index >= end or pieces[index, BRANCH] != pieces[first, BRANCH]:
                branches[count, 0], branches[count, 1] = eos, first
                branches[count, 2], first, count = min(index, end), index, count + 1
    return count


def tabulate(curves: Curves, weighting: Weighting, rows: range, profile: bool) -> Tides:
    branches = np.empty((np.diff(curves.spans).sum() + len(curves), 3), np.int64)
    branches = branches[: _list_branches(curves.pieces, curves.spans, branches)]
    table, owners = np.zeros((WEIGHT + 2, rows.stop, len(branches))), branches[:, 0]
    table[ROOT] = 1.0
    _fill(curves.pieces, branches, weighting, (rows.start, rows.stop), table)
    held, twins = table[WEIGHT, rows.start :], len(branches) > len(curves)
    if twins and not profile:  # branches that hold the same mass share it
        firsts = np.searchsorted(owners, np.arange(len(curves)))
        held /= np.add.reduceat(held, firsts, axis=1).clip(1)[:, owners]
    held *= table[WEIGHT + 1, rows.start :]
    if not twins:
        return Tides(table, table, owners, rows)
    first, second = np.nonzero(owners[:, None] == owners)
    heavier, lighter = (np.asarray(table[:-1].take(each, 2)) for each in (first, second))
    return Tides(heavier, lighter, owners[first], rows)


ALL_ROWS = range(round(_HEAVIEST / _STEP) + 2)
