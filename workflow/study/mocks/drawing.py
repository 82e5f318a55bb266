"""What the paper's figures show of a fit: curves, and regions of mass and radius."""

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.table import Eos
from eosinfer.inference.bands import DENSITIES
from eosinfer.inference.predictions import Columns, radii_at
from eosinfer.inference.result import FitResult
from eosinfer.inference.statistics import column_quantiles, mode_with_error
from eosinfer.models.model import Members, Model
from eosinfer.observations.collection import Observations
from eosinfer.storage import Record
from eosinfer.structure.predictions import predict_table
from eosinfer.structure.stars import solve

MASSES = np.round(np.arange(0.5, 3.3, 0.01), 2)


def curves_of(eos: Eos) -> Columns:
    return {"outline": np.array(solve(eos).outline()), "pressure": eos.pressure(DENSITIES)}


def most_probable(log_posterior: Floats) -> Ints:
    """Eq. 15: the 68% of the samples with the highest posterior density."""
    return np.argsort(-log_posterior, kind="stable")[: round(0.68 * len(log_posterior))]


def _under_all(masses: Floats, radii: Floats) -> Floats:
    """The greatest convex function of the mass that lies under these radii."""
    corners = [0]
    while (last := corners[-1]) < len(masses) - 1:
        slopes = (radii[last + 1 :] - radii[last]) / (masses[last + 1 :] - masses[last])
        corners.append(last + 1 + int(slopes.argmin()))
    return np.interp(masses, masses[corners], radii[corners])


def recovery_drawing(model: Model, result: FitResult, truth: Eos, data: Observations) -> Record:
    """The truth, the most likely EoS, the stars, the 68% region and curves that form its edges."""
    inside = result.parameters[most_probable(result.samples["log_posterior"])]
    table = predict_table(Members(model, inside), MASSES, ["radius"], DENSITIES)[1]
    edges = np.array([np.fmin.reduce(table), np.fmax.reduce(table)])
    radii = table[:, 1 + np.searchsorted(MASSES, [0.8, 1.4, 1.9])]
    formers = [np.nan_to_num(sign * radii, nan=np.inf).argmin(axis=0) for sign in (1, -1)]
    low, high = edges[:, 1 : 1 + len(MASSES)]
    held = np.isfinite(low)
    # Where curves end at their Mmax, the inner edge jumps from one end to the next. Join those.
    ending = held & (table[:, 0].min() - 0.01 < MASSES)
    low[ending] = _under_all(MASSES[ending], low[ending])
    return {
        "truth": curves_of(truth),
        "most_likely": curves_of(model.eos([result.starts[x][0] for x in result.parameter_names])),
        "formers": [curves_of(model.eos(x))["outline"] for x in inside[np.unique(formers)]],
        "region": {"mass": MASSES[held], "low": low[held], "high": high[held]},
        "densities": DENSITIES,
        "pressures": edges[:, 1 + len(MASSES) :],
        "fiducial": np.array(model.knots),
        "stars": data.parts[0].sketches()[0],
    }


def radius_intervals(model: Model, parameters: Floats) -> Columns:
    """The distribution of radius at each mass (eq. 18): its mode, and its central intervals."""
    masses, random = MASSES[::5], np.random.default_rng(0)
    radii = radii_at(model, parameters, masses)
    quantiles = column_quantiles(radii, np.array([0.025, 0.16, 0.84, 0.975]), least_share=0.25)
    reached = np.isfinite(quantiles[0])
    modes = [mode_with_error(column, len(column), random)[0] for column in radii.T[reached]]
    edges = dict(zip(("q025", "q16", "q84", "q975"), quantiles[:, reached], strict=True))
    return {"mass": masses[reached], "radius": np.array(modes), **edges}
