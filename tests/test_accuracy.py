"""The solver at its default settings, against independent solvers."""

import json

import numpy as np
import pandas as pd
import pytest

import eosinfer
import slow_solver
from eosinfer.structure import pieces as piece
from eosinfer.structure.curves import solve_curves
from eosinfer.structure.single import all_pieces
from eosinfer.structure.stars import Stars
from helpers import DATA, prior_draws, wide_draws

QUANTITIES = ("radius", "tidal_deformability", "moment_of_inertia")
TOLERANCES = ({"abs": 0.005}, {"rel": 0.003}, {"rel": 0.001})
STEEP = 10  # km/Msun; beyond it the curve counts as nearly flat in mass

MODELS = {
    "polytropes": (eosinfer.Polytropes(), slow_solver.polytrope_layers),
    "sound-speed": (eosinfer.SoundSpeed(), slow_solver.sound_speed_layers),
    "spectral": (eosinfer.Spectral(), lambda gammas, _: slow_solver.spectral_layers(gammas)),
    "transition": (eosinfer.Transition(), slow_solver.transition_layers),
}


def default_stars(model, parameters, resolution=1.0):
    """Stars as `predict` and `fit` solve them."""
    batch = model.as_batch(parameters)
    curves = solve_curves(model.rows(batch, resolution), tides=True, resolution=resolution)
    fine = model.rows(batch, 40.0)
    return Stars(curves.pieces.copy(), fine)


def test_reference_polytropes():
    reference = pd.read_csv(DATA / "polytrope_stars.csv")
    masses, model = [1.2, 1.4, 1.8], eosinfer.Polytropes()
    found = model.predict(reference, masses, QUANTITIES)
    singles = [eosinfer.solve(model.eos(row)) for _, row in reference.iterrows()]
    for values in (found.max_mass, [stars.max_mass for stars in singles]):
        assert list(values) == pytest.approx(list(reference.max_mass), abs=0.001)
    for quantity, short, tolerance in zip(
        QUANTITIES, ("radius", "lambda", "inertia"), TOLERANCES, strict=True
    ):
        for mass in masses:
            expected = pytest.approx(list(reference[f"{short}_{mass}"]), **tolerance)
            assert list(found[f"{quantity}_{mass}"]) == expected
            assert [getattr(stars, quantity)(mass) for stars in singles] == expected


@pytest.mark.parametrize("name", MODELS)
def test_prior_draws_against_the_adaptive_solver(name):
    model, layers_of = MODELS[name]
    draws = np.array(json.loads((DATA / "prior_draws.json").read_text())[name])
    curves = solve_curves(model.rows(draws))
    assert curves.pieces[:, piece.BRANCH].any() or name == "spectral"  # some have twins
    for parameters in draws:
        stars, layers = default_stars(model, parameters), layers_of(parameters, model.knots)
        peaks = []
        for branch in stars.branches:
            low, high = max(0.5, branch.min_mass + 0.02), branch.max_mass - 0.02
            for mass in np.linspace(low, high, 5) if low < high else ():
                true = slow_solver.solve_star(layers, branch.central_pressure(mass))
                assert true.mass == pytest.approx(mass, abs=0.001)
                steep = abs(branch.radius(mass + 1e-4) - branch.radius(mass)) / 1e-4 > STEEP
                for quantity, tolerance in zip(QUANTITIES, TOLERANCES, strict=True):
                    found = getattr(branch, quantity)(mass if steep else true.mass)
                    assert found == pytest.approx(getattr(true, quantity), **tolerance), parameters
            # The peak, which may be where the EoS ends; a slightly less dense star is no heavier.
            centre = branch.central_pressure(branch.max_mass)
            peaks += [
                slow_solver.solve_star(layers, share * centre).mass for share in (0.97, 0.99999)
            ]
        assert stars.max_mass == pytest.approx(max(peaks), abs=0.001)


WIDE = {
    "default": eosinfer.Polytropes(free_saturation_pressure=True),
    "metamodel": eosinfer.Metamodel(),
    "mean-field": eosinfer.MeanField(),
    "gaussian-process": eosinfer.GaussianProcess(),
    "quark-star": eosinfer.QuarkStar(),
}


@pytest.mark.parametrize("name", [*WIDE][1:])
def test_other_models_against_the_adaptive_solver_on_their_tables(name):
    model = WIDE[name]
    draws = model.from_unit(np.random.default_rng(4).random((40, len(model.parameter_names))))[0]
    for parameters in draws[model.predict(draws).max_mass > 1.97][:3]:
        eos, stars = model.eos(parameters), default_stars(model, parameters)
        for mass in (0.6, 1.4, 1.9):
            layers = [(eos.pressures, eos.energy_densities)]
            true = slow_solver.solve_star(layers, stars.central_pressure(mass))
            assert true.mass == pytest.approx(mass, abs=0.001)
            for quantity, tolerance in zip(QUANTITIES, TOLERANCES, strict=True):
                found = getattr(stars, quantity)(true.mass)
                assert found == pytest.approx(getattr(true, quantity), **tolerance)


@pytest.mark.parametrize(
    "name", [*MODELS, *(pytest.param(x, marks=pytest.mark.slow) for x in WIDE)]
)
def test_many_prior_draws_against_a_fine_resolution(name):
    """The adaptive solver checks the method; this checks that no corner of a prior escapes it."""
    model = MODELS[name][0] if name in MODELS else WIDE[name]
    draw, masses = prior_draws if name in MODELS else wide_draws, np.arange(0.5, 3.2, 0.03)
    for parameters in np.split(draw(model, 1000, seed=2), 10):
        coarse, fine = (
            solve_curves(model.rows(parameters, r), tides=True, resolution=r) for r in (1.0, 6.0)
        )
        assert coarse.max_mass == pytest.approx(fine.max_mass, abs=0.001)
        radii = [fine.at_mass(masses + shift) for shift in (-0.02, 0, 0.02)]
        plain = np.abs(np.diff(radii, axis=0)).max(axis=0) < 0.02 * STEEP
        for quantity, tolerance in zip(QUANTITIES, TOLERANCES, strict=True):
            found, expected = (each.at_mass(masses, quantity)[plain] for each in (coarse, fine))
            limits = tolerance.get("rel", 0), tolerance.get("abs", 0)
            np.testing.assert_allclose(found, expected, *limits, equal_nan=False)  # approx is slow


def test_the_branches_are_where_the_adaptive_solver_finds_rising_mass():
    model, layers_of = MODELS["transition"]
    parameters = [12.0, 60.0, 150.0, 300.0, 2.2, 0.9, 1.0]
    pressures = np.geomspace(20, 1500, 90)
    masses = np.array(
        [slow_solver.solve_star(layers_of(parameters, model.knots), p).mass for p in pressures]
    )
    turns = np.flatnonzero(np.diff(np.sign(np.diff(masses)))) + 1
    first, second = eosinfer.solve(model.eos(parameters)).branches
    assert [first.max_mass, second.min_mass, second.max_mass] == pytest.approx(
        masses[turns], abs=0.02
    )
    shared = (second.min_mass + first.max_mass) / 2
    assert (
        eosinfer.solve(model.eos(parameters)).radius(shared)
        == first.radius(shared)
        > second.radius(shared)
    )


@pytest.mark.parametrize("name", ["SLY", "SQM1", "MS1B_PP"])
def test_tables_against_the_adaptive_solver(name):
    eos = eosinfer.load_eos(name)
    stars = eosinfer.solve(eos)
    for mass in (0.3, 1.0, 1.5):
        true = slow_solver.solve_star(
            [(eos.pressures, eos.energy_densities)], stars.central_pressure(mass)
        )
        for quantity, tolerance in zip(QUANTITIES, TOLERANCES, strict=True):
            assert getattr(stars, quantity)(true.mass) == pytest.approx(
                getattr(true, quantity), **tolerance
            )


def test_the_whole_catalogue_against_lalsimulation():
    reference = pd.read_csv(DATA / "lal_catalogue.csv", index_col="eos")
    assert list(reference.index) == list(eosinfer.catalogue_names())
    for name, row in reference.iterrows():
        stars = eosinfer.solve(eosinfer.load_eos(name))
        assert stars.max_mass == pytest.approx(row.max_mass, abs=0.001), name
        assert stars.radius(1.2) == pytest.approx(row.radius, abs=0.005), name
        if not name.startswith("SQM"):  # LAL leaves out the jump at a self-bound surface
            assert stars.tidal_deformability(1.2) == pytest.approx(
                row.tidal_deformability, rel=0.003
            ), name
        # On the published rows LAL agrees where they are fine enough for its own interpolation.
        if len(slow_solver.published_table(name)[0]) > 300 and np.isfinite(row.published_radius):
            assert stars.radius(1.2) == pytest.approx(row.published_radius, abs=0.02), name
            assert stars.max_mass == pytest.approx(row.published_max_mass, abs=0.005), name


def test_spectral_against_lalsimulation():
    """The matter agrees closely. LAL's coarse crust table moves its own radii by 4 or 5 m."""
    reference, model = pd.read_csv(DATA / "lal_spectral.csv"), eosinfer.Spectral()
    for _, row in reference.iterrows():
        eos = model.eos(row)
        energies = np.exp(
            np.interp(np.log([3, 30, 200]), *np.log([eos.pressures, eos.energy_densities]))
        )
        assert energies == pytest.approx(row.filter(like="energy").to_numpy(), rel=5e-5)
    found = model.predict(reference, [1.2], QUANTITIES[:2])
    assert list(found["radius_1.2"]) == pytest.approx(list(reference.radius), abs=0.008)
    assert list(found["tidal_deformability_1.2"]) == pytest.approx(
        list(reference.tidal_deformability), rel=0.008
    )
    assert list(found.max_mass) == pytest.approx(list(reference.max_mass), abs=0.002)


@pytest.mark.parametrize("name", ["SLY", "BSK21", "SQM3"])
def test_light_stars_lose_nothing_by_thinning_the_outer_crust(name):
    rows, masses = eosinfer.load_eos(name).rows(4.0), [0.2, 0.5, 1.4]
    stars = Stars(all_pieces(rows), rows)
    full = solve_curves(rows, tides=True, lightest=0.0, resolution=4.0)
    for quantity in QUANTITIES:
        expected = pytest.approx(full.at_mass(masses, quantity)[0], rel=1e-5)
        assert getattr(stars, quantity)(masses) == expected


@pytest.mark.parametrize("name", ["SLY", "BSK21", "MS1", "SQM3"])
def test_the_lightest_stars_join_the_others_and_change_none(name):
    stars, masses = eosinfer.solve(name), np.linspace(0.12, 1.9, 4000)
    before = stars.radius(masses[masses > 0.25])
    full = solve_curves(stars.rows, tides=True, lightest=0.0, resolution=8.0)
    assert stars.radius(masses) == pytest.approx(full.at_mass(masses)[0], abs=0.002)
    assert np.array_equal(stars.radius(masses)[masses > 0.25], before)
    (branch,) = stars.branches
    assert np.isfinite(stars.radius([branch.min_mass, branch.max_mass])).all()
    assert stars.min_mass == pytest.approx(full.pieces[0, piece.LOW_MASS], abs=0.003)
