"""Save the fit of each data set, and put them side by side."""

from eosinfer.cli.process import import_plots
from eosinfer.plots.fit import plot_files
from eosinfer.storage import write_files
from study.step import step
from study.tables.fits import Fits
from study.tables.saved_fits import real_fits, write_fits

with step() as job:
    import_plots()
    fits = Fits(job.inputs)
    results = real_fits(fits)
    values = write_fits(results, job.output("fits"), job.output("comparison.csv"))
    fits.summarize(job, values, each_fit=True)
    write_files(job.output("figures"), {})
    for name, result in results.items():
        write_files(job.output("figures") / name, plot_files(result))
