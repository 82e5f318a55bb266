"""The targets beyond the paper, on a small configuration, and the report."""

import base64
import re
import shutil

import pandas as pd
import pytest

from helpers import DATA, ROOT, cli

pytestmark = pytest.mark.slow
SHOWN = ("figure4", "figure8", "claims", "summary")  # of the paper, for the report
TARGETS = (
    "sensitivity",
    "calibration",
    "robustness",
    "radius_bias",
    "forecast",
    "observed",
    "merger_forecast",
    "models",
    "reproductions",
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An empty folder with a config.yaml of its own, as `eosinfer study` is used."""
    folder = tmp_path_factory.mktemp("targets")
    config = (ROOT / "tests/small.yaml").read_text().replace("observed: {today: null}", "")
    config = config.replace("radii: [10, 12],", "radii: [12], shown_radii: [12, 12],")
    own = "fits_per_job: 20\nobserved:\n  today: null\n"
    own += "  odd: {file: odd.yaml, fit: {model: {name: spectral}}}\n"
    (folder / "odd.yaml").write_text(
        f"- {{type: merger, file: {DATA}/cases/stars/gwtc1.hdf5}}\n"
        "- {name: huge, mass: 1.4, radius: 20, mass_error: 0.1, radius_error: 1}\n"
        "- {type: table, file: stars.csv}"
    )
    (folder / "config.yaml").write_text(config + own)
    (folder / "stars.csv").write_text("mass,radius,mass_error,radius_error\n1.4,12,0.1,0.5\n")
    (folder / "printed").write_text(cli("study", "--cores", 2, *SHOWN, *TARGETS, cwd=folder).stderr)
    return folder


@pytest.mark.parametrize("target", TARGETS)
def test_each_target_has_a_summary_and_figures(target, folder):
    summary = pd.read_csv(folder / "results" / target / "summary.csv")
    assert list(summary) == ["key", "value", "mc_error", "unit"]
    assert (summary.mc_error > 0).sum() > 5
    assert list((folder / "results" / target).rglob("*.png"))


def test_a_variant_needs_only_the_config(folder):
    claims = pd.read_csv(folder / "results/sensitivity/claims.csv")
    assert list(claims.variant.unique()) == ["default", "mine"]
    shares = claims[claims.key == "P2_within_15"].uncertainty
    assert list(shares) == ["share of 6 realizations", "share of 3 realizations"]
    for page in (folder / "results").rglob("claims.*"):
        assert not re.search("inf to|to −?inf|nan", page.read_text("utf-8"))


def test_the_published_radius_lies_beside_ours(folder):
    table = pd.read_csv(folder / "results/reproductions/reproductions.csv", index_col="quantity")
    row = table.loc["radius_1.4"]
    assert row.published_median == 12.28
    assert row.published_low < row["median"] < row.published_high


def test_the_coverage_table(folder):
    coverage = pd.read_csv(folder / "results/calibration/coverage.csv")
    assert list(coverage) == ["likelihood", "quantity", "level", "coverage", "injections"]
    assert (len(coverage), set(coverage.injections)) == (14, {6})


def test_the_report_holds_figures_claims_and_convergence(folder):
    cli("study", *SHOWN, "--report", "report.html", cwd=folder)
    page = (folder / "report.html").read_text()
    assert all(words in page for words in ("P2 is within 15%", "paper/mock/2", "Red diamonds"))
    assert (
        base64.b64encode((folder / "paper_figures/figure8.png").read_bytes())[:3000].decode()
        in page
    )


def test_a_change_to_the_data_refits_only_them(folder, tmp_path):
    folder = shutil.copytree(folder, tmp_path / "copy")
    shutil.copytree(folder / "results/observed", folder / "before")
    (folder / "stars.csv").write_text("mass,radius,mass_error,radius_error\n1.4,13,0.1,0.5\n")
    done = cli("study", "--dry-run", *SHOWN, *TARGETS, cwd=folder)
    assert (done.stdout + done.stderr).count("\nrule fit_") == 1
    cli("study", "--cores", 2, "observed", cwd=folder)
    shown = cli("diff", folder / "before", folder / "results/observed", check=False).stdout
    assert re.search(r"Changed data files\s.*\sstars\.csv ", shown, re.DOTALL)


def test_a_fits_warning_is_printed(folder):
    assert re.search("warning: observed/odd/0: .*huge", (folder / "printed").read_text())


def test_only_models_needs_its_data_set(folder):
    done = cli(
        "study", "-n", "models", "--config", "observed={nicer: null}", cwd=folder, check=False
    )
    assert done.returncode != 0
    assert "models.data_set: 'nicer' is not under `observed`" in done.stderr
    assert "Traceback" not in done.stderr
