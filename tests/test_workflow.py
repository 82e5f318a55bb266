"""The real workflow on a small configuration: what it writes, and when it runs again."""

import contextlib
import shutil

import pandas as pd
import pytest

from helpers import cli, copy_of_project, git, planned_jobs, published, snakemake

FITS = 11
DRAWING = {"paper_recovery_figures": 1, "paper_statistics_figures": 1, "all": 1}
LIBRARY = "workflow/lib/eosinfer"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("a study"))
    snakemake(folder, "--cores", 2)
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "results")
    return folder


@contextlib.contextmanager
def edited(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    try:
        yield
    finally:
        path.write_text(text)


def test_it_writes_every_figure_and_its_table(project):
    files = published(project)
    for name in (
        *(f"figure{n}" for n in range(1, 9)),
        "error_cdf_sly",
        "error_cdf_phase_transition",
    ):
        assert files[f"paper_figures/{name}.png"].startswith(b"\x89PNG")
        assert files[f"paper_figures/{name}.pdf"].startswith(b"%PDF")
        assert files[f"results/{name}.csv"].count(b"\n") > 4
    summaries = [name for name in files if name.endswith("summary.csv")]
    assert len(summaries) == FITS + 1
    for name in summaries:
        table = pd.read_csv(project / name)
        assert list(table.key) == sorted(table.key)
        assert "format_version" in set(table.key)
    assert not any(project.name.encode() in content for content in files.values())
    assert pd.read_csv(project / "results/convergence.csv").effective_samples.min() >= 2000


def test_a_second_run_does_nothing(project):
    assert planned_jobs(project) == {}


def test_more_realizations_run_only_the_new_fits(project):
    assert planned_jobs(project, "--config", "mock={realizations: 11}")["fit"] == 8


def test_a_setting_reruns_what_depends_on_it(project):
    snakemake(project, "--cores", 2)  # a dry run with other settings leaves the tables due
    assert planned_jobs(project, "--config", "sensitivity={mine: null}") == {}
    assert planned_jobs(project, "--config", "curvature={tables: [SLY]}") == DRAWING | {
        "paper_tables": 1
    }
    assert planned_jobs(project, "--config", "phase_transition={break_density: 1.8}")["fit"] == 1
    assert planned_jobs(project, "--config", "seeds={sampler: 2}")["fit"] == FITS


def test_a_change_to_a_plot_only_redraws(project):
    snakemake(project, "--cores", 2)
    with edited(project / LIBRARY / "plots/style.py", "#c6c6c6", "#c0c0c0"):
        assert planned_jobs(project) == DRAWING


def test_library_code_and_package_versions_rerun_the_fits(project, tmp_path):
    with edited(project / LIBRARY / "structure/tov.py", "LANES = 8", "LANES = 16"):
        assert planned_jobs(project)["fit"] == FITS
    (tmp_path / "emcee-9.dist-info").mkdir()
    (tmp_path / "emcee-9.dist-info/METADATA").write_text("Name: emcee\nVersion: 9\n")
    assert planned_jobs(project, PYTHONPATH=str(tmp_path))["fit"] == FITS


def test_a_fresh_clone_recomputes(project, tmp_path):
    git(project, "clone", ".", tmp_path)
    assert planned_jobs(tmp_path)["fit"] == FITS
    assert planned_jobs(tmp_path, "paper_figures/figure2.png")["fit"] == FITS


def test_a_table_from_elsewhere_never_passes_for_fresh(project):
    snakemake(project, "--cores", 2)
    (project / "results/fits/mock/1/summary.csv").write_text("key,value,mc_error,unit\n")
    jobs = planned_jobs(project)
    assert (jobs["paper_tables"], jobs["fit"]) == (1, 0)


def test_cores_and_batches_change_no_byte(project):
    snakemake(project, "--cores", 2)
    before = published(project)
    shutil.rmtree(project / "results/work")
    snakemake(project, "--cores", 1, "--config", "fits_per_job=2")
    assert published(project) == before
    assert git(project, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("mock={realisations: 3}", "mock.realisations: unknown key"),
        ("paper_fit={prior: {regularizer: -1}}", "paper_fit.prior.regularizer"),
        ("sensitivity={new: {model: {casuality: secant}}}", "sensitivity.new: model.casuality"),
        ("mock={truth: SLYY}", "mock.truth"),
    ],
)
def test_a_bad_setting_stops_the_run_and_is_named(change, words, project):
    done = snakemake(project, "--cores", 1, "--config", change, check=False)
    assert done.returncode != 0
    assert words in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_diff_passes_another_seed_and_catches_another_regularizer(project, tmp_path):
    batched = ("--cores", 2, "results/summary.csv", "--config", "fits_per_job=5")
    snakemake(project, *batched, "seeds={sampler: 7}")
    assert "seeds.sampler" in cli("diff", cwd=project).stdout
    snakemake(project, *batched, "paper_fit={prior: {regularizer: 4}}")
    assert cli("diff", "--figure", tmp_path / "both.png", cwd=project, check=False).returncode == 1
    assert (tmp_path / "both.png").stat().st_size > 50_000
