"""A squared sound speed that is piecewise linear in the rest-mass density (Tews et al. 2018)."""

import functools
import math

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, kernel
from eosinfer.eos.rows import DENSITY, SMOOTH_FINENESS, Rows, read_row, steps_across, write_row
from eosinfer.models.model import Model


class SoundSpeed(Model):
    """c_s² at each of `densities`, flat from 0 to 1. It starts at the crust's; it ends flat.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> eosinfer.SoundSpeed([2.0, 7.4]).parameter_names
    ('cs2_1', 'cs2_2')
    """

    name = "sound-speed"

    @functools.cached_property
    def bounds(self) -> dict[str, tuple[float, float]]:  # type: ignore[override]
        return dict.fromkeys(self.knot_names("cs2_"), (0.0, 1.0))

    @functools.cached_property
    def _first_speed(self) -> float:
        return self.shared_crust.sound_speed_squared()

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        rows = self.bare_crusts(len(parameters), resolution, room=50 + 8 * len(self.knots))
        first = np.full(len(parameters), self._first_speed)
        speeds = np.column_stack([first, parameters, parameters[:, -1]])
        densities = np.append(self.knots, self.settings.max_central_density)[None]
        append_sound_speeds(rows.values, rows.counts, densities, speeds, resolution)
        return rows


@helper
def _append_segment(
    rows: Floats, count: int, end_density: float, speed: float, end_speed: float, resolution: float
) -> int:
    """dh = c_s² d ln ρ is exact; dε = μ dρ and dP = c_s² μ dρ with μ ∝ e^h by Simpson's rule."""
    enthalpy, pressure, energy, density = read_row(rows, count - 1)
    if not (speed >= 0 and 0 <= end_speed < math.inf):
        return 0
    slope = (end_speed - speed) / (end_density - density)
    intercept = speed - slope * density
    while density < end_density:
        if count == len(rows):
            return 0
        heat, span = energy + pressure, math.log(end_density / density)
        # Per unit of ln ρ. ε(h) bends where c_s² changes, as it does where P grows fast.
        ahead = speed + max(0.0, 0.05 * slope * density)
        change = abs(slope) * density / (speed + 0.03)
        rate = max(SMOOTH_FINENESS * steps_across(1.0, ahead * heat / pressure, ahead), 2 * change)
        steps = max(1, math.ceil(resolution * rate * span))
        step = density * math.expm1(span / steps)
        half_rise = intercept * math.log1p(step / 2 / density) + slope * step / 2
        rise = intercept * span / steps + slope * step
        middle, end = 4 * math.exp(half_rise), math.exp(rise)
        weight = heat / density * step / 6
        energy += weight * (1 + middle + end)
        pressure += weight * (speed * (1 + middle + end) + slope * step * (middle / 2 + end))
        enthalpy, speed = enthalpy + rise, speed + slope * step
        density = density + step if steps > 1 else end_density
        write_row(rows, count, enthalpy, pressure, energy, density)
        count += 1
    return count


@kernel
def append_sound_speeds(
    values: Floats, counts: Ints, densities: Floats, speeds: Floats, resolution: float
) -> None:
    """Continue each EoS from c_s² = speeds[i, 0], through speeds[i, k + 1] at densities[i, k].

    One row of densities serves them all.
    """
    for eos in range(len(counts)):
        knots = densities[min(eos, len(densities) - 1)]
        for knot in range(len(knots)):
            count = counts[eos]
            if count > 0 and knots[knot] > values[eos, count - 1, DENSITY]:
                start, end = speeds[eos, knot], speeds[eos, knot + 1]
                counts[eos] = _append_segment(
                    values[eos], count, knots[knot], start, end, resolution
                )
