"""Figure 5: the first realization of the phase transition."""

from eosinfer.storage import rows_of
from study.figures import draw, recovery
from study.step import step
from study.tables.curves import prior_title, recovery_rows
from study.tables.fits import Fits

with step() as job:
    drawing = Fits(job.inputs)["paper/phase_transition"]["0"]["drawing"]
    title = prior_title(job.settings["prior"])
    fiducial = rows_of({"density": drawing["fiducial"]}, panel=title, layer="fiducial")
    draw(
        recovery.recovery, job.outputs[0], job.outputs[1], recovery_rows(drawing, title) + fiducial
    )
