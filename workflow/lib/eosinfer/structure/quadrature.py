"""Nodes for integrals ∫ dM along the stable curves.

The nodes are Gauss points in the curve's own parameter, in which M and R stay smooth at the
maximum mass. Branches that hold the same mass share its weight equally.
"""

import math
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, kernel
from eosinfer.structure.curves import Curves
from eosinfer.structure.pieces import (
    BRANCH,
    HIGH_MASS,
    LOW_MASS,
    MASS_CUBIC,
    QUANTITIES,
    cubic_slope,
    cubic_value,
    locate_mass,
    quantity_at,
)

MASS, VALUE, WEIGHT = range(3)
_MOST_PANELS = 200  # per piece and window
_GAUSS_OFFSET = 0.5 - 0.5 / math.sqrt(3)


@dataclass(frozen=True)
class Nodes:
    """`points[offsets[i]:offsets[i + 1]]` hold mass, a quantity and weight for EoS i.

    Each branch also ends in a node of weight 0, so that a maximum over nodes includes its end.
    """

    points: Floats
    offsets: Ints


def nodes_along(
    curves: Curves,
    window: tuple[float, float],
    steps: tuple[float, float],
    quantity: str = "radius",
) -> Nodes:
    """Nodes within a `window` of mass, in panels no longer than `steps` in (mass, quantity)."""
    offsets = np.zeros(len(curves) + 1, dtype=np.int64)
    bounds = (float(window[0]), float(window[1]), float(steps[0]), float(steps[1]))
    room = len(curves) * 400
    while True:
        points = np.empty((room, 3))
        _place(curves.pieces, curves.spans, bounds, QUANTITIES.index(quantity), points, offsets)
        if offsets[-1] <= room:
            return Nodes(points[: offsets[-1]], offsets)
        room = offsets[-1]


@helper
def sharing(pieces: Floats, mass: float) -> tuple[int, float]:
    """How many branches hold the masses just above `mass`, and up to which mass that stays so."""
    count, until, first = 0, math.inf, 0
    for index in range(len(pieces)):
        if index == len(pieces) - 1 or pieces[index + 1, BRANCH] != pieces[index, BRANCH]:
            low, high = pieces[first, LOW_MASS], pieces[index, HIGH_MASS]
            if low <= mass < high:
                count, until = count + 1, min(until, high)
            elif mass < low:
                until = min(until, low)
            first = index + 1
    return count, until


@helper
def _put(piece: Floats, u: float, width: float, quantity: int, points: Floats, written: int) -> int:
    if written < len(points):
        points[written, MASS] = cubic_value(piece, MASS_CUBIC, u)
        points[written, VALUE] = quantity_at(piece, u, quantity)
        points[written, WEIGHT] = width * max(0.0, cubic_slope(piece, MASS_CUBIC, u))
    return written + 1


@kernel
def _place(
    all_pieces: Floats,
    spans: Ints,
    bounds: tuple[float, float, float, float],
    quantity: int,
    points: Floats,
    offsets: Ints,
) -> None:
    lightest, heaviest, mass_step, value_step = bounds
    written = 0
    for eos in range(len(offsets) - 1):
        pieces = all_pieces[spans[eos, 0] : spans[eos, 1]]
        start = lightest
        while start < heaviest:
            branches, until = sharing(pieces, start)
            stop = min(until, heaviest)
            for index in range(len(pieces)):
                piece = pieces[index]
                low, high = max(start, piece[LOW_MASS]), min(stop, piece[HIGH_MASS])
                if not high > low:
                    continue
                low_u, high_u = locate_mass(piece, low), locate_mass(piece, high)
                change = quantity_at(piece, high_u, quantity) - quantity_at(piece, low_u, quantity)
                length = (high - low) / mass_step + abs(change) / value_step
                panels = 1 + int(min(length, _MOST_PANELS))
                width = (high_u - low_u) / panels
                for panel in range(panels):
                    for offset in (_GAUSS_OFFSET, 1 - _GAUSS_OFFSET):
                        u = low_u + width * (panel + offset)
                        written = _put(piece, u, width / (2 * branches), quantity, points, written)
                if high == until:
                    written = _put(piece, high_u, 0.0, quantity, points, written)
            start = stop
        offsets[eos + 1] = written
