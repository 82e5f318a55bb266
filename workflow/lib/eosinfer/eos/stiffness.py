"""The sound speed, which rows do not hold.

Between two rows we know the mean of Γ, and that of c_s². Each gets its slope from the smoother
side, which keeps kinks and jumps sharp (Harten et al. 1987), and the more level of the two is used.
That is exact for polytropes and for a constant c_s², and of second order for smooth matter.
"""

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE, Rows

_LEAST_SPAN = 1e-5  # in ln ρ; rows in single precision say nothing about a shorter one
_LEVEL = 1e-3  # per unit of ln ρ
_LOG_ROOM = 100.0  # is more than any EoS spans in ln ρ


def _rises(means: Floats, spans: Floats) -> tuple[Floats, Floats]:
    """The rise across each interval, and how far it is from level with either neighbour."""
    slopes = 2 * np.diff(means) / (spans[:, 1:] + spans[:, :-1])
    slopes = np.pad(slopes, ((0, 0), (2, 2)), constant_values=np.nan)
    bends = np.nan_to_num(abs(np.diff(slopes)), nan=np.inf)
    left, right = slopes[:, 1:-2], slopes[:, 2:-1]
    unevenness = np.fmin(abs(left), abs(right)) / means
    chosen = np.where(bends[:, :-2] < bends[:, 2:], left, right) * (unevenness > _LEVEL)
    return np.nan_to_num(chosen * spans).clip(-2 * means, 2 * means), unevenness


class _Intervals:
    def __init__(self, rows: Rows) -> None:
        values = rows.values[:, 1 : max(rows.counts.max(initial=0), 3)]  # P is 0 in the first row
        held = np.arange(1, values.shape[1] + 1) < rows.counts[:, None]
        values = np.where(held[..., None], values, np.nan)
        self.log_densities = np.log(values[..., DENSITY])
        pressures, energies = values[..., PRESSURE], values[..., ENERGY]
        self._logs = np.log([pressures, energies])
        # ε + P ∝ ρ e^h, which holds even if a model's own ρ breaks the first law.
        spans = np.diff(np.log(energies + pressures) - values[..., ENTHALPY])
        spans[spans < _LEAST_SPAN] = np.nan
        gammas = np.diff(self._logs[0]) / spans
        speeds = np.diff(pressures) / np.diff(energies) + 0 * spans
        (gamma_rises, of_gamma), (speed_rises, of_speed) = (
            _rises(means, spans) for means in (gammas, speeds)
        )
        self._by_gamma = ~(of_gamma > of_speed)
        self._means = np.where(self._by_gamma, gammas, speeds)
        self._rises = np.where(self._by_gamma, gamma_rises, speed_rises)

    def located(self, densities: Floats) -> tuple[Ints, Floats]:
        """The interval [EoS, k] of each density, and the share of it that lies below, or NaN."""
        count, width = self.log_densities.shape
        owners, wanted = np.arange(count)[:, None], np.log(densities)
        keys = np.nan_to_num(self.log_densities, nan=_LOG_ROOM / 3) + _LOG_ROOM * owners
        # The allowance is for a density that a row has, but for single precision.
        above = keys.ravel().searchsorted(wanted - 1e-7 + _LOG_ROOM * owners) - width * owners
        below = (above - 1).clip(0, width - 2)
        low, high = self.log_densities[owners, below], self.log_densities[owners, below + 1]
        inside = (wanted > low - 2e-7) & (wanted < high + 2e-7)
        return below, np.where(inside, ((wanted - low) / (high - low)).clip(0, 1), np.nan)

    def speeds(self, below: Ints, shares: Floats) -> Floats:
        at = np.arange(len(self._means))[:, None], below
        low, high = self._logs[:, at[0], below], self._logs[:, at[0], below + 1]
        pressures, energies = np.exp(low + shares * (high - low))
        factors = np.where(self._by_gamma[at], pressures / (pressures + energies), 1.0)
        return np.asarray((self._means[at] + (shares - 0.5) * self._rises[at]) * factors)


def _speeds_at(rows: Rows, densities: Floats) -> Floats:
    with np.errstate(all="ignore"):
        intervals = _Intervals(rows)
        return intervals.speeds(*intervals.located(densities))


def sound_speeds(rows: Rows, densities: Floats) -> Floats:
    """c_s² [EoS, k] at densities [1 or EoS, k]; at a kink, that on its less dense side."""
    return rows.with_full_crust(_speeds_at, densities)


def peak_sound_speeds(rows: Rows, ends: Floats) -> tuple[Floats, Floats]:
    """The greatest c_s² of each EoS up to the densities `ends`, and the least density with it."""
    with np.errstate(all="ignore"):
        intervals = _Intervals(rows)
        (last, reach), logs = intervals.located(ends[:, None]), intervals.log_densities
        below, upper = np.divmod(np.arange(2 * logs.shape[1] - 2), 2)
        shares = upper * np.where(below < last, 1.0, np.where(below == last, reach, np.nan))
        speeds = intervals.speeds(below[None], shares + 0 * reach)
        peaks = np.fmax.reduce(speeds, axis=1)
        first = (speeds >= peaks[:, None] * (1 - 1e-4)).argmax(axis=1)
        places = logs[:, below] + shares * np.diff(logs)[:, below]
        return peaks, np.exp(places[np.arange(len(peaks)), first]) + 0 * peaks
