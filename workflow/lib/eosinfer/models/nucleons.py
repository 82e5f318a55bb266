"""What nuclear models share: leptons, the join to the crust, and the composition.

Their kernels work in powers of MeV. A state holds P and ε in MeV/fm³, the proton fraction, and
(k_p + k_e)/k_n − 1, from 0 of which direct Urca cooling runs (Lattimer et al. 1991).
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.compiled import helper, inlined, kernel
from eosinfer.eos.chain import append_point
from eosinfer.eos.rows import Rows, read_row, steps_across, write_row
from eosinfer.eos.table import Eos
from eosinfer.models.ranged import Ranged
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.curves import LIGHTEST_MASS
from eosinfer.units import HBAR_C, SATURATION_NUMBER_DENSITY

ELECTRON_MASS, MUON_MASS, NUCLEON_MASS = 0.511, 105.658, 939.0
PER_FM3 = HBAR_C**3
THREE_PI2 = 3 * math.pi**2
# ρ_sat. SLy's crust ends at the first. A line in ln ε and ln P leads to the core at the second.
CRUST_END, CORE_START = (n / SATURATION_NUMBER_DENSITY for n in (0.075959, 0.12))
PRESSURE_FIELD, _ENERGY, _PROTONS, _URCA = range(4)
_STEP = 0.085  # in ln ρ, at resolution 1
_SHOWN = (1.0, 2.0)  # ρ_sat, at which a fit gives the proton fraction


@inlined
def fermi_energy(momentum: float, mass: float) -> float:
    """ε of a free gas with two spin states."""
    energy = math.sqrt(momentum**2 + mass**2)
    rest = mass**4 * math.log((momentum + energy) / mass) if momentum > 0 else 0.0
    return (momentum * energy * (momentum**2 + energy**2) - rest) / (8 * math.pi**2)


@inlined
def _momenta(potential: float) -> tuple[float, float]:
    square = max(potential, 0.0) ** 2
    electron, muon = square - ELECTRON_MASS**2, square - MUON_MASS**2
    return math.sqrt(max(electron, 0.0)), math.sqrt(max(muon, 0.0))


@inlined
def lepton_charge(potential: float) -> tuple[float, float]:
    """k_e³ + k_μ³, which neutrality sets equal to k_p³, and its slope in their potential."""
    electron, muon = _momenta(potential)
    return electron**3 + muon**3, 3 * potential * (electron + muon)


@inlined
def lepton_energy(potential: float) -> float:
    electron, muon = _momenta(potential)
    return fermi_energy(electron, ELECTRON_MASS) + fermi_energy(muon, MUON_MASS)


@inlined
def write_state(
    state: Floats, pressure: float, energy: float, proton: float, neutron: float, potential: float
) -> None:
    """From the nucleons' Fermi momenta and the leptons' potential."""
    state[PRESSURE_FIELD], state[_ENERGY] = pressure / PER_FM3, energy / PER_FM3
    state[_PROTONS] = proton**3 / (proton**3 + neutron**3)
    state[_URCA] = (proton + _momenta(potential)[0]) / neutron - 1


@helper
def _append_join(rows: Floats, count: int, density: float, core: Floats, resolution: float) -> int:
    _, pressure, energy, start = read_row(rows, count - 1)
    ratios = density / start, core[PRESSURE_FIELD] / pressure, core[_ENERGY] / energy
    if not (1 <= ratios[1] < 1e3 and ratios[2] > 1):
        return 0
    steps = math.ceil(resolution * steps_across(math.log(ratios[0]), math.log(ratios[1]), 0.0))
    for step in range(1, steps + 1):
        share = step / steps
        point = start * ratios[0] ** share, pressure * ratios[1] ** share
        count = count and append_point(rows, count, *point, energy * ratios[2] ** share)
    return count


@kernel
def _append_states(
    values: Floats, counts: Ints, densities: Floats, states: Floats, resolution: float
) -> None:
    """Up to the last state that is stable and causal. e^h grows as μ = (ε + P)/ρ does."""
    for eos in range(len(counts)):
        rows, own = values[eos], states[eos]
        count = _append_join(rows, counts[eos], densities[eos, 0], own[0], resolution)
        for point in range(1, len(own) if count else 0):
            enthalpy, last_pressure, last_energy, last_density = read_row(rows, count - 1)
            pressure, energy = own[point, PRESSURE_FIELD], own[point, _ENERGY]
            density = densities[eos, point]
            if not 0 < pressure - last_pressure < 1.0001 * (energy - last_energy):
                break
            growth = (energy + pressure) * last_density / ((last_energy + last_pressure) * density)
            write_row(rows, count, enthalpy + math.log(growth), pressure, energy, density)
            count += 1
        counts[eos] = count


class Nucleonic(Ranged):
    """Neutrons, protons, electrons and muons in beta equilibrium, under a tabulated crust."""

    crust_fineness, own_energies = 1.4, True
    units: ClassVar[Mapping[str, str]] = {
        **{f"proton_fraction_{density:g}": "" for density in _SHOWN},
        "direct_urca_density": "rho_sat",
        "direct_urca_mass": "Msun",
    }

    def _set_up(self) -> None:
        super()._set_up()
        self.join_density = CRUST_END

    def states(self, parameters: Floats, densities: Floats) -> Floats:
        """[n, k, 4] at the rising densities [n, k]; NaN from where there is no solution."""
        raise NotImplementedError

    def core_densities(self, size: int, resolution: float) -> Floats:
        highest = self.settings.max_central_density
        points = math.ceil(resolution * math.log(highest / CORE_START) / _STEP) + 1
        return np.tile(np.geomspace(CORE_START, highest, points), (size, 1))

    def rows_of(self, densities: Floats, states: Floats, resolution: float, room: int = 0) -> Rows:
        """With `room` for further rows."""
        room += 17 + math.ceil(densities.shape[1] / resolution)
        rows = self.bare_crusts(len(states), resolution, room)
        _append_states(rows.values, rows.counts, densities, states, resolution)
        return rows

    def derived(self, parameters: Floats) -> Mapping[str, Floats]:
        """The threshold is infinite if it is not reached."""
        grid = np.union1d(self.core_densities(1, 2.0), _SHOWN)
        states = self.states(parameters, np.tile(grid, (len(parameters), 1)))
        found = {
            f"proton_fraction_{x:g}": states[:, grid.searchsorted(x), _PROTONS] for x in _SHOWN
        }
        margins, each = states[..., _URCA], np.arange(len(states))
        after = (margins > 0).argmax(axis=1)
        before = np.maximum(after - 1, 0)
        share = margins[each, after] / (margins[each, after] - margins[each, before] + 1e-300)
        thresholds = grid[after] - share.clip(0, 1) * (grid[after] - grid[before])
        reached = margins[each, after] > 0
        return found | {"direct_urca_density": np.where(reached, thresholds, np.inf)}

    def derived_from_stars(
        self, stars: StarBatch, named: Mapping[str, Floats]
    ) -> Mapping[str, Floats]:
        """The lightest star that cools by direct Urca, from 0.5 Msun up, by bisection."""
        thresholds, high = named["direct_urca_density"], stars.max_mass
        low, reached = 0 * high + LIGHTEST_MASS, stars.central_density(high) >= thresholds
        for _ in range(12):
            under = stars.central_density(middle := (low + high) / 2) < thresholds
            low, high = (stars.each(np.where(under, *x)) for x in ((middle, low), (high, middle)))
        return {"direct_urca_mass": np.where(reached, high, np.inf)}

    def _member(self, batch: Floats) -> Eos:
        table, densities = super()._member(batch), self.core_densities(1, 24.0)
        composition = np.array([densities[0], self.states(batch, densities)[0, :, _PROTONS]])
        return replace(table, composition=composition[:, densities[0] <= table.densities[-1]])
