"""What `eosinfer diff` compares: the values of each step, and a summary of each fit."""

from eosinfer.storage import Value, read_archive, write_summary
from study.step import step
from study.tables.fits import Fits

with step() as job:
    steps, fits = job.inputs[:4], Fits(job.inputs[4:])
    values = (Value(*row) for path in steps for row in read_archive(path)["values"])
    fits.summarize(job, values, each_fit=True)
    for series, items in fits.items():
        for item, record in items.items():
            folder = job.output("fits") / series.removeprefix("paper/") / item
            write_summary(folder / "summary.csv", record["summary"].values())
