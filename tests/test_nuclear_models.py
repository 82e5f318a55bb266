"""The metamodel and the mean field, and nuclear data. Reference rows are from independent code."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import multivariate_normal, norm

import eosinfer
from eosinfer.inference.statistics import quantiles_with_errors
from eosinfer.units import SATURATION_NUMBER_DENSITY as N_SAT
from helpers import DATA, SHORT, cli, posterior_of

PLAIN, MEAN_FIELD = eosinfer.Metamodel(extension=False), eosinfer.MeanField()
SETS = {
    name: pd.read_csv(DATA / f"{name}.csv", index_col="set") for name in ("metamodel", "mean_field")
}
SET_A = SETS["metamodel"].loc["A"].iloc[:9].to_dict()


def assert_matches(model, given, row):
    eos, densities = model.eos(given), np.array([0.16, 0.32, 0.48]) / N_SAT
    for look_up, key in (("proton_fraction", "xp"), ("pressure", "P"), ("energy_density", "eps")):
        expected = row.filter(regex=f"^{key}_0").to_numpy(float)
        assert getattr(eos, look_up)(densities) == pytest.approx(expected, rel=2e-4)
    stars = eosinfer.solve(eos)
    single = stars.max_mass, stars.radius(1.4), stars.tidal_deformability(1.4)
    for found in (single, model.predict(given, 1.4, ["radius", "tidal_deformability"]).values[0]):
        assert found[0] == pytest.approx(row.Mmax, abs=0.001)
        assert found[1] == pytest.approx(row.R14, abs=0.005)
        assert found[2] == pytest.approx(row.Lambda14, rel=0.005)


@pytest.mark.parametrize("name", SETS["metamodel"].index)
def test_the_metamodel_against_exact_equilibrium(name):
    row = SETS["metamodel"].loc[name]
    assert_matches(PLAIN, row.iloc[:11].to_dict(), row)


@pytest.mark.parametrize("name", SETS["mean_field"].index)
def test_the_mean_field_against_exact_equilibrium(name):
    row = SETS["mean_field"].loc[name]
    couplings = row.iloc[:10].to_dict()
    assert_matches(MEAN_FIELD, name.lower(), row)
    assert_matches(MEAN_FIELD, couplings, row)
    found = MEAN_FIELD.saturation(couplings)
    assert found == pytest.approx(row[list(found)].to_dict(), rel=1e-4, abs=1e-9)


def test_a_published_mean_field_on_the_command_line():
    assert "Maximum mass: 2.049" in cli("curve", "FSU2R", "--mass", 1.4).stdout


def test_the_extension_goes_on_from_the_metamodel_at_its_sound_speed():
    speeds = dict(zip((f"cs2_{n}" for n in range(1, 6)), (0.3, 0.6, 0.2, 0.9, 0.5), strict=True))
    plain = PLAIN.eos(SET_A)
    eos = eosinfer.Metamodel().eos(SET_A | speeds | {"break_density": 1.5})

    def speed(eos, low, high):
        return np.ptp(eos.pressure([low, high])) / np.ptp(eos.energy_density([low, high]))

    assert eos.pressure([0.8, 1.2, 1.5]) == pytest.approx(plain.pressure([0.8, 1.2, 1.5]), rel=2e-4)
    assert speed(eos, 1.5, 1.51) == pytest.approx(speed(plain, 1.49, 1.51), rel=0.03)
    nodes = 1.5 * (7.4 / 1.5) ** (np.log([1.4, 2.2, 3.3, 4.9, 7.4]) / np.log(7.4))
    found = [speed(eos, 0.995 * node, 1.005 * node) for node in nodes]
    assert found == pytest.approx(list(speeds.values()), abs=0.01)


def test_direct_urca_starts_where_the_momenta_close_a_triangle():
    """For NL3 and FSUGold, Fattoyev et al. 2010 give 0.205 and 0.468 fm⁻³, 0.84 and 1.30 Msun."""
    posterior = posterior_of(MEAN_FIELD, prior={"min_max_mass": 0})
    stars = posterior.candidates(MEAN_FIELD.as_batch(["NL3", "FSUGold"]))
    numbers = stars.parameters["direct_urca_density"] * N_SAT
    assert list(numbers) == pytest.approx([0.205, 0.468], abs=0.002)
    masses = MEAN_FIELD.derived_from_stars(stars, stars.parameters)["direct_urca_mass"]
    assert list(masses) == pytest.approx([0.84, 1.30], abs=0.02)
    for name, number in zip(("NL3", "FSUGold"), numbers, strict=True):
        share = MEAN_FIELD.eos(name).proton_fraction(number / N_SAT)
        proton, neutron = 197.327 * np.cbrt(3 * np.pi**2 * number * np.array([share, 1 - share]))
        electron = brentq(lambda k, p=proton: k**3 + (k * k - 105.658**2) ** 1.5 - p**3, 106, 500)
        assert proton + electron == pytest.approx(neutron, rel=2e-4)
    assert PLAIN.derived(PLAIN.as_batch(SET_A))["direct_urca_density"] == np.inf


def test_a_threshold_that_is_not_reached_counts_in_the_quantiles():
    values = np.append(np.linspace(0, 1, 600), [np.inf] * 400)
    found = quantiles_with_errors(values, np.array([0.3, 0.9]), 1000)[0]
    assert found == pytest.approx([0.5, np.inf], abs=0.01)


def test_j_and_l_are_the_coefficients_of_the_squared_asymmetry():
    """A free gas has (2^⅔ − 1) t between neutron and symmetric matter, and 5t/9 in δ²."""
    gap, found = 22.11 * (2 ** (2 / 3) - 1 - 5 / 9), PLAIN.derived(PLAIN.as_batch(SET_A))
    assert [*found["J"], *found["L"]] == pytest.approx([32 - gap, 46 - 2 * gap], abs=0.002)


def test_bounds_change_and_fix_parameters():
    model = eosinfer.Metamodel(extension=False, bounds={"E_sat": -16, "kappa_sat": [0, 0.5]})
    assert "E_sat" not in model.parameter_names
    assert model.bounds["kappa_sat"] == (0, 0.5)
    given = {name: value for name, value in SET_A.items() if name != "E_sat"} | {"kappa_sat": 0}
    assert model.predict(given).equals(PLAIN.predict(SET_A))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: eosinfer.MeanField(bounds={"L_sym": [1, 2]}), "has no L_sym; it has n0"),
        (lambda: eosinfer.MeanField(bounds={"L": [90, 30]}), "range of L must rise"),
        (lambda: eosinfer.MeanField(extension=True), "no setting extension"),
        (lambda: eosinfer.MeanField(segments=3), "no segments"),
        (lambda: eosinfer.Polytropes(bounds={"P1": 3}), "no setting bounds"),
        (lambda: eosinfer.QuarkStar(crust="AP4"), "has no crust"),
        (lambda: eosinfer.Metamodel(crust=None), "needs a crust"),
        (lambda: PLAIN.predict(SET_A | {"kappa_nm": 0.4}), "another model"),
        (lambda: eosinfer.QuarkStar(bounds={"cs2": "1/3"}).predict([2, 0.5]), "expected 1 values"),
        (lambda: MEAN_FIELD.eos("NL4"), "choose from NL3"),
        (lambda: MEAN_FIELD.eos({"gs2": 100}), "lack m_sigma"),
        (lambda: PLAIN.eos(SET_A | {"L_sym": -50}), "is not one EoS"),
        (lambda: eosinfer.load_eos("SLY").proton_fraction(2), "no composition"),
        (lambda: eosinfer.fit([{"type": "neutron_skin"}], eosinfer.Polytropes()), "no quantity L"),
    ],
)
def test_what_a_model_cannot_do_is_refused(make, words):
    with pytest.raises(eosinfer.InputError, match=words):
        make()


def test_nuclear_data_are_their_gaussians():
    entries = [
        {
            "type": "nuclear",
            "quantity": ["J", "L"],
            "value": ["32 ± 2", "60 ± 15"],
            "correlation": 0.7,
        },
        {"type": "nuclear", "quantity": "E_sat", "value": "−16 ± 0.2"},
        {"type": "nuclear", "quantity": "proton_fraction_2", "value": 0.1, "error": 0.02},
        {"type": "nuclear", "quantity": "radius_1.4", "value": 12, "error": 1},
        {"type": "neutron-skin"},
    ]
    data = eosinfer.read_observations(entries)
    stars = posterior_of(MEAN_FIELD).candidates(MEAN_FIELD.as_batch("FSU2R"))
    expected = [
        multivariate_normal([32, 60], [[4, 21], [21, 225]]).logpdf([30.685, 46.85]),
        norm(-16, 0.2).logpdf(-16.265),
        norm(0.1, 0.02).logpdf(MEAN_FIELD.eos("FSU2R").proton_fraction(2)),
        norm(12, 1).logpdf(12.986),
        norm(0.283, np.hypot(0.071, 0.0143)).logpdf(0.0724 + 0.0019 * 46.85),
    ]
    assert data.log_likelihoods(stars)[0] + data.log_peaks() == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"correlation": 1.2}, "positive definite"),
        ({"correlation": [[1, 0.5], [0.2, 1]]}, "symmetric"),
        ({"correlation": [[1]]}, "2 rows of 2"),
        ({"error": 2}, "one value and one error"),
        ({"quantity": ["J", "J"]}, "must come once"),
    ],
)
def test_faulty_nuclear_data_are_refused(changes, words):
    entry = {"type": "nuclear", "quantity": ["J", "L"], "value": [32, 60], "error": [2, 15]}
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.read_observations([entry | changes])


def test_a_fit_to_nuclear_data_alone_returns_them(tmp_path):
    """Within these bounds every EoS is allowed, so the posterior is the Gaussian itself."""
    entry = {"type": "nuclear", "quantity": ["J", "L"], "value": [34, 70], "error": [0.5, 4]}
    bounds = {
        "n0": 0.15,
        "E0": -16,
        "mstar": 0.6,
        "K": 240,
        "zeta": 0.01,
        "J": [31, 37],
        "L": [50, 90],
    }
    settings = {"model": {"bounds": bounds}, "prior": {"shape": "uniform"}, "sampler": SHORT}
    fit = eosinfer.fit(
        [entry | {"correlation": -0.6}], "mean-field", settings=settings, evidence=True
    )
    found = fit.samples[["J", "L"]]
    assert list(found.mean()) == pytest.approx([34, 70], rel=0.01)
    assert [*found.std(), found.J.corr(found.L)] == pytest.approx([0.5, 4, -0.6], rel=0.15)
    assert fit.log_evidence[0] == pytest.approx(-np.log(6 * 40), abs=0.1)
    assert {"proton_fraction_2", "direct_urca_density", "direct_urca_mass"} < set(fit.samples)
    fit.save(tmp_path, plots=False)
    assert eosinfer.load_fit(tmp_path).settings == fit.settings
