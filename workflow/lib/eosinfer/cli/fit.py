"""`eosinfer fit`."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eosinfer import display
from eosinfer.cli.curve import listed
from eosinfer.errors import InputError
from eosinfer.models import MODELS

if TYPE_CHECKING:
    from eosinfer.inference.result import FitResult

_MOST_NAMED = 20
_TITLES = {"radius_1.4": "R(1.4)", "tidal_deformability_1.4": "Λ(1.4)", "max_mass": "Mmax"}


def title_of(column: str) -> str:
    return _TITLES.get(column) or re.sub(r"^pressure_([\d.]+)$", r"P(\1 ρ_sat)", column)


def _report(result: "FitResult") -> str:
    from eosinfer.inference.comparison import COMMON_COLUMNS

    summary, chain, rows = {row.key: row for row in result.summary()}, result.convergence, []
    own = [x for x in result.samples if x in result.units and not x.startswith("population_")]
    for column in (*COMMON_COLUMNS, *own):
        keys = ("q05", "q16", "q50", "q84", "q95", "prior_q05", "prior_q95", "most_likely")
        at = {key: display.number(summary[f"{column}.{key}"].value) for key in keys}
        spans = (f"{at[low]} to {at[high]}" for low, high in (keys[1:4:2], keys[0:5:4], keys[5:7]))
        rows.append(
            [title_of(column), summary[f"{column}.q50"].unit, at["q50"], *spans, at["most_likely"]]
        )
    lines = [
        display.table(rows, ["", "unit", "median", "68%", "90%", "prior 90%", "most likely"]),
        "",
        f"Converged: {chain.effective_samples:.0f} effective samples, "
        f"{chain.autocorrelation_times:.0f} autocorrelation times of "
        f"{chain.autocorrelation_time:.1f} steps, {chain.walkers} walkers, none stuck.",
    ]
    if "population_max_mass" in result.samples:
        ends = (display.number(summary[f"population_max_mass.q{x}"].value) for x in ("05", "95"))
        lines.append("The fitted population of masses ends at {} to {} Msun (90%).".format(*ends))
    if check := summary.get("predictive_probability"):
        lines.append(f"A repeat of the data would fit worse with probability {check.value:.2g}.")
    for name, chance, _ in result.neutron_stars[:_MOST_NAMED]:
        lines.append(f"{display.printable(name)} is a neutron star with probability {chance:.2g}.")
    if result.eos_set:
        size, count = result.eos_set["size"], len(result.eos_set["names"])
        lines.append(f"The effective size of the set is {size:,.0f}, of {count:,} EoS.")
    if result.evidence:
        lines.append(f"ln Z = {result.evidence[0]:.2f} ± {result.evidence[1]:.2f}")
    return "\n".join(lines)


@contextlib.contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """On a terminal it shows at once; in a log only with the first step, after any bad input."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True))
    task = bar.add_task(title, total=None)

    def advance(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    if bar.console.is_terminal:
        bar.start()
    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def _settings(file: Path | None, flags: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The file's settings, with the flags that were given laid over them."""
    from eosinfer.reading.documents import read_yaml
    from eosinfer.settings.base import merged
    from eosinfer.settings.fit import FitSettings

    content = (read_yaml(file) if file else None) or {}
    FitSettings.parse(content, str(file))
    given = {name: {k: v for k, v in part.items() if v is not None} for name, part in flags.items()}
    return merged(content, given)


def fit(
    observations: Annotated[
        list[str],
        typer.Argument(help="Tables of stars, YAML files and published names, in any mix."),
    ],
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    model: Annotated[str | None, typer.Option(help=f"{', '.join(MODELS)}.")] = None,
    eos_set: Annotated[
        Path | None, typer.Option(help="Weight this folder of tables, or HDF5 file, instead.")
    ] = None,
    eos_weights: Annotated[Path | None, typer.Option(help="A table of its prior weights.")] = None,
    columns: Annotated[str | None, typer.Option(help="Of its tables, as for `curve`.")] = None,
    units: Annotated[str | None, typer.Option(help="Of its tables.")] = None,
    surface: Annotated[str | None, typer.Option(help="Of its tables.")] = None,
    preset: Annotated[
        str, typer.Option(help="default, or paper for the paper's choices.")
    ] = "default",
    seed: Annotated[int, typer.Option(min=0)] = 0,
    prior: Annotated[str | None, typer.Option(help="flat-radius, log-uniform or uniform.")] = None,
    segments: Annotated[int | None, typer.Option(help="This many, even in log density.")] = None,
    free_saturation_pressure: Annotated[
        bool | None, typer.Option(help="End the crust at 0.5 ρ_sat, as by default, or at ρ_sat.")
    ] = None,
    evidence: Annotated[bool, typer.Option("--evidence", help="Also compute ln Z.")] = False,
    settings: Annotated[Path | None, typer.Option(help="A YAML file of further settings.")] = None,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a fit in --out.")] = False,
) -> None:
    """Infer the equation of state from observations."""
    from eosinfer.api import fits
    from eosinfer.inference.saving import CITATIONS_FILE, WEIGHTS_FILE
    from eosinfer.models.eos_set import load_eos_set
    from eosinfer.observations.files import read_observations
    from eosinfer.settings.fit import log_even_densities

    if (model and eos_set) or (any([eos_weights, columns, units, surface]) and not eos_set):
        raise InputError("--eos-set takes the place of --model, and the flags for a set need it")
    model_flags = {
        "densities": None if segments is None else log_even_densities(segments),
        "free_saturation_pressure": free_saturation_pressure,
    }
    changes = _settings(settings, {"model": model_flags, "prior": {"shape": prior}})
    data = read_observations(observations)
    crust = Path(changes["model"].get("crust") or "").expanduser()
    inputs = filter(None, [*data.files, settings, crust, eos_set, eos_weights])
    folder = fits.destination(out, overwrite, plots, inputs)
    folder.check([WEIGHTS_FILE] * bool(eos_set) + [CITATIONS_FILE] * bool(data.citations))
    told: dict[str, Any] = {"columns": listed(columns), "units": listed(units), "surface": surface}
    members = load_eos_set(eos_set, eos_weights, **told) if eos_set else None
    for reading in [*data.readings, *([members.reading] if members else [])]:
        print(f"Read {display.printable(reading)}", flush=True)
    with _progress_bar(f"Fitting {len(data)} observation(s)") as progress:
        options: dict[str, Any] = {"settings": changes, "evidence": evidence or None, "seed": seed}
        found = fits.fit(data, members or model, preset=preset, progress=progress, **options)
    try:
        print(
            *filter(None, [display.printable(data.label), _report(found.result)]),
            sep="\n\n",
            flush=True,
        )
        for warning in found.warnings:
            print(f"warning: {display.printable(warning)}", file=sys.stderr)
    finally:  # a reader such as `head` may have closed the pipe
        fits.publish(found.result, folder, plots)
    if data.citations:
        print("Please cite:", *data.citations, sep="\n  ")
    print(f"Saved in {display.printable(out)}")
