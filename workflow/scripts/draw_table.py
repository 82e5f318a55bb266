"""Draw each table with the function of study.figures.statistics that the rule names."""

from study.figures import draw, statistics
from study.step import step

with step() as job:
    for table, png in zip(job.inputs, job.outputs[::2], strict=True):
        draw(getattr(statistics, job.settings["plot"]), table, png)
