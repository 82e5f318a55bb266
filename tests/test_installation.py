"""The study from an installed package, and in conda."""

import functools
import os
import shutil
import sys

import pandas as pd
import pytest

from helpers import ROOT, cli, copy_of_project, run, snakemake

pytestmark = pytest.mark.slow
SMALL = (ROOT / "tests/small.yaml").read_text() + "fits_per_job: 5\n"


def installed(package, folder):
    run("uv", "venv", "--python", sys.executable, folder / "env")
    options = "--python", folder / "env/bin/python", "--constraint", ROOT / "envs/requirements.txt"
    run("uv", "pip", "install", *options, package, PYTHONPATH="")
    (empty := folder / "empty").mkdir()
    (empty / "config.yaml").write_text(SMALL)
    places = {"cwd": empty, "PYTHONPATH": "", "PATH": os.defpath}
    return functools.partial(run, folder / "env/bin/eosinfer", **places)


def test_the_study_runs_from_a_wheel_in_an_empty_folder(tmp_path):
    run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    command = installed(next(tmp_path.glob("*.whl")), tmp_path)
    command("study", "figure5", "observed", "--cores", 2)
    assert (tmp_path / "empty/paper_figures/figure5.pdf").exists()
    ours, committed = (
        pd.read_csv(folder / "results/observed/comparison.csv")["radius_1.4.q50"][0]
        for folder in (tmp_path / "empty", ROOT)
    )
    assert ours == pytest.approx(committed, abs=0.1)


def test_an_install_from_git_has_the_workflow_and_the_data(tmp_path):
    command = installed(f"git+{ROOT.as_uri()}", tmp_path)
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
