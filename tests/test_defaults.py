"""The default fit, on truths from outside its prior and on data that contradict it."""

import numpy as np
import pytest
from scipy.stats import chi2, kstest

import eosinfer
from eosinfer.inference.checks import predictive_checks
from eosinfer.inference.fitting import run_fit
from eosinfer.inference.misfits import alarms
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.models.model import create_model
from eosinfer.observations.mass_range import cut_off
from eosinfer.observations.merger import merger_from_samples
from eosinfer.observations.surface import surface_from_samples
from eosinfer.observations.tides import component_masses
from eosinfer.settings.fit import LikelihoodSettings
from helpers import NARROW, SHORT, SLY_LIKE, narrow, posterior_of


def star(mass, radius, mass_error=0.1, radius_error=0.5):
    return {"mass": mass, "radius": radius, "mass_error": mass_error, "radius_error": radius_error}


def exact(table, masses, **errors):
    return eosinfer.mock_observations(eosinfer.solve(table), masses, dither=False, **errors)


def default_posterior(data, **changes):
    settings = eosinfer.FitSettings.parse({"sampler": SHORT} | changes)
    return Posterior(create_model(settings.model), eosinfer.read_observations(data), settings)


def default_samples(data, **changes):
    return run_fit(default_posterior(data, **changes), 0, "samples").samples


@pytest.mark.parametrize(
    ("table", "model"), [("WFF1", "polytropes"), ("MS1", "polytropes"), ("MS1", "sound-speed")]
)
def test_weak_stars_at_either_end_of_the_catalogue(table, model):
    data = exact(table, np.linspace(1.2, 1.8, 5), radius_error=1.0)
    radii = default_samples(data, model={"name": model})["radius_1.4"]
    assert np.median(radii) == pytest.approx(eosinfer.solve(table).radius(1.4), abs=0.2)


def test_the_prior_is_flat_in_the_radius_and_cuts_half_of_its_populations_at_mmax():
    prior = default_posterior([star(1.4, 12)])
    stars = prior.candidates(prior_values(prior, 600, np.random.default_rng(0)))
    assert kstest(stars.radius(1.4), "uniform", (10, 6)).pvalue > 0.002
    shares = np.asarray((prior.population.heaviest(stars) - 1.5) / (stars.max_mass - 1.5))
    assert np.mean(shares == 1) == pytest.approx(0.5, abs=4 * 0.5 / 600**0.5)
    assert kstest(shares[shares < 1], "uniform").pvalue > 0.002


@pytest.mark.slow
def test_many_masses_give_the_population_and_do_not_push_mmax_up():
    random = np.random.default_rng(0)
    masses = np.append(random.normal(1.35, 0.1, 50), np.linspace(1.6, 2.04, 50))
    data = exact("SLY", masses.clip(max=2.04))
    data.parts[0].masses[:] += 0.1 * random.normal(size=100)
    fitted, flat = (default_samples(data, likelihood={"population": x}) for x in ("fitted", "flat"))
    assert np.median(fitted["population_peak_1"]) == pytest.approx(1.35, abs=0.06)
    assert np.median(fitted["max_mass"]) < np.median(flat["max_mass"]) - 0.02
    assert np.percentile(fitted["max_mass"], 2.5) < 2.0485 < np.percentile(fitted["max_mass"], 97.5)


def test_a_population_is_fitted_only_if_a_likelihood_asks_for_it():
    def density(mass, radius):
        return np.exp(-((mass - 1.4) ** 2) - (radius - 12) ** 2)

    fixed = eosinfer.Likelihood("a", lambda stars: -((stars.radius(1.4) - 12) ** 2))
    free = eosinfer.Likelihood("b", lambda stars: stars.log_integral(density))
    assert [default_posterior(each).dimensions for each in (fixed, free)] == [6, 12]


def merger(chirp_mass, ratio, tides=(300, 600)):
    random = np.random.default_rng(0)
    masses = np.array(component_masses(chirp_mass, random.normal(ratio, 0.02, 3000)))
    return merger_from_samples("GW", masses, random.normal(tides, 30, (3000, 2)).T, np.ones(3000))


@pytest.mark.parametrize("kind", ["marginal", "profile"])
def test_a_light_star_stays_where_it_was_measured(kind):
    model = eosinfer.Polytropes()
    radius = eosinfer.solve(model.eos(SLY_LIKE)).radius(0.3)
    found = []
    for offset in (0, 0.2):
        data = eosinfer.read_observations([star(0.3, radius + offset, 1e-4, 0.1)])
        stars = posterior_of(model, data, likelihood={"kind": kind}).candidates(
            np.array([SLY_LIKE])
        )
        found.append(data.log_likelihoods(stars)[0, 0])
    assert found[0] - found[1] == pytest.approx(2, abs=0.15)


def test_a_mass_that_cannot_be_handled_is_refused():
    with pytest.raises(eosinfer.InputError, match=r"GW: its mass of 3.5\d* Msun.*black hole"):
        eosinfer.fit(merger(1.89, 0.4))
    with pytest.raises(eosinfer.InputError, match=r"star 1.*outside likelihood.mass_range"):
        eosinfer.fit([star(0.3, 13, 0.02)], settings={"likelihood": {"mass_range": [1, 2]}})
    pulsar = eosinfer.read_observations([{"type": "mass", "mass": 2.35, "mass_error": 0.08}])
    assert "mass_range" in cut_off(LikelihoodSettings(mass_range=(1, 2)), pulsar)[0]
    assert (
        posterior_of(eosinfer.Polytropes(), [merger(1.7, 0.4)]).settings.likelihood.masses[1] == 4
    )


def test_the_check_of_a_known_eos():
    """A star 2σ from the curve; and samples, whose contours stand in for χ²."""
    model, random = eosinfer.Polytropes(), np.random.default_rng(0)
    truth = eosinfer.solve(model.eos(SLY_LIKE))
    off, tides = truth.radius(1.4) + 1, truth.tidal_deformability(component_masses(1.2, 0.8))
    cloud = surface_from_samples(
        "s", *random.normal([1.4, off], [0.01, 0.5], (9000, 2)).T, np.ones(9000)
    )
    data = eosinfer.read_observations([[star(1.4, off, 0.001)], cloud, merger(1.2, 0.8, tides)])
    checks = predictive_checks(posterior_of(model, data), np.array([SLY_LIKE]))
    assert checks["chi_squared"] == pytest.approx([4, 4, 0], abs=0.3)
    assert checks["probability"][0] == pytest.approx(chi2.sf(4, 1), rel=0.05)
    assert checks["together"][0] == pytest.approx(chi2.sf(checks["chi_squared"].sum(), 4))
    assert not alarms(checks)[1]
    far = predictive_checks(
        posterior_of(model, [merger(1.2, 0.8, tides * 3)]), np.array([SLY_LIKE])
    )
    assert alarms(far)[0].all()


def test_masses_and_theory_do_not_dilute_the_check():
    stars = [star(1.3 + 0.1 * n, 11.7 + 0.6 * (-1) ** n, 0.05, 0.3) for n in range(5)]
    bounds = [{"type": "mass", "mass": 1.2 + n / 50, "mass_error": 0.02} for n in range(30)]
    alone, beside = (
        predictive_checks(
            posterior_of(eosinfer.Polytropes(), eosinfer.read_observations(x)), np.array([SLY_LIKE])
        )
        for x in (stars, [*stars, *bounds, {"type": "pqcd"}])
    )
    assert beside["together"][0] == alone["together"][0] < 0.005


def test_two_stars_that_contradict_each_other():
    fit = eosinfer.fit(
        [star(1.4, 11.5, 0.1, 0.15), star(1.4, 13, 0.1, 0.15)], settings={"sampler": SHORT}
    )
    assert any("do not fit" in each or "disagrees" in each for each in fit.warnings)
    assert list(fit.check().index) == ["star 1", "star 2"]


def test_understated_errors_are_a_warning():
    noise = 1.5 * np.random.default_rng(0).normal(size=30)
    data = [star(mass, 12 + x) for mass, x in zip(np.linspace(1.2, 2, 30), noise, strict=True)]
    fit = eosinfer.fit(data, settings=narrow(sampler=SHORT))
    assert fit.predictive_probability < 1e-6
    assert any("errors understated" in each for each in fit.warnings)


@pytest.mark.parametrize(
    ("table", "words"),
    [("MS1", "free_saturation_pressure"), ("WFF1", "prior.pressure_floors"), ("MPA1", None)],
)
def test_a_wall_is_named_with_the_way_to_move_it(table, words):
    fit = eosinfer.fit(exact(table, np.linspace(1.2, 1.9, 15)), settings=narrow(sampler=SHORT))
    assert any(words in each for each in fit.warnings) if words else fit.warnings == []


def test_the_most_likely_eos_leaves_out_the_factor_that_flattens_it():
    """The data fix two pressures. The regularizer then carries their Γ on."""
    pressures = {"type": "pressure", "density": [1.4, 2.2], "pressure": [5.0, 13.7], "role": "data"}
    changes = {"most_likely": "likelihood", "prior": {"min_max_mass": 0, "regularizer": 2}}
    best, old = (
        eosinfer.fit([pressures | {"pressure_error": [0.01, 0.03]}], settings=x).most_likely
        for x in (narrow(**changes), NARROW | {"prior": NARROW["prior"] | changes["prior"]})
    )
    gamma = np.log(13.7 / 5) / np.log(2.2 / 1.4)
    assert np.log(best.P5 / best.P4) / np.log(7.4 / 4.9) == pytest.approx(gamma, abs=0.15)
    assert old.P5 < 0.7 * best.P5
