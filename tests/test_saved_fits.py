"""`eosinfer fit` and `eosinfer compare`, and the folders that they write and read."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

import eosinfer
from eosinfer import storage
from eosinfer.plots.kinds import FIT_PLOTS
from helpers import DATA, NARROW, SHORT, assert_one_line_error, cli, run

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


def test_a_closed_pipe_does_not_lose_the_fit(folder):
    run(
        "sh",
        "-c",
        "python -m eosinfer fit stars.csv --out piped --no-plots --preset paper | head -1",
        cwd=folder,
    )
    assert (folder / "piped/fit.npz").exists()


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
        "b": eosinfer.fit(
            folder / "stars.csv", "spectral", evidence=True, settings={"sampler": SHORT}
        ),
        "c": eosinfer.fit(folder / "stars.csv", preset="paper", evidence=True),
        "d": eosinfer.fit(DATA / "mock_stars.csv", evidence=True, settings=NARROW),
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
    assert len(fit.observation_names) == len(fit.result.misfits["alone"]) > 0
    assert fit.predict()["radius_1.4"].to_numpy() == pytest.approx(
        fit.samples["radius_1.4"], abs=0.003
    )
    assert fit.plot("pressure").axes[0].get_yscale() == "log"
    assert (fit.settings.likelihood.population, fit.warnings) == ("flat", [])


def test_a_subclass_in_format_1_is_not_taken_for_its_parent():
    fit = eosinfer.load_fit(DATA / "format_1")
    fit.result.samples["radius_1.4"] += 0.6
    with pytest.raises(eosinfer.InputError, match="that model's predict"):
        fit.predict()
    own = type("Own", (eosinfer.Polytropes,), {})(fit.settings.model.densities)
    assert len(own.predict(fit.samples)) == len(fit.samples)


class Stiffer(eosinfer.Polytropes):
    def rows(self, parameters, resolution=1.0):
        return super().rows(1.3 * parameters, resolution)


class Scaled(eosinfer.Model):
    """Its draws meet the crust at different densities, or bring their own."""

    bounds = {"scale": (0.6, 1.6)}  # noqa: RUF012
    units = {"scale": "x", "at_two": "MeV/fm^3"}  # noqa: RUF012
    table = eosinfer.load_eos("SLY")

    def pressure(self, parameters, densities):
        steep = np.where(parameters > 0.98, np.minimum(densities / 0.3, 1), 1)
        return parameters * steep * self.table.pressure(densities)

    def derived(self, parameters):
        return {"at_two": self.pressure(parameters, np.array([2.0]))[:, 0]}


class Quarks(eosinfer.Model):
    bounds, crust = {"surface": (1.0, 3.0)}, None

    def pressure(self, parameters, densities):
        return 151.5 * parameters / 4 * ((densities / parameters) ** (4 / 3) - 1)


@pytest.mark.slow
@pytest.mark.parametrize("model", [Stiffer([2, 4, 7.4]), Scaled([3.0]), Quarks()], ids=str)
def test_a_fit_of_any_model_predicts_and_plots_in_another_process(model, tmp_path):
    fit = eosinfer.fit(
        DATA / "mock_stars.csv",
        model,
        settings={
            "likelihood": {"population": "flat"},
            "sampler": {
                "optimiser_starts": 2,
                "autocorrelation_times": 10,
                "effective_samples": 300,
            },
        },
    )
    fit.save(tmp_path, plots=False)
    question = [0.3, 1.0, 1.9], ["radius", "tidal_deformability"]
    code = (
        "import eosinfer; fit = eosinfer.load_fit('.'); fit.plot('pressure');"
        f"fit.predict(*{question}, densities=[0.2, 4]).to_csv('p.csv', index=False);"
        "fit.log_likelihoods.to_csv('l.csv', index=False)"
    )
    run(sys.executable, "-c", code, cwd=tmp_path)
    expected = model.predict(fit.samples, *question, densities=[0.2, 4])
    close = np.isclose(pd.read_csv(tmp_path / "p.csv"), expected, 0.01, equal_nan=True)
    assert close.mean(axis=0).min() > 0.995
    terms = pd.read_csv(tmp_path / "l.csv")
    assert (
        tuple(terms)
        == fit.observation_names
        == eosinfer.read_observations(DATA / "mock_stars.csv").names
    )
    values = fit.samples[list(model.parameter_names)].to_numpy()
    rest = (
        fit.samples.log_posterior - model.log_prior(values, fit.settings.prior) - terms.sum(axis=1)
    )
    assert np.ptp(rest) < 0.1
    if isinstance(model, Scaled):
        assert fit.summary().set_index("key").unit["at_two.q50"] == "MeV/fm^3"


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


def test_the_ranking_says_what_it_read_and_its_json_stays_json():
    command = "compare", "--catalogue", DATA / "mock_stars.csv"
    assert cli(*command).stdout.startswith("Read ")
    assert len(json.loads(cli(*command, "--json").stdout)["catalogue"]) == 65
