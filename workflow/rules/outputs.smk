# What each target writes. A name that ends in / is a folder.

# Two groups, so that two cores can draw.
PAPER_FIGURES = {
    "recovery_figures": ["figure2", "figure3", "figure5", "figure7", "figure1"],
    "statistics_figures": [
        "figure4",
        "figure6",
        "figure8",
        "error_cdf_sly",
        "error_cdf_phase_transition",
    ],
}
FIGURES = {
    "paper": PAPER_FIGURES,
    "sensitivity": {"figures": ["verdicts"]},
    "calibration": {"figures": ["ranks", "pp"]},
    "radius_bias": {"figures": ["bias"]},
    "forecast": {"figures": ["forecast"]},
    "observed": {"figures": ["figures/"]},
    "models": {"figures": ["posteriors", "priors"]},
}
EVERY_TARGET = ["summary.csv", "settings.json", "convergence.csv"]
TABLES = {
    "paper": [
        *(f"{name}.csv" for group in PAPER_FIGURES.values() for name in group),
        "claims.csv",
        "claims.md",
        "work/claims_readable.csv",
        "fits/",
    ],
    "sensitivity": ["claims.csv"],
    "calibration": ["coverage.csv", "coverage_checks.csv", "tests.csv", "ranks.csv", "pp.csv"],
    "radius_bias": ["bias.csv"],
    "forecast": ["forecast.csv"],
    "observed": ["comparison.csv", "fits/"],
    "models": ["comparison.csv", "five_over_three.csv", "fits/"],
}


REPORTED_TABLES = ["summary.csv", "convergence.csv", "claims.csv", "tests.csv", "comparison.csv"]


def reported(output, name, target, kind, **options):
    caption = str(CAPTIONS / f"{Path(name).stem}.rst")
    options = {"category": target, "subcategory": f"{kind}s", "labels": {kind: name}} | options
    return report(output, caption, **options)


def table_outputs(target):
    folder = "results" if target == "paper" else f"results/{target}"
    outputs = []
    for name in EVERY_TARGET + TABLES[target]:
        path = f"{folder}/{name}".rstrip("/")
        if name in REPORTED_TABLES:
            path = reported(path, name, target, "table")
        outputs.append(directory(path) if name.endswith("/") else path)
    return outputs


def figure_outputs(target, names):
    folder = "paper_figures" if target == "paper" else f"results/{target}"
    outputs = []
    for name in names:
        path = f"{folder}/{name}".rstrip("/")
        if name.endswith("/"):
            labels = {"data": "{data}", "figure": "{figure}"}
            each = {"patterns": ["{data}/{figure}.png"], "labels": labels}
            outputs.append(reported(directory(path), name, target, "figure", **each))
        else:
            outputs += [reported(f"{path}.png", name, target, "figure"), f"{path}.pdf"]
    return outputs
