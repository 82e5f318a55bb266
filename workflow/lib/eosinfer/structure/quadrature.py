"""Nodes for integrals ∫ dM p(M) along the stable curves.

The nodes are pairs of Gauss points in the curve's own parameter, in which M and R stay smooth at
the maximum mass. Branches that hold the same mass share its weight equally. Each branch also ends
in a pair of weight 0, so that a maximum over nodes includes its end.
"""

import math
from typing import NamedTuple

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.structure.curves import Curves
from eosinfer.structure.pieces import (
    BRANCH,
    HIGH_MASS,
    HIGH_U,
    LOW_MASS,
    LOW_U,
    MASS_CUBIC,
    RADIUS_KM,
    cubic_slope,
    cubic_value,
    locate_mass,
    quantity_at,
)

MASS, VALUE, WEIGHT = range(3)
GAUSS_OFFSET = 0.5 - 0.5 / math.sqrt(3)
_MOST_PANELS = 200  # per piece and window
_SPARE = 2 * _MOST_PANELS + 16  # room for one piece's nodes, and for padding

Bounds = tuple[float, float, float, float]
"""A window of mass, and the longest panel in mass and in the other quantity."""


class Weighting(NamedTuple):
    """p(M) [EoS, k] at even masses from `low` to `high`. It is 0 outside, and above `reach`."""

    values: Floats
    low: float
    high: float
    reach: Floats
    panel: float
    """The longest that p allows."""

    def at(self, masses: Floats) -> Floats:
        """[EoS, mass]"""
        grid = np.linspace(self.low, min(self.high, 1e3), self.values.shape[1])
        values = np.array([np.interp(masses, grid, row) for row in self.values])
        return values * ((masses >= self.low) & (masses <= self.reach[:, None]))


@inlined
def weight_at(weighting: Weighting, eos: int, mass: float) -> float:
    values, cells = weighting.values, weighting.values.shape[1] - 1
    if cells == 0:
        return values[eos, 0]
    position = min(max((mass - weighting.low) / (weighting.high - weighting.low), 0.0), 1.0) * cells
    cell = min(int(position), cells - 1)
    return values[eos, cell] + (position - cell) * (values[eos, cell + 1] - values[eos, cell])


def node_room(curves: Curves) -> int:
    """The most nodes that one EoS can get, with some to spare. Twins split a piece in three."""
    return int(np.diff(curves.spans).max(initial=0) + 16) * _SPARE


@inlined
def _sharing(pieces: Floats, mass: float) -> tuple[int, float]:
    """How many branches hold the masses just above `mass`, and up to which mass that stays so."""
    count, until, first = 0, math.inf, 0
    single = len(pieces) > 0 and pieces[0, BRANCH] == pieces[len(pieces) - 1, BRANCH]
    for index in range(len(pieces) - 1 if single else 0, len(pieces)):
        if index == len(pieces) - 1 or pieces[index + 1, BRANCH] != pieces[index, BRANCH]:
            low, high = pieces[first, LOW_MASS], pieces[index, HIGH_MASS]
            if low <= mass < high:
                count, until = count + 1, min(until, high)
            elif mass < low:
                until = min(until, low)
            first = index + 1
    return count, until


@helper
def place_nodes(
    pieces: Floats, bounds: Bounds, quantity: int, weighting: Weighting, eos: int, points: Floats
) -> int:
    """Write the nodes of one EoS into points[field, node], and return their number."""
    start, heaviest = max(bounds[0], weighting.low), min(bounds[1], weighting.reach[eos])
    per_mass = 1 / min(bounds[2], weighting.panel)
    per_value, written = 1 / bounds[3], 0
    while start < heaviest:
        branches, until = _sharing(pieces, start)
        stop, share = min(until, heaviest), 0.5 / branches
        for index in range(len(pieces)):
            low, high = max(start, pieces[index, LOW_MASS]), min(stop, pieces[index, HIGH_MASS])
            if not high > low or written + _SPARE > points.shape[1]:
                continue
            piece = pieces[index]
            low_u = piece[LOW_U] if low == piece[LOW_MASS] else locate_mass(piece, low)
            high_u = piece[HIGH_U] if high == piece[HIGH_MASS] else locate_mass(piece, high)
            change = quantity_at(piece, high_u, quantity) - quantity_at(piece, low_u, quantity)
            panels = 1 + int(min((high - low) * per_mass + abs(change) * per_value, _MOST_PANELS))
            width = (high_u - low_u) / panels
            for node in range(2 * (panels + (high == until))):
                offset = 1 - GAUSS_OFFSET if node & 1 else GAUSS_OFFSET
                inside = node < 2 * panels
                u = low_u + width * ((node >> 1) + offset) if inside else high_u
                points[MASS, written] = mass = cubic_value(piece, MASS_CUBIC, u)
                points[VALUE, written] = quantity_at(piece, u, quantity)
                extent = width * share * max(0.0, cubic_slope(piece, MASS_CUBIC, u)) * inside
                points[WEIGHT, written] = extent * weight_at(weighting, eos, mass)
                written += 1
        start = stop
    return written


@kernel
def _place_all(
    pieces: Floats, spans: Ints, bounds: Bounds, weighting: Weighting, points: Floats, counts: Ints
) -> None:
    for eos in range(len(counts)):
        own = pieces[spans[eos, 0] : spans[eos, 1]]
        counts[eos] = place_nodes(own, bounds, RADIUS_KM, weighting, eos, points[eos])


def nodes_along(
    curves: Curves, weighting: Weighting, window: tuple[float, float], steps: tuple[float, float]
) -> tuple[Floats, Ints]:
    """Mass, radius and weight [field, node] for all EoS, and the EoS of each node."""
    bounds = (float(window[0]), float(window[1]), float(steps[0]), float(steps[1]))
    for room in (3 * _SPARE, node_room(curves)):  # the first is nearly always enough
        points, counts = np.empty((len(curves), 3, room)), np.empty(len(curves), np.int64)
        _place_all(curves.pieces, curves.spans, bounds, weighting, points, counts)
        if counts.max(initial=0) + _SPARE <= room:
            break
    owners, places = np.nonzero(np.arange(counts.max(initial=0)) < counts[:, None])
    return points[owners, :, places].T, owners
