"""The pieces of one table's curve, in two parts: the lightest stars cost ten times the others."""

import numpy as np
from numpy.polynomial.polynomial import polyval

from eosinfer.arrays import Floats
from eosinfer.eos.rows import ENERGY, ENTHALPY, Rows
from eosinfer.structure import pieces as piece
from eosinfer.structure.curves import FINE_RESOLUTION, solve_curves

_LIGHT = 0.25  # Msun; on a table's fine rows, resolution 1 is accurate down to here
# The ε in MeV/fm³ under which rows are thinned, and to what step in h.
_OUTER_CRUST, _CRUST = (0.1, 2e-4), (30.0, 1e-3)


def _thinned(rows: Rows, energy: float, step: float) -> Rows:
    """Most rows of a table lie in the crust, which weighs little."""
    own = rows.of(0)
    kept = np.ones(len(own), dtype=bool)
    kept[1:-1] = (own[2:, ENERGY] > energy) | (np.diff(own[1:, ENTHALPY] // step) > 0)
    return Rows(own[None, kept], np.array([kept.sum()]), None, np.zeros(1))


def all_pieces(rows: Rows) -> Floats:
    few = _thinned(rows, *_OUTER_CRUST)
    return solve_curves(few, tides=True, lightest=0.0, resolution=FINE_RESOLUTION).pieces.copy()


def usual_pieces(rows: Rows) -> Floats | None:
    """Those from about _LIGHT up, if they are one branch that goes on below."""
    found = solve_curves(_thinned(rows, *_CRUST), tides=True, lightest=_LIGHT).pieces
    kept = found[found[:, piece.HIGH_MASS] > _LIGHT]
    plain = len(kept) and kept[0, piece.LOW_MASS] < _LIGHT and not kept[:, piece.BRANCH].any()
    return kept if plain else None


def with_light_pieces(usual: Floats, rows: Rows) -> Floats:
    """The usual stars stay as they are, so that no answer depends on what was asked before."""
    joint, found = usual[0, piece.LOW_MASS], all_pieces(rows)
    light = found[: np.flatnonzero(found[:, piece.LOW_MASS] < joint)[-1] + 1]
    last, usual = light[-1], usual.copy()
    shares = np.linspace(last[piece.LOW_U], last[piece.HIGH_U], 100)
    masses = polyval(shares, last[piece.MASS_CUBIC : piece.RADIUS_CUBIC])
    last[piece.HIGH_MASS], last[piece.HIGH_U] = joint, np.interp(joint, masses, shares)
    usual[:, piece.BRANCH] = last[piece.BRANCH]
    return np.vstack([light, usual])


def mass_at(pieces: Floats, enthalpy: float) -> float:
    """That of the first stable star whose central enthalpy is at least this."""
    position = np.sqrt(enthalpy)
    own = pieces[np.argmax(pieces[:, piece.HIGH_POSITION] >= position)]
    share = np.interp(position, own[[piece.LOW_POSITION, piece.HIGH_POSITION]], [0, 1])
    stable = np.clip(share, own[piece.LOW_U], own[piece.HIGH_U])
    return float(polyval(stable, own[piece.MASS_CUBIC : piece.RADIUS_CUBIC]))
