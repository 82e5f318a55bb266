"""One fit from start to end. The workflow, the command line and Python all come through here."""

import hashlib
import math
from dataclasses import replace
from typing import Literal

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.matter import Matter
from eosinfer.errors import InputError
from eosinfer.inference import weighting
from eosinfer.inference.checks import misfits, predictive_checks
from eosinfer.inference.evidence import log_integral
from eosinfer.inference.optimiser import maximise
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.predictions import Columns, columns_of, describe, joined
from eosinfer.inference.prior import sample_prior, some_points
from eosinfer.inference.result import FitResult
from eosinfer.inference.sampler import Draws, Progress, sample
from eosinfer.inference.walls import pressed_walls
from eosinfer.models.eos_set import EosSet
from eosinfer.observations.mass_range import cut_off
from eosinfer.observations.stored import record_of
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
    observations, columns, parts, chances = posterior.observations, [], [], []
    terms, peaks = np.empty((len(values), len(observations)), np.float32), observations.log_peaks()
    for index, stars in enumerate(posterior.batches(values, tides=True)):
        columns.append(columns_of(posterior.model, stars))
        parts.append(Matter.of(stars.rows))
        terms[index * BATCH_SIZE :][:BATCH_SIZE] = observations.log_likelihoods(stars) + peaks
        chances.append(
            {k: v for x in observations.parts for k, v in x.neutron_star_chances(stars).items()}
        )
    return joined(columns), {
        "matter": Matter.joined(parts).record(),
        "log_likelihoods": terms,
        "neutron_stars": [[k, float(x.mean()), float(x.std())] for k, x in joined(chances).items()],
    }


def _population(posterior: Posterior, values: Floats, prior: Floats) -> Record:
    """p(M) [draw, mass] after and before the data, and the masses that were measured."""
    found: Record = {}
    for name, draws in (("posterior", values), ("prior", prior)):
        parts = [stars.weighting for stars in posterior.batches(draws)]
        found["masses"] = np.linspace(parts[0].low, parts[0].high, parts[0].values.shape[1])
        found[name] = np.vstack([x.at(found["masses"]) for x in parts], dtype=np.float32)
    measured = [points[1] for part in posterior.data.parts for _, points in part.mass_points()]
    return found | {"measured": np.array(measured)}


def _with_context(
    result: FitResult,
    posterior: Posterior,
    draws: Draws,
    prior_draws: Draws,
    random: np.random.Generator,
) -> FitResult:
    model, space, values = posterior.model, posterior.space, result.parameters
    prior_points = some_points(posterior, prior_draws, _PRIOR_DRAWS, random)
    prior = space.from_unit(prior_points)[0]
    some = random.permutation(values)[:_MISFIT_DRAWS]
    stars = posterior.candidates(some[:BATCH_SIZE])
    cautions = [
        caution for part in posterior.observations.parts for caution in part.cautions(stars)
    ]
    cautions += cut_off(posterior.settings.likelihood, posterior.observations)
    best = model.eos([result.starts[name][0] for name in model.parameter_names])
    drawing: Record = {
        "most_likely": {"table": np.array([best.densities, best.pressures, best.energy_densities])},
        "data": [sketch for part in posterior.observations.parts for sketch in part.sketches()],
        "label": posterior.observations.label,
    }
    if posterior.population.density:
        drawing["population"] = _population(posterior, some, prior[:_MISFIT_DRAWS])
    described = [
        (columns_of(model, x), Matter.of(x.rows)) for x in posterior.batches(prior, tides=True)
    ]
    return replace(
        result,
        prior_samples=joined(columns for columns, _ in described),
        prior_matter=Matter.joined([matter for _, matter in described]).record(),
        data=record_of(posterior.observations),
        scores=draws.scores.astype(np.float32),
        own_population=posterior.has_own_population,
        misfits=misfits(posterior, some, prior),
        checks=predictive_checks(posterior, some),
        cautions=[
            *dict.fromkeys(cautions),
            *pressed_walls(posterior, to_cube(draws.scores), prior_points),
        ],
        drawing=drawing,
    )


def _log_evidence(
    posterior: Posterior, draws: Draws, prior: Draws, random: np.random.Generator
) -> list[float]:
    """ln Z and its error, with the prior normalised over the region that it allows."""
    joint, joint_error = log_integral(posterior, draws, random)
    volume, volume_error = log_integral(posterior.prior_alone(), prior, random)
    peaks = float(posterior.data.log_peaks().sum())
    return [joint - volume + peaks, math.hypot(joint_error, volume_error)]


def _weighted(
    posterior: Posterior, members: EosSet, random: np.random.Generator
) -> tuple[Posterior, Record]:
    """The posterior from which to draw, and the set's weights and evidence."""
    rough = weighting.rough_logs(posterior, random)
    if posterior.dimensions == 1 and not np.isfinite(rough[members.weights > 0]).any():
        raise InputError(posterior.why_nothing_fits(random))
    after = weighting.weigh(posterior, rough, random)
    weighting.refuse_too_few(after, posterior.settings.sampler.effective_eos)
    prior = posterior.given(posterior.observations.with_role("prior"))
    before = weighting.weigh(prior, weighting.rough_logs(prior, random), random)
    (joint, joint_error), (volume, volume_error) = after.log_total(), before.log_total()
    # Another set from the same process would differ by this much.
    error = math.hypot(joint_error, volume_error, *after.merged(after.weights - before.weights))
    evidence = [joint - volume + float(posterior.data.log_peaks().sum()), error]
    found = {"names": members.names, "weights": after.weights, "size": after.effective_size}
    return weighting.arranged(posterior, rough), {"evidence": evidence, "eos_set": found}


def run_fit(
    posterior: Posterior, seed: int, extent: Extent = "everything", progress: Progress | None = None
) -> FitResult:
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"seed: must be a whole number from 0 up (got {seed!r})")
    # Each stage has its own stream, so that asking for the evidence changes nothing else.
    sampling, polishing, weighing, context, priors, sets = np.random.default_rng(seed).spawn(6)
    of_set: Record = {}
    if isinstance(posterior.model, EosSet):
        posterior, of_set = _weighted(posterior, posterior.model, sets)
    model, space = posterior.model, posterior.space
    with posterior.on_all_cores() as shared:
        draws = sample(shared, posterior.settings.sampler, sampling, progress)
        values, jacobian = space.from_unit(points := to_cube(draws.scores))
        if extent != "samples":
            ends, heights = maximise(shared, points, polishing)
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
        citations=posterior.observations.citations,
        **kept,
        **of_set,
    )
    if posterior.settings.evidence or everything:
        prior = sample_prior(posterior, 2 * _PRIOR_DRAWS // 3, priors)
    if posterior.settings.evidence and not of_set:
        result = replace(result, evidence=_log_evidence(posterior, draws, prior, weighing))
    if extent != "samples":
        found = posterior.evaluate(ends)
        starts = describe(posterior, found.parameters) | {"log_posterior": found.posterior}
        result = replace(result, starts=starts, heights=heights)
    return _with_context(result, posterior, draws, prior, context) if everything else result
