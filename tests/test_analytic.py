"""Stars whose structure is known in closed form."""

import numpy as np
import pytest
from scipy.optimize import brentq

import eosinfer
from eosinfer.structure.curves import solve_curves
from eosinfer.structure.pieces import HIGH_MASS, LOW_MASS
from eosinfer.structure.tov import _love_number
from slow_solver import PER_KM2, SUN


def stars_of(pressures, energies):
    return eosinfer.solve(eosinfer.Eos.from_pressures("analytic", pressures, energies))


def test_schwarzschild_star_of_uniform_density():
    energy = 500.0
    stars = stars_of(np.geomspace(1e-6, 2000, 200), np.full(200, energy))
    masses = np.array([0.2, 1.0, 2.0, 3.0])
    radii = np.cbrt(3 * masses * SUN / (4 * np.pi * energy * PER_KM2))
    root = np.sqrt(1 - 2 * masses * SUN / radii)
    assert stars.radius(masses) == pytest.approx(radii, rel=2e-5)
    assert stars.central_pressure(masses) == pytest.approx(
        energy * (1 - root) / (3 * root - 1), rel=2e-3
    )


def test_uniform_density_tends_to_the_newtonian_love_number_and_inertia():
    stars = stars_of(np.geomspace(1e-6, 2000, 200), np.full(200, 500.0))
    masses = np.array([0.06, 0.1, 0.15])
    radii = stars.radius(masses)
    compactness = masses * SUN / radii
    love = 1.5 * stars.tidal_deformability(masses) * compactness**5
    gyration = stars.moment_of_inertia(masses) / (masses * radii**2 * 1.98841e-2)
    assert np.polyfit(compactness, love, 2)[-1] == pytest.approx(3 / 4, rel=1e-3)
    assert np.polyfit(compactness, gyration, 2)[-1] == pytest.approx(2 / 5, rel=1e-3)


def test_buchdahl_star():
    """ε = 12 √(P* P) − 5 P (Buchdahl 1967), which is a Newtonian n = 1 polytrope when light."""
    scale = 150.0
    pressures = np.geomspace(1e-12, 0.9 * scale, 3000)
    stars = stars_of(pressures, 12 * np.sqrt(scale * pressures) - 5 * pressures)
    compactness = np.array([0.02, 0.03, 0.04, 0.1, 0.15])
    radii = (1 - compactness) * np.sqrt(np.pi / (288 * scale * PER_KM2 * (1 - 2 * compactness)))
    masses = compactness * radii / SUN
    assert stars.radius(masses) == pytest.approx(radii, rel=2e-5)
    assert stars.central_pressure(masses) == pytest.approx(36 * scale * compactness**2, rel=2e-3)
    love = 1.5 * stars.tidal_deformability(masses) * compactness**5
    assert np.polyfit(compactness[:3], love[:3], 2)[-1] == pytest.approx(
        15 / (2 * np.pi**2) - 0.5, rel=3e-3
    )


@pytest.mark.parametrize("gamma", [0.0, 1.0, 1 + 1e-9, 2.5])
def test_the_first_law_holds_for_every_index(gamma):
    first = 20.0
    eos = eosinfer.Polytropes([2.0, 3.0, 7.4]).eos([first, first * 1.5**gamma, 900.0])
    work = first * (
        np.log(1.5) if abs(gamma - 1) < 1e-6 else (1.5 ** (gamma - 1) - 1) / (gamma - 1)
    )
    assert eos.energy_density(3.0) == pytest.approx(
        1.5 * (eos.energy_density(2.0) + work), rel=1e-8
    )


def test_equal_pressures_are_the_limit_of_a_soft_segment():
    batch = [[12.0, 60.0, 60.0 * (1 + rise), 300.0, 900.0] for rise in (0, 1e-9, 1e-5)]
    found = eosinfer.Polytropes().predict(batch, [1.0, 1.8], ["radius", "tidal_deformability"])
    assert found.to_numpy()[1:] == pytest.approx(np.tile(found.iloc[0], (2, 1)), rel=3e-4)


def test_seidov_limit():
    """A new phase makes the star unstable at once if Δε/ε > 1/2 + 3P/(2ε) (Seidov 1971)."""
    model, hadronic, onset = eosinfer.Transition(), [12.0, 60.0, 150.0, 300.0], 2.2
    plain = model.eos([*hadronic, onset, 0.0, 1.0])
    pressure, energy = plain.pressure(onset), plain.energy_density(onset)

    def mass_gain(jump):
        """Positive if stable stars reach 0.2% past the pressure of the onset."""
        stars = eosinfer.solve(model.eos([*hadronic, onset, jump, 1.0]))
        first = stars.branches[0]
        return first.central_pressure(first.max_mass) / pressure - 1.002

    limit = 0.5 + 1.5 * pressure / energy
    assert mass_gain(0.9 * limit) > 0 > mass_gain(1.02 * limit)
    assert brentq(mass_gain, 0.9 * limit, 1.02 * limit, xtol=1e-3) == pytest.approx(limit, rel=0.06)


@pytest.mark.parametrize("y", [-1.0, 0.5, 1.9])
def test_the_series_for_the_love_number_meets_the_closed_form(y):
    below, above = (_love_number.py_func(0.01 + shift, y) for shift in (-1e-9, 1e-9))
    assert below == pytest.approx(above, rel=1e-4)


def test_the_unstable_spiral_is_no_branch():
    """Far past the peak the mass rises again, but with R rising too."""
    pressures = np.geomspace(1e-6, 3e6, 600)
    eos = eosinfer.Eos.from_pressures("bag", pressures, 3 * pressures + 240)
    pieces = solve_curves(eos.rows(4.0), resolution=4.0).pieces
    assert len(eosinfer.solve(eos).branches) == 1
    assert pieces[1:, LOW_MASS] == pytest.approx(pieces[:-1, HIGH_MASS])
    # Witten 1984: 2.033 Msun at B = 56 MeV/fm³, falling as B^(-1/2).
    assert eosinfer.solve(eos).max_mass == pytest.approx(2.033 * np.sqrt(56 / 60), abs=0.002)
