"""The derived quantities, against closed forms and the first law."""

import numpy as np
import pytest
from scipy.integrate import cumulative_simpson

import eosinfer
from eosinfer.quantities import QUANTITIES, Column
from helpers import SLY_LIKE, TWINS
from slow_solver import SATURATION, SUN

DENSITIES = np.geomspace(1.05, 7.3, 40)


def values(model, parameters, quantity, densities=DENSITIES):
    table = model.predict(parameters, [], [quantity], densities=densities)
    return table.filter(regex=f"^{quantity}_").to_numpy()


def test_the_baryon_mass_of_a_uniform_star():
    eos = eosinfer.Eos.from_pressures("x", np.geomspace(1e-6, 2000, 200), np.full(200, 500.0))
    stars, masses = eosinfer.solve(eos), np.array([0.3, 1.0, 2.0, 2.8])
    root = np.sqrt(2 * stars.compactness(masses))
    proper_volume = 1.5 * (np.arcsin(root) / root - np.sqrt(1 - root**2)) / root**2
    assert stars.baryon_mass(masses) == pytest.approx(masses * proper_volume, rel=3e-5)
    assert root**2 == pytest.approx(2 * SUN * masses / stars.radius(masses), rel=1e-6)


@pytest.mark.parametrize("eos", ["SLY", "MS1", "SQM3", eosinfer.Transition().eos(TWINS)])
def test_a_further_baryon_adds_its_redshifted_mass(eos):
    """dM = μ √(1 − 2M/R) dN (Zel'dovich 1962), on every branch."""
    for stars in eosinfer.solve(eos).branches:
        masses = np.linspace(max(stars.min_mass, 0.6) + 0.01, stars.max_mass - 0.01, 301)
        gain = cumulative_simpson((1 - 2 * stars.compactness(masses)) ** -0.5, x=masses, initial=0)
        found = stars.baryon_mass(masses)
        assert found - found[0] == pytest.approx(gain, abs=2e-4)


def test_a_batch_has_the_baryon_masses_of_solve_and_spin_has_none():
    model, masses = eosinfer.Polytropes(), [0.6, 1.25, 1.9, "max"]
    stars, table = (
        eosinfer.solve(model.eos(SLY_LIKE)),
        model.predict(SLY_LIKE, masses, "baryon_mass"),
    )
    assert table.to_numpy()[0, 1:] == pytest.approx(stars.baryon_mass(masses), abs=4e-4)
    assert np.isnan(stars.spinning(300).baryon_mass(1.4))


def test_polytropes_have_their_own_index():
    model = eosinfer.Polytropes()
    knots = np.array([1, *model.knots])
    gammas = np.diff(np.log([model.crust.pressure(1.0), *SLY_LIKE])) / np.diff(np.log(knots))
    expected = gammas[knots.searchsorted(DENSITIES) - 1]
    assert values(model, SLY_LIKE, "adiabatic_index")[0] == pytest.approx(expected, rel=1e-5)


def test_the_sound_speeds_of_that_model_come_back():
    model, speeds = eosinfer.SoundSpeed(), np.random.default_rng(0).uniform(0.05, 1, (200, 5))
    densities = DENSITIES[DENSITIES > 1.4]
    expected = np.array([np.interp(densities, model.knots, each) for each in speeds])
    misses = abs(values(model, speeds, "sound_speed_squared", densities) - expected)
    assert np.median(misses) < 0.001
    assert np.quantile(misses, 0.99) < 0.01


def test_a_transition_has_no_sound_speed_and_its_core_a_constant_one():
    stars = eosinfer.solve(eosinfer.Transition().eos([*TWINS[:-1], 0.8]))
    assert stars.sound_speed_squared([2.5, 5, 7]) == pytest.approx([0, 0.8, 0.8], abs=1e-3)
    assert stars.chemical_potential(2.3) == pytest.approx(stars.chemical_potential(3.5), rel=1e-3)


def test_the_chemical_potential_is_the_slope_of_the_energy():
    stars = eosinfer.solve("APR4_EPP")
    rise = stars.energy_density(1.001 * DENSITIES) - stars.energy_density(0.999 * DENSITIES)
    slope = rise / (0.002 * 0.16265 * DENSITIES)
    assert stars.chemical_potential(DENSITIES) == pytest.approx(slope, rel=0.005)


def test_a_bag_has_its_trace_anomaly():
    """P = (ε − 4B)/3, so that Δ = 4B/(3ε), and 4B is ε at the surface."""
    stars = eosinfer.solve(eosinfer.QuarkStar().eos(surface_density=1.6, cs2=1 / 3))
    expected = 1.6 * SATURATION / (3 * stars.energy_density([2, 5]))
    assert stars.trace_anomaly([2, 5]) == pytest.approx(expected, rel=2e-3)
    assert stars.central_sound_speed_squared([0.8, "max"]) == pytest.approx(1 / 3, rel=1e-3)


def test_the_peak_of_the_sound_speed_lies_within_the_heaviest_star():
    model, asked = eosinfer.SoundSpeed(), ["peak_sound_speed_squared", "peak_density"]
    bump, rising = [0.2, 0.5, 0.9, 0.3, 0.3], [0.1, 0.2, 0.4, 0.7, 1.0]
    table = model.predict([bump, rising], "max", [*asked, "central_density"])
    centre = table.central_density_max[1]
    assert 4.9 < centre < 7.4
    expected = [[0.9, 3.3], [np.interp(centre, model.knots, rising), centre]]
    assert table[asked].to_numpy() == pytest.approx(np.array(expected), rel=0.01)


def test_twins_need_a_great_enough_jump():
    """A jump under (1 + 3P/ε)/2 leaves the star stable (Seidov 1971)."""
    slight = [*TWINS[:-2], 0.1, 1.0]
    table = eosinfer.Transition().predict([TWINS, slight], quantities=["has_twins"])
    assert list(table.has_twins) == [1, 0]
    assert eosinfer.solve(eosinfer.Transition().eos(TWINS)).has_twins


def test_max_is_each_draws_own_heaviest_star_and_densities_take_units():
    model, draws = eosinfer.Polytropes(), [SLY_LIKE, np.multiply(SLY_LIKE, 1.15)]
    table = model.predict(draws, [1.4, "max"], "radius", densities=0.32, density_unit="fm^-3")
    assert list(table) == ["max_mass", "radius_1.4", "radius_max", "pressure_0.32fm-3"]
    for draw, (_, _, radius, pressure) in zip(draws, table.to_numpy(), strict=True):
        stars = eosinfer.solve(model.eos(draw))
        assert radius == pytest.approx(stars.radius(stars.max_mass), abs=0.02)
        assert pressure == pytest.approx(stars.pressure(0.32 / 0.16265), rel=1e-3)
    assert all(Column.named(name).name == name for name in table)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"masses": "heavy"}, "numbers in Msun, or 'max'"),
        ({"quantities": ["radios"]}, list(QUANTITIES)[-1]),
        ({"quantities": ["trace_anomaly"]}, "needs `densities`"),
        ({"densities": "max"}, "densities: must be numbers"),
        ({"densities": 1, "density_unit": "g"}, "rho_sat, fm"),
    ],
)
def test_a_wrong_question_is_told_what_is_accepted(arguments, words):
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.Polytropes().predict(SLY_LIKE, **arguments)
