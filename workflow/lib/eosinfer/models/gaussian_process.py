"""A Gaussian process for φ = ln(c_s²/(1 − c_s²)) against x = ln ρ (after Landry & Essick 2019).

Its kernel is σ² exp(−Δx²/2ℓ²), with σ, ℓ and the mean sampled (as in Gorda, Komoltsev & Kurkela
2023). It is a sum of sine waves whose variances follow the kernel's spectrum (Solin & Särkkä
2020). So further waves leave the prior as it is, but for ripples far shorter than ℓ.
"""

import functools
import math

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.rows import Rows
from eosinfer.models.ranged import Ranged, Ranges
from eosinfer.models.sound_speed import append_sound_speeds
from eosinfer.settings.fit import PriorSettings

_MODES, _NODES_PER_MODE = 12, 3
_MARGIN = 0.3  # in x, between the last density and the end at which the waves are reflected
_RISE = 2.3  # at first the mean c_s² grows as this power of ρ, as that of nuclear matter does


class GaussianProcess(Ranged):
    """`mean_cs2` is the level to which the mean rises; `amplitude` is σ and `length` is ℓ.

    `mode_1`, … are standard normal. `modes` sets their number, which is the resolution.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> eosinfer.GaussianProcess(modes=8).parameter_names[-1]
    'mode_8'
    """

    name = "gaussian-process"
    options, crust_fineness = ("bounds", "modes"), 1.4
    frees_saturation = True

    def _set_up(self) -> None:
        super()._set_up()
        self.refuse_densities()
        highest, modes = self.settings.max_central_density, len(self._modes)
        self.nodes = np.geomspace(self.join_density, highest, _NODES_PER_MODE * modes + 1)
        logs = np.log(self.nodes / self.join_density)
        span = logs[-1] + _MARGIN
        # Each wave is 0 at the crust, so that the sound speed starts at the crust's.
        self._frequencies = (np.arange(modes) + 0.5) * np.pi / span
        self._waves = np.sqrt(2 / span) * np.sin(self._frequencies[:, None] * logs)
        self._fading = np.exp(-_RISE * logs)
        self._first_speed = self.shared_crust.sound_speed_squared()

    def usual_ranges(self) -> Ranges:
        return {"mean_cs2": (0.1, 0.9), "amplitude": (0.75, 2.0), "length": (0.25, 1.0)}

    @functools.cached_property
    def _modes(self) -> tuple[str, ...]:
        return tuple(f"mode_{index + 1}" for index in range(self.settings.modes or _MODES))

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return (*self.bounds, *self._modes)

    def _modes_of(self, parameters: Floats) -> Floats:
        return parameters[:, len(self.bounds) :][:, : len(self._modes)]

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        from scipy.special import ndtri

        modes = ndtri(self._modes_of(points).clip(1e-16, 1 - 1e-16))
        low, high = np.reshape(list(self.bounds.values()), (-1, 2)).T
        own = low + points[:, : len(low)] * (high - low)
        log_jacobian = np.log(high - low).sum() + (modes**2 + math.log(2 * math.pi)).sum(1) / 2
        return np.hstack([own, modes]), log_jacobian

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        return np.asarray(-0.5 * np.square(self._modes_of(parameters)).sum(axis=1))

    def sound_speeds(self, parameters: Floats) -> Floats:
        """c_s² [n, nodes]. It is linear in ρ between them."""
        level, amplitude, length = (self.by_name(parameters)[x] for x in self.usual_ranges())
        with np.errstate(all="ignore"):  # what is not a number yields no rows
            scales = amplitude * np.sqrt(math.sqrt(2 * math.pi) * length)
            scales = scales * np.exp(-np.square(self._frequencies * length / 2))
            offsets = np.einsum("nm,mk->nk", scales * self._modes_of(parameters), self._waves)
            slowness = 1 / level + (1 / self._first_speed - 1 / level) * self._fading  # mean 1/c_s²
            return np.asarray(1 / (1 + (slowness - 1) * np.exp(-offsets)))

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        rows = self.bare_crusts(len(parameters), resolution, room=100 + 2 * len(self.nodes))
        speeds = self.sound_speeds(parameters)
        append_sound_speeds(rows.values, rows.counts, self.nodes[None, 1:], speeds, resolution)
        return rows
