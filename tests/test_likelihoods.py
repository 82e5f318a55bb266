"""Each kind of observation against brute-force quadrature."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import eosinfer
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.entries import Sources
from eosinfer.observations.gaussian import GaussianInertia, GaussianStars
from eosinfer.observations.grid import GridEntry
from eosinfer.observations.mass import Masses
from eosinfer.observations.merger import merger_from_samples
from eosinfer.observations.pqcd import PerturbativeQcd, quark_matter
from eosinfer.observations.pressure import GaussianPressures, PressureBand
from eosinfer.observations.surface import surface_from_samples
from eosinfer.observations.tides import component_masses
from eosinfer.settings.fit import LikelihoodSettings
from helpers import SLY_LIKE, TWINS, likelihood_of

PLAIN, TWINNED = (eosinfer.Polytropes(), SLY_LIKE), (eosinfer.Transition(), TWINS)
WIDTH = 3.2 - 0.5


def along(eos, density, quantity="radius", window=(0.5, 3.2), points=400_001):
    """The density at a fine grid of masses on each branch, and the grid's step."""
    masses, step = np.linspace(*window, points, retstep=True)
    branches = eosinfer.solve(eos[0].eos(eos[1])).branches
    values = np.array([getattr(branch, quantity)(masses) for branch in branches])
    held = np.isfinite(values)
    found = [
        np.where(ok, density(masses, np.nan_to_num(v)), 0)
        for v, ok in zip(values, held, strict=True)
    ]
    return np.array(found), step / np.maximum(held.sum(axis=0), 1)


def marginal(*arguments, **options):
    values, steps = along(*arguments, **options)
    return (values * steps).sum() / WIDTH


def two_piece(mass, value, mass_errors, value_errors, correlation):
    def density(masses, values):
        first, second = (
            np.where(masses < mass, *mass_errors),
            np.where(values < value, *value_errors),
        )
        scores = np.column_stack([(masses - mass) / first, (values - value) / second])
        return multivariate_normal([0, 0], [[1, correlation], [correlation, 1]]).pdf(scores) / (
            first * second
        )

    return density


def gaussian(mass, value, mass_errors, value_errors, correlation, kind=GaussianStars):
    return kind.create(mass, value, [mass_errors], [value_errors], correlation)


STARS = {
    "plain": (PLAIN, 1.4, 12.0, (0.1, 0.1), (0.5, 0.5), 0.0),
    "tilted": (PLAIN, 1.4, 12.0, (0.12, 0.12), (0.8, 0.8), 0.95),
    "unequal": (PLAIN, 1.45, 11.5, (0.04, 0.08), (0.6, 1.0), 0.3),
    "at the peak": (PLAIN, 2.07, 10.2, (0.07, 0.07), (0.3, 0.3), 0.0),
    "tiny mass error": (PLAIN, 1.9, 11.0, (1e-4, 1e-4), (0.5, 0.5), 0.0),
    "tiny radius error": (PLAIN, 1.8, 11.2, (0.3, 0.3), (0.02, 0.02), 0.0),
    "at the light end": (PLAIN, 0.55, 12.0, (0.2, 0.2), (1.0, 1.0), 0.0),
    "twins": (TWINNED, 1.6, 12.5, (0.1, 0.1), (1.0, 1.0), 0.0),
}


@pytest.mark.parametrize("name", STARS)
def test_gaussian_stars(name):
    eos, *star = STARS[name]
    assert likelihood_of(gaussian(*star), *eos) == pytest.approx(
        marginal(eos, two_piece(*star)), rel=0.006
    )
    if name != "unequal":
        best = along(eos, two_piece(*star), window=(0.3, 3.2))[0].max()
        assert likelihood_of(gaussian(*star), *eos, kind="profile") == pytest.approx(
            best, rel=0.006
        )


def test_stars_together_equal_stars_apart():
    parts = [gaussian(*star[1:]) for star in STARS.values() if star[0] is PLAIN]
    apart = np.prod([likelihood_of(part, *PLAIN) for part in parts])
    assert likelihood_of(GaussianStars.joined(parts), *PLAIN) == pytest.approx(apart, rel=0.003)


def test_no_support_above_the_maximum_mass():
    assert likelihood_of(gaussian(2.3, 10, (0.01, 0.01), (1, 1), 0), *PLAIN) == 0


def test_normalising_to_the_maximum_mass_is_an_option():
    star, heaviest = gaussian(*STARS["plain"][1:]), eosinfer.solve(PLAIN[0].eos(SLY_LIKE)).max_mass
    ratio = likelihood_of(star, *PLAIN, normalise_to_max_mass=True) / likelihood_of(star, *PLAIN)
    assert ratio == pytest.approx(WIDTH / (heaviest - 0.5), rel=1e-3)


@pytest.mark.parametrize("eos", [PLAIN, TWINNED])
@pytest.mark.parametrize("mass", [1.55, 2.0])
def test_a_mass_alone(eos, mass):
    def density(masses, _):
        return norm(mass, np.where(masses < mass, 0.2, 0.1)).pdf(masses)

    found = likelihood_of(Masses.gaussian("m", mass, (0.2, 0.1)), *eos)
    assert found == pytest.approx(marginal(eos, density), rel=0.003)


@pytest.mark.parametrize("kind", ["star", "samples", "mass", "merger"])
def test_every_kind_is_weighted_by_the_population(kind):
    def rising(masses, stars=None):
        return 3 * masses**2 / (3.2**3 - 0.5**3)

    samples, ratios = cloud().rvs(20_000).T, np.random.default_rng(0).uniform(0.7, 0.71, 20_000)
    pair = np.array(component_masses(1.2, ratios))
    part, masses = {
        "star": lambda: (gaussian(1.6, 11.7, (0.01, 0.01), (1, 1), 0), 1.6),
        "samples": lambda: (
            surface_from_samples("s", samples[0] / 10 + 1, samples[1], ratios),
            1.15,
        ),
        "mass": lambda: (Masses.gaussian("m", 1.7, (0.02, 0.02)), 1.7),
        "merger": lambda: (
            merger_from_samples("m", pair, samples * [[90], [90]], ratios),
            pair.mean(1),
        ),
    }[kind]()
    ratio = likelihood_of(part, *PLAIN, eosinfer.Population(rising)) / likelihood_of(part, *PLAIN)
    assert ratio == pytest.approx(np.prod(WIDTH * rising(masses)), rel=0.01)


def test_stars_of_mixed_precision_with_unequal_errors():
    random, truth = np.random.default_rng(5), eosinfer.solve(PLAIN[0].eos(SLY_LIKE))
    for _ in range(25):
        mass, errors = (
            random.uniform(1.1, 2.04),
            np.exp(random.uniform(*np.log([[2e-3, 0.1], [0.2, 1.5]]))),
        )
        centre = [mass, truth.radius(mass)] + errors * random.normal(size=2)
        star = (
            *centre,
            *errors[:, None] * random.uniform(0.7, 1.4, (2, 2)),
            random.uniform(-0.7, 0.7),
        )
        window = mass + 15 * errors[0] * np.array([-1, 1])
        expected = marginal(PLAIN, two_piece(*star), window=window.clip(0.5, 3.2), points=40_001)
        assert likelihood_of(gaussian(*star), *PLAIN) == pytest.approx(expected, rel=0.015)


def test_a_star_far_from_the_curve_still_pulls():
    logs = [
        GaussianStars.create(1.4, radius, 0.001, 0.02).log_likelihood(
            Candidates(PLAIN[0].rows(np.array([SLY_LIKE])), LikelihoodSettings())
        )[0, 0]
        for radius in (12.2, 13.0, 15.0)
    ]
    offsets = (np.array([12.2, 13.0, 15.0]) - PLAIN[0].predict(SLY_LIKE)["radius_1.4"][0]) / 0.02
    assert logs == pytest.approx(-(offsets**2) / 2, rel=0.03)


def test_a_moment_of_inertia():
    star = (1.338, 1.35, (1e-3, 1e-3), (0.1, 0.1), 0.0)
    expected = marginal(PLAIN, two_piece(*star), "moment_of_inertia")
    assert likelihood_of(gaussian(*star, GaussianInertia), *PLAIN) == pytest.approx(
        expected, rel=0.005
    )


def cloud(mass_error=0.1, radius_error=0.6, correlation=0.5):
    cross = correlation * mass_error * radius_error
    return multivariate_normal(
        [1.5, 11.9], [[mass_error**2, cross], [cross, radius_error**2]], seed=1
    )


def along_cloud(eos, truth):
    return marginal(eos, lambda masses, radii: truth.pdf(np.column_stack([masses, radii])))


@pytest.mark.parametrize("eos", [PLAIN, TWINNED])
@pytest.mark.parametrize(
    "truth", [cloud(), cloud(1e-3), cloud(correlation=0.995)], ids=["plain", "thin", "tilted"]
)
def test_samples_of_a_gaussian_give_its_likelihood(eos, truth):
    surface = surface_from_samples("s", *truth.rvs(200_000).T, np.ones(200_000))
    assert likelihood_of(surface, *eos) == pytest.approx(
        along_cloud(eos, truth), rel=0.05, abs=1e-3
    )


def test_smoothing_does_not_widen_a_tilted_narrow_posterior():
    samples = cloud(correlation=0.995).rvs(5000)
    (sketch,) = surface_from_samples("s", *samples.T, np.ones(5000)).sketches()
    smoothed = np.cov(
        sketch["masses"].ravel(), sketch["values"].ravel(), aweights=sketch["density"].ravel()
    )
    widths = [np.sqrt(np.linalg.eigvalsh(each)) for each in (smoothed, np.cov(samples.T))]
    assert widths[0] == pytest.approx(widths[1], rel=0.01)


def test_weighted_samples_equal_resampled_ones():
    random, wide = np.random.default_rng(2), cloud(0.2, 1.2, 0.0)
    samples = wide.rvs(300_000)
    weights = cloud().pdf(samples) / wide.pdf(samples)
    again = samples[random.choice(len(samples), 300_000, p=weights / weights.sum())]
    weighted = likelihood_of(surface_from_samples("s", *samples.T, weights), *PLAIN)
    resampled = likelihood_of(surface_from_samples("s", *again.T, np.ones(len(again))), *PLAIN)
    assert weighted == pytest.approx(resampled, rel=0.02)
    assert weighted == pytest.approx(along_cloud(PLAIN, cloud()), rel=0.03)


@pytest.mark.parametrize(
    "radii", [np.linspace(8, 16, 120), np.geomspace(8, 16, 120)], ids=["even", "uneven"]
)
def test_a_grid_in_the_layout_of_ozel(radii, tmp_path):
    points = np.array([[mass, radius] for radius in radii for mass in np.linspace(0.9, 2.1, 100)])
    header = (
        "Posterior\nof a quiescent binary\n100 120\nsee the paper 2016\n\nRadius Mass Likelihood?"
    )
    np.savetxt(
        tmp_path / "g",
        np.column_stack([points[:, ::-1], 7 * cloud().pdf(points)]),
        header=header,
        comments="",
    )
    grid = GridEntry(name="g", type="grid", file="g", columns=("radius", "mass", "density")).build(
        Sources(tmp_path)
    )
    for eos in (PLAIN, TWINNED):
        assert likelihood_of(grid, *eos) == pytest.approx(along_cloud(eos, cloud()), rel=0.01)


@pytest.mark.parametrize(
    ("eos", "chirp_mass", "centre"), [(PLAIN, 1.19, (250, 600)), (TWINNED, 1.25, (350, 900))]
)
def test_a_merger(eos, chirp_mass, centre):
    """Λ₁ and Λ₂ are anti-correlated Gaussians cut at 0, and q is flat up to its wall at 1."""
    random, tides = (
        np.random.default_rng(3),
        multivariate_normal(centre, [[4e4, -3e4], [-3e4, 9e4]], seed=3),
    )
    lambdas = tides.rvs(200_000)
    kept = (lambdas > 0).all(axis=1)
    masses = np.array(component_masses(chirp_mass, random.uniform(0.6, 1, kept.sum())))
    merger = merger_from_samples("m", masses[::-1], lambdas[kept].T[::-1], np.ones(kept.sum()))
    branches, total = eosinfer.solve(eos[0].eos(eos[1])).branches, []
    for pair in np.array(component_masses(chirp_mass, np.linspace(0.6, 1, 400))).T:
        options = [
            [b.tidal_deformability(m) for b in branches if np.isfinite(b.radius(m))] for m in pair
        ]
        total.append(
            np.mean([tides.pdf([first, second]) for first in options[0] for second in options[1]])
        )
    assert likelihood_of(merger, *eos) == pytest.approx(
        np.mean(total) / kept.mean() / WIDTH**2, rel=0.04
    )


def test_pressures():
    densities, true = (
        np.array([1.4, 1.8]),
        np.array([6.4, 6.4 * (1.8 / 1.4) ** (np.log(25.2 / 6.4) / np.log(2.2 / 1.4))]),
    )
    found = likelihood_of(GaussianPressures(("p",), densities, true - 1, true + 3), *PLAIN)
    assert found == pytest.approx(norm(1, 2).pdf(0) ** 2)
    assert likelihood_of(PressureBand(("p",), densities, 0.999 * true, 1.001 * true), *PLAIN) == 1
    assert (
        likelihood_of(PressureBand(("p",), densities, true * [0.9, 1.001], 2 * true), *PLAIN) == 0
    )


def test_pqcd_has_the_values_of_komoltsev_and_kurkela():
    pressures, densities = quark_matter(2600, np.array([1.0, 2.0, 4.0]))
    assert pressures == pytest.approx([2334, 3823, 4284], rel=0.002)
    assert densities == pytest.approx([6.14, 6.47, 6.87], rel=0.003)


@pytest.mark.parametrize("last", [270.0, 500.0, 700.0, 851.0])
def test_pqcd_allows_what_a_causal_path_can_reach(last):
    """The extreme paths: c_s = c and then a jump in n, or a jump and then c_s = c."""
    pressures = [*SLY_LIKE[:4], last]
    number = 7.4 * 0.162651
    potential = (PLAIN[0].eos(pressures).energy_density(7.4) + last) / number
    path, allowed = np.linspace(potential, 2600, 2000), []
    for pressure, density in zip(*quark_matter(2600, np.geomspace(1, 4, 65)), strict=True):
        least, most = (
            np.trapezoid(number * path / potential, path),
            np.trapezoid(density * path / 2600, path),
        )
        allowed.append(least <= pressure - last <= most)
    found = likelihood_of(PerturbativeQcd(("q",), 7.4, 2600.0, (1.0, 4.0)), PLAIN[0], pressures)
    assert found == pytest.approx(np.mean(allowed), abs=0.016)
