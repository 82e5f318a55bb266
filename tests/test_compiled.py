"""A compiled cache never outlives its source, and processors do not share one."""

import shutil
import sys

import numpy as np
import pytest

from eosinfer import compiled
from eosinfer.inference import radius_prior
from helpers import ROOT, run

ROWS = "import eosinfer; print(eosinfer.load_eos('SLY').rows().counts[0])"


def test_a_copy_shares_the_cache_until_a_callee_in_another_file_changes(tmp_path):
    shutil.copytree(ROOT / "workflow/lib", tmp_path / "lib")
    places = {"PYTHONPATH": str(tmp_path / "lib"), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    before = int(run(sys.executable, "-c", ROWS, **places).stdout)
    assert list((tmp_path / "cache").rglob("chain.append_polytropes*.nbc"))
    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.nbc")}
    run(sys.executable, "-c", ROWS, NUMBA_CACHE_DIR=places["NUMBA_CACHE_DIR"])  # of the original
    assert written == {x: x.stat().st_mtime_ns for x in (tmp_path / "cache").rglob("*.nbc")}
    callee = tmp_path / "lib/eosinfer/eos/rows.py"
    callee.write_text(callee.read_text().replace("0.17, 0.45, 0.1", "0.17, 0.2, 0.1"))
    assert int(run(sys.executable, "-c", ROWS, **places).stdout) > before


def test_a_prior_is_found_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "cache_folder", lambda: tmp_path)
    calls = []

    def find():
        calls.append(len(calls))
        return radius_prior.RadiusWeight(10.0, 16.0, np.arange(3.0))

    for damage in (False, True, False, False):
        monkeypatch.setattr(radius_prior, "_KNOWN", {})  # as in a new process
        assert radius_prior.remembered(b"one", find, on_disk=True).logs.tolist() == [0, 1, 2]
        for file in tmp_path.rglob("*.npz") if damage else ():
            file.write_bytes(file.read_bytes()[:100])
    radius_prior.remembered(b"another", find, on_disk=True)
    assert len(calls) == 3


@pytest.mark.slow
def test_the_two_halves_hold_every_kernel_of_a_default_fit():
    """A kernel gains a signature when it is first used, whether it is compiled or loaded."""
    code = """
import gc, sys, eosinfer
from numba.core.registry import CPUDispatcher
from eosinfer.inference.warming import compile_half

def used():
    kernels = (x for x in gc.get_objects() if type(x) is CPUDispatcher)
    return {(x.__name__, types) for x in kernels for types in x.signatures}

compile_half("solver"), compile_half("rest")
before = used()
eosinfer.fit(sys.argv[1], settings={"sampler": {"autocorrelation_times": 10}})
print(len(before) > 5, used() - before)
"""
    done = run(sys.executable, "-c", code, ROOT / "examples/stars.csv")
    assert done.stdout.strip() == "True set()"


def test_another_processor_has_another_cache(monkeypatch):
    class Features:
        def flatten(self):
            return "+sse2"

    own = compiled.cache_folder()
    monkeypatch.setattr(compiled.llvmlite.binding, "get_host_cpu_features", Features)
    assert compiled.cache_folder.__wrapped__() != own


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path):
    def rows(cache):
        return run(sys.executable, "-c", ROWS, NUMBA_CACHE_DIR=str(cache)).stdout

    expected = rows(tmp_path)
    (code,), (index,) = tmp_path.rglob("chain.*.nbc"), tmp_path.rglob("chain.*.nbi")
    whole = code.read_bytes()
    code.write_bytes(damaged := whole[:2000] + bytes(500) + whole[2500:])
    assert (rows(tmp_path), code.read_bytes() != damaged) == (expected, True)
    index.write_bytes(index.read_bytes()[:40])
    code.unlink()
    code.mkdir()  # not even root can write a file there
    assert rows(tmp_path) == expected
    assert rows(index / "under a file") == expected
