"""`eosinfer curve` and `eosinfer catalogue`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from eosinfer.cli import output


def listed(text: str | None) -> list[str] | None:
    return None if text is None else [part.strip() for part in text.split(",")]


def curve(
    eos: Annotated[
        str, typer.Argument(help="A catalogue name, a mean field, a file, or CompOSE's folder.")
    ],
    mass: Annotated[
        list[float] | None, typer.Option(help="In Msun; repeat it for more stars.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    columns: Annotated[
        str | None,
        typer.Option(
            help="The file's columns in order: pressure, energy_density, baryon_density, skip."
        ),
    ] = None,
    units: Annotated[
        str | None, typer.Option(help="Their units, such as MeV/fm3,g/cm3,1/fm3.")
    ] = None,
    surface: Annotated[
        str | None, typer.Option(help="bare or crust, for a table that starts at a high density.")
    ] = None,
    spin: Annotated[float, typer.Option(help="In Hz. Radii are then equatorial.")] = 0.0,
) -> None:
    """The stars of one equation of state."""
    from eosinfer.eos.catalogue import load_eos
    from eosinfer.models.couplings import PUBLISHED
    from eosinfer.models.mean_field import MeanField
    from eosinfer.structure.curves import solver_is_compiled
    from eosinfer.structure.stars import solve

    if eos.upper() in map(str.upper, PUBLISHED) and not Path(eos).exists():
        matter = MeanField().eos(eos)
    else:
        matter = load_eos(eos, columns=listed(columns), units=listed(units), surface=surface)
    if not solver_is_compiled():  # only then is this import worth its time
        from eosinfer.inference.warming import warm_up

        warm_up()
    stars = solve(matter).spinning(spin)
    if not json:
        sheet, repairs = stars.sheet(mass or ()), [f"Repair: {x}" for x in matter.repairs]
        print(sheet._replace(notes=[*sheet.notes, *repairs]).text())
        return
    ranges = [[branch.min_mass, branch.max_mass] for branch in stars.branches]
    content = {"max_mass": stars.max_mass, "branches": len(ranges), "branch_masses": ranges}
    content |= {"spin": spin, "shedding_max_mass": stars.shedding_max_mass} if spin else {}
    content |= {"stars": stars.table(mass or ()), "repairs": matter.repairs, "notes": stars.notes}
    print(output.as_json(content))


def catalogue() -> None:
    """List the tables that ship with eosinfer."""
    from eosinfer.eos.names import catalogue_names

    print(textwrap.fill(" ".join(catalogue_names()), 80))
