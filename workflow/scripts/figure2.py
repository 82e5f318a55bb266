"""Figure 2: the first realization under each prior."""

from study.figures import draw, recovery
from study.step import step
from study.tables.curves import prior_title, recovery_rows
from study.tables.fits import Fits

with step() as job:
    fits, rows = Fits(job.inputs), []
    for series, prior in job.settings["rows"]:
        rows += recovery_rows(fits[series]["0"]["drawing"], prior_title(prior))
    draw(recovery.recovery, job.outputs[0], job.outputs[1], rows)
