"""The study from an installed package, and in conda."""

import functools
import os
import shutil
import sys

import pandas as pd
import pytest

from helpers import ROOT, copy_of_project, run, snakemake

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


def radius_in(folder):
    return pd.read_csv(folder / "results/observed/comparison.csv")["radius_1.4.q50"][0]


def test_an_install_from_git_runs_the_study_and_a_fit_in_an_empty_folder(tmp_path):
    """The install builds a wheel, so only what a wheel holds is there."""
    command = installed(f"git+{ROOT.as_uri()}", tmp_path)
    command("study", "figure5", "--cores", 2)
    assert (tmp_path / "empty/paper_figures/figure5.pdf").exists()
    planned = command("study", "observed", "reproductions", "--dry-run")
    assert "fit_reproduction" in planned.stdout + planned.stderr
    command("fit", "J0740", "--preset", "paper", "--no-plots", "--out", "fit")
    assert "Salmi" in (tmp_path / "empty/fit/fit.html").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_the_study_in_conda_agrees_with_the_committed_one(tmp_path):
    project = copy_of_project(tmp_path)
    snakemake(project, "observed", "figure1", "--sdm", "conda", "--cores", 2)
    assert radius_in(project) == pytest.approx(radius_in(ROOT), abs=0.1)
    assert list(project.glob(".snakemake/conda/*/bin/python"))
