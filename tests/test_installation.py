"""The study from an installed package, and in conda."""

import functools
import os
import shutil
import sys

import pandas as pd
import pytest
from astropy.table import Table

from helpers import DATA, ROOT, cli, copy_of_project, run, snakemake

pytestmark = pytest.mark.slow
SMALL = (ROOT / "tests/small.yaml").read_text() + "fits_per_job: 5\n"


def installed(package, python, folder):
    run("uv", "venv", "--python", python, folder / "env")
    options = "--python", folder / "env/bin/python", "--constraint", ROOT / "envs/requirements.txt"
    run("uv", "pip", "install", *options, package, PYTHONPATH="")
    (empty := folder / "empty").mkdir()
    (empty / "config.yaml").write_text(SMALL)
    places = {"cwd": empty, "PYTHONPATH": "", "PATH": os.defpath}
    return functools.partial(run, folder / "env/bin/eosinfer", **places)


def test_the_study_runs_from_a_wheel_in_an_empty_folder(tmp_path):
    """In EOSINFER_OTHER_PYTHON, if that is set."""
    run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    python = os.environ.get("EOSINFER_OTHER_PYTHON", sys.executable)
    command = installed(next(tmp_path.glob("*.whl")), python, tmp_path)
    command("study", "figure5", "observed", "--cores", 2)
    assert (tmp_path / "empty/paper_figures/figure5.pdf").exists()
    ours, committed = (
        pd.read_csv(folder / "results/observed/comparison.csv")["radius_1.4.q50"][0]
        for folder in (tmp_path / "empty", ROOT)
    )
    assert ours == pytest.approx(committed, abs=0.1)


def test_an_install_from_git_has_the_workflow_and_the_data(tmp_path):
    command = installed(f"git+{ROOT.as_uri()}", sys.executable, tmp_path)
    planned = command("study", "all", "reproductions", "--dry-run")
    assert "fit_reproduction" in planned.stdout + planned.stderr
    assert "Salmi" in command("published").stdout


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_the_study_in_conda_agrees_with_the_one_in_pip(tmp_path):
    project = copy_of_project(tmp_path)
    options = ("--cores", 2, "--config", "fits_per_job=5")
    snakemake(project, "observed", "figure5", "--sdm", "conda", *options)
    shutil.copytree(project / "results", tmp_path / "conda")
    snakemake(project, "observed", *options)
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
