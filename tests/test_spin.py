"""Spinning stars against RNS 2.0, whose values are in data/rotation.csv."""

import json

import numpy as np
import pandas as pd
import pytest

import eosinfer
from eosinfer.structure.batch import StarBatch
from helpers import DATA, TWINS, assert_one_line_error, cli, wide_draws

RNS = pd.read_csv(DATA / "rotation.csv").set_index(["eos", "spin_hz"])
RADII = ["Req_14", "Req_20"]


@pytest.mark.parametrize("hertz", [200, 346, 500, 707])
def test_what_spin_adds_to_apr(hertz):
    """The catalogue's APR is another table of that EoS, so only the changes compare."""
    static = eosinfer.solve("APR")
    stars, rise = static.spinning(hertz), RNS.loc["APR", str(hertz)] - RNS.loc["APR", "0"]
    found = stars.radius([1.4, 2.0]) - static.radius([1.4, 2.0])
    assert found == pytest.approx(rise[RADII].to_numpy(), abs=0.02)
    assert stars.max_mass - static.max_mass == pytest.approx(rise["Mmax"], abs=0.002)


@pytest.mark.parametrize(("name", "shedding"), [("APR", [1075, 1332]), ("L", [712, 841])])
def test_the_tables_that_rns_was_given(name, shedding, public_data):
    static = eosinfer.solve(public_data / f"eos/rns/eos{name}")
    for hertz in (200, 346, 500, 707):
        stars, true = static.spinning(hertz), RNS.loc[name, str(hertz)]
        radii = [np.nan] * 2 if (name, hertz) == ("L", 707) else true[RADII].to_numpy()
        assert stars.radius([1.4, 2.0]) == pytest.approx(radii, abs=0.04, nan_ok=True)
        assert stars.max_mass == pytest.approx(true["Mmax"], abs=0.005)
    assert static.shedding_frequency([1.4, 2.0]) == pytest.approx(shedding, rel=0.01)
    assert static.shedding_max_mass == pytest.approx(RNS.loc[name, "kepler"]["Mmax"], abs=0.01)


def test_a_batch_spins_as_its_members_do():
    model, masses = eosinfer.Polytropes(free_saturation_pressure=True), [1.3, 1.6, 1.9]
    draws = wide_draws(model, 30)
    batch = StarBatch(model.rows(draws)).spinning(400)
    alone = [eosinfer.solve(model.eos(each)).spinning(400) for each in draws]
    radii = np.array([each.radius(masses) for each in alone])
    assert np.isfinite(radii).mean() > 0.9
    assert np.asarray(batch.radius(masses)) == pytest.approx(radii, abs=0.01, nan_ok=True)
    assert list(batch.max_mass) == pytest.approx([x.max_mass for x in alone], abs=1e-3, nan_ok=True)
    assert np.isnan(batch.tidal_deformability(1.4)).all()
    assert (batch.spinning(0).radius(1.9) < batch.spinning(100).radius(1.9)).all()


def test_no_number_where_the_relations_do_not_hold():
    twins = eosinfer.solve(eosinfer.Transition().eos(TWINS)).spinning(346)
    assert np.isfinite(twins.radius(1.4))
    assert np.isnan([twins.radius(1.9), twins.max_mass, twins.shedding_max_mass]).all()
    with pytest.raises(eosinfer.InputError, match="shed mass"):
        eosinfer.solve("MS1").spinning(1500)
    assert_one_line_error(cli("curve", "SQM3", "--spin", 300, check=False), "self-bound")


def test_the_command():
    found = json.loads(cli("curve", "APR", "--spin", 346, "--mass", 1.4, "--json").stdout)
    (star,), static = found["stars"], eosinfer.solve("APR")
    assert star["radius"] - static.radius(1.4) == pytest.approx(11.520 - 11.375, abs=0.02)
    assert star["shedding_frequency"] == pytest.approx(1075, rel=0.01)
    assert "tidal_deformability" not in star


def test_a_branch_keeps_its_spin():
    stars = eosinfer.solve("SLY").spinning(600)
    (branch,) = stars.branches
    assert (branch.hertz, np.isnan(branch.baryon_mass(1.4))) == (600, True)
    assert branch.spinning(600).radius(1.4) == stars.radius(1.4)
    assert stars.shedding_frequency("max") == stars.shedding_frequency(stars.max_mass) > 600
    assert [row["mass"] for row in stars.table(np.array([1.4, 1.6]))] == [1.4, 1.6]
