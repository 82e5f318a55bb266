"""Bias and coverage on the catalogue's tables, and on other populations."""

import functools

from eosinfer.plots.style import read_table
from eosinfer.storage import Value, write_table
from study.figures import draw
from study.figures.robustness import bias_and_coverage
from study.step import step
from study.tables.fits import Fits
from study.tables.robustness import exact_rows, noisy_rows

with step() as job:
    fits, values = Fits(job.inputs), list[Value]()
    write_table(job.output("tables.csv"), exact_rows(fits), 4)
    write_table(job.output("robustness.csv"), noisy_rows(fits, values), 3)
    fits.summarize(job, values)
    plot = functools.partial(bias_and_coverage, read_table(job.output("tables.csv")))
    draw(plot, job.output("robustness.csv"), job.output("robustness.png"))
