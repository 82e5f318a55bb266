"""`eosinfer curve` and `eosinfer catalogue`."""

import math
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from eosinfer.cli import output
from eosinfer.quantities import OF_TIDES

_HEADERS = {
    "mass": "M (Msun)",
    "radius": "R (km)",
    "tidal_deformability": "Λ",
    "moment_of_inertia": "I (1e45 g cm²)",
    "central_density": "ρc (ρ_sat)",
    "central_pressure": "Pc (MeV/fm³)",
}
_OF_SPIN = {"shedding_frequency": "sheds at (Hz)"}
_HEADERS |= _OF_SPIN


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
    from eosinfer.structure.stars import solve

    if eos.upper() in map(str.upper, PUBLISHED) and not Path(eos).exists():
        matter = MeanField().eos(eos)
    else:
        matter = load_eos(eos, columns=listed(columns), units=listed(units), surface=surface)
    stars = solve(matter).spinning(spin)
    ranges = [[branch.min_mass, branch.max_mass] for branch in stars.branches]
    heaviest = max(high for _, high in ranges)
    masses = mass or [*(step / 5 for step in range(5, math.ceil(5 * heaviest))), heaviest]
    headers = {x: text for x, text in _HEADERS.items() if x not in (OF_TIDES if spin else _OF_SPIN)}
    rows = [
        {name: each if name == "mass" else float(getattr(stars, name)(each)) for name in headers}
        for each in masses
    ]
    if json:
        content = {"max_mass": stars.max_mass, "branches": len(ranges), "branch_masses": ranges}
        content |= {"spin": spin, "shedding_max_mass": stars.shedding_max_mass} if spin else {}
        print(
            output.as_json(
                content | {"stars": rows, "repairs": matter.repairs, "notes": stars.notes}
            )
        )
        return
    peak = f"{stars.max_mass:.4f} Msun at {stars.radius(stars.max_mass):.3f} km"
    print("Maximum mass" + f" at {spin:g} Hz" * bool(spin), end=": ")
    print(peak if math.isfinite(stars.max_mass) else "not known")
    if spin and math.isfinite(stars.shedding_max_mass):
        print(f"At the limit of shedding mass: {stars.shedding_max_mass:.3f} Msun")
    print("Stable branches:", ", ".join(f"{low:.3f} to {high:.3f} Msun" for low, high in ranges))
    for kind, remarks in (("Repair", matter.repairs), ("Note", stars.notes)):
        for remark in remarks:
            print(f"{kind}: {remark}")
    cells = ([output.number(value, 5) for value in row.values()] for row in rows)
    print("\n" + output.table(cells, list(headers.values())))


def catalogue() -> None:
    """List the tables that ship with eosinfer."""
    from eosinfer.eos.names import catalogue_names

    print(textwrap.fill(" ".join(catalogue_names()), 80))
