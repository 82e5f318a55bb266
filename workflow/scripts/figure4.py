"""Figure 4: how the pressures are correlated in the first realization."""

from eosinfer.cli.process import import_plots
from eosinfer.storage import rows_of
from study.figures import draw, statistics
from study.step import step
from study.tables.fits import Fits

with step() as job:
    import_plots()
    layers = Fits(job.inputs)["paper/mock"]["0"]["corner"]
    rows = [row for name, columns in layers.items() for row in rows_of(columns, layer=name)]
    draw(statistics.correlations, job.outputs[0], job.outputs[1], rows)
