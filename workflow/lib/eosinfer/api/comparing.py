"""Comparisons between fits, and between the catalogue's tables."""

from collections.abc import Mapping

import pandas as pd

from eosinfer.api.fits import Fit, PathLike
from eosinfer.inference.comparison import rank_tables, side_by_side
from eosinfer.observations.collection import Observations
from eosinfer.observations.files import read_observations
from eosinfer.settings.fit import preset_settings


def compare(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """A row per named fit, with Bayes factors where data and likelihood are the same."""
    return pd.DataFrame(side_by_side({name: each.result for name, each in fits.items()}))


def rank_catalogue(observations: Observations | PathLike, preset: str = "default") -> pd.DataFrame:
    """The catalogue's tables in order of their likelihood."""
    return pd.DataFrame(
        rank_tables(read_observations(observations), preset_settings(preset).likelihood)
    )
