"""The docs' examples run, and their numbers are those of the committed tables."""

import doctest
import inspect
import re
import shutil
import sys

import pandas as pd
import pytest

import eosinfer
from helpers import ROOT, copy_of_project, run, snakemake

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(page, languages):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```({languages})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    define = 'set -e; eosinfer() { python -m eosinfer "$@"; }\n'
    for _, code in blocks("docs/tutorial.md", "sh"):
        run("sh", "-c", define + code, cwd=tmp_path, OMP_NUM_THREADS="2")
    code = "".join(code for _, code in blocks("docs/tutorial.md", "python"))
    printed = run(sys.executable, "-c", code, cwd=tmp_path).stdout
    assert all(word in printed for word in ("lambda_tilde", "X-1", "Salmi"))
    assert re.search(r"R_\{1.4\}.* \$11\.\d+\^", (tmp_path / "table.tex").read_text())
    assert all(
        (tmp_path / x).stat().st_size > 10_000 for x in ("polytropes/fit.html", "figure.pdf")
    )


def public_objects():
    """With the methods that the reference shows."""
    reference = (ROOT / "docs/api.rst").read_text()
    for name in set(eosinfer.__all__) - {"__version__"}:
        assert re.search(rf":: {name}\b", reference)
        yield getattr(eosinfer, name)
    yield from (x for name, x in vars(eosinfer.Fit).items() if name[0] != "_" and name != "sheet")
    yield from (eosinfer.Model.eos, eosinfer.Model.predict, eosinfer.Observations.without)
    yield eosinfer.Stars.spinning


def test_every_public_name_has_its_parameters_and_an_example():
    for each in public_objects():
        assert each.__doc__, each
        made_by_users = inspect.isfunction(each) or hasattr(each.__init__, "__wrapped__")
        asked = dict(inspect.signature(each).parameters) if made_by_users else {}
        asked.pop("self", None)
        assert ">>>" in each.__doc__ or not (asked or inspect.isclass(each)), each
        text = each.__doc__ + eosinfer.Model.__doc__ * ("parameters of `Model`" in each.__doc__)
        for name in asked:
            assert re.search(rf"(?m)^ *(\w+, )*{name}\b", text), (each, name)


@pytest.mark.slow
def test_the_examples_in_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, runner = {"eosinfer": eosinfer}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for each in dict.fromkeys([eosinfer.fit, *public_objects()]):
        test = doctest.DocTestParser().get_doctest(each.__doc__, names, str(each), None, None)
        assert not runner.run(test, clear_globs=False).failed
        names.setdefault("fit", test.globs["fit"])


@pytest.mark.parametrize("page", ["README.md", "docs/models.md", "docs/own-likelihoods.md"])
@pytest.mark.slow
def test_the_python_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    code = "".join(code for _, code in blocks(page, "python"))
    exec(code, names := {})
    assert all(each.count("\n") < 30 for _, each in blocks(page, "python"))
    assert 11 < names["fit"].samples["radius_1.4"].median() < 12.5


@pytest.mark.slow
def test_the_new_experiment(tmp_path):
    (_, rules), (_, script) = blocks("docs/configuration.md", "snakemake|python")
    copy_of_project(tmp_path)
    (tmp_path / "workflow/rules/light_stars.smk").write_text(rules)
    (tmp_path / "workflow/scripts/light_stars.py").write_text(script)
    with (tmp_path / "Snakefile").open("a") as file:
        file.write('include: "workflow/rules/light_stars.smk"\n')
    snakemake(tmp_path, "--cores", 2, "light_stars")
    # 15 stars with errors of 0.5 km fix a radius to about 0.5/√15.
    assert list(pd.read_csv(tmp_path / "results/light_stars.csv").error) == pytest.approx(
        [0.15] * 4, abs=0.06
    )


def test_the_readme_has_the_committed_verdicts():
    page = (ROOT / "results/sensitivity/claims.md").read_text(encoding="utf-8").splitlines()
    shown = re.findall(r"^\|.*(?:reproduced|inconclusive|reading) \|$", README, re.MULTILINE)
    assert len(shown) >= 5
    assert set(shown) <= set(page)
    assert next(line for line in page if line.startswith("Of ")) in README


def test_the_committed_calibration_says_what_the_docs_do():
    verdicts = pd.read_csv(ROOT / "results/calibration/tests.csv", index_col="case").verdict
    assert set(verdicts.index[verdicts == "fails"]) == {"understated-errors", "dropped-jacobian"}


def test_the_committed_robustness_says_what_the_docs_do():
    table = pd.read_csv(ROOT / "results/robustness/tables.csv").query("method == 'default'")
    heavy = {name for name in eosinfer.catalogue_names() if eosinfer.solve(name).max_mass >= 1.97}
    weak, sharp = (table[table.design == name] for name in ("weak", "sharp"))
    assert set(weak.table) == set(sharp.table) == heavy
    assert weak.bias.abs().max() < 0.2
    assert sharp.bias_in_sigma.abs().max() < 1


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
