"""Batches of fits, and the digests that tell when one is stale."""

import json
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eosinfer import InputError
from helpers import DATA, ROOT, run
from study.digests import data_digests
from study.running.batches import batches, items_in
from study.running.jobs import settings
from study.running.slurm import status_command

plan = batches.__wrapped__


@given(st.lists(st.tuples(st.integers(1, 130), st.integers(1, 60)), min_size=1, max_size=4))
def test_each_fit_is_in_one_batch_and_growth_repeats_none(tmp_path_factory, runs):
    folder, most = tmp_path_factory.mktemp("fits"), 0
    for count, size in sorted(runs):
        items = tuple(map(str, range(count)))
        files = plan(folder, items, size)
        assert sorted(x for file in files for x in items_in(file.stem)) == sorted(items)
        assert sum(len(items_in(file.stem)) for file in files if not file.exists()) == count - most
        for file in files:
            file.touch()
        assert plan(folder, items, size) == files
        most = count


def test_a_batch_of_radii_has_a_name_that_a_file_can_have(tmp_path):
    radii = tuple(f"{10 + n / 128:g}" for n in range(300))
    files = plan(tmp_path, radii, 1000)
    assert tuple(x for file in files for x in items_in(file.stem)) == radii
    assert max(len(file.name) for file in files) < 200


def test_the_files_that_go_with_a_file_count(tmp_path, monkeypatch):
    shutil.copytree(DATA / "cases", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for name, other in (
        ("data/stars/gwtc1.yaml", "data/stars/gwtc1.hdf5"),
        ("data/eos/compose_hot/eos.thermo", "data/eos/compose_hot/eos.nb"),
    ):
        before = data_digests(name)
        (tmp_path / other).write_text("changed")
        assert [file for file, now in data_digests(name).items() if now != before[file]] == [other]


def test_a_job_refuses_data_that_changed_after_it_was_planned(tmp_path):
    (stars := tmp_path / "stars.csv").write_text("mass,radius\n")
    planned = settings("fits", file=str(stars))
    assert list(json.loads(planned)["data"]) == [str(stars)]
    stars.write_text("radius,mass\n")
    script, code = ROOT / "workflow/scripts/fit_observed.py", f"{ROOT}/workflow/lib:{ROOT}/workflow"
    arguments = "--output", tmp_path / "0.npz", "--settings", planned
    done = run(sys.executable, script, *arguments, check=False, PYTHONPATH=code)
    assert (done.returncode, "stars.csv has changed since" in done.stderr) == (2, True)


def test_slurm_is_asked_where_it_remembers():
    shown = "AccountingStorageType   = {}\nMinJobAge               = {} sec\n".format
    assert status_command(shown("accounting_storage/slurmdbd", 10)) == "sacct"
    assert {status_command(shown("(null)", age)) for age in (0, 300)} == {"squeue"}
    with pytest.raises(InputError, match="forgets a job 60 s"):
        status_command(shown("accounting_storage/none", 60))
