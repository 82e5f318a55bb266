"""Bands of chiral effective field theory, built in and from files."""

import numpy as np
import pytest

import eosinfer
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.models import MODELS
from eosinfer.models.model import create_model
from eosinfer.settings.fit import ModelSettings
from helpers import posterior_of

N0 = 0.16 / 0.1626506  # in ρ_sat
KELLER = {"type": "chiral_eft", "band": "keller-n3lo", "up_to": 1.5}
EDGES = np.array([[0.75, 1.0, 1.25, 1.5], [1.07, 2.22, 3.80, 5.56], [1.34, 3.04, 5.76, 9.46]])
PLAIN = eosinfer.FitSettings.parse({"prior": {"shape": "log-uniform"}})


def draws_within(model, entry, count=500):
    posterior = Posterior(model, eosinfer.read_observations([entry]), PLAIN)
    return prior_values(posterior, count, np.random.default_rng(0))


SLOW = dict.fromkeys(["metamodel", "mean-field", "gaussian-process"], pytest.mark.slow)


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=SLOW.get(x, ())) for x in MODELS if x != "quark-star"]
)
def test_every_model_with_a_crust_fills_the_band_and_keeps_within_it(name):
    model = create_model(ModelSettings(name=name))
    found = model.predict(draws_within(model, KELLER, 250), [], densities=N0 * EDGES[0])
    places = (found.to_numpy()[:, 1:] - EDGES[1]) / (EDGES[2] - EDGES[1])
    assert places.min() > -0.03  # between the densities at which it is checked
    assert places.max() < 1.03
    assert np.ptp(places[:, 2]) > 0.5


def test_a_band_that_plain_draws_seldom_meet_is_sampled_evenly():
    """Against rejection from 400,000 draws, of which under 1% lie in it."""
    model, random = eosinfer.SoundSpeed(free_saturation_pressure=True), np.random.default_rng(1)
    (band,) = eosinfer.read_observations([KELLER]).parts
    points = random.random((400_000, 6)) * [0.1, 0.25, 1, 1, 1, 1]
    inside = np.concatenate([band.overshoot(model.rows(x)) == 0 for x in np.split(points, 200)])
    kept = points[inside][model.predict(points[inside]).max_mass >= 1.97]
    assert len(kept) / 400_000 * 0.1 * 0.25 < 0.01
    assert (kept[:, :2].max(axis=0) < [0.09, 0.24]).all()
    draws = draws_within(model, KELLER, 1000)
    assert (abs(draws.mean(axis=0) - kept.mean(axis=0)) < 0.15 * kept.std(axis=0)).all()
    assert draws.std(axis=0) == pytest.approx(kept.std(axis=0), rel=0.1)


def test_the_band_starts_where_the_crust_ends():
    """SLy lies under this band at 0.5 ρ_sat, and within it at ρ_sat."""
    (band,), model = eosinfer.read_observations([KELLER]).parts, eosinfer.Polytropes()
    assert eosinfer.load_eos("SLY").pressure(band.densities[0]) < band.lows[0]
    pressures = [[first, 25, 84, 265, 851] for first in (4.0, 6.4, 9.0)]
    assert list(band.overshoot(model.rows(np.array(pressures))) > 0) == [True, False, True]


def band_columns():
    n = np.linspace(0.01, 0.25, 80)
    low, high = 2.2 * (n / 0.16) ** 2.4, 3.0 * (n / 0.16) ** 2.5
    return n, low, high, 940 * n + low / 1.4, 940 * n + high / 1.5


@pytest.mark.parametrize("layout", ["n0", "fm", "named", "three"])
def test_bands_are_read_as_their_authors_lay_them_out(tmp_path, layout):
    n, low, high, *energies = band_columns()
    unit = "[MeV fm^{-3}]"
    named = (
        f"n [fm^{{-3}}]  rho {unit}  P_min {unit}  P_max {unit}  eps_min  {unit}  eps_max {unit}"
    )
    columns, header = {
        "n0": ([n / 0.16, low, high, *energies], ""),
        "fm": ([n, low, high, *energies], ""),
        "named": ([n, 939.565 * n, low, high, *energies], named),
        "three": ([n / 0.16, low, high], "n/n0 P_low P_high"),
    }[layout]
    np.savetxt(tmp_path / "band.txt", np.transpose(columns), header=header)
    entry = {"type": "chiral_eft", "file": tmp_path / "band.txt", "up_to": 1.3}
    (band,) = eosinfer.read_observations([entry]).parts
    assert band.densities[[0, -1]] == pytest.approx([0.5, 1.3 * N0], abs=0.02)
    assert band.lows == pytest.approx(2.2 * (band.densities / N0) ** 2.4, rel=1e-3)
    assert band.highs == pytest.approx(3.0 * (band.densities / N0) ** 2.5, rel=1e-3)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"band": "Hebeler 2013", "up_to": 1.5}, "known from 0.508 to 1.1"),
        ({"band": "mine"}, "one of hebeler"),
        ({"file": np.linspace([0.08, 8.5, 11], [0.24, 20.5, 27], 9)}, "not the pressures"),
        ({"band": None}, "either `band`"),
        ({"band": "koehn", "up_to": 0.24}, "up_to"),
        ({"file": np.transpose(band_columns()[:3]) * [1, 1e3, 1e3]}, "give pressures in MeV"),
    ],
)
def test_a_faulty_band_is_refused(entry, words):
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.read_observations([{"type": "chiral_eft", **entry}])


def test_self_bound_matter_has_no_use_for_it():
    with pytest.raises(eosinfer.InputError, match="quark-star is self-bound"):
        posterior_of(eosinfer.QuarkStar(), eosinfer.read_observations([KELLER]))
