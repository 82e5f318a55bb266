"""From the unit cube to the posterior, by sequential Monte Carlo (Del Moral et al. 2006).

A population that starts everywhere finds every mode, so the chain that follows needs no guess.
"""

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.mixture import Mixture
from eosinfer.inference.posterior import Posterior
from eosinfer.observations.density import effective_count

_MOST_DRAWS = 1_000_000
_MOST_STAGES = 300


def _why_no_prior(posterior: Posterior, values: Floats) -> str:
    model, prior = posterior.model, posterior.settings.prior
    rows = model.rows(posterior.space.of_model(values))
    if np.isfinite(rows.at_density(0.999 * model.causal_up_to)).mean() < 0.01:
        return (
            f"almost no EoS of {model.name} rises and stays causal up to {model.causal_up_to:g} "
            "ρ_sat; set the model's `densities` to end sooner"
        )
    cuts = f"pressure_floors {list(prior.pressure_floors)}, min_max_mass {prior.min_max_mass}"
    return (
        f"the prior allows almost no EoS; check its {cuts} and any likelihood with the role prior"
    )


def _why_nothing_fits(posterior: Posterior, random: np.random.Generator) -> str:
    drawn = posterior.without_data().evaluate(random.random((20_000, posterior.dimensions)))
    allowed = drawn.parameters[np.isfinite(drawn.prior)][:2000]
    if len(allowed) < 5:
        return _why_no_prior(posterior, drawn.parameters[:2000])
    observations = posterior.data
    terms = np.vstack([observations.log_likelihoods(stars) for stars in posterior.batches(allowed)])
    hopeless = [
        n
        for n, column in zip(observations.names, terms.T, strict=True)
        if not np.isfinite(column).any()
    ]
    if hopeless:
        return f"no allowed EoS fits {', '.join(hopeless[:5])}; check its values and units"
    return "almost no allowed EoS fits all the observations together"


def _first_population(
    posterior: Posterior, size: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Points of the cube where the posterior is not 0. Few are enough to grow from."""
    scores, ratios, tried = np.empty((0, posterior.dimensions)), np.empty(0), 0
    while len(ratios) < size * min(1, 20 * size / (tried + 1)) or len(ratios) < 40:
        if tried > _MOST_DRAWS or (tried > _MOST_DRAWS / 5 and len(ratios) == 0):
            raise InputError(_why_nothing_fits(posterior, random))
        batch = random.standard_normal((size, posterior.dimensions))
        values = posterior.log_ratio(batch)
        kept, tried = np.isfinite(values), tried + size
        scores, ratios = np.vstack([scores, batch[kept]]), np.append(ratios, values[kept])
    return scores, ratios


def _next_increment(ratios: Floats, most: float) -> float:
    """The rise in the power that leaves half of the population effective, by bisection in log."""
    centred, low, high = ratios - ratios.max(), 1e-14, most
    if effective_count(np.exp(most * centred)) >= len(ratios) / 2:
        return most
    for _ in range(12):
        middle = (low * high) ** 0.5
        enough = effective_count(np.exp(middle * centred)) >= len(ratios) / 2
        low, high = (middle, high) if enough else (low, middle)
    return low


def _move(
    posterior: Posterior, scores: Floats, ratios: Floats, power: float, random: np.random.Generator
) -> None:
    """Metropolis steps in place, until most particles have moved."""
    size, dimensions = scores.shape
    mixture = Mixture.fit(scores, 4, random, rounds=5)
    moved = np.zeros(size, dtype=bool)
    for sweep in range(12 + 2 * dimensions):
        if sweep % 3 < 2:
            proposed = mixture.draw(size, random)
            balance = mixture.log_density(scores) - mixture.log_density(proposed)
        else:  # local steps, for where the mixture fits badly
            apart = scores[random.permutation(size)] - scores[random.permutation(size)]
            proposed = scores + apart * random.uniform(0.1, 1.7, (size, 1)) / dimensions**0.5
            balance = np.zeros(size)
        values = posterior.log_ratio(proposed)
        balance += power * (values - ratios) + 0.5 * (scores**2 - proposed**2).sum(axis=1)
        accepted = balance > np.log(random.random(size))
        scores[accepted], ratios[accepted] = proposed[accepted], values[accepted]
        moved |= accepted
        if moved.mean() > 0.6:
            return


def temper(posterior: Posterior, size: int, random: np.random.Generator) -> Floats:
    """About `size` draws from the posterior, as scores. They are not independent."""
    scores, ratios = _first_population(posterior, size, random)
    left = 1.0
    for stage in range(_MOST_STAGES):
        increment = left if stage == _MOST_STAGES - 1 else _next_increment(ratios, left)
        left -= increment
        totals = np.cumsum(np.exp(increment * (ratios - ratios.max())))
        chosen = np.searchsorted(totals, (random.random() + np.arange(size)) / size * totals[-1])
        scores, ratios = scores[chosen], ratios[chosen]
        _move(posterior, scores, ratios, 1 - left, random)
        if left == 0:
            break
    return scores
