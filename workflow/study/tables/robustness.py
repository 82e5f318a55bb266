"""Bias and coverage on truths from outside the prior."""

from collections.abc import Iterator

import numpy as np

from eosinfer.storage import Record, Value
from study.tables.fits import Fits, coverage_of, error_of_mean

_QUANTITIES = ("radius_1.4", "max_mass")


def exact_rows(fits: Fits) -> Iterator[Record]:
    """For each method, design and table: the median R(1.4) less the truth, without noise."""
    for series, items in fits.items():
        _, _, method, design = series.split("/")
        for item in (item for item in items if item.endswith("-exact")):
            true, error, width = (
                items[item]["summary"][f"radius_1.4.{key}"].value
                for key in ("true", "error", "width")
            )
            row = {"method": method, "design": design, "table": item.removesuffix("-exact")}
            yield row | {"radius": true, "bias": error, "bias_in_sigma": error / width}


def noisy_rows(fits: Fits, values: list[Value]) -> Iterator[Record]:
    """For each series and quantity, over its fits with noise. Adds the same to `values`."""
    for series, items in fits.items():
        _, truths, method, case = series.split("/")
        noisy = {item: record for item, record in items.items() if not item.endswith("-exact")}
        alarms = np.mean([record["alarm"] for record in noisy.values()])
        for name in _QUANTITIES:
            errors, noise = fits.column(series, f"{name}.error", noisy)
            shares = np.array([x["shares_below"][name] for x in noisy.values()])
            covered = {f"coverage_{x}": coverage_of(shares, x / 100) for x in (68, 90)}
            row: Record = {"truths": truths, "case": case, "method": method, "quantity": name}
            row |= {"fits": len(noisy), "bias": errors.mean(), "rms": np.mean(errors**2) ** 0.5}
            yield row | {k: x[0] for k, x in covered.items()} | {"alarms": alarms}
            key = f"{truths}.{case}.{method}.{name}"
            values.append(Value(f"{key}.bias", errors.mean(), error_of_mean(noise)))
            values += [Value(f"{key}.{k}", *x) for k, x in covered.items()]
