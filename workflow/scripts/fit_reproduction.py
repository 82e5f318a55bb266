"""Repeat one published analysis."""

from eosinfer.inference.fitting import derived_seed
from eosinfer.storage import write_archive
from study.digests import locate
from study.mocks.series import record_of
from study.published import CASES
from study.reproductions import fit_case, intervals
from study.step import step

with step() as job:
    case, series = job.settings["case"], f"reproductions/{job.settings['case']}"
    seed = derived_seed(job.settings["seed"], series)
    fit, draws = fit_case(case, locate(job.settings["file"]), seed)
    values = list(intervals(draws, CASES[case].level, fit.result.effective_samples))
    write_archive(job.outputs[0], {"series": series, "fits": {"0": record_of(fit.result, values)}})
