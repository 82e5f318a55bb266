"""The fits and the settings that take more than a line of a rule."""

import itertools
import sys
from pathlib import Path

from study.mocks.designs import line_item
from study.running.batches import items_in
from study.running.jobs import Build

# Further realizations count from here, so that they stay when the paper's own grow in number.
_FURTHER = 1_000_000


def sweep_fits(build: Build, reading: str, polytropes: str) -> list[Path]:
    """The sweep; its radii that need secant causality; and Figure 7's under a prior in ln P."""
    sweep = build.study.sweep
    radii = {"": sweep.radii, "_secant": sweep.secant_radii}
    radii |= {"_log_uniform": sweep.shown_radii} if polytropes == "five" else {}
    series = (build.fits(f"{reading}/sweep_{polytropes}{name}", x) for name, x in radii.items())
    return [file for files in series for file in files]


def sweep_settings(build: Build, reading: str, polytropes: str, variant: str, radii: str) -> str:
    """The truth is made with five polytropes and the reading's own prior, whatever fits it."""
    study = build.study
    generator = dict(study.readings().values())[reading]
    if variant == "_secant":
        generator = generator.changed({"model": {"causality": "secant"}})
    fit, name = study.with_polytropes(polytropes, generator), polytropes + variant
    if variant == "_log_uniform":
        fit, name = fit.changed({"prior": {"shape": "log-uniform"}}), "log_uniform"
    least = max(study.sweep.effective_samples, fit.sampler.effective_samples)
    fit, items = fit.changed({"sampler": {"effective_samples": least}}), items_in(radii)
    shown = study.sweep.shown_radii if (reading, name) == ("paper", "five") else ()
    stars = study.line_data(generator).changed(
        {"drawn_radii": [x for x in shown if f"{x:g}" in items]}
    )
    return build.series(
        f"{reading}/sweep_{name}", [*map(line_item, items)], "line", fit, stars=stars
    )


def reading_fits(build: Build, reading: str) -> list[Path]:
    """All that the claims rest on. A reading that counts for the verdict gets more realizations."""
    study, files = build.study, []
    factor = (
        study.realizations_factor
        if study.text_allows(dict(study.readings().values())[reading])
        else 1
    )
    for name in ("mock", "phase_transition"):
        count = getattr(study, name).realizations
        files += build.fits(f"{reading}/{name}", count)
        further = range(_FURTHER, _FURTHER + (factor - 1) * count)
        files += build.fits(f"{reading}/{name}", further, together=True)
    return files + sweep_fits(build, reading, "five") + sweep_fits(build, reading, "three")


def robustness_fits(build: Build) -> list[Path]:
    own, files = build.study.robustness, []
    for method, design in itertools.product(("default", "paper"), own.chosen_designs()):
        for table in own.tables:
            series = f"robustness/tables/{method}/{design}/{table}"
            files += build.fits(series, ["exact", *range(own.realizations)])
    for case, assumed in itertools.product(build.study.population_cases(), ("fitted", "flat")):
        files += build.fits(f"robustness/populations/{assumed}/{case}", own.injections)
    return files


def model_settings(build: Build, model: str) -> str:
    if (name := build.study.models.data_set) not in (data_sets := build.study.data_sets()):
        sys.exit(f"error: config: models.data_set: {name!r} is not under `observed`")
    file, fit = data_sets[name]
    fit = fit.changed({"model": {"name": model}, "evidence": True})
    return build.series(f"models/{model}", "0", "", fit, file=file, any_model=True)
