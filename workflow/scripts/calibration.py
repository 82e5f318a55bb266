"""Ranks, coverage and the verdict of each case of the calibration."""

import collections
import functools

from eosinfer.storage import Record, Value, write_table
from study.figures import draw
from study.figures.calibration import rank_grid
from study.step import step
from study.tables.calibration import assess_case
from study.tables.fits import Fits

with step() as job:
    own, fits, values = job.settings["config"]["calibration"], Fits(job.inputs), list[Value]()
    tables: dict[str, list[Record]] = collections.defaultdict(list)
    for series, items in fits.items():
        values += assess_case(series.removeprefix("calibration/"), [*items.values()], own, tables)
    for name in ("coverage", "coverage_checks", "tests", "ranks", "pp"):
        write_table(job.output(f"{name}.csv"), tables[name], 4)
    fits.summarize(job, values)
    plot = functools.partial(rank_grid, {row["case"]: row["verdict"] for row in tables["tests"]})
    for name in ("ranks", "pp"):
        draw(plot, job.output(f"{name}.csv"), job.output(f"{name}.png"))
