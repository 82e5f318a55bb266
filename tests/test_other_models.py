"""The Gaussian process and quark stars."""

import numpy as np
import pytest
from scipy.special import logit

import eosinfer


def test_the_process_has_its_kernel_whatever_the_resolution():
    """Reflected at the crust, where the sound speed is known."""
    for modes in (12, 24):
        hyper = {"mean_cs2": 0.5, "amplitude": 1.5, "length": 0.3}
        model = eosinfer.GaussianProcess(modes=modes, bounds=hyper)
        units = np.vstack([np.zeros(modes), np.eye(modes)])
        mean, *waves = logit(model.sound_speeds(units))[:, model.nodes < 7.4]
        x = np.log(model.nodes[model.nodes < 7.4] / 0.5)
        kernel = [1.5**2 * np.exp(-np.square(x[:, None] + y) / (2 * 0.3**2)) for y in (-x, x)]
        assert (waves - mean).T @ (waves - mean) == pytest.approx(kernel[0] - kernel[1], abs=0.01)


def test_twice_the_modes_hardly_move_a_star():
    coarse, fine = eosinfer.GaussianProcess(), eosinfer.GaussianProcess(modes=24)
    draws = fine.from_unit(np.random.default_rng(0).random((1000, 27)))[0]
    shifts = (fine.predict(draws) - coarse.predict(draws[:, :15]))["radius_1.4"].dropna()
    assert len(shifts) > 600
    assert abs(shifts.median()) < 0.01
    assert shifts.abs().quantile(0.9) < 0.05


def test_the_bag_model_has_wittens_stars():
    """Witten 1984: Mmax = 2.033 Msun at 11.09 km for B = 56 MeV/fm³, both scaling as B^(−½)."""
    model = eosinfer.QuarkStar(bounds={"cs2": 1 / 3})
    for bag in (56, 90):
        density, scale = 4 * bag / 151.459, (56 / bag) ** 0.5
        stars = eosinfer.solve(model.eos(surface_density=density))
        assert model.derived(np.array([[density]]))["bag_constant"] == pytest.approx(bag, rel=1e-5)
        assert stars.max_mass == pytest.approx(2.033 * scale, rel=0.002)
        assert stars.radius(stars.max_mass) == pytest.approx(11.09 * scale, rel=0.003)
        assert model.predict([density]).max_mass[0] == pytest.approx(stars.max_mass, abs=0.001)


def test_the_stiffest_quark_star_is_the_most_compact_one():
    """Koranda, Stergioulas & Friedman 1997: R = 2.824 GM/c² at the maximum mass."""
    stars = eosinfer.solve(eosinfer.QuarkStar().eos(surface_density=3, cs2=1))
    assert stars.radius(stars.max_mass) / (1.476625 * stars.max_mass) == pytest.approx(
        2.824, abs=0.005
    )
