"""One fit from start to end. The workflow, the command line and Python all come through here."""

import hashlib
from dataclasses import replace
from typing import Literal

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference import regions
from eosinfer.inference.importance import PriorSampler, log_evidence
from eosinfer.inference.optimiser import maximise
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.predictions import describe
from eosinfer.inference.result import FitResult
from eosinfer.inference.sampler import Progress, sample
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.storage import Record
from eosinfer.structure.curves import BATCH_SIZE

Extent = Literal["samples", "optimum", "everything"]
"""How far to go: the samples; also the most likely EoS; also the prior and what plots need."""

_PRIOR_DRAWS, _MISFIT_DRAWS = 3000, 1024


def derived_seed(seed: int, identity: str) -> int:
    """A seed of its own for each job, whatever the order of jobs."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{identity}".encode()).digest()[:7])


def closest_misses(posterior: Posterior, parameters: Floats) -> Floats:
    """For each observation, the least distance in σ at which one of these EoS passes it."""
    profile, best = LikelihoodSettings(kind="profile"), []
    for start in range(0, len(parameters), BATCH_SIZE):
        batch = posterior.candidates(parameters[start : start + BATCH_SIZE])
        with np.errstate(invalid="ignore", divide="ignore"):
            best.append(np.fmax.reduce(posterior.observations.log_likelihoods(batch, profile)))
    return np.asarray(np.sqrt(np.maximum(-2 * np.fmax.reduce(best), 0)))


def _with_context(
    result: FitResult, posterior: Posterior, random: np.random.Generator
) -> FitResult:
    model, parameters = posterior.model, result.parameters
    prior = PriorSampler(posterior, random).draw(_PRIOR_DRAWS, random)
    some = random.permutation(parameters)[:_MISFIT_DRAWS]
    together, batch = closest_misses(posterior, some), posterior.candidates(some[:BATCH_SIZE])
    cautions = [caution for part in posterior.observations for caution in part.cautions(batch)]
    alone = np.minimum(together, closest_misses(posterior, prior))
    best = model.eos([result.starts[name][0] for name in result.parameter_names])
    drawing: Record = {
        "posterior": regions.bands(model, parameters),
        "prior": regions.bands(model, prior),
        "most_likely": regions.curves_of(best),
        "data": [sketch for part in posterior.observations for sketch in part.sketches()],
        "label": posterior.observations.label,
    }
    misfits = {"names": list(posterior.observations.names), "alone": alone, "together": together}
    return replace(
        result,
        prior_samples=describe(model, prior),
        misfits=misfits,
        cautions=cautions,
        drawing=drawing,
    )


def run_fit(
    posterior: Posterior, seed: int, extent: Extent = "everything", progress: Progress | None = None
) -> FitResult:
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"seed: must be a whole number from 0 up (got {seed!r})")
    # Each stage has its own stream, so that asking for the evidence changes nothing else.
    sampling, polishing, weighing, context = np.random.default_rng(seed).spawn(4)
    model, chain = posterior.model, sample(posterior, sampling, progress)
    points, log_densities = chain.thinned()
    parameters, jacobian = model.from_unit(to_cube(points))
    log_posterior = log_densities + 0.5 * np.square(points).sum(axis=1) - jacobian
    result = FitResult(
        posterior.settings.changed({"model": model.settings.plain()}),
        int(seed),
        list(model.parameter_names),
        describe(model, parameters) | {"log_posterior": log_posterior},
        chain.convergence,
        posterior.observations.digest(),
    )
    if posterior.settings.evidence:
        result = replace(result, evidence=list(log_evidence(posterior, chain.mixture, weighing)))
    if extent != "samples":
        ends, heights = maximise(posterior, to_cube(points), log_posterior, polishing)
        starts = describe(model, model.from_unit(ends)[0]) | {"log_posterior": heights}
        result = replace(result, starts=starts)
    return _with_context(result, posterior, context) if extent == "everything" else result
