"""The true, the most likely and the marginal radius along each sweep."""

from eosinfer.storage import write_archive
from study.step import step
from study.tables.fits import Fits
from study.tables.measures import sweeps

with step() as job:
    write_archive(job.outputs[0], sweeps(Fits(job.inputs), "paper"))
