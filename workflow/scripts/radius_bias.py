"""Bias, scatter and coverage of the radius under each prior."""

from eosinfer.storage import write_table
from study.figures import draw
from study.figures.radius_bias import bias_by_prior
from study.step import step
from study.tables.fits import Fits
from study.tables.radius_bias import bias_at

with step() as job:
    own, fits = job.settings["config"]["radius_bias"], Fits(job.inputs)
    found = [bias_at(fits, x, r, own["realizations"]) for x in own["priors"] for r in own["radii"]]
    write_table(job.output("bias.csv"), (row for row, _ in found), 4)
    fits.summarize(job, (value for _, values in found for value in values))
    draw(bias_by_prior, job.output("bias.csv"), job.output("bias.png"))
