"""`eosinfer compare`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eosinfer import display
from eosinfer.cli import output
from eosinfer.cli.results import Level, Quantities
from eosinfer.errors import InputError
from eosinfer.outputs import OutputFolder
from eosinfer.quantities import COMMON_COLUMNS, title_of
from eosinfer.storage import Record, table_text

if TYPE_CHECKING:
    from eosinfer.observations.collection import Observations

Files = dict[str, bytes | str]


def _with_error(row: Record, key: str) -> str:
    found = "–" if math.isnan(row[key]) else f"{row[key]:.2f} ± {row[f'{key}_error']:.2f}"
    return f"{found} ({row['note']})" if key == "log_bayes_factor" and row["note"] else found


def _compare_fits(
    folders: dict[str, Path], names: Sequence[str], level: float, latex: bool, files: Files | None
) -> tuple[list[Record], str]:
    from eosinfer.api.latex import latex_table
    from eosinfer.api.reports import shares_reaching
    from eosinfer.inference.bands import share_names
    from eosinfer.inference.comparison import side_by_side, values_among
    from eosinfer.inference.result import FitResult

    fits = {name: FitResult.load(folder) for name, folder in folders.items()}
    rows = side_by_side(fits, names, level)
    lines = [["model", *(row["model"] for row in rows)]]
    for column in names:
        cells = ([display.number(row[f"{column}.{q}"]) for q in share_names(level)] for row in rows)
        lines.append([title_of(column), *("{1} ({0} to {2})".format(*cell) for cell in cells)])
    for title, key in (("ln Z", "log_evidence"), ("ln Bayes factor", "log_bayes_factor")):
        lines.append([title, *(_with_error(row, key) for row in rows)])
    typeset = latex_table(fits, names, level) if latex else ""
    if files is not None:
        from eosinfer.plots import models, style

        files |= {"comparison.csv": table_text(rows)}
        files |= {"comparison.tex": typeset} if latex else {}
        files |= style.rendered(models.overlay(fits, level), "comparison")
    if latex:
        return rows, typeset.rstrip()
    data: dict[str, list[str]] = {}
    for row in rows:
        data.setdefault(row["observations"], []).append(row["fit"])
    notes = [f"The data of {', '.join(own)}: {named}" for named, own in data.items()]
    for name, fit in fits.items():
        lacking = shares_reaching([*map(title_of, names)], values_among(fit, fits, names))
        notes += [f"{name}: {note}" for note in lacking]
    return rows, display.Sheet("", [f"median ({100 * level:g}%)", *fits], lines, notes).text()


def _rank_catalogue(
    observations: Observations, preset: str, files: Files | None
) -> tuple[list[Record], str]:
    from eosinfer.inference.comparison import rank_tables
    from eosinfer.settings.fit import preset_settings

    rows = rank_tables(observations, preset_settings(preset).likelihood)
    if files is not None:
        files["catalogue.csv"] = table_text(rows)
    columns = ("log_likelihood", "log_bayes_factor", "radius_1.4", "max_mass")
    cells = ([row["eos"], *(display.number(row[column]) for column in columns)] for row in rows)
    table = display.table(cells, ["EoS", "ln L", "ln Bayes factor", "R(1.4)", "Mmax"])
    read = (f"Read {display.printable(line)}" for line in observations.readings)
    return rows, "\n".join([*read, table])


def compare(
    fits: Annotated[list[Path] | None, typer.Argument(help="Folders of saved fits.")] = None,
    catalogue: Annotated[
        list[str] | None, typer.Option(help="Rank the catalogue against these files or names.")
    ] = None,
    preset: Annotated[str, typer.Option(help="Whose likelihood ranks the catalogue.")] = "default",
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the overlay.")
    ] = None,
    quantity: Quantities = None,
    level: Level = 0.9,
    label: Annotated[list[str] | None, typer.Option(help="One for each fit.")] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX table.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Put saved fits of any models and data side by side, or rank the catalogue's tables."""
    if catalogue:  # more observations may follow the first
        more = [x for x in fits or () if not (x.is_dir() or x.name == "fit.npz")]
        catalogue, fits = [*catalogue, *map(str, more)], [x for x in fits or () if x not in more]
    if not fits and not catalogue:
        raise InputError("name the folders of saved fits, or --catalogue OBSERVATIONS")
    folder, files = (None, None) if out is None else (OutputFolder(out, "compare"), Files())
    if label and not len({*label}) == len(label) == len(fits or ()):
        raise InputError("give a different --label for each fit")
    if latex and (json or catalogue):
        raise InputError("--latex is for fits alone, without --json or --catalogue")
    named = dict(zip(label or map(str, fits or ()), fits or (), strict=False))
    names = [*dict.fromkeys(quantity or COMMON_COLUMNS)]
    found = {"fits": _compare_fits(named, names, level, latex, files)} if fits else {}
    inputs: tuple[Path, ...] = ()
    if catalogue:
        from eosinfer.observations.files import read_observations

        inputs = (data := read_observations(catalogue)).files
        found["catalogue"] = _rank_catalogue(data, preset, files)
    if folder and files:
        folder.inputs += inputs
        folder.publish(files)
    tables = {name: rows for name, (rows, _) in found.items()}
    print(output.as_json(tables) if json else "\n\n".join(text for _, text in found.values()))
