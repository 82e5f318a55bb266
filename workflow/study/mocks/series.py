"""A series of like fits, and a job's batch of them."""

import functools
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from eosinfer.cli.process import import_without
from eosinfer.errors import EosinferError
from eosinfer.inference.fitting import Extent, derived_seed, run_fit
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.result import FitResult
from eosinfer.models.model import Model, create_model
from eosinfer.observations.collection import Observations
from eosinfer.settings.base import Settings
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record, Value, write_archive
from study.mocks.designs import Seeds

model_for = functools.cache(create_model)


@functools.cache
def prior_for(settings: FitSettings) -> Posterior:
    """One for all the fits of a job, since a prior flat in the radius takes a second."""
    return Posterior(model_for(settings.model), Observations([]), settings)


class Series(Settings):
    name: str
    items: tuple[str, ...]
    """Those of this job, such as the numbers of realizations."""
    noise: str
    """Series that have the same name here see the same noise."""
    fit: FitSettings
    seeds: Seeds

    @property
    def model(self) -> Model:
        return model_for(self.fit.model)

    def data_random(self, item: str) -> np.random.Generator:
        return np.random.default_rng(derived_seed(self.seeds.data, f"data/{self.noise}/{item}"))

    def fit_item(self, item: str, observations: Observations, extent: Extent) -> FitResult:
        seed = derived_seed(self.seeds.sampler, f"{self.name}/{item}")
        result = run_fit(prior_for(self.fit).given(observations), seed, extent)
        for warning in result.warnings():
            print(f"warning: {self.name}/{item}: {warning}")
        return result

    def store(self, run: Callable[[str], Record], output: Path) -> None:
        """Make a record of each item, and write them all."""
        fits = {}
        if self.fit.sampler.name == "emcee":
            import_without("emcee", "scipy.stats", "h5py")
        for item in self.items:
            print(f"fitting {self.name}/{item}", flush=True)
            try:
                fits[item] = run(item)
            except EosinferError as error:
                raise type(error)(f"{self.name}/{item}: {error}") from None
        write_archive(output, {"series": self.name, "fits": fits})


def record_of(result: FitResult, values: list[Value]) -> Record:
    return {"summary": values, "convergence": asdict(result.convergence)}
