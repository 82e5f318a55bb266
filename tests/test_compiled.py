"""A compiled cache never outlives its source, and processors do not share one."""

import shutil
import sys

from eosinfer import compiled
from helpers import ROOT, run

ROWS = "import eosinfer; print(eosinfer.load_eos('SLY').rows().counts[0])"


def test_a_change_in_a_callee_in_another_file_recompiles(tmp_path):
    shutil.copytree(ROOT / "workflow/lib", tmp_path / "lib")
    places = {"PYTHONPATH": str(tmp_path / "lib"), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    before = int(run(sys.executable, "-c", ROWS, **places).stdout)
    assert list((tmp_path / "cache").rglob("chain.append_polytropes*.nbc"))
    callee = tmp_path / "lib/eosinfer/eos/rows.py"
    callee.write_text(callee.read_text().replace("0.17, 0.45, 0.1", "0.17, 0.2, 0.1"))
    assert int(run(sys.executable, "-c", ROWS, **places).stdout) > before


def test_another_processor_has_another_cache(monkeypatch):
    class Features:
        def flatten(self):
            return "+sse2"

    own = compiled.cache_folder()
    monkeypatch.setattr(compiled.llvmlite.binding, "get_host_cpu_features", Features)
    assert compiled.cache_folder.__wrapped__() != own
