"""The rules that turn fits into verdicts, and the calibration's power."""

import numpy as np
import pytest
import yaml
from scipy.stats import binomtest, norm

import eosinfer
from eosinfer.inference.product import Product
from eosinfer.inference.statistics import mode_with_error, quantiles_with_errors
from helpers import ROOT
from study.mocks.injection import run_injection
from study.mocks.populations import true_masses
from study.mocks.series import Series
from study.settings import read_config
from study.tables import verdicts
from study.tables.uniformity import RankTest


@pytest.mark.parametrize(
    ("hits", "verdict"), [(32, "reproduced"), (27, "inconclusive"), (22, "not reproduced")]
)
def test_the_verdict_on_a_share(hits, verdict):
    estimate = verdicts.share_of(np.arange(32) < hits)
    assert estimate.verdict(verdicts.share_at_least(0.95)) == verdict
    assert estimate.edges[[0, 3]] == pytest.approx(
        binomtest(hits, 32).proportion_ci(method="wilson"), abs=1e-4
    )


def test_too_little_evidence_is_inconclusive():
    assert verdicts.NOT_RUN.verdict(verdicts.about(1)) == "inconclusive"
    few = verdicts.resampled(np.array([1.0]), np.median, 0.0, "realizations")
    assert few.verdict(verdicts.about(1)) == "inconclusive"


def test_monte_carlo_errors_match_the_scatter_between_runs():
    random = np.random.default_rng(0)
    runs = random.gamma(4, size=(150, 3000))
    values, errors = np.transpose(
        [quantiles_with_errors(run, np.array([0.05, 0.5]), 3000) for run in runs], (1, 0, 2)
    )
    assert errors.mean(0) == pytest.approx(values.std(0), rel=0.2)
    modes, errors = np.transpose([mode_with_error(run, 3000, random) for run in runs])
    assert errors.mean() == pytest.approx(modes.std(), rel=0.3)
    assert modes.mean() == pytest.approx(3, abs=0.12)


def test_the_rank_test_has_its_stated_size():
    test, random = RankTest(200, 100), np.random.default_rng(1)
    ranks = random.integers(100, size=(2000, 200))
    low, high = test.band(0.1)
    cumulative = (ranks[:, :, None] <= np.arange(99)).mean(axis=1)
    assert np.mean([test.p_value(each) < 0.1 for each in ranks]) == pytest.approx(0.1, abs=0.025)
    assert ((cumulative < low) | (cumulative > high)).any(axis=1).mean() == pytest.approx(
        0.1, abs=0.025
    )


def test_injected_masses_follow_the_prior_of_the_fitted_population():
    data = read_config(yaml.safe_load((ROOT / "config.yaml").read_text())).calibration_cases()
    design, truth, random = data["marginal"][0], eosinfer.solve("MPA1"), np.random.default_rng(0)
    masses = np.array([true_masses(design, truth, random) for _ in range(200)])
    assert 0.5 <= masses.min() < masses.max() < truth.max_mass
    # Under a cut that is flat from 1.5 to 2.46 Msun half of the time, a tenth end before 1.7.
    assert 0.05 < np.mean(masses.max(axis=1) < 1.7) < 0.5
    assert masses.mean(axis=1).std() > 2 * masses.std() / np.sqrt(design.stars)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "count", "passes"), [("marginal", 80, True), ("dropped-jacobian", 25, False)]
)
def test_a_short_calibration(case, count, passes):
    """With a flat population, which is three times as fast. The target has the fitted one."""
    flat = {"own_fit": {"likelihood": {"population": "flat"}}}
    study = read_config(yaml.safe_load((ROOT / "config.yaml").read_text()) | flat)
    data, fit, _ = study.calibration_cases()[case]
    series = Series(
        name=f"calibration/{case}", items=(), noise="injection", fit=fit, seeds=study.seeds
    )
    ranks = np.array(
        [[*run_injection(series, data, str(n))["ranks"].values()] for n in range(count)]
    )
    test = RankTest(count, 100)
    assert (min(test.p_value(column) for column in ranks.T) > 0.01 / 7) == passes


def test_the_proposal_follows_a_spike_beside_a_plateau():
    """Its draws, weighted by the true density over its own, have a mean weight of 1."""
    random = np.random.default_rng(0)
    spike = random.random(6000) < 0.6
    points = random.normal(size=(6000, 3))
    points[spike, 2] = random.normal(-1, 0.02, spike.sum())
    proposal = Product.fit(points, [1], 600, random)
    x, y, z = (draws := proposal.draw(40_000, random)).T
    true = norm.pdf(x) * norm.pdf(y) * (0.6 * norm.pdf(z, -1, 0.02) + 0.4 * norm.pdf(z))
    weights = true * (2 * np.pi) ** 1.5 / np.exp(proposal.log_density(draws))
    assert weights.mean() == pytest.approx(1, abs=0.02)
    assert weights.mean() ** 2 / np.mean(weights**2) > 0.5
