"""The real workflow on a small configuration: what it writes, and when it runs again."""

import contextlib
import shutil

import pandas as pd
import pytest

from helpers import cli, copy_of_project, git, planned_fits, planned_jobs, published, snakemake

FITS = 11
DRAWING = dict.fromkeys([*(f"figure{n}" for n in range(1, 9)), "error_cdfs", "all"], 1)
LIBRARY = "workflow/lib/eosinfer"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("a study"))
    done = snakemake(folder, "--cores", 2)
    (folder.parent / "printed").write_text(done.stdout + done.stderr)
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
    assert pd.read_csv(project / "results/convergence.csv").effective_samples.min() >= 800


def test_it_prints_progress_the_tally_and_where_to_look(project):
    lines = (project.parent / "printed").read_text().splitlines()
    assert sum(line.endswith(") done") for line in lines) > FITS
    assert any(line.startswith("Of 27 claims: ") for line in lines)
    assert "Figures are in paper_figures/" in lines
    assert len(lines) < 100


def test_diff_draws_a_commit_beside_the_folder(project, tmp_path):
    cli("diff", "--figure", tmp_path / "both.png", cwd=project)
    assert (tmp_path / "both.png").stat().st_size > 50_000


def test_a_second_run_computes_nothing(project):
    assert planned_jobs(project) == {"all": 1}


def test_more_realizations_run_only_the_new_fits(project):
    assert planned_fits(project, "--config", "mock={realizations: 11}") == 8
    assert planned_fits(project, "--config", "mock={realizations: 65}") == 62


def test_a_setting_reruns_what_depends_on_it(project):
    for unused in ("sensitivity={mine: null}", "observed={nicer: null}"):
        assert planned_jobs(project, "--config", unused) == {"all": 1}
    jobs = planned_jobs(project, "--config", "curvature={tables: [SLY]}")
    assert set(jobs) == {"curvatures", "figure1", "claims", "summary", "all"}
    assert planned_fits(project, "--config", "phase_transition={break_density: 1.8}") == 1
    assert planned_fits(project, "--config", "seeds={sampler: 2}") == FITS


def test_a_change_to_a_plot_or_a_claim_refits_nothing(project):
    with edited(project / LIBRARY / "plots/style.py", "#c6c6c6", "#c0c0c0"):
        assert planned_jobs(project) == DRAWING
    with edited(project / "workflow/study/tables/claims.py", "at_most(0.2)", "at_most(0.3)"):
        jobs = planned_jobs(project)
    assert (jobs["claims"], jobs["fit_mock"]) == (1, 0)


def test_code_and_package_versions_rerun_the_fits(project, tmp_path):
    with edited(project / LIBRARY / "structure/tov.py", "LANES = 8", "LANES = 16"):
        assert planned_fits(project) == FITS
    (project / LIBRARY / "eos/new").mkdir()
    (project / LIBRARY / "eos/new/band.txt").write_text("1 2")
    assert planned_fits(project) == FITS
    shutil.rmtree(project / LIBRARY / "eos/new")
    (tmp_path / "emcee-9.dist-info").mkdir()
    (tmp_path / "emcee-9.dist-info/METADATA").write_text("Name: emcee\nVersion: 9\n")
    assert planned_fits(project, PYTHONPATH=str(tmp_path)) == FITS


def test_a_fresh_clone_recomputes_and_a_dry_run_writes_nothing(project, tmp_path):
    git(project, "clone", ".", tmp_path)
    assert planned_fits(tmp_path) == FITS
    jobs = planned_jobs(tmp_path, "figure5")
    assert jobs == {"compile_kernels": 2, "fit_phase_transition": 1, "figure5": 1}
    untracked = git(tmp_path, "ls-files", "--others").splitlines()
    assert [name for name in untracked if "__pycache__" not in name and name[0] != "."] == []


def test_fits_do_not_count_without_the_record_of_their_settings(project, tmp_path):
    shutil.copytree(project, tmp_path / "copy")
    assert planned_fits(tmp_path / "copy") == 0
    shutil.rmtree(tmp_path / "copy/.snakemake")
    assert planned_fits(tmp_path / "copy") == FITS


def test_what_was_edited_or_deleted_comes_back(project):
    before = published(project)
    (project / "paper_figures/figure5.png").unlink()
    snakemake(project, "figure5", "--cores", 1)
    assert published(project) == before
    (project / "results/fits/mock/1/summary.csv").write_text("key,value,mc_error,unit\n")
    snakemake(project, "--cores", 2)
    assert published(project) == before


def test_only_our_own_files_are_replaced_or_deleted(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "copy")
    (notes := folder / "results/fits/notes.txt").write_text("mine")
    snakemake(folder, "summary", "--cores", 2, "--config", "mock={realizations: 2}")
    assert sorted(path.name for path in (folder / "results/fits/mock").iterdir()) == ["0", "1"]
    (folder / "results/fits/mock/2").mkdir()
    (table := folder / "results/fits/mock/2/summary.csv").write_text("mine")
    done = snakemake(folder, "summary", "--cores", 2, check=False)
    assert done.returncode != 0
    assert "mock/2/summary.csv: was not written by eosinfer study" in done.stderr
    assert [notes.read_text(), table.read_text()] == ["mine", "mine"]


def test_results_of_the_first_release_are_replaced(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "copy")
    for manifest in folder.glob("*/.eosinfer.json"):
        manifest.unlink()
    (folder / "paper_figures/figure1.png").write_text("older")
    snakemake(folder, "--cores", 1)
    assert published(folder) == published(project)


def test_cores_and_batches_change_no_byte(project, tmp_path):
    before, project = published(project), shutil.copytree(project, tmp_path / "copy")
    shutil.rmtree(project / "build")
    snakemake(project, "summary", "figure4", "figure7", "--cores", 1, "--config", "fits_per_job=5")
    assert published(project) == before
    assert git(project, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("mock={realisations: 3}", "mock.realisations: unknown key"),
        ("paper_fit={prior: {regularizer: -1}}", "paper_fit.prior.regularizer"),
        ("sensitivity={new: {model: {casuality: secant}}}", "sensitivity.new: model.casuality"),
        ("paper_fit={likelihood: {kind: marginal, population: fitted}}", "paper_fit: the paper's"),
        ("mock={truth: SLYY}", "mock.truth"),
    ],
)
def test_a_bad_setting_stops_the_run_and_is_named(change, words, project):
    done = snakemake(project, "--cores", 1, "--config", change, check=False)
    assert done.returncode != 0
    assert words in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
