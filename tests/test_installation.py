"""The study from an installed package, and in conda."""

import os
import shutil
import sys

import pandas as pd
import pytest
from astropy.table import Table

from helpers import DATA, ROOT, cli, copy_of_project, run, snakemake

pytestmark = pytest.mark.slow
SMALL = (ROOT / "tests/small.yaml").read_text() + "fits_per_job: 5\n"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_study_runs_in_an_empty_folder(source, tmp_path):
    """The wheel goes into this Python, and the git URL into EOSINFER_OTHER_PYTHON, if set."""
    python = (
        sys.executable
        if source == "wheel"
        else os.environ.get("EOSINFER_OTHER_PYTHON", sys.executable)
    )
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
        package = next(tmp_path.glob("*.whl"))
    run("uv", "venv", "--python", python, tmp_path / "env")
    pins = ("--constraint", ROOT / "envs/requirements.txt")
    run(
        "uv",
        "pip",
        "install",
        "--python",
        tmp_path / "env/bin/python",
        *pins,
        package,
        PYTHONPATH="",
    )
    (folder := tmp_path / "empty").mkdir()
    (folder / "config.yaml").write_text(SMALL)
    targets = ["figure5", "observed"] + ["summary"] * (source == "wheel")
    places = {"cwd": folder, "PYTHONPATH": "", "PATH": os.defpath}
    run(tmp_path / "env/bin/eosinfer", "study", *targets, "--cores", 2, **places)
    assert (folder / "paper_figures/figure5.pdf").exists()
    assert source == "git" or len(pd.read_csv(folder / "results/convergence.csv")) == 11
    assert pd.read_csv(folder / "results/observed/comparison.csv")["radius_1.4.q50"][
        0
    ] == pytest.approx(11.8, abs=0.1)


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_the_study_in_conda_agrees_with_the_one_in_pip(tmp_path):
    project = copy_of_project(tmp_path)
    options = ("--cores", 2, "--config", "fits_per_job=5")
    snakemake(project, "summary", "figure5", "--sdm", "conda", *options)
    shutil.copytree(project / "results", tmp_path / "conda")
    snakemake(project, "summary", *options)
    assert "numba" in cli("diff", tmp_path / "conda", project / "results").stdout


def test_the_lowest_versions_that_we_allow_run_a_fit(tmp_path):
    run("uv", "venv", "--python", sys.executable, tmp_path / "env")
    python, lowest = tmp_path / "env/bin/python", ("--resolution", "lowest-direct")
    run("uv", "pip", "install", "--python", python, *lowest, ROOT, PYTHONPATH="")
    stars = pd.read_csv(ROOT / "examples/stars.csv", comment="#")
    stars[:3].to_excel(tmp_path / "a.xlsx", index=False)
    Table.from_pandas(stars[3:]).write(tmp_path / "b.fits")
    files = {"a.xlsx": "table", "b.fits": "table", DATA / "cases/stars/gwtc1.hdf5": "merger"}
    entries = "".join(f"- {{type: {kind}, file: {file}}}\n" for file, kind in files.items())
    (tmp_path / "o.yaml").write_text(entries)
    places = {"cwd": tmp_path, "PYTHONPATH": ""}
    run(python, "-m", "eosinfer", "fit", "o.yaml", "--out", "fit", **places)
    assert 11 < pd.read_csv(tmp_path / "fit/samples.csv")["radius_1.4"].median() < 13
    for profile in ("slurm", "cluster-generic"):
        run(python, "-m", "eosinfer", "study", "--dry-run", "--profile", profile, **places)
