"""What the runs share."""

import functools
from dataclasses import asdict

import numpy as np

from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.model import Model, create_model
from eosinfer.eos.names import catalogue_names
from eosinfer.eos.table import Eos
from eosinfer.experiments.series import Series, locate
from eosinfer.inference import regions
from eosinfer.inference.fitting import Extent, derived_seed, run_fit
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.result import FitResult
from eosinfer.observations.base import Observations
from eosinfer.settings.fit import ModelSettings
from eosinfer.storage import Record, Value

model_for = functools.cache(create_model)


@functools.cache
def named_eos(name: str) -> Eos:
    return load_eos(name if name.upper() in catalogue_names() else locate(name))


def data_random(series: Series, item: str) -> np.random.Generator:
    return np.random.default_rng(derived_seed(series.seeds.data, f"data/{series.data_name}/{item}"))


def fit_item(series: Series, item: str, observations: Observations, extent: Extent) -> FitResult:
    posterior = Posterior(model_for(series.fit.model), observations, series.fit)
    return run_fit(posterior, derived_seed(series.seeds.sampler, f"{series.name}/{item}"), extent)


def stored(series: Series, result: FitResult, values: list[Value]) -> Record:
    """The record of a fit: its summary and convergence, and for the paper's its chain."""
    record: Record = {"summary": values, "convergence": asdict(result.convergence)}
    if series.keeps_chains:
        names = [*result.parameter_names, "log_posterior"]
        record["chain"] = {name: result.samples[name].astype(np.float32) for name in names}
    return record


def recovery_drawing(
    settings: ModelSettings, result: FitResult, truth: Eos, data: Observations
) -> Record:
    """The truth, the most likely EoS, the 68% region and the stars of a figure."""
    model: Model = model_for(settings)
    region = regions.envelope(model, result.parameters, result.samples["log_posterior"])
    best = [result.starts[name][0] for name in result.parameter_names]
    return {
        "truth": regions.curves_of(truth),
        "most_likely": regions.curves_of(model.eos(best)),
        "formers": [
            regions.curves_of(model.eos(each))["outline"] for each in region.pop("formers")
        ],
        "region": region,
        "stars": data.parts[0].sketches()[0],
    }
