import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import yaml

import eosinfer
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.observations.candidates import Candidates
from eosinfer.settings.base import merged
from eosinfer.settings.fit import LikelihoodSettings
from forking import run_module
from study.running.batches import items_in
from study.running.publishing import PUBLISHED

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
SLY_LIKE = [6.4, 25.2, 84.2, 265.0, 851.0]
TWINS = [12.0, 60.0, 150.0, 300.0, 2.2, 0.9, 1.0]  # of Transition
# The defaults of 0.1.0, as the changelog gives them. Reference values were made with these, and
# their fits are quick.
NARROW = yaml.safe_load(
    re.search(r"```yaml\n(.*?)```", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.S)[1]
)


SHORT = {"autocorrelation_times": 10, "effective_samples": 600, "optimiser_starts": 2}


def narrow(**changes):
    return merged(NARROW, changes)


def posterior_of(model, observations=(), **settings):
    parts = getattr(observations, "parts", observations)
    return Posterior(
        model, eosinfer.Observations(parts), eosinfer.FitSettings.parse(narrow(**settings))
    )


def prior_draws(model, count, seed=0, **prior):
    random = np.random.default_rng(seed)
    return prior_values(posterior_of(model, prior=prior), count, random)


def wide_draws(model, count, seed=0):
    """From the default prior."""
    return prior_draws(model, count, seed, **eosinfer.FitSettings().prior.plain())


def independent(values, walkers=64):
    """Of a fit's samples, those that lie over two autocorrelation times apart."""
    values = np.asarray(values)
    return values.reshape(-1, walkers, *values.shape[1:])[::4].reshape(-1, *values.shape[1:])


def likelihood_of(observation, model, parameters, population=None, **settings):
    """The normalised likelihood of one EoS, with the population's p(M)."""
    rows = model.rows(model.as_batch(parameters))
    stars = Candidates(rows, LikelihoodSettings(**settings), population=population)
    logs = eosinfer.Observations([observation]).log_likelihoods(stars)
    return np.exp(logs.sum() + observation.log_peaks().sum())


def run(*command, cwd=None, check=True, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow/lib"), "PATH": path} | variables
    words = [*map(str, command)]
    if words[:2] == [sys.executable, "-m"] and not variables:
        done = run_module(words[2:], cwd, environment)
    else:
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert not check or done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done


def cli(*arguments, **options):
    return run(sys.executable, "-m", "eosinfer", *arguments, **options)


def assert_one_line_error(done, *words):
    assert done.returncode == 2
    assert done.stderr.startswith("error: ")
    assert done.stderr.count("\n") == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def copy_of_project(folder):
    """A checkout without results, with the small configuration beside it."""
    for name in ("workflow", "envs", "examples", "profiles"):
        shutil.copytree(ROOT / name, folder / name)  # with its bytecode, which takes seconds
    for name in ("Snakefile", "config.yaml", ".gitignore", "tests/small.yaml"):
        shutil.copy(ROOT / name, folder)
    return folder


def snakemake_command(*arguments):
    return [sys.executable, "-m", "snakemake", *arguments, "--configfile", "small.yaml"]


def snakemake(folder, *arguments, **options):
    return run(*snakemake_command(*arguments), cwd=folder, **options)


def planned_jobs(folder, *arguments, **options):
    """How many jobs of each rule a run would start."""
    done = snakemake(folder, "--dry-run", *arguments, **options)
    return Counter(re.findall(r"^(?:local)?rule (\w+):", done.stdout + done.stderr, re.MULTILINE))


def planned_fits(folder, *arguments, **options):
    """How many fits those jobs hold."""
    done = snakemake(folder, "--dry-run", *arguments, **options)
    batches = re.findall(r"output: build/\w+/fits/\S+/(\S+)\.npz", done.stdout + done.stderr)
    return sum(len(items_in(batch)) for batch in batches)


def published(folder):
    """The content of each table and figure."""
    files = (path for name in PUBLISHED for path in (folder / name).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def git(folder, *arguments):
    return run(
        "git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments, cwd=folder
    ).stdout
