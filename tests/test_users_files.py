"""No command overwrites or deletes a file that it did not write."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

import eosinfer
from eosinfer.outputs import OutputFolder
from eosinfer.plots.kinds import PLOT_FILES
from helpers import DATA, assert_one_line_error, cli, run


@pytest.fixture(scope="module")
def fit():
    return eosinfer.load_fit(DATA / "format_1")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_input_is_never_an_output(tmp_path):
    shutil.copy(DATA / "mock_stars.csv", tmp_path / "samples.csv")
    before = contents(tmp_path)
    done = cli("fit", "samples.csv", "--out", ".", "--overwrite", cwd=tmp_path, check=False)
    assert_one_line_error(done, "samples.csv: is an input")
    with pytest.raises(eosinfer.InputError, match="is an input"):
        eosinfer.fit(tmp_path / "samples.csv", preset="paper").save(tmp_path, overwrite=True)
    assert contents(tmp_path) == before


def test_our_own_table_is_kept_once_it_is_an_input(fit, tmp_path):
    fit.save(tmp_path / "a", plots=False)
    (tmp_path / "s.yaml").write_text("model: {crust: a/most_likely_eos.dat}")
    flags = "--out", "a", "--overwrite", "--settings", "s.yaml"
    done = cli("fit", DATA / "mock_stars.csv", *flags, cwd=tmp_path, check=False)
    assert_one_line_error(done, "most_likely_eos.dat: is an input")


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", ["corner.png", "summary.csv", "fit.npz"])
def test_a_users_file_stops_a_save(name, overwrite, fit, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(eosinfer.InputError, match=f"{name}: was not written by eosinfer"):
        fit.save(tmp_path, overwrite=overwrite)
    assert contents(tmp_path) == {name: b"mine"}


def test_overwriting_removes_only_our_unchanged_plots(fit, tmp_path):
    fit.save(tmp_path)
    (tmp_path / "corner.png").write_text("retouched")
    with pytest.raises(eosinfer.InputError, match=r"corner\.png: has changed"):
        fit.save(tmp_path, overwrite=True)
    fit.save(tmp_path, overwrite=True, plots=False)
    assert {name: x for name, x in contents(tmp_path).items() if name in PLOT_FILES} == {
        "corner.png": b"retouched"
    }


def test_a_fit_without_a_manifest_can_be_overwritten(fit, tmp_path):
    fit.save(tmp_path, plots=False)
    for later in (".eosinfer.json", "fit.html"):  # 0.1.0 wrote neither
        (tmp_path / later).unlink()
    (tmp_path / "corner.png").write_text("mine")
    with pytest.raises(eosinfer.InputError, match="already holds a fit"):
        fit.save(tmp_path, plots=False)
    fit.save(tmp_path, overwrite=True, plots=False)
    assert (tmp_path / "corner.png").read_text() == "mine"


def test_compare_replaces_only_its_own_files(fit, tmp_path):
    fit.save(tmp_path / "a", plots=False)
    for _ in range(2):
        cli("compare", "a", "--out", "a", cwd=tmp_path)
    (tmp_path / "comparison.csv").write_text("mine")
    done = cli("compare", "a", "--out", ".", cwd=tmp_path, check=False)
    assert_one_line_error(done, "comparison.csv: was not written")
    assert not (tmp_path / "comparison.png").exists()


@pytest.mark.parametrize("earlier", [False, True])
def test_of_two_runs_at_once_the_slower_is_refused(earlier, tmp_path):
    if earlier:
        OutputFolder(tmp_path, "fit").publish({"t": "earlier"})
    slow, quick = OutputFolder(tmp_path, "fit"), OutputFolder(tmp_path, "fit")
    quick.publish({"t": "quick"})
    with pytest.raises(eosinfer.InputError, match="another run"):
        slow.publish({"t": "slow"})
    assert (tmp_path / "t").read_text() == "quick"


def test_what_a_killed_run_left_is_cleared_in_time(tmp_path):
    (scratch := tmp_path / ".eosinfer.partial").mkdir()
    with pytest.raises(eosinfer.InputError, match="another run"):
        OutputFolder(tmp_path, "fit").publish({"t": "new"})
    os.utime(scratch, (0, 0))
    OutputFolder(tmp_path, "fit").publish({"t": "new"})
    assert set(contents(tmp_path)) == {"t", ".eosinfer.json"}


def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch):
    def fail(path, text):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fail)
    with pytest.raises(OSError, match="No space"):
        OutputFolder(tmp_path / "new", "fit").publish({"t": "half"})
    assert not contents(tmp_path)


TERMINATED = """
import os, pathlib, sys, eosinfer, eosinfer.api.saving
owner, name = {place}
inner = getattr(owner, name)
setattr(owner, name, lambda *arguments: (os.kill(os.getpid(), 15), inner(*arguments))[1])
eosinfer.load_fit(sys.argv[1]).save("out", plots=False)
"""


@pytest.mark.parametrize(
    ("place", "count"),
    [("eosinfer.api.saving, 'fit_files'", 0), ("pathlib.Path, 'write_bytes'", 8)],
)
def test_a_terminated_save_leaves_all_or_nothing(place, count, tmp_path):
    script = TERMINATED.format(place=place)
    done = run(sys.executable, "-c", script, DATA / "format_1", cwd=tmp_path, check=False)
    assert (done.returncode, len(list(tmp_path.rglob("*")))) == (-signal.SIGTERM, count)
