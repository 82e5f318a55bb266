"""Made-up files of the kinds that people bring. data/cases/expected.csv gives the point of each."""

import csv
import re
import shlex

import numpy as np
import pytest

import eosinfer
from helpers import DATA, SHORT, likelihood_of, narrow, prior_draws

FOLDER = DATA / "cases"
CASES = {
    case["file"]: case
    for case in csv.DictReader((FOLDER / "expected.csv").read_text("utf-8").splitlines())
}
# Where a refusal is right or allowed: what it must say.
CAUSES = {
    "eos/no_header.csv": "pass it: --columns",
    "eos/logarithms.txt": "pass it: --columns",
    "eos/not_an_eos.txt": "neither its labels nor the first law",
    "eos/compose_hot": "30 MeV",
    "eos/compose_no_leptons": "no leptons",
    "eos/quark_above_surface.csv": "pass|--surface bare",
    "stars/missing_cell.csv": "line 2: has 4 cells, not 5",
    "stars/twice.csv": "entered twice",
    "stars/deep.yaml": "nest",
    "stars/aliases.yaml": "aliases",
    "stars/probability.yaml": "cannot tell what the column probability",
}


def pasted(message):
    """The first flags that a message offers, as the arguments of load_eos."""
    words = shlex.split(re.search(r"--surface \w+|--columns [^;]*", message)[0])
    options = {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}
    return {key: value if key == "surface" else value.split(",") for key, value in options.items()}


def refusal(reader, name):
    assert "refuse" in CASES[name]["outcome"]
    with pytest.raises(eosinfer.InputError, match=rf"{name}.*({CAUSES[name]})") as caught:
        reader(FOLDER / name)
    return str(caught.value)


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("eos/")])
def test_an_eos_gives_the_right_stars_or_the_flags_that_do(name):
    case, message = CASES[name], refusal(eosinfer.load_eos, name) if name in CAUSES else None
    if case["max_mass"]:
        stars = eosinfer.solve(
            eosinfer.load_eos(FOLDER / name, **(pasted(message) if message else {}))
        )
        assert stars.max_mass == pytest.approx(float(case["max_mass"]), abs=0.01)
        assert stars.radius(1.4) == pytest.approx(float(case["radius"]), abs=0.08)


def likelihoods(observations):
    model = eosinfer.Polytropes()
    (part,) = observations.parts
    return np.array([likelihood_of(part, model, each) for each in prior_draws(model, 20)])


def assert_same_likelihood(found, clean):
    expected = likelihoods(eosinfer.read_observations(FOLDER / clean))
    assert np.ptp(expected) > 0.5 * expected.max()
    assert likelihoods(found) == pytest.approx(expected, abs=0.02 * expected.max())


@pytest.mark.parametrize(
    "name", [name for name in CASES if name.startswith("stars/") and "band" not in name]
)
def test_observations_equal_their_clean_form_or_are_refused(name):
    if name in CAUSES:
        refusal(eosinfer.read_observations, name)
    else:
        assert_same_likelihood(eosinfer.read_observations(FOLDER / name), CASES[name]["same_as"])


def test_a_band_whose_first_rows_lie_in_the_crust_is_kept_to():
    fit = eosinfer.fit(
        FOLDER / "stars/band.yaml", settings=narrow(model={"name": "spectral"}, sampler=SHORT)
    )
    densities, lows, highs = np.loadtxt(FOLDER / "stars/band.txt")[20:].T
    pressures = fit.predict([], densities=densities / 0.1626506).to_numpy()[:, 1:]
    assert ((pressures > 0.9999 * lows) & (pressures < 1.0001 * highs)).all()


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("probability.txt", {"probability": "weight"}),
        ("unnamed_weights.txt", ["radius", "mass", "weight"]),
    ],
)
def test_weights_count_once_they_are_explained(name, columns):
    entry = {"type": "samples", "file": FOLDER / "stars" / name, "columns": columns}
    assert_same_likelihood(eosinfer.read_observations([entry]), "stars/clean_samples.yaml")
