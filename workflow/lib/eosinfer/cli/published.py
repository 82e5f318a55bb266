"""`eosinfer published`."""

import textwrap
from typing import Annotated

import typer

from eosinfer.cli import output


def published(json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List the observations that are built in, with their sources."""
    from eosinfer.observations.published.sources import listing

    rows = listing()
    if json:
        print(output.as_json({"published": rows}))
        return
    for row in rows:
        default = f" ({row['analysis']})" * (bool(row["analysis"]) and ":" not in row["name"])
        spin = f", at {row['spin']} Hz" if row["spin"] else ""
        print(f"{row['name']}{default}: {row['what']}{spin}")
        links = f"doi:{row['doi']}" + f"; data doi:{row['data_doi']}" * bool(row["data_doi"])
        for text in (row["citation"], links, row["assumptions"]):
            print(textwrap.indent(textwrap.fill(text, 96, break_on_hyphens=False), "    "))
    print("\nFit any of them by name, as in: eosinfer fit J0030 J0740 GW170817 --out today")
