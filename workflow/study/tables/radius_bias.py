"""Bias, scatter and coverage of the radius at one target, under one prior."""

import numpy as np

from eosinfer.storage import COUNT, Record, Value
from study.mocks.designs import line_item
from study.tables.fits import Fits, error_of_mean

_ESTIMATES = {"most_likely": "most_likely", "marginal": "marginal", "median": "q50"}
_INTERVALS = {68: ("q16", "q84"), 90: ("q05", "q95")}


def bias_at(fits: Fits, prior: str, radius: float, count: int) -> tuple[Record, list[Value]]:
    """A row of bias.csv, from the fit without noise and `count` with it; and its values."""
    items = [line_item(radius, number) for number in ("exact", *range(count))]
    keys = ("true", *_ESTIMATES.values(), *_INTERVALS[68], *_INTERVALS[90])
    found = {key: fits.column(f"radius_bias/{prior}", f"mean_radius.{key}", items) for key in keys}
    true, stem, values = found["true"][0][0], f"{prior}.{line_item(radius)}", []
    row: Record = {"prior": prior, "target": radius, "true": true, "realizations": count}
    for name, key in _ESTIMATES.items():
        (exact, *others), errors = found[key][0] - true, found[key][1]
        noisy = np.array(others)
        row |= {f"{name}_bias": exact, f"{name}_dithered_bias": noisy.mean()}
        row |= {f"{name}_scatter": noisy.std(), f"{name}_rms": np.sqrt(np.mean(noisy**2))}
        values.append(Value(f"{stem}.{name}_bias", exact, errors[0], "km"))
        values.append(
            Value(f"{stem}.{name}_dithered_bias", noisy.mean(), error_of_mean(errors[1:]), "km")
        )
    for level, (low, high) in _INTERVALS.items():
        covered = int(((found[low][0] <= true) & (true <= found[high][0]))[1:].sum())
        row[f"coverage_{level}"] = covered / count
        values.append(Value(f"{stem}.covered_{level}", covered, 2, COUNT))  # one for each edge
    return row, values
