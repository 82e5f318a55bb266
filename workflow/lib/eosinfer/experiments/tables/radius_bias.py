"""Bias, scatter and coverage of the radius under each prior."""

import math
from pathlib import Path

import numpy as np

from eosinfer.experiments.series import line_item
from eosinfer.experiments.tables.fits import Fits, typical
from eosinfer.settings.study import StudySettings
from eosinfer.storage import COUNT, Record, Value, write_table

_ESTIMATES = {"most_likely": "most_likely", "marginal": "marginal", "median": "q50"}
_INTERVALS = {68: ("q16", "q84"), 90: ("q05", "q95")}


def write_radius_bias(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    own, rows, values = study.radius_bias, [], []
    for prior, radius in ((prior, radius) for prior in own.priors for radius in own.radii):
        series, stem = f"radius_bias/{prior}", f"{prior}.{line_item(radius)}"
        items = [line_item(radius, number) for number in (None, *range(own.realizations))]
        keys = ("true", *_ESTIMATES.values(), *_INTERVALS[68], *_INTERVALS[90])
        found = {key: fits.values(series, f"mean_radius.{key}", items) for key in keys}
        true = found["true"][0][0]
        row: Record = {
            "prior": prior,
            "target": radius,
            "true": true,
            "realizations": own.realizations,
        }
        for name, key in _ESTIMATES.items():
            offsets, errors = found[key][0] - true, found[key][1]
            row |= {f"{name}_bias": offsets[0], f"{name}_dithered_bias": offsets[1:].mean()}
            row |= {
                f"{name}_scatter": offsets[1:].std(),
                f"{name}_rms": np.sqrt(np.mean(offsets[1:] ** 2)),
            }
            mean_error = typical(errors[1:]) / math.sqrt(own.realizations)
            values.append(Value(f"{stem}.{name}_bias", offsets[0], errors[0], "km"))
            values.append(
                Value(f"{stem}.{name}_dithered_bias", offsets[1:].mean(), mean_error, "km")
            )
        for level, (low, high) in _INTERVALS.items():
            covered = int(((found[low][0] <= true) & (true <= found[high][0]))[1:].sum())
            row[f"coverage_{level}"] = covered / own.realizations
            values.append(Value(f"{stem}.covered_{level}", covered, 2, COUNT))  # one for each edge
        rows.append(row)
    write_table(folder / "bias.csv", rows, 4)
    return values
