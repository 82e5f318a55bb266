"""The docs' examples run, and their numbers are those of the committed tables."""

import re
import shutil
import sys

import pandas as pd
import pytest

from helpers import ROOT, run

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(page, languages):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```({languages})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_tutorial(tmp_path):
    define = 'set -e; eosinfer() { python -m eosinfer "$@"; }\n'
    for language, code in blocks("docs/tutorial.md", "sh|python"):
        run(
            *(["sh", "-c", define + code] if language == "sh" else [sys.executable, "-c", code]),
            cwd=tmp_path,
        )
    assert all(
        (tmp_path / name).exists()
        for name in ("first/mass_radius.png", "both/comparison.png", "pressure.pdf")
    )


@pytest.mark.parametrize("page", ["README.md", "docs/models.md"])
def test_the_python_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    ((_, code),) = blocks(page, "python")
    exec(code, names := {})
    assert code.count("\n") < 30
    assert 11 < names["fit"].samples["radius_1.4"].median() < 12.5


def test_the_readme_has_the_committed_verdicts():
    page = (ROOT / "results/claims.md").read_text(encoding="utf-8")
    shown = [
        line for line in README.splitlines() if re.search(r"(reproduced|inconclusive) \|$", line)
    ]
    assert len(shown) >= 5
    assert set(shown) <= set(page.splitlines())
    counts = pd.read_csv(ROOT / "results/claims.csv").verdict.value_counts()
    tally = ", ".join(
        f"{counts[name]} {name}" for name in ("reproduced", "not reproduced", "inconclusive")
    )
    assert f"Of {counts.sum()} claims: {tally}." in README


def test_the_committed_calibration_says_what_the_docs_do():
    verdicts = pd.read_csv(ROOT / "results/calibration/tests.csv", index_col="case").verdict
    assert set(verdicts.index[verdicts == "fails"]) == {"understated-errors", "dropped-jacobian"}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
