"""What people wait for, beside the last release: fresh copies of both, with empty caches."""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, duration, python, ratio

RELEASE, REPEATS = "753a3ed", 3
_FIT = "eosinfer", "fit", "examples/stars.csv", "--out", "fit", "--overwrite"


def waits(commit: str, scratch: Path) -> Iterator[tuple[str, float]]:
    folder = scratch / commit
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)

    def seconds(cache: str, *command: object) -> float:
        places = {"PYTHONPATH": f"{folder}/workflow/lib", "NUMBA_CACHE_DIR": f"{folder}.{cache}"}
        return python("-m", *command, cwd=folder, **places).seconds

    yield "The first `eosinfer curve SLY`", seconds("commands", "eosinfer", "curve", "SLY")
    yield "Then the first `eosinfer fit examples/stars.csv`", seconds("commands", *_FIT)
    again = (seconds("commands", *_FIT) for _ in range(REPEATS))
    yield "That fit again, with its plots", statistics.median(again)
    yield "`snakemake --cores 2`, cold", seconds("study", "snakemake", "--cores", 2)


def measure(unit: float) -> list[list[str]]:
    rows = [["What", "0.1.0", "Now", "Now over 0.1.0"]]
    with tempfile.TemporaryDirectory() as scratch:
        # They take turns, since the speed of a machine drifts.
        pairs = zip(waits(RELEASE, Path(scratch)), waits("HEAD", Path(scratch)), strict=True)
        for (title, before), (_, now) in pairs:
            rows.append([title, duration(before), duration(now), ratio(now / before)])
    return rows
