"""The profiles on a real SLURM, and faults in mid-run. Run within tools/local_slurm.py."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from helpers import (
    cli,
    copy_of_project,
    git,
    planned_jobs,
    published,
    run,
    snakemake,
    snakemake_command,
)

pytestmark = pytest.mark.slow
needs_slurm = pytest.mark.skipif(
    not os.environ.get("EOSINFER_LOCAL_SLURM"), reason="needs tools/local_slurm.py"
)
BATCHED = ("--config", "fits_per_job=3", "sweep={radii: [12], shown_radii: [12, 12]}")
TARGET = "summary"  # every fit and table; the figures are drawn locally anyway
JOBS = 6


@pytest.fixture(scope="module")
def local_run(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("a cluster"))
    snakemake(folder, TARGET, "--cores", 2, *BATCHED)
    reference = tmp_path_factory.mktemp("local") / "results"
    shutil.copytree(folder / "results", reference)
    return folder, reference, published(folder)


@pytest.fixture
def project(local_run):
    """The same checkout, whose kernels are compiled, without its results."""
    for name in ("results", "paper_figures", "build", ".snakemake"):
        shutil.rmtree(local_run[0] / name, ignore_errors=True)
    return local_run[0]


def test_diff_passes_another_seed_and_catches_another_regularizer(local_run, tmp_path):
    """Here, since it needs no more of the study than these tests do."""
    project = shutil.copytree(local_run[1], tmp_path / "results").parent
    copy_of_project(project)
    for command in (["init"], ["add", "--all"], ["commit", "--message", "results"]):
        git(project, *command)
    snakemake(project, TARGET, "--cores", 2, *BATCHED, "seeds={sampler: 7}")
    assert "seeds.sampler" in cli("diff", cwd=project).stdout
    snakemake(project, TARGET, "--cores", 2, *BATCHED, "paper_fit={prior: {regularizer: 4}}")
    assert cli("diff", cwd=project, check=False).returncode == 1


def start(folder, *arguments, target=TARGET):
    log = (folder / "run.log").open("w")
    command = [*map(str, snakemake_command(target, *arguments, *BATCHED))]
    return subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, start_new_session=True)


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def finished_fits(folder):
    return list(folder.glob("build/*/fits/**/*.npz"))


def fit_in_progress(folder):
    """Whether the job with three fits has begun, and has not reached its last."""
    logs = folder.glob("build/*/logs/paper/mock/*.log")
    return any(log.read_text().count("fitting") in (1, 2) for log in logs)


def assert_finishes_only_what_is_missing(folder, local_run):
    done = {path: path.stat().st_mtime_ns for path in finished_fits(folder)}
    assert len(done) < JOBS
    planned = sum(
        n for rule, n in planned_jobs(folder, TARGET, *BATCHED).items() if rule[:4] == "fit_"
    )
    assert planned <= JOBS - len(done) + 1  # one may be unrecorded
    snakemake(folder, TARGET, "--cores", 2, *BATCHED)
    assert published(folder) == local_run[2]


def assert_the_mock_fits_finish(folder, local_run, *arguments):
    snakemake(folder, "mock_errors", *arguments, *BATCHED)
    assert published(folder)["results/figure6.csv"] == local_run[2]["results/figure6.csv"]


@needs_slurm
@pytest.mark.parametrize(("profile", "prefix"), [("slurm", "slurm_"), ("cluster-generic", "")])
def test_a_killed_cluster_job_is_retried_with_more_and_the_results_are_the_local_ones(
    profile, prefix, project, local_run
):
    resources = ("--default-resources", f"{prefix}account=lab", f"{prefix}partition=main")
    process = start(
        project,
        "--profile",
        f"workflow/profiles/{profile}",
        *resources,
        "--seconds-between-status-checks",
        1,
    )
    wait_for(lambda: fit_in_progress(project) or process.poll() is not None)
    run("scancel", "--state=RUNNING", "--me")
    assert process.wait(400) == 0, (project / "run.log").read_text()[-5000:]
    log = (project / "run.log").read_text()
    assert re.search(r"Error in rule fit_\w+:.*?log: build/\w+/logs/paper/\S+\.log", log, re.DOTALL)
    assert "2000M" in run("squeue", "--states=all", "--format=%m").stdout
    assert run("squeue", "--states=all", "--noheader").stdout.count("\n") > JOBS
    counts = cli("diff", local_run[1], project / "results").stdout
    assert re.search(r"within Monte Carlo error +0\nchanged +0\nadded +0\nremoved +0", counts)
    assert published(project) == local_run[2]


def test_a_run_that_is_killed_in_mid_fit(project, local_run):
    process = start(project, "--cores", 1)
    wait_for(lambda: fit_in_progress(project))
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert not (project / "results/summary.csv").exists()
    snakemake(project, "--unlock")
    assert_finishes_only_what_is_missing(project, local_run)


def test_a_fit_that_is_killed_names_its_log(project, local_run):
    import psutil

    process = start(project, "--cores", 1, target="mock_errors")
    wait_for(lambda: fit_in_progress(project))
    for child in psutil.Process(process.pid).children(recursive=True):
        child.kill()
    assert process.wait(60) != 0
    assert re.search(r"log: build/\w+/logs/paper/mock/\S+\.log", (project / "run.log").read_text())
    assert_the_mock_fits_finish(project, local_run, "--cores", 2)


@needs_slurm  # for its private mounts
def test_a_disk_that_fills_while_a_result_is_written(project, local_run):
    snakemake(project, "--cores", 2, "--until", "compile_kernels")
    (disk := next((project / "build").iterdir()) / "fits").mkdir()
    run("mount", "-t", "tmpfs", "-o", "size=100k", "small", disk)
    try:
        done = snakemake(project, "mock_errors", "--cores", 1, *BATCHED, check=False)
        assert done.returncode != 0
        assert re.search(r"log: build/\w+/logs/paper/\S+\.log", done.stderr)
        assert re.search(r"error: build/\w+/fits/\S+: No space left on device", done.stderr)
        assert not list(disk.rglob("*.partial"))
        run("mount", "-o", "remount,size=100m", disk)
        assert_the_mock_fits_finish(project, local_run, "--cores", 2)
    finally:
        run("umount", disk)


@needs_slurm
def test_a_cluster_that_forgets_its_jobs_at_once(project, local_run):
    settings = Path("/etc/slurm/slurm.conf")  # a private mount of tools/local_slurm.py
    usual = settings.read_text()
    settings.write_text(usual.replace("MinJobAge=3600", "MinJobAge=2"))
    try:
        run("scontrol", "reconfigure")
        done = snakemake(project, "--profile", "workflow/profiles/slurm", check=False)
        assert (done.returncode, "use --profile cluster-generic" in done.stderr) == (1, True)
        generic = "--profile", "workflow/profiles/cluster-generic"
        assert_the_mock_fits_finish(project, local_run, *generic)
    finally:
        settings.write_text(usual)
        run("scontrol", "reconfigure")
