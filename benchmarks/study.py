"""The workflow, in a fresh clone of HEAD with an empty compiled cache, on two cores."""

import contextlib
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import ROOT, duration, python, ratio

TARGETS = ("observed", "models")  # the others take longer
HEADER = ["Run", "Time", "LAL curves", "Largest process"]


@contextlib.contextmanager
def clone(unit: float) -> Iterator[tuple[Path, Callable[..., list[str]]]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)

        def row(title: str, *arguments: str) -> list[str]:
            command = ("-m", "snakemake", "--cores", 2, *arguments)
            run = python(*command, cwd=folder, NUMBA_CACHE_DIR=f"{scratch}/cache")
            print(title, run, flush=True)
            return [
                title,
                duration(run.seconds),
                ratio(run.seconds / unit),
                f"{run.megabytes:.0f} MB",
            ]

        yield folder, row


def measure_targets(unit: float) -> list[list[str]]:
    with clone(unit) as (_, row):
        rows = [HEADER, row("`all`, cold"), row("`all` again, with nothing to do")]
        rows += [row(f"`{target}`", target) for target in TARGETS]
    return rows


def measure_scale(unit: float) -> list[list[str]]:
    with clone(unit) as (folder, row):
        rows = [HEADER]
        row("compiling", "--until", "compile_kernels")
        for count in (32, 320):
            shutil.rmtree(next(folder.glob("build/*")) / "fits", ignore_errors=True)
            config = ("--config", "fits_per_job=16", f"mock={{realizations: {count}}}")
            rows.append(row(f"`all`, {count} realizations, 16 fits per job", *config))
        for size in ("auto", 1):
            config = ("--config", f"fits_per_job={size}", "mock={realizations: 10000}")
            rows.append(
                row(f"Dry run, 10,000 realizations, `fits_per_job: {size}`", "--dry-run", *config)
            )
    return rows
