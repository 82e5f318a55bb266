"""`eosinfer diff`, on tables whose differences are known."""

import json

import numpy as np
import pytest
from scipy.stats import t

from eosinfer.diff import differences
from eosinfer.diff.snapshot import from_folder
from eosinfer.storage import Value, write_json, write_summary, write_table
from helpers import assert_one_line_error, cli, git


def write_run(folder, values, regularizer=8, numpy="2.0", verdict="reproduced"):
    write_summary(folder / "summary.csv", values)
    write_json(
        folder / "settings.json",
        {"settings": {"prior": {"regularizer": regularizer}}, "versions": {"numpy": numpy}},
    )
    write_table(folder / "claims.csv", [{"key": "P2", "verdict": verdict}])
    return folder


BEFORE = [
    Value("same", 1, 0.1),
    Value("noisy", 1, 0.1),
    Value("exact", 12),
    Value("gone", 1),
    Value("n", 22, 1, "count"),
    Value("m", 22, 1, "count"),
]
AFTER = [
    Value("same", 1, 0.1),
    Value("noisy", 1.3, 0.1),
    Value("exact", 12.12),
    Value("new", 1),
    Value("n", 23, 1, "count"),
    Value("m", 24, 1, "count"),
]


def test_every_state_and_every_format(tmp_path):
    runs = (
        write_run(tmp_path / "a", BEFORE),
        write_run(tmp_path / "b", AFTER, 4, "2.1", "inconclusive"),
    )
    done = cli("diff", *runs, "--format", "json", check=False)
    found = json.loads(done.stdout)
    assert done.returncode == 1
    within = differences.WITHIN
    assert {row["key"]: row["state"] for row in found["values"]} == {
        "same": "identical",
        "noisy": within,
        "exact": "changed",
        "gone": "removed",
        "new": "added",
        "n": within,
        "m": "changed",
    }
    assert found["settings"] == [{"key": "prior.regularizer", "before": 8, "after": 4}]
    for flags in ([], ["--markdown"]):
        text = cli("diff", *runs, *flags, check=False).stdout
        assert (
            text.index("prior.regularizer")
            < text.index("numpy")
            < text.index("inconclusive")
            < text.index("exact")
        )
        assert ("|---" in text) == bool(flags)


def test_commits_and_the_working_tree(tmp_path):
    git(tmp_path, "init")
    for value in (1, 5):
        write_summary(tmp_path / "results/deep/er/summary.csv", [Value("x", value, 0.1)])
        git(tmp_path, "add", "--all")
        git(tmp_path, "commit", "--message", "results")
    write_summary(tmp_path / "results/deep/er/summary.csv", [Value("x", 1.1, 0.1)])
    calls = ([], ["HEAD~1"], ["HEAD~1", "HEAD"], ["HEAD", "HEAD"])
    assert [cli("diff", *call, cwd=tmp_path, check=False).returncode for call in calls] == [
        1,
        0,
        1,
        0,
    ]
    assert "deep/er/x" in cli("diff", cwd=tmp_path / "results/deep", check=False).stdout
    assert_one_line_error(cli("diff", "nowhere", cwd=tmp_path, check=False), "nowhere")
    (tmp_path / "results/deep/er/summary.csv").write_text("key,value,mc_error,unit\nx,<<<<,1,\n")
    assert_one_line_error(cli("diff", cwd=tmp_path, check=False), "deep/er/summary.csv, line 2")


def test_the_threshold_is_bonferronis():
    assert differences.threshold_for(3000) == pytest.approx(t(15).isf(0.01 / 6000), rel=0.03)


def test_noise_alone_passes_however_long_the_table(tmp_path):
    random = np.random.default_rng(0)
    runs = [
        from_folder(
            write_run(
                tmp_path / str(n),
                [Value(f"v{k}", x, 1) for k, x in enumerate(random.normal(size=3000))],
            ),
            "",
        )
        for n in range(11)
    ]
    assert (
        sum(bool(differences.compare_runs(runs[0], run).having("changed")) for run in runs[1:]) == 0
    )
