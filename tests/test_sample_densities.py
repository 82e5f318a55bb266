"""Likelihoods from 20,000 samples, against the densities that the samples were drawn from."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import eosinfer
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.merger import merger_from_samples
from eosinfer.observations.surface import surface_from_samples
from eosinfer.observations.tides import component_masses
from eosinfer.settings.fit import LikelihoodSettings
from helpers import wide_draws

COUNT, WIDTH = 20_000, 3.2 - 0.5


@pytest.fixture(scope="module")
def stars():
    """Draws of the default prior. The evidence is a mean over them, the posterior a weighting."""
    model = eosinfer.Polytropes(free_saturation_pressure=True)
    return Candidates(model.rows(wide_draws(model, 1500)), LikelihoodSettings(), tides=True)


def assert_same_fit(part, stars, expected, quantity):
    with np.errstate(divide="ignore"):
        found = np.exp(part.log_likelihood(stars)[:, 0] + part.log_peaks())
    assert np.log(found.mean()) == pytest.approx(np.log(expected.mean()), abs=0.1)
    ours, true = (
        np.quantile(np.asarray(quantity), [0.05, 0.5, 0.95], weights=x, method="inverted_cdf")
        for x in (found, np.asarray(expected))
    )
    assert np.ptp(ours) == pytest.approx(np.ptp(true), rel=0.1)
    assert ours[1] == pytest.approx(true[1], abs=0.05 * np.ptp(true))


def modes(*parts):
    laws = [multivariate_normal(part[1:3], np.square(part[3:])) for part in parts]

    def draw(random):
        return np.vstack(
            [law.rvs(int(x[0] * COUNT), random) for x, law in zip(parts, laws, strict=True)]
        ).T

    return draw, lambda m, r: sum(
        x[0] * law.pdf(np.column_stack([m, r])) for x, law in zip(parts, laws, strict=True)
    )


def bend(masses):
    return 12 + 25 * (masses - 1.5) ** 2


CLOUDS = {
    "two modes": modes((0.5, 1.4, 11, 0.05, 0.15), (0.5, 1.5, 14, 0.05, 0.15)),
    "two modes beyond the prior": modes((0.5, 1.4, 9.3, 0.05, 0.25), (0.5, 1.4, 16.7, 0.05, 0.25)),
    "a far mode": modes((0.9, 1.4, 12, 0.05, 0.15), (0.1, 1.0, 25, 0.1, 1.0)),
    "a curved ridge": (
        lambda random: (m := random.normal(1.5, 0.1, COUNT), random.normal(bend(m), 0.1)),
        lambda m, r: norm.pdf(m, 1.5, 0.1) * norm.pdf(r, bend(m), 0.1),
    ),
    "a box": (
        lambda random: random.uniform([1.2, 11], [1.6, 13], (COUNT, 2)).T,
        lambda m, r: (abs(m - 1.4) < 0.2) * (abs(r - 12) < 1) / 0.8,
    ),
    "a stray": (
        lambda random: np.c_[random.normal([1.4, 12], [0.1, 0.5], (999, 2)).T, [1.4, 100]],
        modes((1, 1.4, 12, 0.1, 0.5))[1],
    ),
    "rounded": (
        lambda random: random.normal([1.4, 12], [0.02, 0.3], (COUNT, 2)).round(2).T,
        modes((1, 1.4, 12, 0.02, 0.3))[1],
    ),
    "repeated": (
        lambda random: random.choice(random.normal([1.4, 12], [0.1, 0.5], (2000, 2)), COUNT).T,
        modes((1, 1.4, 12, 0.1, 0.5))[1],
    ),
}


@pytest.mark.parametrize("name", CLOUDS)
def test_a_stars_samples(name, stars):
    draw, density = CLOUDS[name]
    masses, radii = draw(np.random.default_rng(0))
    part = surface_from_samples("s", masses, radii, np.ones(len(masses)))
    expected = np.exp(stars.log_integral(density, masses=(0.5, 2.1), steps=(0.01, 0.05)))
    assert_same_fit(part, stars, expected, stars.radius(1.4))


def shares(first, second):
    def share(own, other):
        return 16 / 13 * (own + 12 * other) * own**4 / (own + other) ** 5

    return share(first, second), share(second, first)


@pytest.mark.parametrize(
    ("spread", "error"), [(0, 10), (0.001, 150), (0.003, 10), (0.03, 40), (0.03, 10)]
)
def test_a_mergers_samples(spread, error, stars):
    """Λ̃ is 500 ± error, of which the first star has any share. q is flat from 0.7 to 1."""
    random = np.random.default_rng(0)
    masses = component_masses(
        random.normal(1.2, 1.2 * spread, COUNT), random.uniform(0.7, 1, COUNT)
    )
    total, own = abs(random.normal(500, error, COUNT)), random.random(COUNT)
    lambdas = np.array([own, 1 - own]) * total / shares(*masses)
    part = merger_from_samples("m", np.array(masses), lambdas, np.ones(COUNT))

    scores = np.linspace(-4, 4, 81) if spread else np.zeros(1)
    chirps, ratios = np.meshgrid(1.2 * (1 + spread * scores), np.linspace(0.7125, 0.9875, 12))
    pair = component_masses(chirps.ravel(), ratios.ravel())
    first, second = shares(*pair)
    tidal = first * stars.tidal_deformability(pair[0]) + second * stars.tidal_deformability(pair[1])
    values = np.nan_to_num(norm.pdf(tidal, 500, error) * first * second / np.asarray(tidal))
    expected = np.average(values, axis=1, weights=np.tile(norm.pdf(scores), 12)) / WIDTH**2
    assert_same_fit(part, stars, expected, stars.tidal_deformability(1.4))


def test_a_merger_that_only_bounds_the_tides(stars):
    """As for GW170817, samples thin out toward Λ̃ = 0, but their density in Λ₁, Λ₂ does not."""
    random, law = np.random.default_rng(0), norm(100, 250)
    masses = np.array(component_masses(1.2, random.uniform(0.7, 1, COUNT)))
    total, own = random.uniform(0, 1200, COUNT), random.random(COUNT)
    lambdas = np.array([own, 1 - own]) * total / shares(*masses)
    part = merger_from_samples("m", masses, lambdas, weights := total * law.pdf(total))

    pair = component_masses(1.2, np.linspace(0.7125, 0.9875, 12))
    first, second = shares(*pair)
    tidal = first * stars.tidal_deformability(pair[0]) + second * stars.tidal_deformability(pair[1])
    values = np.nan_to_num(law.pdf(tidal) * first * second) / (1200 * weights.mean())
    assert_same_fit(part, stars, values.mean(axis=1) / WIDTH**2, stars.radius(1.4))


def heavy_merger(lambdas, random):
    chirps, ratios = random.normal(1.44, 0.02, 4000), random.uniform(0.8, 1, 4000)
    columns = dict(zip(("lambda_1", "lambda_2"), lambdas(ratios), strict=True))
    file = {"chirp_mass": chirps, "mass_ratio": ratios} | columns
    return eosinfer.read_observations([{"type": "merger", "file": file}]).parts[0]


def test_a_merger_that_says_nothing_of_the_tides(stars):
    """Small stars lie under all but a handful of these samples."""
    random = np.random.default_rng(0)
    part = heavy_merger(lambda _: random.uniform(0, 5000, (2, 4000)), random)
    found = part.log_likelihood(stars)[:, 0] + part.log_peaks() + 2 * np.log(5000 * WIDTH)
    assert np.percentile(found, [2, 50, 98]) == pytest.approx([0, 0, 0], abs=0.3)


@pytest.mark.parametrize(
    ("share", "words"), [(0, "lambda_1 is the same in every sample"), (1, "already assume")]
)
def test_tides_without_freedom_are_refused(share, words):
    second = (random := np.random.default_rng(0)).gamma(3, 100, 4000)
    with pytest.raises(eosinfer.InputError, match=words):
        heavy_merger(
            lambda ratios: (share * second * ratios**6 + 100 * (1 - share), second), random
        )
