"""`read_observations`: a plain table, a release of samples, or a list of entries of any kind."""

import functools
import operator
import pkgutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError
from eosinfer.observations.collection import MAX_OBSERVATIONS, Observations, refuse_repeats
from eosinfer.observations.columns import Listed
from eosinfer.observations.entries import Entry, FileEntry, Sources, release_columns
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.likelihood import Batched, Likelihood, Measurement
from eosinfer.observations.merger_samples import MERGER, TIDES
from eosinfer.observations.star_table import STARS
from eosinfer.reading.documents import is_yaml, read_yaml
from eosinfer.reading.files import MEGABYTE
from eosinfer.reading.formats import is_path, open_table
from eosinfer.reading.notation import printed, quantity_named
from eosinfer.reading.table import Table

# The registry of kinds: an entry's `type`, and the module here and the class that read it.
KINDS = {
    "gaussian": "star_table:GaussianEntry",
    "table": "star_table:TableEntry",
    "samples": "samples:SamplesEntry",
    "grid": "grid:GridEntry",
    "mass": "mass_entries:MassEntry",
    "max_mass": "max_mass:MaxMassEntry",
    "inertia": "star_table:InertiaEntry",
    "merger": "gaussian_mergers:TypedMergerEntry",
    "pressure": "pressure:PressureEntry",
    "pressure_band": "pressure:BandEntry",
    "chiral_eft": "chiral_eft:ChiralEntry",
    "nuclear": "nuclear:NuclearEntry",
    "neutron_skin": "nuclear:SkinEntry",
    "pqcd": "pqcd:PqcdEntry",
    "python": "function:FunctionEntry",
}
_WITH_FILE = {"mass": "mass_entries:MassSamplesEntry", "merger": "merger_samples:MergerEntry"}
_TELLING = (("radius", "gaussian"), ("function", "python"))  # a key that implies the type
MAX_FILES, MAX_TABULATED_BYTES = 300, 1024 * MEGABYTE


def _entry_class(kind: str, entry: dict[str, Any]) -> type[Entry]:
    place = (KINDS | _WITH_FILE if "file" in entry else KINDS)[kind]
    found: type[Entry] = pkgutil.resolve_name(f"{__package__}.{place}")
    return found


def _lower_keys(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}


def _parse(entry: Any, place: str, number: int) -> tuple[str, Entry]:
    if not isinstance(entry, dict):
        raise InputError(f"{place}: must have keys, as in {{name: J1614, type: mass, …}}")
    entry = _lower_keys(entry)
    kind = str(entry.get("type", next((k for key, k in _TELLING if key in entry), "")))
    kind = kind.strip().lower().replace("-", "_")
    if not isinstance(name := entry.get("name", f"{kind} {number}"), str | int | float):
        raise InputError(f"{place}: name must be text")
    place += f" ({name})" if "name" in entry else ""
    if kind not in KINDS:
        raise InputError(f"{place}: type must be one of {', '.join(KINDS)}")
    return place, _entry_class(kind, entry).parse(entry | {"name": str(name), "type": kind}, place)


def _from_entries(entries: Any, source: str, sources: Sources, label: str = "") -> Observations:
    if not isinstance(entries, list | tuple) or not 0 < len(entries) <= MAX_OBSERVATIONS:
        raise InputError(f"{source}: needs a list under `observations`, of 1 to {MAX_OBSERVATIONS}")
    parsed = [_parse(each, f"{source}, entry {n}", n) for n, each in enumerate(entries, start=1)]
    if sum(isinstance(entry, FileEntry) for _, entry in parsed) > MAX_FILES:
        raise InputError(f"{source}: names more files than the limit of {MAX_FILES}")
    sets: list[tuple[str, list[Likelihood]]] = []
    count = size = 0
    for place, entry in parsed:
        try:
            parts = entry.parts(sources)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        own = [replace(x, role=entry.role) if isinstance(x, Measurement) else x for x in parts]
        sets.append((place, own))
        count += sum(len(part.names) for part in parts)
        size += sum(part.table_bytes() for part in parts)
        if count > MAX_OBSERVATIONS or size > MAX_TABULATED_BYTES:
            raise InputError(
                f"{place}: exceeds the limit of {MAX_OBSERVATIONS} observations, or of "
                f"{MAX_TABULATED_BYTES // MEGABYTE} MB for their densities"
            )
    refuse_repeats(sets)
    parts = _batched([part for _, own in sets for part in own])
    return Observations(parts, label, sources.readings, sources.paths)


def _batched(parts: Sequence[Likelihood]) -> list[Likelihood]:
    """Those of one kind are joined, in the place of the first. Gaussian stars lead."""
    groups: dict[Any, list[Any]] = {(GaussianStars, "data"): []}
    for part in parts:
        key = (type(part), part.role) if isinstance(part, Batched) else id(part)
        groups.setdefault(key, []).append(part)
    return [x[0].joined(x) if len(x) > 1 else x[0] for x in groups.values() if x]


def _from_yaml(path: Path) -> Observations:
    content = read_yaml(path)
    content = _lower_keys(content) if isinstance(content, dict) else {"observations": content}
    entries, label = content.pop("observations", None), content.pop("label", "")
    if content:
        raise InputError(f"{path}: {next(iter(content))}: unknown key; use observations and label")
    label = label if isinstance(label, str) else ""
    return _from_entries(entries, str(path), Sources(path.parent, [path]), label)


def _kind_of(table: Table, columns: Listed) -> str:
    """Only what cannot be mistaken: stars without errors are not taken for samples."""
    labels = [*table.labels, *(columns.values() if isinstance(columns, dict) else columns or ())]
    if {quantity_named(label, MERGER.aliases) for label in labels} & set(TIDES):
        return "merger"
    if release_columns(table):
        return "samples"
    rows = table.first_rows(60)
    named = {quantity_named(label, STARS.aliases) or "" for label in labels}
    with_errors = any("error" in name for name in named) or any(
        printed(cell, table.decimal)[1] > 0 for _, cells in rows[:1] for cell in cells
    )
    if len(rows) == 60 and not with_errors:
        raise InputError(
            f"{table.source}: has no column mass_error, so it is no table of stars. For one star's "
            "samples or grid, name it in a YAML file: `- {type: samples, file: …}`"
        )
    return "table"


def _are_entries(rows: Sequence[Any]) -> bool:
    entries = (_lower_keys(row) if isinstance(row, dict) else {"type": "table"} for row in rows)
    return not rows or any(
        str(entry.get("type")).lower().replace("-", "_") in KINDS
        or "function" in entry
        or ("type" in entry and not entry.keys() & {"radius", "r"})
        or any(isinstance(value, list | tuple) for value in entry.values())
        for entry in entries
    )


def read_observations(path: Any, *, columns: Listed = None) -> Observations:
    """Read a table of stars, a release of samples, or a YAML file of entries.

    From Python it also takes a DataFrame, an astropy Table, or a list of dicts: stars, or
    entries. `columns` explains a table's columns, as in {"probability": "skip"}.
    """
    if isinstance(path, Observations):
        return path
    given = [path] if isinstance(path, Likelihood) else path
    if isinstance(given, list | tuple) and any(
        isinstance(x, Likelihood | Observations) for x in given
    ):
        sets = (Observations([x]) if isinstance(x, Likelihood) else x for x in given)
        return functools.reduce(operator.add, map(read_observations, sets))
    if isinstance(path, list | tuple) and _are_entries(path):
        return _from_entries(path, "the list", Sources(Path()))
    sources = Sources(Path())
    given = sources.locate(path)
    if is_path(given) and is_yaml(given):
        return _from_yaml(given)
    table = open_table(given, {**STARS.aliases, **MERGER.aliases})
    kind, name = _kind_of(table, columns), given.name if is_path(given) else "samples"
    entry = {"name": name.partition(".")[0], "type": kind, "file": table, "columns": columns}
    parts = _entry_class(kind, entry).parse(entry, table.source).parts(sources)
    return Observations(parts, "", sources.readings, sources.paths)
