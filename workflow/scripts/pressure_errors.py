"""The errors of the most likely pressures, over the realizations of one experiment."""

from dataclasses import asdict

from eosinfer.storage import write_archive, write_table
from study.step import step
from study.tables.fits import Fits
from study.tables.measures import Recovery

with step() as job:
    fits, (record, *tables) = Fits(job.inputs), job.outputs
    (series,) = fits
    found, name = Recovery.of(fits, series), series.removeprefix("paper/")
    for table, column in zip(tables, ("error_dex", "error_percent"), strict=False):
        write_table(table, found.distribution(column), 5)
    true = (row for key, row in fits[series]["0"]["summary"].items() if key.endswith(".true"))
    values = [*found.values(name), *(row._replace(key=f"{name}.{row.key}") for row in true)]
    write_archive(record, {"recovery": asdict(found), "values": values})
