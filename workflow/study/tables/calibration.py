"""Ranks, coverage and the verdict of one case of the calibration."""

import functools
from collections.abc import Iterator

import numpy as np

from eosinfer.storage import Record, Value, rows_of
from study.mocks.designs import RANKED, RANKED_DRAWS
from study.tables.fits import coverage_of
from study.tables.uniformity import RankTest, histogram_band

_LEVELS, _BINS = (0.68, 0.90), 10
_rank_test = functools.cache(RankTest)


def assess_case(
    case: str, records: list[Record], settings: Record, tables: dict[str, list[Record]]
) -> Iterator[Value]:
    """Adds its rows to `tables`, and yields its coverages."""
    count, test, p_values = len(records), _rank_test(len(records), RANKED_DRAWS + 1), {}
    significance = settings["significance"] / len(RANKED)  # Bonferroni, over the quantities
    (low, high), (least, most) = test.band(significance), histogram_band(count, _BINS, significance)
    usual = case in settings["likelihoods"]
    coverages, key = (
        (tables["coverage"], "likelihood") if usual else (tables["coverage_checks"], "case")
    )
    for name in RANKED:
        ranks = np.array([record["ranks"][name] for record in records])
        shares = np.array([record["shares_below"][name] for record in records])
        p_values[name], histogram = test.p_value(ranks), np.bincount(ranks, minlength=test.levels)
        curve = {"share": test.shares, "found": histogram.cumsum()[:-1] / count}
        tables["pp"] += rows_of(curve | {"low": low, "high": high}, case=case, quantity=name)
        bins = {"bin": np.arange(_BINS), "count": histogram.reshape(_BINS, -1).sum(axis=1)}
        tables["ranks"] += rows_of(bins, case=case, quantity=name, low=least, high=most)
        for level in _LEVELS:
            coverage, error = coverage_of(shares, level)
            row = {"quantity": name, "level": level, "coverage": coverage, "injections": count}
            coverages.append({key: case} | row)
            yield Value(f"{case}.{name}.coverage_{100 * level:.0f}", coverage, error)
    worst = min(p_values, key=p_values.__getitem__)
    row = {"case": case, "injections": count, "extended": sum(x["extensions"] > 0 for x in records)}
    row |= {"worst_quantity": worst, "p_value": min(1.0, len(RANKED) * p_values[worst])}
    tables["tests"].append(
        row | {"verdict": "passes" if p_values[worst] > significance else "fails"}
    )
