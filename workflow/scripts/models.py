"""Save the fit of each model, and weigh five polytropes against three on mock stars."""

import numpy as np

from eosinfer.plots import models, style
from eosinfer.storage import Value, rows_of, write_table
from study.figures.models import intervals
from study.step import step
from study.tables.fits import Fits, error_of_mean
from study.tables.saved_fits import real_fits, write_fits

with step() as job:
    fits, rows = Fits(job.inputs), []
    results = real_fits(fits)
    values = write_fits(results, job.output("fits"), job.output("comparison.csv"))
    for truth in ("mock", "phase_transition"):
        five, three = (
            fits.column(f"models/{truth}_{n}", "log_evidence") for n in ("five", "three")
        )
        factors, errors = five[0] - three[0], np.hypot(five[1], three[1])
        columns = {"realization": range(len(factors)), "log_bayes_factor": factors, "error": errors}
        rows += rows_of(columns, truth=truth)
        values.append(Value(f"five_over_three.{truth}.realization_0", factors[0], errors[0]))
        values.append(Value(f"five_over_three.{truth}.mean", factors.mean(), error_of_mean(errors)))
    write_table(job.output("five_over_three.csv"), rows, 4)
    fits.summarize(job, values, each_fit=True)
    plots = {"posteriors": models.overlay, "priors": models.priors, "intervals": intervals}
    for name, plot in plots.items():
        style.save(plot(results), job.output(f"{name}.png").with_suffix(""))
