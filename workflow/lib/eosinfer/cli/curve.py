"""`eosinfer curve` and `eosinfer catalogue`."""

import math
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from eosinfer.cli import output

_HEADERS = {
    "mass": "M (Msun)",
    "radius": "R (km)",
    "tidal_deformability": "Λ",
    "moment_of_inertia": "I (1e45 g cm²)",
    "central_density": "ρc (ρ_sat)",
    "central_pressure": "Pc (MeV/fm³)",
}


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
) -> None:
    """The stars of one equation of state."""
    from eosinfer.eos.catalogue import load_eos
    from eosinfer.models.couplings import PUBLISHED
    from eosinfer.models.mean_field import MeanField
    from eosinfer.structure.stars import solve

    if eos.upper() in map(str.upper, PUBLISHED) and not Path(eos).exists():
        matter = MeanField().eos(eos)
    else:
        matter = load_eos(eos, columns=listed(columns), units=listed(units), surface=surface)
    stars = solve(matter)
    masses = mass or [
        *(step / 5 for step in range(5, math.ceil(5 * stars.max_mass))),
        stars.max_mass,
    ]
    rows = [
        {name: each if name == "mass" else float(getattr(stars, name)(each)) for name in _HEADERS}
        for each in masses
    ]
    ranges = [[branch.min_mass, branch.max_mass] for branch in stars.branches]
    if json:
        content = {"max_mass": stars.max_mass, "branches": len(ranges), "branch_masses": ranges}
        print(
            output.as_json(
                content | {"stars": rows, "repairs": matter.repairs, "notes": stars.notes}
            )
        )
        return
    print(f"Maximum mass: {stars.max_mass:.4f} Msun at {stars.radius(stars.max_mass):.3f} km")
    print("Stable branches:", ", ".join(f"{low:.3f} to {high:.3f} Msun" for low, high in ranges))
    for kind, remarks in (("Repair", matter.repairs), ("Note", stars.notes)):
        for remark in remarks:
            print(f"{kind}: {remark}")
    cells = ([output.number(value, 5) for value in row.values()] for row in rows)
    print("\n" + output.table(cells, list(_HEADERS.values())))


def catalogue() -> None:
    """List the tables that ship with eosinfer."""
    from eosinfer.eos.names import catalogue_names

    print(textwrap.fill(" ".join(catalogue_names()), 80))
