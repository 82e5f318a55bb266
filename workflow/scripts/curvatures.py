"""The second derivatives of tabulated EoS, on which the paper bases its regularizer."""

import numpy as np

from eosinfer.settings.fit import FitSettings
from eosinfer.storage import rows_of, write_archive, write_table
from study.step import step
from study.tables.measures import curvatures

with step() as job:
    tables, (record, table) = job.settings["tables"], job.outputs
    densities, values = curvatures(tables, FitSettings.parse({"model": job.settings["model"]}))
    order = np.argsort(values, axis=None, kind="stable")[: np.isfinite(values).sum()]
    eos, place = np.unravel_index(order, values.shape)
    columns = {"eos": [tables[index] for index in eos], "density": densities[place]}
    columns |= {"curvature": values[eos, place], "share": np.arange(1, len(order) + 1) / len(order)}
    write_table(table, rows_of(columns), 5)
    write_archive(record, {"curvatures": values})
