"""Masses in every form, bounds on Mmax, spin and doubt, against sums and simulated binaries."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gamma, norm

import eosinfer
from eosinfer import read_observations
from helpers import SHORT, SLY_LIKE, likelihood_of, narrow, posterior_of, prior_draws

EOS, WIDTH = (eosinfer.Polytropes(), SLY_LIKE), 3.2 - 0.5
TRUTH = eosinfer.solve(EOS[0].eos(SLY_LIKE))


def entry(kind, **keys):
    (part,) = read_observations([{"type": kind, **keys}]).parts
    return part


def peak(masses, stars=None):
    return norm.pdf(masses, 1.35, 0.1)


@pytest.mark.parametrize("error", [0.0002, 0.03, 0.3])
def test_a_mass_is_weighted_by_the_population_where_it_lies(error):
    part = entry("mass", mass=1.4398, mass_error=error)
    expected = norm.pdf(1.4398, 1.35, np.hypot(0.1, error))
    assert likelihood_of(part, *EOS, eosinfer.Population(peak)) == pytest.approx(
        expected, rel=0.005
    )


@pytest.mark.parametrize(
    "text", ["{}", "mass\n{}", "Timing of a pulsar\n# M (Msun)\n{}\n\n"], ids=repr
)
def test_samples_of_a_mass(text, tmp_path):
    law = gamma(3, 1.85, 0.08)
    (tmp_path / "m").write_text(text.format("\n".join(map(str, law.rvs(20_000, 0)))))
    found = likelihood_of(entry("mass", file=tmp_path / "m"), *EOS)
    assert found * WIDTH == pytest.approx(law.cdf(TRUTH.max_mass), rel=0.03)
    with pytest.raises(eosinfer.InputError, match=r"type: mass|no row of numbers"):
        entry("samples", file=tmp_path / "m")


def test_samples_of_a_mass_in_one_dimension(tmp_path):
    np.save(tmp_path / "m.npy", masses := np.random.default_rng(0).normal(2, 0.1, 2000))
    for file in (tmp_path / "m.npy", masses, list(masses), pd.Series(masses, name="mass")):
        assert entry("mass", file=file).mass_points()[0][1][1] == pytest.approx(np.median(masses))


@pytest.mark.parametrize(
    ("partner", "value", "error", "function", "inclination"),
    [
        ("total_mass", 2.9, 0.2, 0.02, None),
        ("mass_ratio", 5.85, 0.13, 0.005, None),
        ("companion_mass", 0.5, 0.03, 0.015, None),
        ("mass_ratio", 5.85, 0.13, 0.005, 60),
    ],
)
def test_a_mass_function_against_simulated_binaries(partner, value, error, function, inclination):
    """Of binaries with any mass and any tilt, those that have this mass function."""
    random, count = np.random.default_rng(0), 3_000_000
    masses, known = random.uniform(0.1, 3.2, count), random.normal(value, error, count)
    angles = np.arccos(random.random(count))
    companions = {"total_mass": known - masses, "mass_ratio": masses / known}.get(partner, known)
    functions = (companions * np.sin(angles)) ** 3 / (masses + companions) ** 2
    seen = abs(functions / function - 1) < 0.02
    keys = {partner: value, f"{partner}_error": error, "mass_function": f"{function} ± 1e-5"}
    if inclination:
        seen &= random.random(count) < np.exp(-(((np.degrees(angles) - inclination) / 5) ** 2) / 2)
        keys |= {"inclination": f"{180 - inclination} ± 5"}
    part = entry("mass", **keys)
    assert part.mass_points()[0][1] == pytest.approx(
        np.quantile(masses[seen], [0.1, 0.5, 0.9]).clip(0.5), abs=0.03
    )
    expected = np.mean((masses[seen] > 0.5) & (masses[seen] < TRUTH.max_mass))
    assert likelihood_of(part, *EOS) * WIDTH == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    ("kind", "keys", "words"),
    [
        ("mass", {"mass": 1.4}, "mass_error: missing"),
        ("mass", {"mass_function": 0.1}, "with one of total_mass"),
        ("mass", {"mass_function": 5e-6, "mass_ratio": "0.0145 ± 0.0002"}, "over its companion"),
        ("mass", {"mass": "1.4 ± 0.1", "spin": -3}, "spin"),
        ("mass", {"mass": "1.4 ± 0.1", "neutron_star_probability": 50}, "probability"),
        ("max_mass", {"error": 0.1}, "needs `upper`"),
        ("max_mass", {"lower": 2.3, "upper": 2.1}, "needs `upper`"),
    ],
)
def test_bad_entries(kind, keys, words):
    with pytest.raises(eosinfer.InputError, match=words):
        entry(kind, **keys)


def test_bounds_on_the_maximum_mass():
    for key, sign in (("upper", 1), ("lower", -1)):
        expected = norm.cdf(sign * (2.1 - TRUTH.max_mass) / 0.1)
        found = likelihood_of(entry("max_mass", error=0.1, **{key: 2.1}), *EOS)
        assert found == pytest.approx(expected, rel=0.005)
    assert likelihood_of(entry("max_mass", upper="2.1 ± 0.1"), *EOS) == pytest.approx(1 - found)
    hard = [likelihood_of(entry("max_mass", upper=TRUTH.max_mass + x), *EOS) for x in (-0.01, 0.01)]
    assert hard == [0, 1]


def test_a_spinning_star_lies_on_the_spinning_curve():
    spinning, masses = TRUTH.spinning(500), np.linspace(1.1, 1.7, 2000)
    keys = {"mass": "1.4 ± 0.05", "radius": "12 ± 0.2"}
    along = norm.pdf(masses, 1.4, 0.05) * norm.pdf(spinning.radius(masses), 12, 0.2)
    found = likelihood_of(entry("gaussian", spin="500 Hz", **keys), *EOS)
    assert found == pytest.approx(np.trapezoid(along, masses) / WIDTH, rel=0.01)
    table = pd.DataFrame([keys | {"Spin (Hz)": 500}, keys | {"radius": "11 ± 1"}])
    first, second = read_observations(table).parts
    assert likelihood_of(first, *EOS) == pytest.approx(found)
    in_khz = pd.DataFrame([keys | {"spin (kHz)": 0.5}])
    assert likelihood_of(*read_observations(in_khz).parts, *EOS) == pytest.approx(found)
    with pytest.raises(eosinfer.InputError, match="not a period"):
        read_observations(pd.DataFrame([keys | {"spin (ms)": 2}]), columns={"3": "spin"})
    (mock,) = eosinfer.mock_observations(spinning, 1.4, radius_error=0.02, dither=False).parts
    assert likelihood_of(mock, *EOS, kind="profile") == pytest.approx(
        np.exp(mock.log_peaks()), 0.02
    )
    assert second.names == ("star 2",)
    assert not second.hertz


def test_spin_holds_up_a_heavier_star_and_tears_a_light_one_apart():
    heavy = entry("mass", mass=TRUTH.spinning(707).max_mass, mass_error=0.01, spin=707)
    for population in (None, eosinfer.Population(lambda masses, stars: 1 + 0 * masses)):
        found = likelihood_of(heavy, *EOS, population)
        assert found * WIDTH == pytest.approx(0.5, abs=0.02)
    limit = float(TRUTH.shedding_frequency(1.3))
    light = entry("mass", mass=1.3, mass_error=0.1, spin=limit)
    assert likelihood_of(light, *EOS) * WIDTH == pytest.approx(0.5, abs=0.02)


def test_an_object_that_may_be_no_neutron_star(tmp_path):
    """With flat masses its odds are the prior's, times the chance that it lies under Mmax."""
    keys = {"name": "X", "mass": 2.2, "mass_error": 0.05, "neutron_star_probability": 0.7}
    fit = eosinfer.fit([{"type": "mass", **keys}], settings=narrow(sampler=SHORT), evidence=True)
    held = norm.cdf(fit.prior_samples["max_mass"], 2.2, 0.05).mean()
    assert 0.2 < held < 0.8
    expected = 0.7 * held / (0.7 * held + 0.3)
    assert fit.neutron_star_probability == {"X": pytest.approx(expected, abs=0.04)}
    assert fit.log_evidence[0] == pytest.approx(np.log((0.7 * held + 0.3) / WIDTH), abs=0.08)
    fit.save(tmp_path, plots=False)
    assert eosinfer.load_fit(tmp_path).neutron_star_probability == fit.neutron_star_probability
    assert "neutron_star_probability.X" in (tmp_path / "summary.csv").read_text()


def test_a_fit_says_when_it_extrapolates_the_spin():
    star = [{"mass": "1.4 ± 0.05", "radius": "11 ± 0.3", "spin": 300, "type": "gaussian"}]
    for model, warned in (("quark-star", True), ("polytropes", False)):
        settings = {"sampler": SHORT, "prior": {"shape": "log-uniform"}}
        warnings = eosinfer.fit(star, model, settings=settings).warnings
        assert any("extrapolated" in each for each in warnings) == warned


def test_a_doubtful_star_keeps_its_cautions():
    star = {"mass": "1.4 ± 0.05", "radius": "11 ± 0.3", "spin": 300}
    model = eosinfer.QuarkStar()
    stars = posterior_of(model).candidates(prior_draws(model, 20))
    certain, doubtful = (entry("gaussian", **star, neutron_star_probability=x) for x in (1, 0.9))
    assert doubtful.cautions(stars) == certain.cautions(stars) != []
