"""Summarize published samples as mixtures of Gaussians, and compare fits with the two.

    python tools/summarize.py FOLDER

FOLDER holds the files that SAMPLES names. They come from the releases that `eosinfer published`
lists, by way of jester and NEoST.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

import eosinfer
from eosinfer import gaussians
from eosinfer.arrays import Floats
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.observations.clusters import Cloud, Clusters, weighted_quantiles
from eosinfer.observations.density import Density
from eosinfer.observations.merger import merger_from_samples
from eosinfer.observations.published.summaries import FILE, MERGER_FIELDS
from eosinfer.observations.tides import component_masses

COMPONENTS, STARTS = 8, 6
SAMPLES = {
    "J0030:vinciguerra2024": "nicer/J0030_vinciguerra2024_stpdt.dat",
    "J0740:salmi2024": "nicer/J0740_salmi2024.txt",
    "J0437:choudhury2024": "nicer/J0437_choudhury2024.txt",
    "J0614:mauviard2025": "nicer/J0614_mauviard2025.txt",
    "GW170817:gwtc1": "gw/GW170817_gwtc1_lowspin.txt",
    "GW190425:abbott2020": "gw/GW190425_McQL1L2weights.npy",
    "J0030:riley2019": "nicer/J0030_riley2019.npz",
}
_TOGETHER = 6  # the first so many


def columns_in(path: Path) -> dict[str, Floats]:
    if path.suffix == ".npz":
        with np.load(path, allow_pickle=False) as archive:
            return {name: archive[name] for name in ("mass", "radius")}
    values = list((np.load(path) if path.suffix == ".npy" else np.loadtxt(path)).T)
    if len(values) == 5:  # it starts with the chirp mass and q
        values[:2] = component_masses(*values[:2])
    names = ("mass_1", "mass_2", "lambda_1", "lambda_2", "weight")
    return dict(zip(("mass", "radius") if len(values) == 2 else names, values, strict=False))


def mixture(cloud: Cloud) -> Density:
    """The likeliest of several runs of expectation–maximisation."""
    random, mean, trials = np.random.default_rng(0), cloud.points.mean(axis=0), []
    factor = np.linalg.cholesky(np.cov(cloud.points.T))
    for _ in range(STARTS):
        round_cloud = np.linalg.solve(factor, (random.permutation(cloud.points) - mean).T).T
        centres = mean + gaussians.spread_out(round_cloud, COMPONENTS, random) @ factor.T
        even = np.full(COMPONENTS, 1 / COMPONENTS)
        start = Clusters(even, centres, np.array([factor / 2] * COMPONENTS))
        trials.append(start.improved(cloud, 400, 2e-6))
    return Density(max(trials, key=lambda x: x.shares(cloud.points)[1] @ cloud.weights))


def summary_of(columns: dict[str, Floats]) -> dict[str, Any]:
    values = np.array(list(columns.values()))
    weights, rest = columns.get("weight", np.ones(values.shape[1])), {}
    if "radius" in columns:
        clusters = mixture(Cloud.of(list(values), weights)).clusters
    else:
        merger = merger_from_samples("", values[:2], values[2:4], weights, mixture)
        clusters, rest = merger.density.clusters, {x: getattr(merger, x) for x in MERGER_FIELDS}
    covariances = clusters.factors @ clusters.factors.transpose(0, 2, 1)
    found = {"weights": clusters.weights, "means": clusters.means, "covariances": covariances}
    rounded = np.vectorize(lambda value: float(f"{value:.6g}"))
    return {key: rounded(each).tolist() for key, each in (found | rest).items()}


def differences(folder: Path, count: int) -> dict[str, Floats]:
    """Summary less samples, in the 5, 50 and 95% points of R(1.4).

    Both weight the same draws from the default prior, so that their noise cancels. The masses are
    flat, and the pulsars static.
    """
    settings = eosinfer.FitSettings.parse({"likelihood": {"population": "flat"}})
    model, nothing = eosinfer.Polytropes(free_saturation_pressure=True), eosinfer.Observations([])
    prior = Posterior(model, nothing, settings)
    batches = list(prior.batches(prior_values(prior, count, np.random.default_rng(0)), tides=True))
    radii, logs = np.concatenate([stars.radius(1.4) for stars in batches]), {}
    for name, file in SAMPLES.items():
        columns = columns_in(folder / file)
        entry = {"type": "samples" if "radius" in columns else "merger", "file": columns}
        both = eosinfer.published(name, spin=False), eosinfer.read_observations([entry])
        logs[name] = np.array([np.vstack([*map(x.log_likelihoods, batches)])[:, 0] for x in both])
    logs["together"] = np.sum(list(logs.values())[:_TOGETHER], axis=0)
    shares = np.array([0.05, 0.5, 0.95])
    return {
        name: np.subtract(*(weighted_quantiles(radii, np.exp(x), shares) for x in pair))
        for name, pair in logs.items()
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    summaries = {x.replace(":", "_"): summary_of(columns_in(folder / SAMPLES[x])) for x in SAMPLES}
    text = json.dumps(summaries, indent=1)
    FILE.write_text(re.sub(r"\s+(?=[-\d\]])", "", text) + "\n", "utf-8")
    for name, found in differences(folder, 40_000).items():
        print(f"{name:24}", *(f"{each:+.3f}" for each in found), "km")
