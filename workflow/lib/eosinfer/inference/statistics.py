"""Estimates from samples, each with its Monte Carlo error."""

import numpy as np

from eosinfer.arrays import Floats

_MODE_CELLS, _MODE_RESAMPLES = 256, 48
_HUGE = 1e300


def quantiles_with_errors(
    values: Floats, shares: Floats, effective: float
) -> tuple[Floats, Floats]:
    """The error is binomial in the share, carried through the samples' own quantile function.

    NaN is left out. Infinity counts, as a threshold that is never reached.
    """
    values = values[values > -np.inf]
    if len(values) == 0:
        return np.full(len(shares), np.nan), np.zeros(len(shares))
    reach = 2 * np.sqrt(shares * (1 - shares) / effective)
    places = np.clip([shares - reach, shares, shares + reach], 0, 1)
    low, middle, high = np.quantile(np.minimum(values, _HUGE), places)
    errors = np.where(high > _HUGE**0.5, 0.0, (high - low) / 4)
    return np.where(middle > _HUGE**0.5, np.inf, middle), errors


def column_quantiles(table: Floats, shares: Floats, least_share: float = 0.05) -> Floats:
    """Quantiles [share, column] of the finite values; NaN where too few of them are."""
    ordered, counts = np.sort(table, axis=0), np.isfinite(table).sum(axis=0)
    picks = np.round(shares[:, None] * np.maximum(counts - 1, 0)).astype(int)
    return np.where(
        counts >= least_share * len(table), np.take_along_axis(ordered, picks, 0), np.nan
    )


def mode_with_error(
    values: Floats, effective: float, random: np.random.Generator
) -> tuple[float, float]:
    """The peak of a Gaussian kernel estimate, with its spread over resampled histograms.

    The kernel is a quarter of the standard deviation wide, whatever the number of samples.
    """
    values = values[np.isfinite(values)]
    counts, edges = np.histogram(values, _MODE_CELLS)
    centres = (edges[1:] + edges[:-1]) / 2
    kernel = np.exp(-0.5 * np.square((centres[:, None] - centres) / (values.std() / 4)))
    resampled = random.poisson(counts * effective / len(values), (_MODE_RESAMPLES, _MODE_CELLS))
    density = np.einsum("rc,cd->rd", np.vstack([counts, resampled]), kernel)
    top = density.argmax(axis=1).clip(1, _MODE_CELLS - 2)
    left, middle, right = (density[np.arange(len(top)), top + step] for step in (-1, 0, 1))
    shift = ((left - right) / (2 * (left - 2 * middle + right))).clip(-1, 1)  # of a parabola
    peaks = centres[top] + shift * (edges[1] - edges[0])
    return float(peaks[0]), float(peaks[1:].std())
