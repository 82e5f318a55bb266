"""The table for LALSimulation and bilby. benchmarks/exports.py runs those two on it."""

import io

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

import eosinfer
from eosinfer.eos.export import lal_table
from helpers import SLY_LIKE, TWINS
from slow_solver import solve_star

CASES = {
    "table": eosinfer.load_eos("SLY"),
    "polytropes": eosinfer.Polytropes().eos(SLY_LIKE),
    "nearly flat": eosinfer.Polytropes().eos([12, 12.05, 130, 400, 1000]),
    "early jump": eosinfer.Transition().eos([9, 40, 150, 300, 1.5, 0.4, 0.8]),
    "twins": eosinfer.Transition().eos(TWINS),
}


def exported(name):
    return np.loadtxt(io.StringIO(lal_table(CASES[name]))).T / 1.3238333e-12


@pytest.mark.parametrize("name", CASES)
def test_a_solver_that_knows_no_jumps_finds_our_stars(name):
    stars = eosinfer.solve(CASES[name])
    mass = stars.max_mass - 0.2
    star = solve_star([exported(name)], float(stars.central_pressure(mass)))
    assert star.mass == pytest.approx(mass, abs=0.005)
    # Spreading a jump moves a star whose centre lies just behind it by up to 14 m.
    in_radius, in_tides = (0.015, 0.01) if name == "twins" else (0.005, 0.005)
    assert star.radius == pytest.approx(stars.radius(star.mass), abs=in_radius)
    assert star.tidal_deformability == pytest.approx(stars.tidal_deformability(star.mass), in_tides)


@pytest.mark.parametrize("name", CASES)
def test_one_spline_through_the_core_never_falls(name):
    logs = np.log(exported(name))
    assert (np.diff(logs) > 0).all()
    assert CubicSpline(*logs)(np.linspace(0, logs[0, -1], 100_000), 1).min() > 0


def test_our_own_export_reads_back(tmp_path):
    (tmp_path / "sly.dat").write_text(lal_table(CASES["table"]))
    assert eosinfer.solve(tmp_path / "sly.dat").radius(1.4) == pytest.approx(11.727, abs=0.002)
