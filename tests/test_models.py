"""The models, their priors, and the public interface to their stars."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, kstest

import eosinfer
import slow_solver
from eosinfer.settings.fit import PriorSettings
from helpers import SLY_LIKE, prior_draws
from study.mocks.truths import two_polytropes

DENSITIES = np.array([1.4, 2.2, 3.3, 4.9, 7.4])


def test_sly_has_its_published_values():
    eos = eosinfer.load_eos("sLy")
    stars = eosinfer.solve(eos)
    assert eos.pressure([1, *DENSITIES]) == pytest.approx(
        [2.363, 6.431, 25.23, 84.18, 265.4, 851.2], rel=1e-3
    )
    assert stars.max_mass == pytest.approx(2.0485, abs=0.001)
    assert stars.radius([1.4, stars.max_mass]) == pytest.approx([11.726, 9.99], abs=0.01)
    assert stars.tidal_deformability(1.4) == pytest.approx(297, abs=1)
    assert stars.moment_of_inertia(1.4) == pytest.approx(1.365, abs=0.002)


def test_the_phase_transition_truth():
    eos = two_polytropes(eosinfer.Polytropes(), (1, 5), 1.755)
    assert eos.pressure(DENSITIES) == pytest.approx([3.31, 12.8, 97.5, 471, 1361], rel=0.005)
    assert eosinfer.solve(eos).max_mass == pytest.approx(2.39, abs=0.005)


def test_lookups_keep_their_shape_and_never_extrapolate():
    stars = eosinfer.solve(eosinfer.load_eos("SLY"))
    assert isinstance(stars.radius(1.4), float)
    found = stars.radius([[1.8, 2.06], [np.nan, 1.2], [-1, 0.01]])
    assert np.isnan(found).tolist() == [[False, True], [True, False], [True, True]]
    assert found[1, 1] == stars.radius(1.2)


def test_predict_gives_a_row_for_each_eos_and_nan_for_what_is_none():
    model = eosinfer.Polytropes()
    found = model.predict(
        [SLY_LIKE, SLY_LIKE[::-1], [np.nan] * 5, [-1] * 5, [1e200] * 5], masses=[1.2, 2.5]
    )
    assert list(found) == ["max_mass", "radius_1.2", "radius_2.5"]
    assert found.iloc[0].notna().tolist() == [True, True, False]
    assert found.iloc[1:].isna().all().all()
    assert len(model.predict(np.empty((0, 5)))) == 0
    with pytest.raises(eosinfer.InputError, match="5 values"):
        model.predict([[1, 2, 3]])
    with pytest.raises(eosinfer.InputError, match="pressure rises"):
        model.eos(SLY_LIKE[::-1])


def test_predict_is_right_for_light_stars_and_the_same_on_two_threads():
    model = eosinfer.Polytropes()
    light = model.predict(SLY_LIKE, [0.2])["radius_0.2"][0]
    assert light == pytest.approx(eosinfer.solve(model.eos(SLY_LIKE)).radius(0.2), abs=0.005)
    draws = prior_draws(model, 3000)
    pd.testing.assert_frame_equal(model.predict(draws, threads=1), model.predict(draws, threads=2))


@pytest.mark.parametrize("excess", [0, 3e-16, 1e-15, 1e-14, 1e-13])
def test_pressures_that_are_equal_but_for_rounding_are_a_jump(excess):
    model = eosinfer.Polytropes([1.85, 3.7, 7.4])
    stars = eosinfer.solve(model.eos([19.62, 199.376, 199.376 * (1 + excess)]))
    assert stars.max_mass == pytest.approx(
        model.predict([19.62, 199.376, 199.4]).max_mass[0], abs=1e-3
    )


def test_pressures_in_the_crust_are_those_of_its_table():
    found = eosinfer.Polytropes().predict(SLY_LIKE, masses=[], densities=[0.3, 0.5, 0.8])
    assert found.iloc[0, 1:].to_numpy() == pytest.approx(
        eosinfer.load_eos("SLY").pressure([0.3, 0.5, 0.8])
    )


def causality_margins(pressures, secant):
    layers = slow_solver.polytrope_layers(pressures, DENSITIES, top=7.4)[1:]
    if secant:
        return [np.ptp(p) / np.ptp(e) for p, e in layers]
    gammas = np.diff(np.log([2.363, *pressures])) / np.diff(np.log([1, *DENSITIES]))
    return [gamma * p[-1] / (p[-1] + e[-1]) for gamma, (p, e) in zip(gammas, layers, strict=True)]


@given(st.lists(st.floats(0.01, 1), min_size=5, max_size=5), st.integers(0, 4), st.booleans())
def test_the_cube_is_exactly_the_causal_region(point, face, secant):
    point[face] = 1.0
    model = eosinfer.Polytropes(causality="secant" if secant else "local")
    margins = causality_margins(model.from_unit(np.array([point]))[0][0], secant)
    assert max(margins) < 1.001
    assert margins[face] == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    "model", [eosinfer.Polytropes(), eosinfer.Spectral(), eosinfer.Transition()], ids=str
)
def test_jacobians_match_finite_differences(model):
    point = np.random.default_rng(0).uniform(0.2, 0.8, len(model.parameter_names))
    steps = 1e-4 * np.eye(len(point))
    slopes = (model.from_unit(point + steps)[0] - model.from_unit(point - steps)[0]) / 2e-4
    assert model.from_unit(point[None])[1][0] == pytest.approx(
        np.linalg.slogdet(slopes)[1], abs=1e-3
    )


def test_the_regularizer_is_equation_14():
    logs = np.log([1, *DENSITIES])
    gammas = np.diff(np.log([2.363, *SLY_LIKE])) / np.diff(logs)
    bends = [2 * (gammas[i + 1] - gammas[i]) / (logs[i + 2] - logs[i]) for i in range(4)]
    found = eosinfer.Polytropes().log_prior(
        np.array([SLY_LIKE]), PriorSettings(shape="uniform", regularizer=2)
    )
    assert found[0] == pytest.approx(-np.sum(np.square(bends)) / 8, rel=0.003)


def test_prior_draws_match_plain_rejection_sampling():
    model, random = eosinfer.Polytropes(), np.random.default_rng(3)
    box = np.exp(
        random.uniform(*np.log([[3.6, 11.7, 12, 12, 12], [40, 170, 450, 950, 2100]]), (500_000, 5))
    )
    box = box[(np.diff(box) > 0).all(axis=1)]
    energies = model.rows(box).at_density(DENSITIES, 2)
    gammas = np.diff(np.log(np.column_stack([np.full(len(box), 2.363), box]))) / np.diff(
        np.log([1, *DENSITIES])
    )
    box = box[(gammas * box / (energies + box) <= 1).all(axis=1)]
    box = box[model.predict(box).max_mass >= 1.97]
    draws = prior_draws(model, 2000, regularizer="off")
    assert min(ks_2samp(box[:, k], draws[:, k]).pvalue for k in range(5)) > 0.002


@pytest.mark.parametrize(
    ("shape", "interval"), [("uniform", (12.8, 14.3)), ("log-uniform", (11.55, 14.23))]
)
def test_what_the_priors_say_of_the_radius(shape, interval):
    """The second interval is from weighting 400,000 even draws from the cube."""
    model = eosinfer.Polytropes()
    radii = model.predict(prior_draws(model, 4000, shape=shape))["radius_1.4"]
    assert np.percentile(radii, [5, 95]) == pytest.approx(interval, abs=0.12)


@pytest.mark.parametrize("stiffness", [1.0, 1.2])
def test_the_flat_radius_prior_is_flat(stiffness):
    """For two models of one class and the same settings, one after the other."""
    model = eosinfer.Polytropes()
    model.log_prior = lambda values, prior: (
        (stiffness - 1) * values[:, 0] + (eosinfer.Polytropes.log_prior(model, values, prior))
    )
    radii = model.predict(prior_draws(model, 1500, shape="flat-radius"))["radius_1.4"]
    assert kstest(radii, "uniform", (10.5, 3.7)).pvalue > 0.002


@pytest.mark.parametrize(
    "model",
    [
        eosinfer.Polytropes(segments=12),
        eosinfer.Polytropes([1.85, 3.7, 7.4], crust="AP4"),
        eosinfer.Polytropes(free_saturation_pressure=True),
        eosinfer.SoundSpeed(free_saturation_pressure=True),
        eosinfer.Transition(free_saturation_pressure=True),
        eosinfer.Spectral(),
    ],
    ids=str,
)
def test_every_model_keeps_the_floors(model):
    found = model.predict(prior_draws(model, 300), densities=[1.0, 1.4, 2.2])
    assert (found[["max_mass", "pressure_1.4", "pressure_2.2"]].min() >= [1.97, 3.60, 11.70]).all()
    free = model.settings.free_saturation_pressure or model.name == "spectral"
    assert (found["pressure_1"].std() > 0.1) == free
