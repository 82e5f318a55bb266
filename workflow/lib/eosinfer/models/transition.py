"""Polytropes, a first-order transition, then a constant sound speed (Alford et al. 2013)."""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.chain import append_polytropes
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE, Rows
from eosinfer.models.polytropes import Polytropes
from eosinfer.models.sound_speed import append_sound_speeds
from eosinfer.settings.fit import PriorSettings
from eosinfer.units import PAPER_DENSITIES

GREATEST_JUMP = 1.5  # Δε/ε
LEAST_CORE_SPEED = 1 / 3  # c_s²


class Transition(Polytropes):
    """Hadronic pressures, then the onset (ρ_sat), the jump Δε/ε and the core's c_s².

    The onset lies between the first and the last of `densities`. Pressures above it belong to
    the hadronic matter that the transition cuts off.

    It takes the parameters of `Model`. Pressures are in MeV/fm³.

    Examples
    --------
    >>> eos = eosinfer.Transition().eos([12, 60, 150, 300, 2.2, 0.9, 1.0])
    >>> bool(eosinfer.solve(eos).has_twins)
    True
    """

    name = "transition"
    default_densities = PAPER_DENSITIES[:4]

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return (*self.knot_names("hadronic_P"), "onset_density", "energy_jump", "core_cs2")

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        pressures, log_jacobian = super().from_unit(points[:, :-3])
        first = self.knots[0] if len(self.knots) > 1 else self.join_density
        low = np.array([first, 0.0, LEAST_CORE_SPEED])
        widths = np.array([self.knots[-1], GREATEST_JUMP, 1.0]) - low
        parameters = np.hstack([pressures, low + widths * points[:, -3:]])
        return parameters, log_jacobian + np.log(widths).sum()

    def walls(self, points: Floats, parameters: Floats) -> dict[str, Floats]:
        """The least jump is no wall: it is matter without a transition."""
        onset, jump, speed = points[:, -3:].T
        return super().walls(points, parameters) | {
            "the lowest onset_density; give the model a lower first density": onset,
            "the highest onset_density; give the model a higher last density": 1 - onset,
            f"the greatest energy_jump, {GREATEST_JUMP}; write a model of your own": 1 - jump,
            "the least core_cs2, 1/3; try the model sound-speed": speed,
            "the causal limit on core_cs2; try another model": 1 - speed,
        }

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        return self._log_shape(np.log(parameters[:, :-3]), prior)

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        size = len(parameters)
        onset, jump, core_speed = parameters[:, -3:].T
        edges = np.array([self.join_density, *self.knots])
        known = np.column_stack([np.full(size, self.join[PRESSURE]), parameters[:, :-3]])
        segment = np.clip(np.searchsorted(edges, onset) - 1, 0, len(self.knots) - 1)
        low, high = known[np.arange(size), segment], known[np.arange(size), segment + 1]
        with np.errstate(all="ignore"):  # what is not a number yields no rows
            share = np.log(onset / edges[segment]) / np.log(edges[segment + 1] / edges[segment])
            onset_pressure = low * (high / low) ** share
        passed = np.arange(len(self.knots)) >= segment[:, None]
        densities = np.where(passed, onset[:, None], self.knots)
        pressures = np.where(passed, onset_pressure[:, None], known[:, 1:])
        rows = self.bare_crusts(size, resolution, room=70)
        append_polytropes(rows.values, rows.counts, densities, pressures, resolution)

        # h is continuous, so ρ jumps as ε + P does.
        last = rows.last()
        growth = 1 + jump * last[:, ENERGY] / (last[:, ENERGY] + last[:, PRESSURE] + 1e-300)
        densities, pressures = last[:, [DENSITY]] * growth[:, None], last[:, [PRESSURE]].copy()
        append_polytropes(rows.values, rows.counts, densities.copy(), pressures, resolution)
        limit = np.array([[self.settings.max_central_density]])
        speeds = np.column_stack([core_speed, core_speed])
        append_sound_speeds(rows.values, rows.counts, limit, speeds, resolution)
        return rows
