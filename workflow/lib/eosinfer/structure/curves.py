"""The solver: from a batch of EoS to their stable mass–radius curves."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import cache_folder, kernel
from eosinfer.eos.rows import Rows
from eosinfer.structure.pieces import (
    BRANCH,
    HIGH_MASS,
    LOW_MASS,
    PIECE_FIELDS,
    QUANTITIES,
    cut_stable_pieces,
    locate_mass,
    quantity_at,
)
from eosinfer.structure.sequence import solve_sequence
from eosinfer.structure.spline import SPLINE_FIELDS, STAR_FIELDS
from eosinfer.structure.tov import GYRATION, LANES, STEP_FIELDS

LIGHTEST_MASS = 0.5  # Msun; resolution 1 is accurate down to here
FINE_RESOLUTION = 4.0  # for single EoS, and for lighter stars
BATCH_SIZE = 128  # EoS per call; their rows and pieces then stay in the processor's cache


@dataclass(frozen=True)
class Curves:
    """Stable curves. EoS i has `pieces[spans[i, 0]:spans[i, 1]]`."""

    pieces: Floats
    spans: Ints
    max_mass: Floats

    def __len__(self) -> int:
        return len(self.max_mass)

    def take(self, chosen: Ints) -> Curves:
        return Curves(self.pieces, self.spans[chosen], self.max_mass[chosen])

    def at_mass(self, masses: ArrayLike, quantity: str = "radius") -> Floats:
        """A quantity [EoS, k] at masses [k] or [EoS, k]: the least dense stable star's, or NaN."""
        wanted = np.array(masses, dtype=float, ndmin=2, order="C")
        result = np.empty((len(self), wanted.shape[1]))
        _look_up(self.pieces, self.spans, wanted, QUANTITIES.index(quantity), result)
        return result

    def branches(self) -> list[Curves]:
        """The first stable branch of every EoS, then the second, which most lack, and so on."""
        counts = np.diff(self.spans)[:, 0]
        owners = np.repeat(np.arange(len(self)), counts)
        offsets = np.repeat(self.spans[:, 0] - counts.cumsum() + counts, counts)
        numbers, found, starts = (
            self.pieces[offsets + np.arange(len(owners)), BRANCH],
            [],
            self.spans[:, 0],
        )
        for number in np.unique(numbers):
            ends = starts + np.bincount(owners[numbers == number], minlength=len(self))
            heaviest = np.where(ends > starts, self.pieces[ends - 1, HIGH_MASS], np.nan)
            found.append(Curves(self.pieces, np.column_stack([starts, ends]), heaviest))
            starts = ends
        return found

    def twins(self) -> Floats:
        """1 for an EoS with two branches over LIGHTEST_MASS; each starts under the last's end."""
        counts = sum((x.max_mass >= LIGHTEST_MASS for x in self.branches()), np.zeros(len(self)))
        return np.asarray(counts > 1, dtype=float)


def solver_is_compiled() -> bool:
    return any((cache_folder() / __name__).glob("*._solve-*"))


def resolution_for(lightest: float) -> float:
    """The resolution at which stars down to this mass are accurate."""
    return 1.0 if lightest >= LIGHTEST_MASS else FINE_RESOLUTION


def solve_curves(
    rows: Rows, *, tides: bool = False, lightest: float = LIGHTEST_MASS, resolution: float = 1.0
) -> Curves:
    """Solve each EoS for stars from the mass `lightest` up. Without `tides`, Λ and I are NaN."""
    most_stars = LANES * math.ceil(24 * resolution)
    pieces = np.empty((len(rows) * most_stars, PIECE_FIELDS))
    spans, max_mass = np.zeros((len(rows), 2), dtype=np.int64), np.empty(len(rows))
    tables = np.ones((2, STAR_FIELDS, most_stars))
    splines = np.empty((GYRATION + 1, SPLINE_FIELDS, most_stars))
    steps = np.empty((rows.values.shape[1] + 4 * most_stars, STEP_FIELDS))
    scratch = (tables[0], tables[1], splines, steps)
    accuracy = (float(lightest), float(resolution))
    _solve(rows.values, rows.counts, tides, accuracy, scratch, pieces, spans, max_mass)
    return Curves(pieces[: spans.max(initial=0)], spans, max_mass)


@kernel
def _solve(
    values: Floats,
    counts: Ints,
    tides: bool,
    accuracy: tuple[float, float],
    scratch: tuple[Floats, Floats, Floats, Floats],
    pieces: Floats,
    spans: Ints,
    max_mass: Floats,
) -> None:
    stars, fresh, splines, steps = scratch
    (lightest, resolution), first = accuracy, 0
    for eos in range(len(counts)):
        count = solve_sequence(
            values[eos], counts[eos], tides, lightest, resolution, stars, fresh, splines, steps
        )
        own = pieces[first : first + stars.shape[1]]
        written = cut_stable_pieces(stars, count, splines, tides, own)
        spans[eos, 0], spans[eos, 1], first = first, first + written, first + written
        heaviest = 0.0
        for index in range(written):
            heaviest = max(heaviest, own[index, HIGH_MASS])
        max_mass[eos] = heaviest if written else math.nan


@kernel
def _look_up(pieces: Floats, spans: Ints, masses: Floats, quantity: int, result: Floats) -> None:
    for eos in range(len(result)):
        first, last, own = spans[eos, 0], spans[eos, 1], masses[min(eos, len(masses) - 1)]
        index, previous = first, -math.inf
        for column in range(len(own)):
            mass = own[column]
            if not mass >= previous:  # rising masses carry on from the last piece
                index = first
            while index < last and pieces[index, HIGH_MASS] < mass:
                index += 1
            previous, holder = mass, index
            while holder < last and not (
                pieces[holder, LOW_MASS] <= mass <= pieces[holder, HIGH_MASS]
            ):
                holder += 1
            result[eos, column] = math.nan
            if holder < last:
                piece = pieces[holder]
                result[eos, column] = quantity_at(piece, locate_mass(piece, mass), quantity)
