# What each target writes. A name that ends in / is a folder.

# Two groups, so that two cores can draw.
PAPER_FIGURES = {
    "recovery_figures": ["figure2", "figure3", "figure5", "figure7", "figure1"],
    "statistics_figures": ["figure4", "figure6", "figure8", "error_cdf_sly", "error_cdf_phase_transition"],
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


def table_outputs(target):
    folder = "results" if target == "paper" else f"results/{target}"
    outputs = []
    for name in EVERY_TARGET + TABLES[target]:
        path = f"{folder}/{name}"
        if name.endswith("/"):
            outputs.append(directory(path.rstrip("/")))
        elif name in ("summary.csv", "convergence.csv", "claims.csv", "tests.csv", "comparison.csv"):
            caption = str(CAPTIONS / name.replace(".csv", ".rst"))
            outputs.append(report(path, caption, category=target, subcategory="tables", labels={"table": name}))
        else:
            outputs.append(path)
    return outputs


def figure_outputs(target, names):
    folder = "paper_figures" if target == "paper" else f"results/{target}"
    place = {"category": target, "subcategory": "figures"}
    outputs = []
    for name in names:
        path, caption = f"{folder}/{name}".rstrip("/"), str(CAPTIONS / f"{name.rstrip('/')}.rst")
        if name.endswith("/"):
            labels = {"data": "{data}", "figure": "{figure}"}
            outputs.append(report(directory(path), caption, patterns=["{data}/{figure}.png"], labels=labels, **place))
        else:
            outputs += [report(f"{path}.png", caption, labels={"figure": name}, **place), f"{path}.pdf"]
    return outputs
