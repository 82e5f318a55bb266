"""`eosinfer fit`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from eosinfer import display
from eosinfer.cli.curve import listed
from eosinfer.cli.process import import_plots
from eosinfer.cli.results import influence_text
from eosinfer.errors import InputError
from eosinfer.models import MODELS
from eosinfer.storage import table_text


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
    leave_one_out: Annotated[
        bool, typer.Option("--leave-one-out", help="Also leave out each observation in turn.")
    ] = False,
    settings: Annotated[Path | None, typer.Option(help="A YAML file of further settings.")] = None,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a fit in --out.")] = False,
) -> None:
    """Infer the equation of state from observations."""
    from eosinfer.api import fitting, saving
    from eosinfer.api.reports import PAGE_FILE, fit_sheet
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
    folder = saving.destination(out, overwrite, plots, inputs)
    folder.check([WEIGHTS_FILE] * bool(eos_set) + [CITATIONS_FILE] * bool(data.citations))
    folder.check([saving.INFLUENCE_FILE] * leave_one_out)
    told: dict[str, Any] = {"columns": listed(columns), "units": listed(units), "surface": surface}
    members = load_eos_set(eos_set, eos_weights, **told) if eos_set else None
    for reading in [*data.readings, *([members.reading] if members else [])]:
        print(f"Read {display.printable(reading)}", flush=True)
    options: dict[str, Any] = {"settings": changes, "evidence": evidence or None, "seed": seed}
    found = fitting.fit(data, members or model, preset=preset, progress=True, **options)
    further = {}
    try:
        print(fit_sheet(found.result).text(), flush=True)
        for warning in found.warnings:
            print(f"warning: {display.printable(warning)}", file=sys.stderr)
        if leave_one_out:
            rows = found.leave_one_out(progress=True).reset_index().to_dict("records")
            further[saving.INFLUENCE_FILE] = table_text(rows)
            print(influence_text(rows, 0.9), flush=True)
    finally:  # a reader such as `head` may have closed the pipe
        if plots:
            import_plots()
        saving.publish(found.result, folder, plots, further)
    if data.citations:
        print("Please cite:", *data.citations, sep="\n  ")
    print(f"Saved in {display.printable(out)}; open {PAGE_FILE} there")
