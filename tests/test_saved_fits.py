"""`eosinfer fit` and `eosinfer compare`, and the folders that they write and read."""

import json

import numpy as np
import pandas as pd
import pytest

import eosinfer
from eosinfer import storage
from eosinfer.plots.kinds import FIT_PLOTS
from helpers import DATA, assert_one_line_error, cli

STARS = "name,mass,radius,mass_error,radius_error\n$\\bad{$,1.4,12,0.1,0.5\n_=B,2.0,11.8,0.1,0.8\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fits")
    (folder / "stars.csv").write_text(STARS)
    (folder / "printed").write_text(
        cli("fit", "stars.csv", "--out", "a", "--evidence", "--seed", 3, cwd=folder).stdout
    )
    return folder


def test_the_command_prints_and_writes_everything(folder):
    printed = (folder / "printed").read_text()
    assert all(
        word in printed
        for word in ("R(1.4)", "Λ(1.4)", "Mmax", "P(2.2", "prior 90%", "effective", "ln Z")
    )
    assert all((folder / "a" / f"{kind}.png").stat().st_size > 10_000 for kind in FIT_PLOTS)
    assert list(pd.read_csv(folder / "a/summary.csv")) == ["key", "value", "mc_error", "unit"]
    stars = eosinfer.solve(eosinfer.load_eos(folder / "a/most_likely_eos.dat"))
    assert stars.radius(1.4) == pytest.approx(
        eosinfer.load_fit(folder / "a").most_likely["radius_1.4"], abs=0.005
    )


def test_the_command_and_python_make_the_same_fit(folder):
    direct, loaded = eosinfer.fit(folder / "stars.csv", seed=3), eosinfer.load_fit(folder / "a")
    pd.testing.assert_frame_equal(direct.samples, loaded.samples)
    pd.testing.assert_frame_equal(direct.samples, pd.read_csv(folder / "a/samples.csv"), rtol=1e-6)
    assert loaded.plot("tidal").axes[0].get_yscale() == "log"


def test_a_fit_converts_to_arviz(folder):
    import arviz

    fit = eosinfer.load_fit(folder / "a")
    data = fit.to_arviz()
    assert data.posterior["P2"].shape == (64, len(fit.samples) // 64)
    assert float(arviz.rhat(data)["P2"]) < 1.05


def test_an_earlier_fit_is_not_overwritten_unasked(folder):
    before = (folder / "a/samples.csv").read_bytes()
    assert_one_line_error(
        cli("fit", "stars.csv", "--out", "a", cwd=folder, check=False), "--overwrite"
    )
    assert (folder / "a/samples.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["absent.csv"], "absent.csv"),
        (["stars.csv", "--model", "x"], "spectral"),
        (["stars.csv", "--prior", "x"], "prior.shape"),
    ],
)
def test_bad_input_leaves_one_line_and_no_folder(arguments, word, folder):
    assert_one_line_error(cli("fit", *arguments, "--out", "none", cwd=folder, check=False), word)
    assert not (folder / "none").exists()


def test_bayes_factors_need_the_same_data_and_likelihood(folder):
    fits = {
        "b": eosinfer.fit(folder / "stars.csv", "spectral", evidence=True),
        "c": eosinfer.fit(folder / "stars.csv", preset="paper", evidence=True),
        "d": eosinfer.fit(DATA / "mock_stars.csv", evidence=True),
    }
    for name, fit in fits.items():
        fit.save(folder / name, plots=False)
    rows = json.loads(cli("compare", "a", *fits, "--json", "--out", "both", cwd=folder).stdout)[
        "fits"
    ]
    expected = fits["b"].log_evidence[0] - eosinfer.load_fit(folder / "a").log_evidence[0]
    assert [row["log_bayes_factor"] for row in rows] == [0, pytest.approx(expected), None, None]
    assert [row["note"] for row in rows] == ["", "", "another likelihood", "other data"]
    assert (folder / "both/comparison.png").exists()


def test_the_true_table_ranks_first():
    stars = eosinfer.solve(eosinfer.load_eos("MPA1"))
    data = eosinfer.mock_observations(
        stars, np.linspace(1.1, 2.3, 12), radius_error=0.1, dither=False
    )
    ranking = eosinfer.rank_catalogue(data)
    assert (ranking.eos[0], len(ranking)) == ("MPA1", 65)


def test_a_fit_of_format_1_still_opens():
    fit = eosinfer.load_fit(DATA / "format_1")
    stored = storage.parse_summary((DATA / "format_1/summary.csv").read_text(), "summary.csv")
    assert fit.samples["P2"].median() == pytest.approx(stored["P2.q50"].value, rel=1e-5)
    assert eosinfer.solve(fit.most_likely_eos).max_mass == pytest.approx(
        stored["max_mass.most_likely"].value, abs=0.001
    )


def test_a_newer_or_damaged_file_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        storage.write_archive(tmp_path / "fit.npz", {})
    with pytest.raises(eosinfer.InputError, match="format version 99"):
        eosinfer.load_fit(tmp_path)
    (tmp_path / "fit.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(eosinfer.InputError, match="damaged"):
        eosinfer.load_fit(tmp_path)


def test_a_failed_write_leaves_nothing(tmp_path):
    (tmp_path / "t").mkdir()
    with pytest.raises(OSError, match="/t'"):
        storage.write_text(tmp_path / "t", "new")
    assert [path.name for path in tmp_path.iterdir()] == ["t"]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    storage.write_table(tmp_path / "t.csv", [{"name": "=1+1", "value": -1.5}])
    assert (tmp_path / "t.csv").read_text() == "name,value\n'=1+1,-1.5\n"
