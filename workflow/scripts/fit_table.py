"""Fit stars of catalogue tables. An item is `SLY-0`, or `SLY-exact` for stars without noise."""

from eosinfer.storage import Record
from eosinfer.structure.stars import solve
from eosinfer.units import PAPER_DENSITIES, PRESSURE_COLUMNS
from study.mocks.designs import StarSample
from study.mocks.injection import fit_until_converged
from study.mocks.scoring import scored
from study.mocks.series import Series
from study.mocks.truths import named_eos, observe
from study.step import step

with step() as job:
    series, design = Series.parse(job.settings["series"]), StarSample.parse(job.settings["stars"])

    def run(item: str) -> Record:
        table, _, realization = item.rpartition("-")
        stars = solve(named_eos(table))
        data = observe(stars, design, dither=realization != "exact", seed=series.data_random(item))
        truth = dict(zip(PRESSURE_COLUMNS, stars.pressure(PAPER_DENSITIES), strict=True))
        truth |= {"radius_1.4": float(stars.radius(1.4)), "max_mass": stars.max_mass}
        # A bias rests on this one fit, so its median must be less noisy.
        samples = series.fit.sampler.effective_samples * (4 if realization == "exact" else 1)
        own = series.changed({"fit": {"sampler": {"effective_samples": min(samples, 10**6)}}})
        return scored(fit_until_converged(own, item, data)[0], data, truth)

    series.store(run, job.outputs[0])
