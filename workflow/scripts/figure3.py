"""Figure 3: single curves within the region of Figure 2's first row."""

from study.figures import draw, recovery
from study.step import step
from study.tables.curves import outline_rows, prior_title, stellar_rows
from study.tables.fits import Fits

with step() as job:
    ((series, prior),) = job.settings["rows"]
    drawing, title = Fits(job.inputs)[series]["0"]["drawing"], prior_title(prior)
    rows = stellar_rows(drawing, title)
    for number, outline in enumerate(drawing["formers"]):
        rows += outline_rows(outline, title, f"curve_{number}")
    draw(recovery.single_curves, job.outputs[0], job.outputs[1], rows)
