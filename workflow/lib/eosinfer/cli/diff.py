"""`eosinfer diff`."""

import enum
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from eosinfer import display
from eosinfer.cli import output
from eosinfer.cli.study import workflow_root
from eosinfer.diff import differences as d
from eosinfer.diff.snapshot import FIGURE_TABLES, Snapshot, snapshot
from eosinfer.errors import InputError

_MOST_ROWS = 20


class Format(enum.StrEnum):
    terminal = enum.auto()
    markdown = enum.auto()
    json = enum.auto()


def _as_json(found: d.Differences) -> str:
    content = asdict(found) | {"counts": {state: len(found.having(state)) for state in d.STATES}}
    for section in ("settings", "data", "versions", "verdicts"):
        content[section] = [
            dict(zip(("key", "before", "after"), row, strict=True)) for row in content[section]
        ]
    return output.as_json(content)


def _as_text(found: d.Differences, markdown: bool, everything: bool) -> str:
    form = "github" if markdown else "simple"
    parts = [display.table([[found.before, found.after]], ["A", "B"], form)]

    def section(title: str, rows: list[list[str]], headers: list[str]) -> None:
        shown = rows if everything else rows[:_MOST_ROWS]
        more = f"\n\n… and {len(rows) - len(shown)} more (--all)" if len(shown) < len(rows) else ""
        body = f"\n\n{display.table(shown, headers, form)}{more}" if rows else ": none"
        parts.append((f"**{title}**" if markdown else title) + body)

    for title, changes in (
        ("Changed settings", found.settings),
        ("Changed data files", found.data),
        ("Changed package versions", found.versions),
        ("Verdicts that flipped", found.verdicts),
    ):
        section(
            title,
            [[key, f"{old!s:.70}", f"{new!s:.70}"] for key, old, new in changes],
            ["key", "A", "B"],
        )
    section(
        "Values", [[state, str(len(found.having(state)))] for state in d.STATES], ["state", "count"]
    )
    for state in (d.CHANGED, d.ADDED, d.REMOVED, *[d.WITHIN] * everything):
        values = sorted(found.having(state), key=lambda value: -value.excess)
        rows = [
            [
                v.key,
                *(display.number(x, 6) for x in (v.before, v.after)),
                display.number(v.allowed, 2),
                v.unit,
            ]
            for v in values
        ]
        if rows:
            section(state[0].upper() + state[1:], rows, ["key", "A", "B", "noise allows", "unit"])
    changed = len(found.having(d.CHANGED)) or "No"
    parts.append(
        f"{changed} value(s) changed by more than {found.threshold:.1f} Monte Carlo errors."
    )
    return "\n\n".join(parts)


def _draw(runs: list[Snapshot], path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: --figure writes .png, .pdf or .svg")
    for run in runs:
        if not set(FIGURE_TABLES) <= set(run.texts):
            raise InputError(
                f"{run.name}: --figure needs {', '.join(FIGURE_TABLES)} of the default target"
            )
    sys.path.insert(0, str(workflow_root() / "workflow"))  # the figures are the study's
    from eosinfer.plots.style import is_ours
    from study.figures.difference import save_overlay

    if path.exists() and not is_ours(path):
        raise InputError(f"{path}: was not written by eosinfer, and would be replaced")
    save_overlay([(run.name, run.texts) for run in runs], path)


def diff(
    a: Annotated[str, typer.Argument(help="A commit or a results folder.")] = "HEAD",
    b: Annotated[str | None, typer.Argument(help="Another; by default the working tree.")] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.terminal,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Short for --format markdown.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every value that differs.")
    ] = False,
    figure: Annotated[
        Path | None, typer.Option(help="Draw both runs' main figures to this file.")
    ] = None,
) -> None:
    """Compare two sets of results. Exits 1 if a value changed beyond Monte Carlo error."""
    runs = [snapshot(a), snapshot(b)]
    found = d.compare_runs(*runs)
    if figure is not None:
        _draw(runs, figure)
    as_json, as_markdown = json or form is Format.json, markdown or form is Format.markdown
    print(_as_json(found) if as_json else _as_text(found, as_markdown, everything))
    raise typer.Exit(1 if found.having(d.CHANGED) else 0)
