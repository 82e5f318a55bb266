"""Likelihoods and populations of a user's own, and the one space of their parameters."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gamma, kstest, norm

import eosinfer
from eosinfer import Likelihood
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.quantities import OF_DENSITY, OF_MASS
from eosinfer.structure.curves import solve_curves
from helpers import (
    SLY_LIKE,
    assert_one_line_error,
    cli,
    independent,
    likelihood_of,
    narrow,
    posterior_of,
    prior_draws,
)

MODEL = eosinfer.Polytropes([1.85, 3.7, 7.4])
QUICK = narrow(sampler={"optimiser_starts": 2})


@pytest.fixture(scope="module")
def draws():
    return prior_draws(MODEL, 12)


@pytest.mark.parametrize("name", [*OF_MASS, *OF_DENSITY])
def test_a_batch_has_the_look_ups_of_solve(name, draws):
    stars, at = posterior_of(MODEL).candidates(draws), [[0.3, 1.2], [1.8, 9.0]]
    singles = [eosinfer.solve(MODEL.eos(each)) for each in draws]
    close = {"rel": 0.004, "nan_ok": True}
    close |= {"abs": 1e-4} if name == "trace_anomaly" else {}  # it passes through 0
    for arguments in (1.4, at):
        expected = np.array([getattr(each, name)(arguments) for each in singles])
        assert np.asarray(getattr(stars, name)(arguments)) == pytest.approx(expected, **close)
    expected = [getattr(each, name)(each.max_mass - 0.3) for each in singles]
    assert list(getattr(stars, name)(stars.max_mass - 0.3)) == pytest.approx(expected, **close)


def test_tides_that_were_not_solved_are_not_numbers(draws):
    rows = MODEL.rows(draws)
    solve_curves(rows, tides=True)  # leaves plausible values in freed memory
    assert np.isnan(solve_curves(rows).at_mass(1.4, "tidal_deformability")).all()


def test_a_function_gives_the_fit_of_the_built_in_star():
    mine = Likelihood("mine", lambda stars: norm.logpdf(stars.radius(1.6), 12.0, 0.5))
    star = eosinfer.Observations([GaussianStars.create(1.6, 12.0, 1e-4, 0.5)])
    own, built_in = (eosinfer.fit(x, MODEL, evidence=True, settings=QUICK) for x in (mine, star))
    first, second = (
        x.summary().set_index("key").filter(like="q50", axis=0) for x in (own, built_in)
    )
    assert (
        abs(first.value - second.value) <= 4.5 * np.hypot(first.mc_error, second.mc_error)
    ).all()
    # The star's mass is drawn from a flat population 2.7 Msun wide.
    assert own.log_evidence[0] - np.log(2.7) == pytest.approx(built_in.log_evidence[0], abs=0.08)
    expected = norm.logpdf(own.predict(1.6)["radius_1.6"], 12.0, 0.5)
    assert own.log_likelihoods["mine"].to_numpy() == pytest.approx(expected, abs=0.02)
    assert own.warnings == []
    assert own.check().probability.isna().all()


def test_a_shared_offset_has_its_analytic_posterior():
    """Two measurements of the offset alone and a normal prior; and a parameter without data."""
    prior = {"offset": norm(0, 1)}
    data = Likelihood("a", lambda stars, offset: norm.logpdf(offset, 1.0, 0.5), prior)
    data += Likelihood(
        "b", lambda stars, offset, idle: norm.logpdf(offset, 2.0, 1.0), prior | {"idle": (3, 5)}
    )
    fit = eosinfer.fit(data, MODEL, evidence=True, settings=QUICK)
    assert list(fit.samples)[:5] == ["P1", "P2", "P3", "offset", "idle"]
    assert kstest(independent(fit.samples.offset), norm(1.0, 6**-0.5).cdf).pvalue > 0.002
    assert kstest(independent(fit.samples.idle), "uniform", (3, 2)).pvalue > 0.002
    assert kstest(fit.prior_samples.offset[::4], "norm").pvalue > 0.002
    assert fit.most_likely.offset == pytest.approx(1.0, abs=0.02)
    expected = norm.logpdf(1.0, 0, 1.25**0.5) + norm.logpdf(2.0, 0.8, 1.2**0.5)
    assert fit.log_evidence[0] == pytest.approx(expected, abs=4 * fit.log_evidence[1])
    # Without `a` the offset is N(1, 1/2), and without `b` N(0.8, 1/5).
    without = fit.leave_one_out(["offset"])
    assert without.method["a"] == "refitted"
    assert list(without["offset.q50"]) == pytest.approx([1.0, 0.8], abs=0.12)


def test_the_role_prior_shapes_the_prior_and_earns_no_evidence():
    theory = Likelihood("t", lambda s: norm.logpdf(s.pressure(1.85), 20, 1) - 50, role="prior")
    data = theory + Likelihood("flat", lambda stars: 0 * stars.max_mass - 2)
    fit = eosinfer.fit(data, MODEL, evidence=True, settings=QUICK)
    assert fit.prior_samples.P1.std() == pytest.approx(1, abs=0.1)
    assert fit.log_evidence[0] == pytest.approx(-2, abs=4 * fit.log_evidence[1])


@pytest.mark.parametrize("kind", ["marginal", "profile"])
def test_a_function_can_integrate_over_the_mass(kind):
    def density(mass, radius, shift):
        return norm.pdf(mass, 2.0, 0.1) * norm.pdf(radius + shift, 11.0, 0.5)

    mine = Likelihood("mine", lambda stars: stars.log_integral(density, 0 * stars.max_mass + 0.4))
    own, built_in = (
        likelihood_of(each, eosinfer.Polytropes(), SLY_LIKE, kind=kind)
        for each in (mine, GaussianStars.create(2.0, 10.6, 0.1, 0.5))
    )
    assert own == pytest.approx(built_in, rel=0.005)


def test_a_populations_parameter_has_its_analytic_posterior():
    masses = [1.25, 1.3, 1.42, 1.51]
    data = [{"type": "mass", "mass": mass, "mass_error": 0.05} for mass in masses]
    population = eosinfer.Population(
        lambda masses, stars, centre: np.exp(-0.5 * ((masses - centre) / 0.1) ** 2),
        {"centre": (1.0, 1.8)},
    )
    fit = eosinfer.fit(data, MODEL, population=population, settings=QUICK)
    expected = norm(np.mean(masses), np.hypot(0.05, 0.1) / 2)
    assert kstest(independent(fit.samples.centre), expected.cdf).pvalue > 0.002


@pytest.mark.parametrize(
    ("function", "parameters", "words"),
    [
        (lambda stars: stars.radius([1.2, 1.4]), None, "mine: must give ln L for each EoS"),
        (lambda stars: stars.radius(1.4).sum(), None, "mine: must give ln L for each EoS"),
        (lambda stars: stars.radius(1.4) < 12, None, "booleans"),
        (lambda stars: stars.max_mass * np.inf, None, "infinite"),
        (lambda stars: stars.radios(1.4), None, r"test_own_likelihoods.py, line \d+: .*radios"),
        (lambda stars, x: x, {"x": (1, 0)}, "prior of x"),
        (lambda stars, x: x, {"x": norm(0, 0)}, "prior of x"),
        (lambda stars, x: x, {"x": gamma}, "prior of x"),
        (lambda stars, P1: P1, {"P1": (0, 1)}, "stars.parameters"),
        (lambda stars, offset: offset, {"offset": (0, 2)}, "other and mine .* different priors"),
    ],
)
def test_a_faulty_function_is_named(function, parameters, words):
    other = Likelihood("other", lambda stars, offset: 0 * offset, {"offset": (0, 1)})
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.fit([other, Likelihood("mine", function, parameters)], MODEL, settings=QUICK)


@pytest.mark.parametrize(
    "function",
    [
        lambda stars, x: -((stars.radius(1.4) - x) ** 2),
        lambda stars, x: np.where(stars.max_mass < x, 0, -np.inf),
        lambda stars, x: -x * stars.parameters["P1"],
    ],
)
def test_functions_that_differ_are_other_data(function):
    def digest(value):
        posterior = posterior_of(MODEL, [Likelihood("mine", lambda stars: function(stars, value))])
        return posterior.data.digest(posterior.probe)

    assert digest(2.2) == digest(2.2) != digest(2.25)


def test_an_observations_file_names_a_function(tmp_path):
    (tmp_path / "centres.py").write_text("RADIUS = 12.0\n")
    (tmp_path / "mine.py").write_text(
        "from centres import RADIUS\n"
        "def near(stars, shift):\n"
        "    return -0.5 * ((stars.radius(1.4) + shift - RADIUS) / 0.01) ** 2\n"
        "def broken(stars):\n"
        "    return 1 / 0\n"
    )
    entry = "- {name: X, file: mine.py, function: %s}"
    (tmp_path / "a.yaml").write_text(entry % "near, parameters: {shift: {mean: 0, error: 0.2}}")
    cli("fit", tmp_path / "a.yaml", "--out", tmp_path / "a", "--no-plots", "--segments", 3)
    samples = pd.read_csv(tmp_path / "a/samples.csv")
    assert (samples["radius_1.4"] + samples["shift"]).mean() == pytest.approx(12, abs=0.002)
    for name, words in (("broken", "mine.py, line 5: ZeroDivision"), ("absent", "no function")):
        (tmp_path / "b.yaml").write_text(entry % name)
        done = cli("fit", tmp_path / "b.yaml", "--out", tmp_path / "b", check=False)
        assert_one_line_error(done, words)


@pytest.mark.slow
def test_theory_is_part_of_the_prior_unless_its_entry_says_otherwise():
    """P(data | theory) is P(data, theory)/P(theory)."""
    theory = {"type": "pressure", "density": 2.2, "pressure": 15, "pressure_error": 2}
    star = {"mass": 1.4, "radius": 11.0, "mass_error": 0.1, "radius_error": 0.5}
    as_data = theory | {"role": "Data"}
    given, both, alone = (
        eosinfer.fit(entries, MODEL, evidence=True, settings=QUICK)
        for entries in ([theory, star], [as_data, star], [as_data])
    )
    expected = both.log_evidence[0] - alone.log_evidence[0]
    assert given.log_evidence[0] == pytest.approx(expected, abs=0.15)
    assert given.prior_samples["pressure_2.2"].std() == pytest.approx(2, rel=0.15)
    assert both.prior_samples["pressure_2.2"].std() > 10
    ranking = eosinfer.rank_catalogue([theory | {"pressure": 60}, star])
    assert eosinfer.load_eos(ranking.reset_index().eos[0]).pressure(2.2) > 45
