"""The posterior of a source's own stars, against brute-force quadrature at a fixed EoS."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

import eosinfer
from eosinfer import read_observations
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.own_stars import draw_own_stars
from eosinfer.observations.tides import component_masses, tidal_shares
from eosinfer.settings.fit import LikelihoodSettings
from helpers import SLY_LIKE, TWINS

COUNT, MASSES = 2048, np.linspace(0.5, 2.4, 4000)
STAR = {"mass": 1.5, "radius": 12.1, "mass_error": 0.2, "radius_error": 0.3, "correlation": 0.6}
GAUSSIAN = multivariate_normal([1.5, 12.1], [[0.04, 0.036], [0.036, 0.09]])
MODEL = eosinfer.Polytropes()
TRUTH = eosinfer.solve(MODEL.eos(SLY_LIKE))


def drawn(entry, model=MODEL, parameters=SLY_LIKE, population=None):
    rows, random = model.rows(np.tile(parameters, (128, 1))), np.random.default_rng(0)
    (source,) = read_observations([entry]).parts
    stars = Candidates(rows, LikelihoodSettings(), population=population)
    return pd.concat(pd.DataFrame(draw_own_stars(source, stars, random)) for _ in range(16))


def assert_moments(found, values, weights, allowance=0.0):
    """Within 4.5σ of the noise of COUNT draws."""
    weights, values = np.nan_to_num(weights), np.nan_to_num(values)
    mean = np.average(values, weights=weights)
    spread = np.sqrt(np.average((values - mean) ** 2, weights=weights))
    close = {"abs": (4.5 / COUNT**0.5 + allowance) * spread}
    assert (found.mean(), found.std()) == pytest.approx((mean, spread), **close)


@pytest.mark.parametrize("spin", [0, 600])
@pytest.mark.parametrize("kind", ["gaussian", "samples"])
def test_a_star_follows_its_likelihood_along_the_curve(kind, spin):
    samples = pd.DataFrame(GAUSSIAN.rvs(40_000, random_state=0), columns=["mass", "radius"])
    found = drawn(
        {"type": kind, "spin": spin} | (STAR if kind == "gaussian" else {"file": samples})
    )
    stars = TRUTH.spinning(spin)
    weights = GAUSSIAN.pdf(np.c_[MASSES, stars.radius(MASSES)])
    for name in ("radius", "central_density"):
        assert_moments(found[name], getattr(stars, name)(MASSES), weights, 0.03)
    assert_moments(found.mass, MASSES, weights, 0.03)
    assert ("tidal_deformability" in found) == (spin == 0)


def test_a_mass_is_cut_at_the_maximum_and_weighted_by_the_population():
    falling = eosinfer.Population(lambda masses, stars: masses**-6)
    found = drawn({"type": "mass", "mass": 2.0, "mass_error": 0.2}, population=falling)
    weights = norm.pdf(MASSES, 2.0, 0.2) * MASSES**-6 * (TRUTH.max_mass > MASSES)
    assert_moments(found.mass, MASSES, weights)


def test_a_star_among_twins_is_on_either_branch():
    model = eosinfer.Transition()
    first, second = eosinfer.solve(model.eos(TWINS)).branches
    mass = (first.max_mass + second.min_mass) / 2
    radii = np.array([first.radius(mass), second.radius(mass)])
    entry = {"mass": mass, "mass_error": 1e-4, "radius": radii[1], "radius_error": np.ptp(radii)}
    assert_moments(drawn(entry, model, TWINS).radius, radii, [np.exp(-0.5), 1])


def test_an_object_in_doubt_has_no_star_when_it_is_none():
    """Only the lower half of its masses fit, so the odds are 1 to 2."""
    entry = {"type": "mass", "mass": TRUTH.max_mass, "mass_error": 0.05}
    found = drawn(entry | {"neutron_star_probability": 0.5})
    assert_moments(found.radius.notna(), [1, 0], [1, 2])


@pytest.mark.parametrize("sampled", [False, True])
def test_a_merger_follows_its_likelihood(sampled):
    known = {"chirp_mass": (1.2, 0.03), "mass_ratio": (0.75, 0.05), "lambda_tilde": (480, 60)}
    entry = {key: f"{value} ± {error}" for key, (value, error) in known.items()}
    if sampled:
        values = np.random.default_rng(0).normal(*np.transpose([*known.values()]), (20_000, 3))
        entry = {"file": pd.DataFrame(values, columns=[*known])}
    found = drawn({"type": "merger"} | entry)
    chirps, ratios = np.meshgrid(np.linspace(1.0, 1.4, 200), np.linspace(0.5, 1, 200))
    masses = component_masses(chirps, ratios)
    tildes = (tidal_shares(ratios) * TRUTH.tidal_deformability(masses)).sum(axis=0)
    columns = dict(zip(known, (chirps, ratios, tildes), strict=True))
    weights = np.prod([norm.pdf(columns[key], *known[key]) for key in known], axis=0)
    for name, values in (columns | {"radius_2": TRUTH.radius(masses[1])}).items():
        assert_moments(found[name], values, weights, 0.1 * sampled)
