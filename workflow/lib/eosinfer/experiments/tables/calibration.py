"""Ranks, coverage and the verdict of each case of the calibration."""

import functools
import math
from pathlib import Path

import numpy as np

from eosinfer.experiments.runs.injection import RANKED, RANKED_DRAWS
from eosinfer.experiments.tables.fits import Fits
from eosinfer.experiments.tables.uniformity import RankTest, histogram_band
from eosinfer.settings.study import StudySettings
from eosinfer.storage import Record, Value, rows_of, write_table

_LEVELS, _BINS = (0.68, 0.90), 10
_rank_test = functools.cache(RankTest)


def write_calibration(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    own = study.calibration
    each_significance = own.significance / len(RANKED)  # Bonferroni, over the quantities
    tables: dict[str, list[Record]] = {
        name: [] for name in ("coverage", "coverage_checks", "tests", "ranks", "pp")
    }
    values = []
    for series, items in fits.series.items():
        case, records = series.partition("/")[2], list(items.values())
        count, test = len(records), _rank_test(len(records), RANKED_DRAWS + 1)
        low, high = test.band(each_significance)
        least, most = histogram_band(count, _BINS, each_significance)
        p_values = {}
        for name in RANKED:
            ranks = np.array([record["ranks"][name] for record in records])
            shares = np.array([record["shares_below"][name] for record in records])
            p_values[name] = test.p_value(ranks)
            histogram = np.bincount(ranks, minlength=test.levels)
            curve = {
                "share": test.shares,
                "found": histogram.cumsum()[:-1] / count,
                "low": low,
                "high": high,
            }
            tables["pp"] += rows_of(curve, case=case, quantity=name)
            bins = {"bin": np.arange(_BINS), "count": histogram.reshape(_BINS, -1).sum(axis=1)}
            tables["ranks"] += rows_of(bins, case=case, quantity=name, low=least, high=most)
            for level in _LEVELS:
                coverage = float(np.mean(abs(shares - 0.5) < level / 2))
                row = {"quantity": name, "level": level, "coverage": coverage, "injections": count}
                if case in own.likelihoods:
                    tables["coverage"].append({"likelihood": case} | row)
                else:
                    tables["coverage_checks"].append({"case": case} | row)
                # Another chain moves a truth across an edge if it lies within about 0.015 of it.
                error = math.sqrt(0.03 / count)
                values.append(Value(f"{case}.{name}.coverage_{100 * level:.0f}", coverage, error))
        worst = min(p_values, key=lambda name: p_values[name])
        p_value = min(1.0, len(RANKED) * p_values[worst])
        tables["tests"].append(
            {
                "case": case,
                "injections": count,
                "extended": sum(record["extensions"] > 0 for record in records),
                "worst_quantity": worst,
                "p_value": p_value,
                "verdict": "passes" if p_value > own.significance else "fails",
            }
        )
    for name, rows in tables.items():
        write_table(folder / f"{name}.csv", rows, 4)
    return values
