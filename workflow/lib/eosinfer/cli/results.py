"""The commands that ask a saved fit: predict, band, star, leave-one-out and plot."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eosinfer import display
from eosinfer.cli.process import import_plots
from eosinfer.errors import InputError
from eosinfer.quantities import OF_DENSITY, OF_MASS, OF_STARS, title_of, unit_of
from eosinfer.storage import Record, rows_of, table_text

if TYPE_CHECKING:
    from eosinfer.api.fits import Fit

Folder = Annotated[Path, typer.Argument(help="The folder of a saved fit.")]
Level = Annotated[float, typer.Option(help="The probability within the central interval.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Draws = Annotated[bool, typer.Option("--csv", help="Print each draw, as CSV.")]
Prior = Annotated[bool, typer.Option("--prior", help="Of the prior instead.")]
DensityUnit = Annotated[str, typer.Option(help="rho_sat, fm^-3 or n0.")]
_EXAMPLES = "radius_1.6, central_density_max, pressure_2 (ρ_sat), pressure_2n0 or pressure_0.32fm-3"
Quantities = Annotated[
    list[str] | None, typer.Option("--quantity", help=f"Such as {_EXAMPLES}; repeat it for more.")
]


def _loaded(folder: Path) -> Fit:
    from eosinfer.api.fitting import load_fit

    return load_fit(folder)


def _print_draws(
    columns: dict[str, Any], titles: list[str], units: list[str], level: float, csv: bool
) -> None:
    import numpy as np

    from eosinfer.api.reports import shares_reaching
    from eosinfer.inference.bands import intervals

    if csv:
        print(table_text(rows_of(columns)), end="")
        return
    table = np.column_stack([*columns.values()])
    means = np.ma.masked_array(table, np.isnan(table)).mean(axis=0).filled(np.nan)
    numbers = np.column_stack([means, intervals(table, level)[:, [1, 0, 2]]])
    rows = [[*own, *map(display.number, x)] for *own, x in zip(titles, units, numbers, strict=True)]
    headers = ["", "unit", "mean", "median", f"{100 * level:g}% from", "to"]
    print(display.Sheet("", headers, rows, shares_reaching(titles, table)).text())


def predict(
    fit: Folder,
    quantities: Annotated[list[str], typer.Argument(help=f"Such as {_EXAMPLES}, or has_twins.")],
    level: Level = 0.9,
    prior: Prior = False,
    csv: Draws = False,
) -> None:
    """Any quantities of a fit, at any mass or density."""
    result, names = _loaded(fit).result, [*dict.fromkeys(quantities)]
    columns = dict(zip(names, result.values(names, prior).T, strict=True))
    _print_draws(columns, [*map(title_of, names)], [*map(result.unit_of, names)], level, csv)


def star(
    fit: Folder,
    name: Annotated[str, typer.Argument(help="A star or a merger among its observations.")],
    level: Level = 0.9,
    csv: Draws = False,
) -> None:
    """The posterior of a source's own masses, radii and tides."""
    columns = {str(key): x.to_numpy() for key, x in _loaded(fit).star(name).items()}
    stems = (key.removesuffix("_1").removesuffix("_2") for key in columns)
    units = ["Msun" if x.endswith("mass") else unit_of(x) for x in stems]
    _print_draws(columns, [*columns], units, level, csv)


def band(
    fit: Folder,
    quantity: Annotated[str, typer.Argument(help=f"{', '.join(OF_MASS | OF_DENSITY)}.")],
    level: Level = 0.9,
    at: Annotated[list[float] | None, typer.Option(help="A mass or density; repeat it.")] = None,
    branch: Annotated[int | None, typer.Option(help="Of twins: 0, or 1 for the denser.")] = None,
    density_unit: DensityUnit = "rho_sat",
    prior: Prior = False,
    csv: Csv = False,
) -> None:
    """The credible band of a quantity, along mass or density."""
    found = _loaded(fit).band(
        quantity, level, at=at or None, density_unit=density_unit, prior=prior, branch=branch
    )
    rows = found.to_dict("records")
    cells = ([*map(display.number, row.values())] for row in rows)
    print(table_text(rows) if csv else display.table(cells, [*found]) + "\n", end="")


def influence_text(rows: list[Record], level: float) -> str:
    names = [key.removesuffix(".shift") for key in rows[0] if key.endswith(".shift")]
    whole = (rows[0][f"{name}.q50"] + rows[0][f"{name}.shift"] for name in names)
    lines = [["none", *map(display.number, whole), ""]]
    for row in rows:
        ends = (
            [display.number(x) for k, x in row.items() if k.startswith(f"{n}.q")] for n in names
        )
        cells = ("{1} ({0} to {2})".format(*each) for each in ends)
        lines.append([row["observation"], *cells, row["method"]])
    return display.table(lines, [f"median ({100 * level:g}%) without", *map(title_of, names), ""])


def leave_one_out(
    fit: Folder, quantity: Quantities = None, level: Level = 0.9, csv: Csv = False
) -> None:
    """The result without each observation in turn."""
    found = _loaded(fit).leave_one_out(quantity or OF_STARS, level, progress=True)
    rows = found.reset_index().to_dict("records")
    print(table_text(rows) if csv else influence_text(rows, level) + "\n", end="")


def plot(
    fits: Annotated[list[Path], typer.Argument(help="Folders of saved fits, to overlay.")],
    out: Annotated[Path, typer.Option(help="A .pdf, .png or .svg to write.")],
    kind: Annotated[
        str, typer.Option(help="As a fit's plots are named, or any quantity of `band`.")
    ] = "mass_radius",
    label: Annotated[list[str] | None, typer.Option(help="One for each fit.")] = None,
    color: Annotated[list[str] | None, typer.Option(help="One for each fit.")] = None,
    level: Annotated[list[float] | None, typer.Option(help="Repeat it for more bands.")] = None,
    prior: Annotated[bool, typer.Option(help="Draw the prior.")] = True,
    data: Annotated[bool, typer.Option(help="Draw the observations.")] = True,
    density_unit: DensityUnit = "rho_sat",
    quantity: Quantities = None,
) -> None:
    """Draw one fit, or several over each other."""
    from eosinfer.outputs import OutputFolder
    from eosinfer.plots import style
    from eosinfer.plots.bands import Look
    from eosinfer.plots.fit import draw_fit

    if (form := out.suffix[1:]) not in ("pdf", "png", "svg"):
        raise InputError(f"{out}: must end in .pdf, .png or .svg")
    if any(given and len(given) != len(fits) for given in (label, color)):
        raise InputError(f"give --label and --color once for each of the {len(fits)} fit(s)")
    (folder := OutputFolder(out.parent, "plot")).check([out.name])
    import_plots()
    figure, alone = None, len(fits) == 1
    for index, fit in enumerate(fits):
        name = style.literal(label[index] if label else fit) if label or not alone else None
        levels = level or (Look.levels if alone else 0.9)
        look = Look.checked(
            color[index] if color else None, name, levels, density_unit, prior, data, alone
        )
        figure = draw_fit(
            _loaded(fit).result, kind, look, figure, quantity or (None if alone else OF_STARS)
        )
    assert figure
    folder.publish(style.rendered(figure, out.stem, [form]))
