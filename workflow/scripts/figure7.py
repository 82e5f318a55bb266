"""Figure 7: the marginal radius and the full posterior, at two radii of the sweep."""

from eosinfer.storage import rows_of
from study.figures import draw, recovery
from study.mocks.designs import line_item
from study.step import step
from study.tables.curves import stellar_rows
from study.tables.fits import Fits

with step() as job:
    sweep, rows = Fits(job.inputs)["paper/sweep_five"], []
    for radius in job.settings["radii"]:
        drawing, title = sweep[line_item(radius)]["drawing"], f"{radius:g} km"
        rows += stellar_rows(drawing, title)
        rows += rows_of(drawing["marginal"], panel=title, layer="marginal")
    draw(recovery.marginal_and_joint, job.outputs[0], job.outputs[1], rows)
