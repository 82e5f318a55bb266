"""One fit from start to end. The workflow, the command line and Python all come through here."""

import hashlib
import math
from dataclasses import replace
from typing import Literal

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.matter import Matter
from eosinfer.errors import InputError
from eosinfer.inference import regions
from eosinfer.inference.checks import misfits, predictive_checks
from eosinfer.inference.evidence import log_integral
from eosinfer.inference.optimiser import maximise
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.predictions import Columns, columns_of, describe, joined
from eosinfer.inference.prior import sample_prior, some_points
from eosinfer.inference.result import FitResult
from eosinfer.inference.sampler import Draws, Progress, sample
from eosinfer.inference.walls import pressed_walls
from eosinfer.observations.mass_range import cut_off
from eosinfer.storage import Record
from eosinfer.structure.curves import BATCH_SIZE

Extent = Literal["samples", "optimum", "everything"]
"""How far to go: the samples; also the most likely EoS; also the prior and what plots need."""

_PRIOR_DRAWS, _MISFIT_DRAWS = 3000, 1024


def derived_seed(seed: int, identity: str) -> int:
    """A seed of its own for each job, whatever the order of jobs."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{identity}".encode()).digest()[:7])


def _surveyed(posterior: Posterior, values: Floats) -> tuple[Columns, Record]:
    """The columns of these draws; and their matter, with each observation's ln L."""
    observations, columns, parts = posterior.observations, [], []
    terms, peaks = np.empty((len(values), len(observations)), np.float32), observations.log_peaks()
    for index, stars in enumerate(posterior.batches(values, tides=True)):
        columns.append(columns_of(posterior.model, stars))
        parts.append(Matter.of(stars.rows))
        terms[index * BATCH_SIZE :][:BATCH_SIZE] = observations.log_likelihoods(stars) + peaks
    return joined(columns), {"matter": Matter.joined(parts).record(), "log_likelihoods": terms}


def _with_context(
    result: FitResult,
    posterior: Posterior,
    points: Floats,
    prior_draws: Draws,
    random: np.random.Generator,
) -> FitResult:
    model, space, values = posterior.model, posterior.space, result.parameters
    prior_points = some_points(prior_draws, _PRIOR_DRAWS, random)
    prior = space.from_unit(prior_points)[0]
    some = random.permutation(values)[:_MISFIT_DRAWS]
    stars = posterior.candidates(some[:BATCH_SIZE])
    cautions = [caution for part in posterior.observations for caution in part.cautions(stars)]
    cautions += cut_off(posterior.settings.likelihood, posterior.observations)
    best = model.eos([result.starts[name][0] for name in model.parameter_names])
    drawing: Record = {
        "posterior": regions.bands(model, space.of_model(values)),
        "prior": regions.bands(model, space.of_model(prior)),
        "most_likely": regions.curves_of(best),
        "data": [sketch for part in posterior.observations for sketch in part.sketches()],
        "label": posterior.observations.label,
    }
    if posterior.population.density:
        drawing["population"] = regions.population_bands(posterior, some, prior[:_MISFIT_DRAWS])
    return replace(
        result,
        prior_samples=describe(posterior, prior),
        misfits=misfits(posterior, some, prior),
        checks=predictive_checks(posterior, some),
        cautions=[*cautions, *pressed_walls(posterior, points, prior_points)],
        drawing=drawing,
    )


def _log_evidence(
    posterior: Posterior, draws: Draws, prior: Draws, random: np.random.Generator
) -> list[float]:
    """ln Z and its error, with the prior normalised over the region that it allows."""
    joint, joint_error = log_integral(posterior, draws, random)
    volume, volume_error = log_integral(posterior.without_data(), prior, random)
    peaks = float(posterior.data.log_peaks().sum())
    return [joint - volume + peaks, math.hypot(joint_error, volume_error)]


def run_fit(
    posterior: Posterior, seed: int, extent: Extent = "everything", progress: Progress | None = None
) -> FitResult:
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"seed: must be a whole number from 0 up (got {seed!r})")
    # Each stage has its own stream, so that asking for the evidence changes nothing else.
    sampling, polishing, weighing, context, priors = np.random.default_rng(seed).spawn(5)
    model, space = posterior.model, posterior.space
    draws = sample(posterior, posterior.settings.sampler, sampling, progress)
    values, jacobian = space.from_unit(points := to_cube(draws.scores))
    everything = extent == "everything"
    columns, kept = (
        _surveyed(posterior, values) if everything else (describe(posterior, values), {})
    )
    log_posterior = draws.log_ratios - jacobian
    result = FitResult(
        posterior.settings.changed({"model": model.settings.plain()}),
        int(seed),
        list(space.names),
        columns | {"log_posterior": log_posterior},
        draws.convergence,
        posterior.data.digest(posterior.probe),
        units={**model.units, **posterior.population.units},
        **kept,
    )
    if posterior.settings.evidence or everything:
        prior = sample_prior(posterior, 2 * _PRIOR_DRAWS // 3, priors)
    if posterior.settings.evidence:
        result = replace(result, evidence=_log_evidence(posterior, draws, prior, weighing))
    if extent != "samples":
        ends, heights = maximise(posterior, points, polishing)
        found = posterior.evaluate(ends)
        starts = describe(posterior, found.parameters) | {"log_posterior": found.posterior}
        result = replace(result, starts=starts, heights=heights)
    return _with_context(result, posterior, points, prior, context) if everything else result
