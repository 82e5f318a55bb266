"""The observations that are built in."""

import json
import re
import runpy

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import eosinfer
from eosinfer import published, read_observations
from eosinfer.observations.published.sources import listing
from eosinfer.observations.published.summaries import from_summary
from helpers import ROOT, SHORT, SLY_LIKE, assert_one_line_error, cli, likelihood_of

TIMING = {"type": "mass", "mass": 2.08, "mass_error": 0.07}


def test_every_name_is_read_and_has_its_source():
    rows = json.loads(cli("published", "--json").stdout)["published"]
    assert len(rows) == len(listing()) > 20
    for row in rows:
        assert re.match(r"10\.\d{4}/", row["doi"])
        assert row["doi"].split(";")[0] in published(row["name"]).citations[0]
    assert len(published("pulsar-masses")) == 74


@pytest.mark.parametrize(
    ("name", "masses", "radii"),
    [  # the 16, 50 and 84% points in the papers' abstracts
        ("PSR J0740+6620", [2.004, 2.073, 2.142], [11.61, 12.49, 13.77]),
        ("j0437", [1.381, 1.418, 1.455], [10.73, 11.36, 12.31]),
        ("J0614", [1.37, 1.44, 1.50], [9.43, 10.29, 11.30]),
        ("J0030:Riley2019", [1.18, 1.34, 1.49], [11.52, 12.71, 13.85]),
    ],
)
def test_the_summaries_have_the_published_quantiles(name, masses, radii):
    (sketch,) = published(name).parts[0].sketches()
    for key, expected, error in (("masses", masses, 0.02), ("values", radii, 0.1)):
        found = np.quantile(
            sketch[key], [0.16, 0.5, 0.84], weights=sketch["density"], method="inverted_cdf"
        )
        assert found == pytest.approx(expected, abs=error)


def test_a_summary_of_made_up_samples_is_their_density():
    peaks = multivariate_normal([1.3, 11], [0.01, 0.3]), multivariate_normal([1.6, 13], [0.02, 0.5])
    masses, radii = np.vstack([each.rvs(2000, random_state=0) for each in peaks]).T
    summary = runpy.run_path(ROOT / "tools/summarize.py")["summary_of"]
    part = from_summary("made up", summary({"mass": masses, "radius": radii}))
    model, grid = eosinfer.Polytropes(), np.linspace(0.5, 2.0, 600)
    curve = np.c_[grid, eosinfer.solve(model.eos(SLY_LIKE)).radius(grid)]
    true = np.trapezoid(sum(each.pdf(curve) for each in peaks) / 2, grid) / 2.7
    assert likelihood_of(part, model, SLY_LIKE) == pytest.approx(true, rel=0.1)


@pytest.mark.slow
def test_the_summaries_give_what_the_samples_give(public_data):
    differences = runpy.run_path(ROOT / "tools/summarize.py")["differences"]
    found = differences(public_data / "observations", 10_000)
    assert abs(np.array(list(found.values()))).max() < 0.05


@pytest.mark.parametrize(
    "other",
    [
        "J0740:timing",
        TIMING,
        TIMING | {"name": "Fonseca 2021"},
        TIMING | {"name": "PSR J0740+6620", "mass": 2.14},
        TIMING | {"name": "j0740_radio", "mass": 2.14},
    ],
)
def test_a_timing_mass_beside_its_posterior_is_refused(other):
    with pytest.raises(eosinfer.InputError, match="entered twice"):
        published("J0740") + read_observations([other])
    with pytest.raises(eosinfer.InputError, match="entered twice"):
        read_observations([other, {"type": "published", "name": "J0740"}])


def test_other_overlaps():
    for names in (("J0030", "J0030:riley2019"), ("chiral-eft", "chiral-eft:hebeler")):
        with pytest.raises(eosinfer.InputError, match="entered twice"):
            published(*names)
    neighbours = [TIMING | {"name": x, "mass": 1.4} for x in ("J0740-1234", "J0740 companion")]
    assert all(len(published("J0740") + read_observations([x])) == 2 for x in neighbours)


def test_a_sources_own_file_is_known_by_its_name(tmp_path):
    samples = np.random.default_rng(0).normal([2.07, 12.5], [0.07, 1], (500, 2))
    np.savetxt(file := tmp_path / "J0740_salmi2024.txt", samples)
    with pytest.raises(eosinfer.InputError, match="entered twice"):
        read_observations(["J0740", {"type": "samples", "file": file}])
    remnant = {"type": "max_mass", "name": "GW170817 remnant", "upper": "2.16 +0.17 -0.15"}
    assert len(read_observations(["GW170817", remnant])) == 2
    assert published("heavy-pulsars", "J0030").without("Heavy-Pulsars").names == ("J0030",)


def test_a_collection_leaves_out_the_stars_that_are_named_beside_it():
    data = published("pulsar-masses", "heavy-pulsars", "J0437") + published("J0740")
    assert len(data) == 75
    assert {"J0437-4715", "J1614-2230"}.isdisjoint(data.names)
    assert "J0437-4715" in " ".join(data.readings)
    assert not any("Fonseca" in line for line in data.citations)


def test_spin_can_be_left_out_and_so_can_a_name():
    static = read_observations([{"type": "published", "name": "J0740", "spin": 0}])
    assert static.citations == published("J0740", spin=False).citations
    assert published("J0740").citations[1:] == [published("J0030").citations[1]]
    assert published("J0740", "J0030").without("J0030").citations == published("J0740").citations


def test_the_command_takes_names_and_files_in_any_mix(tmp_path):
    (tmp_path / "stars.csv").write_text("mass,radius,mass_error,radius_error\n1.4,12,0.1,1\n")
    settings = {"sampler": SHORT, "likelihood": {"population": "flat"}}
    (tmp_path / "short.yaml").write_text(json.dumps(settings))
    flags = "--out", "fit", "--settings", "short.yaml", "--no-plots"
    done = cli("fit", "J0740", "stars.csv", "gw190814", *flags, cwd=tmp_path)
    assert re.search(r"GW190814 is a neutron star with probability 0\.[0-4]", done.stdout)
    fit = eosinfer.load_fit(tmp_path / "fit")
    assert fit.observation_names == ("J0740", "star 1", "GW190814")
    assert fit.citations == (tmp_path / "fit/citations.txt").read_text().splitlines()
    assert all(line in done.stdout for line in fit.citations)
    assert "Salmi" in fit.citations[0]
    for name, words in (("J0741", "J0740"), ("J0030:miller", "riley2019")):
        assert_one_line_error(cli("fit", name, "--out", "x", cwd=tmp_path, check=False), words)
