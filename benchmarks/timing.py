"""Clocks, and the unit that makes times comparable between machines."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba.core.registry import cpu_target

import eosinfer
from eosinfer.cores import available_cores
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.settings.fit import preset_settings

ROOT = Path(__file__).parents[1]
# A child's peak memory starts from its parent's, so a small process stands between.
_WITH_PEAK_MEMORY = (
    "import resource, subprocess, sys; "
    "code = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode; "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code)"
)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process."""


def best_of(work: Callable[[], object], repeats: int = 5) -> float:
    """Seconds, after one call that warms the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments: object, cwd: Path | None = None, **variables: str) -> Run:
    command = [sys.executable, "-c", _WITH_PEAK_MEMORY, sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{arguments} failed:\n{done.stderr[-3000:]}")
    return Run(time.perf_counter() - start, int(done.stdout) / 1024)


def processor() -> str:
    """As numba compiles for it, so that NUMBA_CPU_NAME and NUMBA_CPU_FEATURES show."""
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    vectors = "AVX-512" if "+avx512f" in features else "AVX2" if "+avx2" in features else "no AVX2"
    return f"{available_cores()} cores of {name} ({vectors})"


def lal_curve() -> float:
    """Seconds for 30 stars of SLy from LALSimulation, at a tolerance of 1e-3."""
    import lalsimulation

    eos, pressures = lalsimulation.SimNeutronStarEOSByName("SLY"), np.geomspace(2e33, 1.3e35, 30)
    star = lalsimulation.SimNeutronStarTOVODEIntegrateWithTolerance
    return best_of(lambda: [star(p, eos, 1e-3) for p in pressures], 1000)  # outlasts a busy spell


# The solver is timed and compared on the paper's prior in ln P.
PLAIN_PRIOR = preset_settings("paper").changed({"prior": {"shape": "log-uniform"}})


def prior_draws(model: eosinfer.Model, count: int) -> np.ndarray:
    random = np.random.default_rng(314)
    prior = Posterior(model, eosinfer.Observations([]), PLAIN_PRIOR)
    return prior_values(prior, count, random)


def duration(seconds: float) -> str:
    scale, unit = next(each for each in ((1, "s"), (1e-3, "ms"), (0, "µs")) if seconds >= each[0])
    return f"{seconds / (scale or 1e-6):.3g} {unit}"


def ratio(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.2g}"
