"""The metamodel of Margueron, Hoffmann Casali & Gulminelli 2018, in exact beta equilibrium.

With u = n/n₀, x = (u − 1)/3 and δ = 1 − 2 x_p, the energy per nucleon is

    (t/2) u^⅔ Σ± (1 ± δ)^(5/3) [1 + u (κ_sat ± (κ_NM − κ_sat) δ)] + Σ_k (s_k + y_k δ²) x^k/k!

The s_k and y_k give symmetric matter, and neutron less symmetric matter, the named derivatives at
n₀ = 0.16 fm⁻³, as in jester. Its correction at low density is under 1e-6 MeV in the core.
"""

import math
from collections.abc import Mapping

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.rows import DENSITY, Rows
from eosinfer.models.nucleons import (
    CORE_START,
    ELECTRON_MASS,
    PER_FM3,
    THREE_PI2,
    Nucleonic,
    lepton_charge,
    lepton_energy,
    write_state,
)
from eosinfer.models.ranged import Ranges
from eosinfer.models.sound_speed import append_sound_speeds
from eosinfer.units import NUCLEAR_DENSITY

NEUTRON_MASS, PROTON_MASS = 939.565, 938.272
_GAP = NEUTRON_MASS - PROTON_MASS
_SATURATION = 0.16 * PER_FM3
_KINETIC = 0.6 / (NEUTRON_MASS + PROTON_MASS) * (THREE_PI2 * _SATURATION / 2) ** (2 / 3)  # t
# The derivatives in x of u^⅔ and of u^(5/3), at saturation.
_OF_FREE, _OF_MASS = np.array([[1, 2, -2, 8, -56], [1, 5, 10, -10, 40]])
_NUCLEAR = {  # MeV; the ranges of jester's examples, but for E_sat, which they fix
    "E_sat": (-17.0, -15.0),
    "K_sat": (150.0, 300.0),
    "Q_sat": (-500.0, 1100.0),
    "Z_sat": (-2500.0, 1500.0),
    "E_sym": (28.0, 45.0),
    "L_sym": (10.0, 200.0),
    "K_sym": (-300.0, 100.0),
    "Q_sym": (-800.0, 800.0),
    "Z_sym": (-2500.0, 1500.0),
}
_POINTS_TO_BREAK = 11

Triple = tuple[float, float, float]


@inlined
def _series(terms: Floats, first: int, x: float) -> Triple:
    """Σ c_k x^k/k! and its first two derivatives."""
    c0, c1, c2 = terms[first], terms[first + 1], terms[first + 2]
    c3, c4 = terms[first + 3], terms[first + 4]
    value = c0 + x * (c1 + x * (c2 / 2 + x * (c3 * (1 / 6) + x * c4 * (1 / 24))))
    return value, c1 + x * (c2 + x * (c3 / 2 + x * c4 * (1 / 6))), c2 + x * (c3 + x * c4 / 2)


@inlined
def _isospin_slopes(n: float, p: float, kinetic: float, even: float, odd: float) -> Triple:
    """∂/∂δ of the free kinetic energy and of the effective masses' part, and ∂²/∂δ² of both.

    n³ and p³ are 1 ± δ. `even` and `odd` are u κ_sat and u (κ_NM − κ_sat).
    """
    delta, half = n**3 - 1, kinetic / 2
    of_n, of_p = even + odd * delta, even - odd * delta
    massive = half * (5 / 3 * (n * n * of_n - p * p * of_p) + odd * (n**5 - p**5))
    bend = 10 / 9 * ((1 + of_n) * p + (1 + of_p) * n) / (n * p) + 10 / 3 * odd * (n * n + p * p)
    return half * 5 / 3 * (n * n - p * p), massive, half * bend


@helper
def _state(terms: Floats, density: float, p: float, state: Floats) -> tuple[float, float]:
    """Write the state, given a guess of p = (2 x_p)^⅓. Returns the true p, and c_s²."""
    u = density / NUCLEAR_DENSITY
    number, root, x = u * _SATURATION, np.cbrt(u), (u - 1) / 3
    kinetic, even, odd = _KINETIC * root * root, u * terms[10], u * (terms[11] - terms[10])
    cube, symmetric, excess = THREE_PI2 * number / 2, _series(terms, 0, x), _series(terms, 5, x)
    low, high = 0.0, 1.0
    free, massive, _ = _isospin_slopes(2 ** (1 / 3), 0.0, kinetic, even, odd)
    no_protons = 2 * (free + massive + 2 * excess[0]) + _GAP <= ELECTRON_MASS
    p = 0.0 if no_protons else min(max(p, 1e-3), 0.999)
    for _ in range(60):  # Newton's method on k_p³ = k_e³ + k_μ³, within a bracket
        n, delta = np.cbrt(2 - p**3), 1 - p**3
        free, massive, bend = _isospin_slopes(n, p, kinetic, even, odd)
        potential, bend = 2 * (free + massive + 2 * excess[0] * delta) + _GAP, bend + 2 * excess[0]
        charge, slope = lepton_charge(potential)
        miss = cube * p**3 - charge
        step = miss / (3 * p * p * (cube + 2 * slope * bend))
        if no_protons or not abs(step) > 2e-7:
            break
        low, high = (low, p) if miss > 0 else (p, high)
        p = p - step if low < p - step < high else (low + high) / 2
    first = kinetic / 2 * (n**5 + p**5)
    second = kinetic / 2 * (n**5 * (even + odd * delta) + p**5 * (even - odd * delta))
    share, square, leptons = p**3 / 2, delta * delta, lepton_energy(potential)
    each = NEUTRON_MASS - share * _GAP + first + second + symmetric[0] + excess[0] * square
    work = 2 / 3 * first + 5 / 3 * second + u / 3 * (symmetric[1] + excess[1] * square)  # u ∂e/∂u
    pressure, energy = number * (work + share * potential) - leptons, number * each + leptons
    momentum = root * (THREE_PI2 * _SATURATION / 2) ** (1 / 3)
    write_state(state, pressure, energy, momentum * p, momentum * n, potential)
    # dP/dn at a frozen composition, less what the change of composition relieves.
    rise = 2 * work - 2 / 9 * first + 10 / 9 * second
    rise += u * u / 9 * (symmetric[2] + excess[2] * square)
    if slope > 0:
        stiffness = 2 * cube / slope  # n dμ_e/dn_e
        mixed = share * stiffness - 4 / 3 * (free + 2.5 * massive + u * excess[1] * delta)
        rise += share * share * stiffness - mixed * mixed / (4 * bend + stiffness)
    return p, rise * number / (energy + pressure)


@kernel
def _equilibria(
    terms: Floats, densities: Floats, while_causal: bool, states: Floats, speeds: Floats
) -> None:
    """`speeds` get the last c_s². Where that leaves 0 to 1, the last density is moved to there."""
    for eos in range(len(terms)):
        own, p, trend, speed = densities[eos], 0.45, 0.0, 0.0
        for point in range(len(own)):
            last_p, state = p, states[eos, point]
            p, speed = _state(terms[eos], own[point], p + trend, state)
            trend = p - last_p if point else 0.0
            if while_causal and point and not 0 < speed < 1:
                inside, outside = own[point - 1], own[point]
                for _ in range(11):
                    own[point] = (inside + outside) / 2
                    p, speed = _state(terms[eos], own[point], p, state)
                    holds = 0 < speed < 1
                    inside, outside = (own[point], outside) if holds else (inside, own[point])
                speed = math.nan
                break
        speeds[eos] = speed


class Metamodel(Nucleonic):
    """Nuclear parameters in MeV. Above `break_density` (ρ_sat) c_s² is piecewise linear.

    With `extension=False` matter is the metamodel's for as long as it is stable and causal.

    It takes the parameters of `Model`.

    Examples
    --------
    >>> model = eosinfer.Metamodel(extension=False, bounds={"L_sym": (30, 90), "Z_sym": 0})
    >>> model.bounds["L_sym"], "Z_sym" in model.parameter_names
    ((30.0, 90.0), False)
    """

    name = "metamodel"
    options = ("bounds", "extension")
    units = dict.fromkeys([*_NUCLEAR, "J", "L"], "MeV") | {
        **Nucleonic.units,
        "break_density": "rho_sat",
    }

    def _set_up(self) -> None:
        super()._set_up()
        if not self._extended:
            self.refuse_densities()

    @property
    def _extended(self) -> bool:
        return self.settings.extension is not False

    @property
    def _speed_names(self) -> list[str]:
        return [f"cs2_{index + 1}" for index in range(len(self.settings.densities or ()))]

    def usual_ranges(self) -> Ranges:
        extension = {"break_density": (1.0, 2.0)} | dict.fromkeys(self._speed_names, (0.0, 1.0))
        masses = dict.fromkeys(("kappa_sat", "kappa_NM"), (0.0, 0.0))
        return _NUCLEAR | masses | (extension if self._extended else {})

    @property
    def causal_up_to(self) -> float:
        """Nucleonic matter need hold only the heaviest star."""
        return super().causal_up_to if self._extended else CORE_START

    def _terms(self, parameters: Floats) -> Floats:
        """s_k, y_k, κ_sat and κ_NM."""
        named = self.by_name(parameters)
        stated = np.insert(np.hstack([named[name] for name in _NUCLEAR]), 1, 0.0, axis=1)
        symmetric, neutron = (_OF_FREE + named[x] * _OF_MASS for x in ("kappa_sat", "kappa_NM"))
        kinetic = _KINETIC * np.hstack([symmetric, 2 ** (2 / 3) * neutron - symmetric])
        return np.hstack([stated - kinetic, named["kappa_sat"], named["kappa_NM"]])

    def _solved(self, parameters: Floats, densities: Floats, causal: bool) -> tuple[Floats, Floats]:
        states, speeds = np.full((*densities.shape, 4), np.nan), np.empty(len(densities))
        _equilibria(self._terms(parameters), densities, causal, states, speeds)
        return states, speeds

    def states(self, parameters: Floats, densities: Floats) -> Floats:
        """The composition depends on the symmetry energy alone, which the extension leaves."""
        return self._solved(parameters, densities, False)[0]

    def derived(self, parameters: Floats) -> Mapping[str, Floats]:
        """J and L are those of the coefficient of δ², as in a mean field."""
        value, slope, *_, symmetric, neutron = self._terms(parameters)[:, 5:].T
        masses = 5 / 9 * symmetric + 5 / 3 * (neutron - symmetric)
        own = {
            "J": value + _KINETIC * (5 / 9 + masses),
            "L": slope + _KINETIC * (10 / 9 + 5 * masses),
        }
        return own | dict(super().derived(parameters))

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        if not self._extended:
            densities = self.core_densities(len(parameters), resolution)
            return self.rows_of(densities, self._solved(parameters, densities, True)[0], resolution)
        named, knots = self.by_name(parameters), np.array(self.settings.densities)
        start, shares = named["break_density"], np.log(knots) / np.log(knots[-1])
        steps = np.linspace(0, 1, math.ceil(_POINTS_TO_BREAK * resolution) + 1)
        with np.errstate(all="ignore"):  # what is not a number yields no rows
            densities = CORE_START * (start / CORE_START) ** steps
            # `densities` are where the nodes lie for a break at ρ_sat; a later one moves them up.
            nodes = start * (knots[-1] / start) ** shares
        states, speed = self._solved(parameters, densities, True)
        rows = self.rows_of(densities, states, resolution, room=50 + 8 * len(knots))
        rows.counts[~(rows.last()[:, DENSITY] >= start[:, 0])] = 0
        speeds = [named[name] for name in self._speed_names]
        nodes = np.column_stack([nodes, np.full(len(nodes), self.settings.max_central_density)])
        append_sound_speeds(
            rows.values,
            rows.counts,
            nodes,
            np.column_stack([speed, *speeds, speeds[-1]]),
            resolution,
        )
        return rows
