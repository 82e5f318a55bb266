"""Posteriors, maxima and evidences, against references and statistical laws."""

import itertools
import multiprocessing
import os
import pkgutil
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import halfnorm, kstest, norm, qmc

import eosinfer
from eosinfer.cores import crew
from eosinfer.inference import sampler
from eosinfer.inference.convergence import Convergence, assess
from eosinfer.inference.evidence import log_integral
from eosinfer.inference.fitting import run_fit
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.product import Product
from eosinfer.inference.sampler import sample
from eosinfer.inference.walking import Proposal, Walkers
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.mass import Masses
from eosinfer.observations.pressure import GaussianPressures
from eosinfer.observations.surface import Surface, surface_from_samples
from eosinfer.settings.fit import SAMPLERS, SamplerSettings
from helpers import DATA, NARROW, SHORT, TWINS, independent, narrow, posterior_of
from study.mocks.drawing import most_probable

forks = pytest.mark.filterwarnings("ignore:.*use of fork")  # pytest's workers have threads
MOCK = eosinfer.read_observations(DATA / "mock_stars.csv")
PRESSURES = ["P1", "P2", "P3", "P4", "P5"]


@pytest.fixture(scope="module")
def paper_fit():
    return eosinfer.fit(MOCK, eosinfer.Polytropes(), preset="paper", seed=1)


def summary_of(fit):
    return fit.summary().set_index("key")


def assert_same_posterior(first, second, keys):
    first, second = summary_of(first).loc[keys], summary_of(second).loc[keys]
    assert (abs(first.value - second.value) < 4.5 * np.hypot(first.mc_error, second.mc_error)).all()


def test_the_reference_posterior(paper_fit):
    summary = summary_of(paper_fit)
    for statistic, row in pd.read_csv(DATA / "mock_stars_posterior.csv", index_col=0).iterrows():
        found = summary.loc[[f"{name}.{statistic}" for name in PRESSURES]]
        assert (abs(found.value - row.to_numpy()) < 4 * found.mc_error).all(), statistic
        assert (found.mc_error < 0.03 * found.value).all()
    assert paper_fit.convergence.autocorrelation_times >= 50
    assert paper_fit.convergence.effective_samples >= 2000


def test_two_seeds_reach_the_reference_maximum(paper_fit):
    other = eosinfer.fit(MOCK, preset="paper", seed=2)
    assert not other.samples.equals(paper_fit.samples)
    for fit in (paper_fit, other):
        assert fit.most_likely.log_posterior == pytest.approx(-4.08, abs=0.01)
        assert fit.most_likely.log_posterior >= fit.samples.log_posterior.max()


def test_one_seed_gives_one_result_and_leaves_global_state_alone(paper_fit):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    again = eosinfer.fit(MOCK, preset="paper", seed=1, evidence=True)
    pd.testing.assert_frame_equal(again.samples, paper_fit.samples)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@forks
def test_the_number_of_cores_changes_no_draw(monkeypatch):
    """With tides, spin, twins and a population, whose batches could each go another way."""
    data, found = eosinfer.published("J0740", "GW170817"), []
    settings = {"prior": {"shape": "log-uniform"}}
    points = np.random.default_rng(0).random((1500, 13))
    for cores in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", cores)
        posterior = Posterior(eosinfer.Transition(), data, eosinfer.FitSettings.parse(settings))
        with posterior.on_all_cores() as shared:
            assert len(multiprocessing.active_children()) == int(cores) - 1
            found.append([shared.evaluate(points).in_cube for _ in range(2)])
    assert np.isfinite(found).mean() > 0.1
    assert np.array_equal(*found)
    assert not multiprocessing.active_children()


@forks
def test_the_work_of_a_core_that_dies_is_done_by_the_first(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    with crew(lambda x: (x * x, os.getpid()), 3) as members:
        assert len({pid for _, pid in members.map(range(7))}) == 3
        multiprocessing.active_children()[0].kill()
        assert [square for square, _ in members.map(range(7))] == [x * x for x in range(7)]


def test_the_density_that_is_ranked_has_no_jacobian():
    """With Gaussian pressures and no other term, it is −χ²/2, less Σ ln P for that prior."""
    centre, error = np.array([10.0, 40, 130, 350, 800]), np.array([1.0, 3, 8, 20, 40])
    data = eosinfer.Observations(
        [
            GaussianPressures(
                ("p",), np.array([1.4, 2.2, 3.3, 4.9, 7.4]), centre - error, centre + error
            )
        ]
    )
    for shape, power in (("uniform", 0), ("log-uniform", 1)):
        fit = eosinfer.fit(data, settings=narrow(prior={"shape": shape, "regularizer": "off"}))
        pressures = fit.samples[PRESSURES].to_numpy()
        expected = -0.5 * np.square((pressures - centre) / error).sum(1) - power * np.log(
            pressures
        ).sum(1)
        assert fit.samples.log_posterior.to_numpy() == pytest.approx(expected, abs=1e-6)
        peak = (centre + np.sqrt(centre**2 - 4 * power * error**2)) / 2
        assert (abs(fit.most_likely[PRESSURES] - peak) < 0.03 * error).all()


def test_the_region_is_the_densest_68_per_cent():
    assert sorted(most_probable(np.arange(100.0))) == list(range(32, 100))


@dataclass
class Toy:
    """Two Gaussian modes in the cube, with weights 1 and 3. A wall halves the second."""

    dimensions: int
    second_width: float
    splits: tuple = ()

    def modes(self):
        return (0.3, 0.04, 1.0), (0.7, self.second_width, 3.0)

    def log_ratio(self, scores):
        points = ndtr(scores)
        logs = (
            np.log(weight) + norm.logpdf(points[:, :3], centre, width).sum(1)
            for centre, width, weight in self.modes()
        )
        rest = norm.logpdf(points[:, 3:], 0.5, 0.08).sum(1)
        return np.where(points[:, 0] < 0.7, np.logaddexp(*logs) + rest, -np.inf)


@pytest.mark.parametrize(
    ("dimensions", "width"), [(3, 0.02), (12, 0.02), pytest.param(36, 0.04, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("name", SAMPLERS)
def test_every_sampler_finds_a_known_posterior_and_evidence(name, dimensions, width):
    toy, random = Toy(dimensions, width), np.random.default_rng(0)
    draws = sample(toy, SamplerSettings(name=name), random)
    points, noise = ndtr(draws.scores), 4 / np.sqrt(draws.effective_samples)
    second = points[:, 1] > 0.5
    assert second.mean() == pytest.approx(1.5 / 2.5, abs=noise * np.sqrt(0.24))
    assert points[:, 0].max() < 0.7
    points = independent(points, draws.convergence.walkers)
    second = points[:, 1] > 0.5
    for values, law in (
        (0.7 - points[second, 0], halfnorm(0, width)),
        (points[~second, 2], norm(0.3, 0.04)),
    ):
        assert kstest(values, law.cdf).pvalue > 0.002
    value, error = log_integral(toy, draws, random)
    assert error < 0.03
    assert value == pytest.approx(np.log(2.5), abs=4 * error)


@pytest.mark.parametrize(("local_share", "splits"), [(0, ()), (1, ()), (1, (1,))])
@pytest.mark.parametrize("name", SAMPLERS)
def test_each_move_keeps_a_normal_distribution(name, local_share, splits):
    flat = SimpleNamespace(log_ratio=lambda scores: np.zeros(len(scores)))
    random = np.random.default_rng(1)
    points = random.gamma(2, 1, (300, 2)) - 1.5
    skewed = Product.fit(points + np.square(points[:, :1]) * [0, 0.2], splits, 100, random)
    start = Walkers(random.normal(size=(64, 2)), np.zeros(64))
    steps = pkgutil.resolve_name(SAMPLERS[name])(
        flat, start, Proposal(skewed, local_share, 0.5), random
    )
    chain = [each.scores for each in itertools.islice(steps, 60, 3000, 60)]
    assert kstest(np.ravel(chain), "norm").pvalue > 0.002


def autoregressive(memory=0.8):
    chain = np.random.default_rng(2).normal(size=(3000, 32, 2))
    for step in range(1, len(chain)):
        chain[step] = memory * chain[step - 1] + np.sqrt(1 - memory**2) * chain[step]
    return chain


def test_the_autocorrelation_time_of_a_known_process():
    chain = autoregressive()
    found = assess(chain, chain[..., 0])
    assert found.autocorrelation_time == pytest.approx(1.8 / 0.2, rel=0.1)
    assert found.shortfall(SamplerSettings()) is None
    assert "autocorrelation times" in assess(chain[:200], chain[:200, :, 0]).shortfall(
        SamplerSettings()
    )


@pytest.mark.parametrize("fault", ["frozen", "astray", "all frozen"])
def test_a_stuck_walker_is_not_convergence(fault):
    chain = autoregressive()
    chain[:, slice(None) if fault == "all frozen" else 0] *= fault == "astray"
    chain[:, 0] += 3 * (fault == "astray")
    assert assess(chain, chain[..., 0]).shortfall(SamplerSettings()) is not None


def test_a_time_that_keeps_growing_brings_a_new_proposal(monkeypatch):
    """Walkers in a tail that the proposal lacks look like this, however long the chain runs."""
    refits, refitted = [], sampler.refitted

    def growing(chain, _):
        return Convergence(64, len(chain), 2.0 if refits else len(chain) / 5, 0.3, 0)

    monkeypatch.setattr(sampler, "assess", growing)
    monkeypatch.setattr(sampler, "refitted", lambda *x: refits.append(1) or refitted(*x))
    settings = SamplerSettings(autocorrelation_times=15, effective_samples=900, max_steps=9000)
    sample(Toy(3, 0.04), settings, np.random.default_rng(0))
    assert len(refits) == 1


def test_a_fit_that_cannot_converge_says_why():
    with pytest.raises(eosinfer.ConvergenceError, match=r"autocorrelation times.*max_steps"):
        eosinfer.fit(MOCK, settings=narrow(sampler={"max_steps": 60}))


def test_a_star_that_no_eos_fits_is_named():
    odd = GaussianStars.create(1.4, 20.0, 0.05, 0.8, names=["odd"])
    warning, *walls = eosinfer.fit(MOCK + eosinfer.Observations([odd]), settings=NARROW).warnings
    assert warning.startswith("no allowed EoS fits odd")
    assert all("a wall" in each for each in walls)
    with pytest.raises(eosinfer.InputError, match="no allowed EoS fits heavy"):
        eosinfer.fit(MOCK + eosinfer.Observations([Masses.gaussian("heavy", 3.9, (0.01, 0.01))]))


def test_a_grid_whose_edge_shapes_the_result_is_named():
    rising = np.tile(np.geomspace(1e-3, 1, 50), (50, 1))
    short, wide = (
        Surface(("cut",), rising, np.array([1.0, low]), np.array([0.02, 0.1])) for low in (6.0, 9.0)
    )
    warnings = eosinfer.fit(MOCK + eosinfer.Observations([short]), settings=NARROW).warnings
    assert any("radii that cut covers" in each for each in warnings)
    assert eosinfer.fit(MOCK + eosinfer.Observations([wide]), settings=NARROW).warnings == []


def test_samples_go_only_into_their_own_model(paper_fit):
    assert paper_fit.predict()["radius_1.4"].to_numpy() == pytest.approx(
        paper_fit.samples["radius_1.4"], abs=0.003
    )
    for model, samples in (
        (eosinfer.Polytropes(segments=5), paper_fit.samples),
        (eosinfer.Polytropes(segments=3), dict(paper_fit.samples)),
    ):
        with pytest.raises(eosinfer.InputError, match="another model"):
            model.predict(samples)


def test_samples_of_gaussians_give_the_gaussians_posterior():
    random, stars = np.random.default_rng(4), [(1.4, 12.2, 0.1, 0.6), (2.05, 11.8, 0.07, 0.9)]
    clouds = [random.normal(star[:2], star[2:], (100_000, 2)).T for star in stars]
    surfaces = [surface_from_samples("s", *cloud, np.ones(100_000)) for cloud in clouds]
    fits = [
        eosinfer.fit(eosinfer.Observations(p), settings=NARROW)
        for p in (surfaces, [GaussianStars.create(*np.transpose(stars))])
    ]
    assert_same_posterior(
        *fits, [f"{n}.q{q}" for n in ("radius_1.4", "max_mass") for q in ("05", "50", "95")]
    )


@pytest.mark.slow
def test_fifty_light_stars_do_not_pull_the_maximum_mass_down():
    stars = eosinfer.solve(eosinfer.load_eos("MPA1"))
    data = eosinfer.mock_observations(stars, np.linspace(1.1, 1.6, 50), dither=False)
    fit = eosinfer.fit(data, settings={"sampler": SHORT})
    low, high = np.percentile(fit.samples.max_mass, [2.5, 97.5])
    assert low < stars.max_mass < high
    pulled = eosinfer.fit(data, settings=narrow(likelihood={"normalise_to_max_mass": True}))
    assert np.percentile(pulled.samples.max_mass, 95) < 2.2


def test_the_reference_result_for_two_pulsars():
    """An independent sampler found it from the samples that these summaries stand for."""
    data = eosinfer.published("J0030:riley2019", "J0740", spin=False)
    samples = eosinfer.fit(data, settings=NARROW).samples
    assert np.percentile(samples["radius_1.4"], [5, 50, 95]) == pytest.approx(
        [11.88, 12.89, 13.94], abs=0.1
    )
    assert np.percentile(samples.max_mass, [5, 50, 95]) == pytest.approx(
        [2.05, 2.27, 2.66], abs=0.03
    )


@pytest.mark.slow
def test_an_injected_twin_star_eos_is_recovered():
    model = eosinfer.Transition()
    stars = eosinfer.solve(model.eos(TWINS))
    masses = np.linspace(1.1, stars.max_mass - 0.03, 24)
    data = eosinfer.mock_observations(stars, masses, mass_error=0.03, radius_error=0.2, seed=5)
    fit = eosinfer.fit(data, model, settings=narrow(prior={"min_max_mass": 1.7}))
    for name, true in (("onset_density", 2.2), ("energy_jump", 0.9)):
        low, high = np.percentile(fit.samples[name], [0.5, 99.5])
        assert low < true < high
        assert fit.samples[name].std() < 0.7 * fit.prior_samples[name].std()
    assert len(eosinfer.solve(fit.most_likely_eos).branches) == 2


@pytest.mark.slow
def test_the_transition_model_converges_on_five_sharp_stars():
    sly, masses = eosinfer.solve("SLY"), np.linspace(1.2, 2.0, 5)
    data = eosinfer.mock_observations(sly, masses, mass_error=0.001, radius_error=0.1, dither=False)
    result = run_fit(posterior_of(eosinfer.Transition(), data), 0, "samples")
    assert np.median(result.samples["radius_1.4"]) == pytest.approx(sly.radius(1.4), abs=0.1)


@pytest.mark.slow
def test_independent_runs_agree_on_the_weights_of_modes():
    """Nucleonic stars allow an early transition, a weak one, or one that no star reaches."""
    posterior = posterior_of(eosinfer.Transition(), MOCK)
    results = [run_fit(posterior, seed, "samples") for seed in (1, 2, 3)]
    shares = np.array(
        [
            np.histogram(r.samples["onset_density"], [1, 2, 3.3, 5])[0] / len(r.parameters)
            for r in results
        ]
    )
    assert shares.min() > 0.05
    assert np.ptp(shares, axis=0).max() < 5 * np.sqrt(0.25 / 2000)


class PowerLaw(eosinfer.Model):
    bounds = {"scale": (0.5, 2.0)}  # noqa: RUF012

    def pressure(self, parameters, densities):
        return 2.363 * (1 + parameters * (densities**2.5 - 1))


def test_the_evidence_of_an_analytic_case():
    """P(2.2) is linear in the parameter, and the floor on it cuts the prior's range."""
    slope, centre, error = 2.363 * (2.2**2.5 - 1), 15.0, 2.0
    data = GaussianPressures(
        ("p",), np.array([2.2]), np.array([centre - error]), np.array([centre + error])
    )
    posterior = posterior_of(
        PowerLaw(),
        [data],
        prior={"min_max_mass": 0, "pressure_floors": [[2.2, 13.0]]},
        evidence=True,
    )
    low, high = 13.0, 2.363 + 2 * slope
    expected = np.log((ndtr((high - centre) / error) - ndtr((low - centre) / error)) / (high - low))
    value, noise = run_fit(posterior, 6, "samples").evidence
    assert noise < 0.02
    assert value == pytest.approx(expected, abs=4 * noise)


@pytest.mark.slow
def test_the_evidence_against_a_sum_over_the_whole_cube():
    """Sobol's points need no sampler. Over 1,000 of them count, which gives 3% at worst."""
    model = eosinfer.Polytropes([1.85, 3.7, 7.4])
    fit = eosinfer.fit(MOCK, model, evidence=True, settings=NARROW)
    found = Posterior(model, MOCK, fit.settings).evaluate(qmc.Sobol(3, rng=7).random_base2(20))
    joint, volume = np.exp(found.in_cube), np.exp(found.prior + found.jacobian)
    assert joint.sum() ** 2 / (joint**2).sum() > 1000
    expected = np.log(joint.sum() / volume.sum()) + MOCK.log_peaks().sum()
    assert fit.log_evidence[0] == pytest.approx(expected, abs=0.1)
