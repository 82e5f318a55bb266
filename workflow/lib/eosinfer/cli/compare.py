"""`eosinfer compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eosinfer import display
from eosinfer.cli import output
from eosinfer.cli.fit import title_of
from eosinfer.errors import InputError
from eosinfer.outputs import OutputFolder
from eosinfer.storage import Record, table_text

if TYPE_CHECKING:
    from eosinfer.observations.collection import Observations

Files = dict[str, bytes | str]


def _with_error(row: Record, key: str) -> str:
    if math.isnan(row[key]):
        return f"– ({row['note']})" if key == "log_bayes_factor" else "–"
    return f"{row[key]:.2f} ± {row[f'{key}_error']:.2f}"


def _compare_fits(folders: list[Path], files: Files | None) -> tuple[list[Record], str]:
    from eosinfer.inference.comparison import COMMON_COLUMNS, side_by_side
    from eosinfer.inference.result import FitResult

    fits = {str(folder): FitResult.load(folder) for folder in folders}
    rows = side_by_side(fits)
    lines = [["model", *(row["model"] for row in rows)]]
    for column in COMMON_COLUMNS:
        cells = (
            [display.number(row[f"{column}.{q}"]) for q in ("q50", "q05", "q95")] for row in rows
        )
        lines.append([title_of(column), *("{} ({} to {})".format(*cell) for cell in cells)])
    for title, key in (("ln Z", "log_evidence"), ("ln Bayes factor", "log_bayes_factor")):
        lines.append([title, *(_with_error(row, key) for row in rows)])
    if files is not None:
        from eosinfer.plots import models, style

        files |= {"comparison.csv": table_text(rows)}
        files |= style.rendered(models.overlay(fits), "comparison")
    return rows, display.table(lines, ["median (90%)", *map(display.printable, fits)])


def _rank_catalogue(
    observations: "Observations", preset: str, files: Files | None
) -> tuple[list[Record], str]:
    from eosinfer.inference.comparison import rank_tables
    from eosinfer.settings.fit import preset_settings

    rows = rank_tables(observations, preset_settings(preset).likelihood)
    if files is not None:
        files["catalogue.csv"] = table_text(rows)
    columns = ("log_likelihood", "log_bayes_factor", "radius_1.4", "max_mass")
    cells = ([row["eos"], *(display.number(row[column]) for column in columns)] for row in rows)
    return rows, display.table(cells, ["EoS", "ln L", "ln Bayes factor", "R(1.4)", "Mmax"])


def compare(
    fits: Annotated[list[Path] | None, typer.Argument(help="Folders of saved fits.")] = None,
    catalogue: Annotated[
        list[str] | None, typer.Option(help="Rank the catalogue against these files or names.")
    ] = None,
    preset: Annotated[str, typer.Option(help="Whose likelihood ranks the catalogue.")] = "default",
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the overlay.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Put saved fits side by side, or rank the catalogue's tables against observations."""
    if catalogue:  # more observations may follow the first
        more = [x for x in fits or () if not (x.is_dir() or x.name == "fit.npz")]
        catalogue, fits = [*catalogue, *map(str, more)], [x for x in fits or () if x not in more]
    if not fits and not catalogue:
        raise InputError("name the folders of saved fits, or --catalogue OBSERVATIONS")
    folder, files = (None, None) if out is None else (OutputFolder(out, "compare"), Files())
    found = {"fits": _compare_fits(fits, files)} if fits else {}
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
