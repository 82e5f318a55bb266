"""The loud mergers of a next-generation detector."""

import numpy as np

from eosinfer.observations.collection import Observations
from eosinfer.observations.mock import mock_mergers
from eosinfer.structure.stars import solve
from study.mocks.designs import MergerData
from study.mocks.truths import named_eos

_LOUDEST = 10.0  # times the least signal-to-noise ratio


def loud_mergers(data: MergerData, random: np.random.Generator) -> Observations:
    """Sources fill space evenly, so the count above a ratio ρ is ∝ ρ⁻³. Errors fall as 1/ρ."""
    masses = random.uniform(*data.mass_range, (data.mergers, 2))
    scales = np.cbrt(random.random(data.mergers)).clip(1 / _LOUDEST)
    return mock_mergers(
        solve(named_eos(data.truth)),
        masses,
        lambda_tilde_error=data.lambda_tilde_error * scales,
        mass_ratio_error=data.mass_ratio_error * scales,
        chirp_mass_error=data.chirp_mass_error * scales,
        seed=random,
    )
