"""Our intervals beside the published ones."""

import math
from pathlib import Path

from study.figures import draw
from study.figures.reproductions import side_by_side
from study.published import CASES, PARTS
from study.step import step
from study.tables.fits import Fits

with step() as job:
    fits, rows, values = Fits(job.inputs), [], []
    summaries = {Path(series).name: items["0"]["summary"] for series, items in fits.items()}
    for name, summary in summaries.items():
        case = CASES[name]
        values += [row._replace(key=f"{name}.{row.key}") for row in summary.values()]
        for quantity in dict.fromkeys(key.rpartition(".")[0] for key in summary):
            ours = {part: summary[f"{quantity}.{part}"].value for part in PARTS}
            theirs = zip(PARTS, case.published.get(quantity, [math.nan] * 3), strict=True)
            base = summaries.get(case.base, {}).get(f"{quantity}.median")
            rows.append(
                {"case": name, "quantity": quantity, "level": case.level, **ours}
                | {f"published_{part}": value for part, value in theirs}
                | {"shift": round(ours["median"] - base.value, 3) if base else math.nan}
            )
    fits.summarize(job, values, each_fit=True)
    draw(side_by_side, job.output("reproductions.csv"), job.output("reproductions.png"), rows)
