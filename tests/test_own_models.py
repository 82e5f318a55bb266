"""A user's model is solved as given."""

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import interp1d
from scipy.optimize import brentq

import eosinfer
from eosinfer.eos.rows import ENERGY
from eosinfer.units import SATURATION_ENERGY_DENSITY
from helpers import DATA, SLY_LIKE, prior_draws

BOTH = ["radius", "tidal_deformability"]
SLY = eosinfer.load_eos("SLY")


def model_of(pressure, energy=None, **attributes):
    """With one parameter that scales nothing."""
    methods = {"pressure": lambda self, parameters, densities: 0 * parameters + pressure(densities)}
    if energy:
        methods["energy_density"] = lambda self, parameters, densities: (
            0 * parameters + energy(densities)
        )
    return type("Own", (eosinfer.Model,), {"bounds": {"x": (0, 1)}} | methods | attributes)()


def assert_stars(model, stars, metres=6, masses=(0.8, 1.4)):
    """Through `predict`, and through the table that `eos` gives."""
    found, single = model.predict([0.5], masses, BOTH).iloc[0], eosinfer.solve(model.eos([0.5]))
    for radii, tides in (
        (found.iloc[1:3], found.iloc[3:]),
        (single.radius(masses), single.tidal_deformability(masses)),
    ):
        assert list(radii) == pytest.approx(stars.radius(masses), abs=metres / 1000)
        assert list(tides) == pytest.approx(stars.tidal_deformability(masses), rel=metres / 1000)


@pytest.mark.parametrize("with_energy", [False, True])
@pytest.mark.parametrize("name", ["MS1", "AP4", "WFF1", "H4", "BSK21"])
def test_a_tables_own_pressures_give_its_stars(name, with_energy):
    eos = eosinfer.load_eos(name)
    model = model_of(eos.pressure, eos.energy_density if with_energy else None)
    assert_stars(model, eosinfer.solve(eos))


class OnePolytrope(eosinfer.Model):
    bounds = {"gamma": (2.0, 4.0)}  # noqa: RUF012

    def pressure(self, parameters, densities):
        return self.crust.pressure(1.0) * densities ** self.by_name(parameters)["gamma"]


def test_a_polytrope_from_the_crusts_end_is_the_built_in_one():
    own = OnePolytrope().predict([[2.8]], [1.4], BOTH)
    same = eosinfer.Polytropes([7.4]).predict([[2.363 * 7.4**2.8]], [1.4], BOTH)
    assert own.to_numpy() == pytest.approx(same.to_numpy(), rel=2e-3)
    assert prior_draws(OnePolytrope(), 200).max() < 3.05  # beyond it, acausal before 7.4 ρ_sat


def test_stars_end_where_the_formula_turns_acausal():
    gammas = np.linspace(2.9, 4, 40)[:, None]
    exact = eosinfer.Polytropes([2.0]).predict(SLY.pressure(1.0) * 2**gammas).max_mass
    assert list(OnePolytrope().predict(gammas).max_mass) == pytest.approx(list(exact), abs=0.002)


def test_a_polytrope_is_joined_where_it_crosses_the_crust():
    def pressure(densities):
        return 5.0 * densities**2.4

    meeting = brentq(lambda density: pressure(density) - SLY.pressure(density), 0.01, 1)
    densities = np.append(SLY.densities[SLY.densities < meeting], [meeting, 8.0])
    pressures = np.append(SLY.pressure(densities[:-1]), pressure(8.0))
    rows = eosinfer.Eos("", densities, pressures, SLY.energy_densities).rows()
    joined = eosinfer.Eos("", densities, pressures, rows.at_density(densities, ENERGY)[0])
    assert_stars(model_of(pressure), eosinfer.solve(joined))


def test_the_radius_has_no_step_where_a_polytrope_misses_the_crust():
    radii = [
        model_of(lambda x, k=share: k * 2.363 * x**3).predict([0.5])["radius_1.4"][0]
        for share in (0.99, 0.998, 1, 1.002, 1.01)
    ]
    assert np.ptp(radii) < 0.06


@pytest.mark.parametrize("outside", [{}, {"bounds_error": False}])
def test_a_formula_that_starts_above_the_crust_gets_one(outside):
    eos, densities = eosinfer.load_eos("AP4"), np.geomspace(0.08, 12.1, 200)
    known = np.log([densities, np.nan_to_num(eos.pressure(densities), nan=1e4)])
    logs = interp1d(*known, **outside)
    assert_stars(model_of(lambda x: np.exp(logs(np.log(x)))), eosinfer.solve(eos), metres=60)


def test_a_bare_polytrope_has_its_textbook_maximum_mass():
    """For Γ = 2, Mmax = 0.1637 √K with G = c = 1 (Cook, Shapiro & Teukolsky 1994)."""
    model = model_of(lambda densities: 10 * densities**2, crust=None)
    length = np.sqrt(10 / SATURATION_ENERGY_DENSITY**2 * eosinfer.units.PER_KM2)
    expected = 0.1637 * length / eosinfer.units.SOLAR_MASS_KM
    assert model.predict([0.5]).max_mass[0] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("with_energy", [False, True])
@pytest.mark.parametrize("clipped", [False, True])
def test_a_bag_model_is_self_bound(with_energy, clipped):
    """ε = 3P + 4B gives 2.033 Msun and 11.09 km for B = 56 MeV/fm³ (Witten 1984)."""
    bag = 56.0

    def energy(densities):
        return bag + 3 * bag * (densities * SATURATION_ENERGY_DENSITY / (4 * bag)) ** (4 / 3)

    def pressure(densities):
        return np.maximum((energy(densities) - 4 * bag) / 3, 0 if clipped else -np.inf)

    model = model_of(pressure, energy if with_energy else None, crust=None)
    pressures = np.geomspace(1e-7, 1500, 4000)
    truth = eosinfer.solve(eosinfer.Eos.from_pressures("bag", pressures, 3 * pressures + 4 * bag))
    assert_stars(model, truth)
    heaviest = model.predict([0.5]).max_mass[0]
    assert heaviest == pytest.approx(2.033, abs=0.002)


def test_a_large_self_bound_star_is_found_down_to_the_lightest_mass():
    model = model_of(lambda densities: 20 * ((densities / 0.6) ** (4 / 3) - 1), crust=None)
    assert_stars(model, eosinfer.solve(model.eos([0.5])), metres=10, masses=(0.5, 0.7))


def test_a_model_that_returns_its_pressures_transposed_is_refused():
    class Transposed(OnePolytrope):
        def pressure(self, parameters, densities):
            return super().pressure(parameters, densities).T

    with pytest.raises(eosinfer.InputError, match="returned the shape"):
        Transposed().predict([[2.6], [2.8]])


@pytest.mark.parametrize(
    ("parent", "own", "words"),
    [
        (OnePolytrope, {"pressure": lambda self, values, x: x ** values[0]}, "returned the shape"),
        (OnePolytrope, {"__init__": lambda self: None}, r"super\(\).__init__"),
        (OnePolytrope, {"bounds": {"gamma": "wide"}}, "bounds: each needs"),
        (OnePolytrope, {"log_prior": lambda self, values, _: values - values.T}, "one value for"),
        (OnePolytrope, {"derived": lambda self, x: {"pressure_2.2": x}}, "needs another name"),
        (eosinfer.Polytropes, {"pressure": lambda *_: 0}, "pressure would not be used"),
        (eosinfer.Polytropes, {"bounds": {"P1": (10, 11)}}, "bounds would not be used"),
        (eosinfer.Polytropes, {"crust": None}, "needs a crust"),
    ],
)
def test_a_faulty_model_is_refused(parent, own, words):
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.fit(DATA / "mock_stars.csv", type("Faulty", (parent,), own))


@pytest.mark.parametrize("name", eosinfer.models.MODELS)
def test_every_model_takes_its_parameters_by_name(name):
    model = eosinfer.models.model.create_model(eosinfer.FitSettings().model.changed({"name": name}))
    assert isinstance(model, eosinfer.Model)
    (values,) = prior_draws(model, 1)
    named, expected = dict(zip(model.parameter_names[::-1], values[::-1], strict=True)), None
    for given in (values, named, [named], pd.Series(named), pd.DataFrame([named])):
        expected = expected or model.predict(given)["radius_1.4"][0]
        assert model.predict(given)["radius_1.4"][0] == expected
    assert model.eos(**named).pressure(3.0) == model.eos(values).pressure(3.0)
    missing, _ = named.popitem()
    with pytest.raises(eosinfer.InputError, match=f"lacks a value for {missing}"):
        model.eos(named)


def test_one_named_parameter_can_vary_alone():
    named = dict(zip(eosinfer.Polytropes().parameter_names, SLY_LIKE, strict=True))
    radii = eosinfer.Polytropes().predict(named | {"P1": [5, 7, 9]})["radius_1.4"]
    assert (len(radii), radii.is_monotonic_increasing) == (3, True)


@pytest.mark.parametrize("kind", [eosinfer.Spectral, eosinfer.SoundSpeed, OnePolytrope])
def test_a_causality_that_a_model_lacks_is_refused(kind):
    with pytest.raises(eosinfer.InputError, match="no secant causality"):
        kind(causality="secant")
