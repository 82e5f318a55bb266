"""An EoS as a table for LALSimulation and bilby.

bilby cannot read two equal pressures, and lays one cubic spline through ln ε over ln P. Both codes
take adaptive steps, which miss the tidal term of a jump in density between two close rows. So a
jump is spread evenly to both sides, which keeps the star's mass, over a Lorentzian: it is narrow,
yet its wings warn a step that comes near. The rows close in on it gradually, lest the spline ring.
"""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import ENERGY, PRESSURE
from eosinfer.eos.table import Eos
from eosinfer.units import PER_M2

_FINEST_STEP, _LONGEST_STEP = 0.001, 0.06  # in ln P
_HALF_WIDTH, _WING = 0.003, 0.4  # of the Lorentzian, in ln P
_STEEP = 4.0  # d ln ε / d ln P; what rises faster is spread
_SHARP = 0.3  # a change of that slope at which the rows close in
_GROWTH = 0.1  # of the step, from row to row


def _with_jumps_spread(energies: Floats) -> Floats:
    """For ε at the finest steps."""
    jumps = np.maximum(np.diff(energies) - _STEEP * _FINEST_STEP * energies[:-1], 0.0)
    offsets = np.linspace(-_WING, _WING, 2 * round(_WING / _FINEST_STEP) + 1)
    shape = (1 - (offsets / _WING) ** 2) ** 2 / (offsets**2 + _HALF_WIDTH**2)
    moved = np.convolve(jumps, shape / shape.sum(), "same") - jumps
    return energies + np.append(0.0, np.cumsum(moved))


def _needed_rows(log_energies: Floats) -> list[int]:
    slopes = np.diff(log_energies) / _FINEST_STEP
    sharp = [-np.inf, *(1 + np.flatnonzero(abs(np.diff(slopes)) > _SHARP)), np.inf]
    kept, last = [0], len(log_energies) - 1
    while kept[-1] < last:
        after = np.searchsorted(sharp, kept[-1])
        distance = min(sharp[after] - kept[-1], kept[-1] - sharp[after - 1])
        step = min(1 + _GROWTH * distance, _LONGEST_STEP / _FINEST_STEP)
        kept.append(last if last - kept[-1] < 1.5 * step else kept[-1] + int(step))
    return kept


def lal_table(eos: Eos) -> str:
    """P and ε in m⁻², both strictly rising."""
    rows = eos.rows(6.0)
    pressures, energies = np.log(rows.values[0, 1 : rows.counts[0]][:, [PRESSURE, ENERGY]].T)
    grid = np.arange(pressures[-1], pressures[0], -_FINEST_STEP)[::-1]
    logs = np.log(_with_jumps_spread(np.exp(np.interp(grid, pressures, energies))))
    kept = _needed_rows(logs)
    table = np.exp([grid[kept], logs[kept] + 1e-12 * np.arange(len(kept))]).T / PER_M2
    return "".join(f"{pressure:.15e}\t{energy:.15e}\n" for pressure, energy in table)
