"""Mergers that are typed, mocked, known by Λ̃ alone, or with a black hole, against plain sums."""

import numpy as np
import pytest
from scipy.stats import norm

import eosinfer
from eosinfer import read_observations
from helpers import SLY_LIKE, TWINS, likelihood_of

PLAIN, TWINNED = (eosinfer.Polytropes(), SLY_LIKE), (eosinfer.Transition(), TWINS)
TRUTH, WIDTH, COUNT = eosinfer.solve(PLAIN[0].eos(SLY_LIKE)), 3.2 - 0.5, 20_000


def merger(**keys):
    (part,) = read_observations([{"type": "merger", **keys}]).parts
    return part


def pair(chirp, ratio):
    heavier = chirp * (1 + ratio) ** 0.2 / ratio**0.6
    return heavier, heavier * ratio


def tilde(m1, m2, first, second):
    return (
        16
        / 13
        * ((m1 + 12 * m2) * m1**4 * first + (m2 + 12 * m1) * m2**4 * second)
        / (m1 + m2) ** 5
    )


def by_monte_carlo(eos, chirp, ratio, density):
    """The mean over masses drawn from the measurement, and over the branches that hold them."""
    random, branches = np.random.default_rng(0), eosinfer.solve(eos[0].eos(eos[1])).branches
    ratios = random.normal(*ratio, 200_000)
    masses, tides = pair(random.normal(*chirp, len(ratios)), abs(ratios)), []
    for each in masses:
        options = np.array([branch.tidal_deformability(each) for branch in branches])
        chosen = np.where(np.isnan(options), -1, random.random(options.shape)).argmax(axis=0)
        tides.append(options[chosen, np.arange(len(each))])
    return np.mean(np.nan_to_num(density(tilde(*masses, *tides))) * (ratios <= 1)) / WIDTH**2


@pytest.mark.parametrize(
    ("eos", "chirp", "ratio", "tides"),
    [
        (PLAIN, (1.186, 0.001), (1.0, 0.16), (300, 200)),
        (PLAIN, (1.2, 0.005), (0.9, 0.05), (380, 30)),
        (PLAIN, (1.2, 0.036), (0.8, 0.02), (330, 10)),
        (PLAIN, (1.6, 0.02), (0.8, 0.1), (50, 40)),
        (TWINNED, (1.42, 0.01), (0.9, 0.05), (280, 30)),
    ],
)
def test_a_typed_merger(eos, chirp, ratio, tides):
    names = ("chirp_mass", "mass_ratio", "lambda_tilde")
    part = merger(
        **{x: "{} ± {}".format(*y) for x, y in zip(names, (chirp, ratio, tides), strict=True)}
    )
    expected = by_monte_carlo(eos, chirp, ratio, norm(*tides).pdf)
    assert likelihood_of(part, *eos) == pytest.approx(expected, rel=0.04)


def test_errors_at_another_level():
    keys = {"chirp_mass": 1.186, "mass_ratio": "1 ± 0.27", "lambda_tilde": "300 +420 -230"}

    def density(values):
        return norm.pdf(values, 300, np.where(values < 300, 230, 420) / 1.645)

    expected = by_monte_carlo(PLAIN, (1.186, 0), (1, 0.27 / 1.645), density)
    assert likelihood_of(merger(level=0.9, **keys), *PLAIN) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("centre", [0, 450])
def test_samples_of_lambda_tilde(centre, tmp_path):
    random, law = np.random.default_rng(0), norm(centre, 250)
    values = (drawn := law.rvs(2 * COUNT, random))[drawn > 0]
    ratios = random.normal(0.85, 0.04, len(values))
    expected = by_monte_carlo(PLAIN, (1.2, 0.001), (0.85, 0.04), law.pdf) / law.sf(0)
    file = {"chirp_mass": random.normal(1.2, 0.001, len(values)), "q": ratios, "lambdat": values}
    assert likelihood_of(merger(file=file), *PLAIN) == pytest.approx(expected, rel=0.08)
    np.savetxt(tmp_path / "tides", values)
    alone = merger(file=tmp_path / "tides", chirp_mass="1.2 ± 0.001", mass_ratio="0.85 ± 0.04")
    assert likelihood_of(alone, *PLAIN) == pytest.approx(expected, rel=0.08)
    with pytest.raises(eosinfer.InputError, match="give the entry a chirp_mass"):
        merger(file={"lambda_tilde": values})


@pytest.mark.parametrize("typed", [{}, {"chirp_mass": "1.2 ± 0.001", "mass_ratio": "0.85 ± 0.04"}])
@pytest.mark.parametrize(("highest", "draws"), [(5000, 600_000), (420, 40_000)])
def test_the_prior_of_the_components_is_divided_out_of_lambda_tilde(highest, draws, typed):
    """The stars' Λ̃ lies where the prior rises, and then where it falls."""
    random, law = np.random.default_rng(0), norm(300, 250)
    masses = pair(random.normal(1.2, 0.001, draws), random.normal(0.85, 0.04, draws))
    values = tilde(*masses, *random.uniform(0, highest, (2, draws)))
    kept = random.random(len(values)) < law.pdf(values) / law.pdf(300)
    file = {} if typed else {"m1": masses[0][kept], "m2": masses[1][kept]}
    file["lambda_tilde"] = values[kept]
    expected = by_monte_carlo(PLAIN, (1.2, 0.001), (0.85, 0.04), law.pdf)
    found = likelihood_of(merger(file=file, lambda_prior=highest, **typed), *PLAIN)
    assert found == pytest.approx(expected / (law.sf(0) - law.sf(highest)), rel=0.1)
    with pytest.raises(eosinfer.InputError, match="is more than lambda_prior allows"):
        merger(file=file, lambda_prior=200, **typed)


@pytest.mark.parametrize(("centre", "error"), [(0, 800), (380, 60)])
def test_a_neutron_star_with_a_black_hole(centre, error):
    random, law = np.random.default_rng(0), norm(centre, error)
    tides, masses = abs(law.rvs(COUNT, random)), random.normal(1.4, 0.05, COUNT)
    file = {"m1": 16 / masses, "m2": masses, "lambda_1": 0 * tides, "lambda_2": tides}
    grid = np.linspace(1.1, 1.7, 600)
    along = norm.pdf(grid, 1.4, 0.05) * law.pdf(TRUTH.tidal_deformability(grid)) / law.sf(0)
    expected = np.trapezoid(along, grid) / WIDTH
    assert likelihood_of(merger(file=file), *PLAIN) == pytest.approx(expected, rel=0.05)
    doubted = likelihood_of(merger(file=file, neutron_star_probability=0.5), *PLAIN)
    assert doubted == pytest.approx((expected + law.pdf(0) / law.sf(0) / WIDTH) / 2, rel=0.05)
    by_mass = read_observations([{"type": "merger", "file": {"m1": 16 / masses, "m2": masses}}])
    assert "by its mass alone" in by_mass.readings[0]
    assert likelihood_of(*by_mass.parts, *PLAIN) == pytest.approx(1 / WIDTH, rel=0.001)


def test_mocks_scatter_as_their_errors_say():
    count = 4000
    errors = np.resize([0.2, 0.8], count)
    (stars,) = eosinfer.mock_observations(
        TRUTH, [1.4] * count, radius_error=errors, correlation=0.7
    ).parts
    scores = (stars.masses - 1.4) / 0.1, (stars.values - TRUTH.radius(1.4)) / errors
    assert np.cov(scores) == pytest.approx(np.array([[1, 0.7], [0.7, 1]]), abs=0.08)
    assert (stars.correlations == 0.7).all()
    (mergers,) = eosinfer.mock_mergers(
        TRUTH, [[1.2, 1.5]] * count, lambda_tilde_error=50 * errors
    ).parts
    true = [1.8**0.6 / 2.7**0.2, 0.8, tilde(1.5, 1.2, *TRUTH.tidal_deformability([1.5, 1.2]))]
    scores = (mergers.values - true) / np.column_stack(
        [[0.005] * count, [0.05] * count, 50 * errors]
    )
    assert scores.mean(axis=0) == pytest.approx(np.zeros(3), abs=0.06)
    assert np.cov(scores.T) == pytest.approx(np.eye(3), abs=0.08)


def test_the_truth_fits_its_mock_mergers_with_one_degree_of_freedom_each():
    masses = np.random.default_rng(0).normal(1.35, 0.1, (300, 2))
    (part,) = eosinfer.mock_mergers(TRUTH, masses).parts
    squares = 2 * (
        part.log_peaks().sum()
        - sum(np.log(likelihood_of(part.take([n]), *PLAIN, kind="profile")) for n in range(300))
    )
    assert squares / 300 == pytest.approx(1, abs=0.25)


def test_a_mass_that_lacks_its_partner_names_that_of_its_own_frame():
    columns = dict.fromkeys(("mass_1_source", "mass_2", "lambda_1", "lambda_2"), np.ones(99))
    with pytest.raises(eosinfer.InputError, match="the column mass_2_source is missing"):
        merger(file=columns)
