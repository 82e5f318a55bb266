"""Comparisons between fits, and between the catalogue's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from eosinfer.api.fits import Fit, PathLike, column_names
from eosinfer.api.fitting import load_fit
from eosinfer.api.latex import latex_table
from eosinfer.arguments import public
from eosinfer.errors import InputError
from eosinfer.inference.comparison import rank_tables, side_by_side
from eosinfer.observations.collection import Observations
from eosinfer.observations.files import read_observations
from eosinfer.quantities import COMMON_COLUMNS
from eosinfer.settings.fit import preset_settings


@public
def compare(
    fits: Mapping[str, Fit | PathLike],
    quantities: Sequence[str] = COMMON_COLUMNS,
    level: float = 0.9,
    *,
    latex: bool = False,
) -> Any:
    """Fits of any models and any data side by side, in a DataFrame with a row for each.

    A Bayes factor is against the first fit that has the same data and likelihood.

    Parameters
    ----------
    fits : dict
        From a name to a Fit, or to the folder of a saved one.
    quantities : strs
        Columns, as for `Fit.to_latex`. Each gives three, such as radius_1.4.q05, .q50 and .q95.
    level : float
        The probability within the central interval.
    latex : bool
        Return a LaTeX table instead, with a column for each fit.

    Examples
    --------
    >>> eosinfer.compare({"Today": fit}, ["radius_max"], level=0.68).columns[2:5].tolist()
    ['radius_max.q16', 'radius_max.q50', 'radius_max.q84']
    """
    if not (isinstance(fits, Mapping) and fits):
        raise InputError('fits: must be a dict of names and fits, as in {"Polytropes": fit}')
    results = {str(k): (x if isinstance(x, Fit) else load_fit(x)).result for k, x in fits.items()}
    if latex:
        return latex_table(results, column_names(quantities), level)
    return pd.DataFrame(side_by_side(results, column_names(quantities), level))


@public
def rank_catalogue(observations: Observations | PathLike, preset: str = "default") -> pd.DataFrame:
    """The catalogue's tables in order of their likelihood, with R(1.4) in km and Mmax in Msun.

    Parameters
    ----------
    observations : Observations, or whatever `read_observations` takes
        Those with the role prior count in the order, but not in `log_likelihood`.
    preset : str
        default or paper, for the likelihood.

    Examples
    --------
    >>> len(eosinfer.rank_catalogue("J0740", preset="paper"))
    65
    """
    return pd.DataFrame(
        rank_tables(read_observations(observations), preset_settings(preset).likelihood)
    )
