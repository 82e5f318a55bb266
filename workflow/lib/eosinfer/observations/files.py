"""`read_observations`: a plain table, a release of samples, or a list of entries of any kind."""

import contextlib
import itertools
import os
import pkgutil
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eosinfer.arguments import public
from eosinfer.errors import InputError
from eosinfer.observations.collection import MAX_OBSERVATIONS, Observations, combined
from eosinfer.observations.columns import Listed
from eosinfer.observations.entries import Entry, FileEntry, Sources
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.likelihood import Batched, Likelihood, Measurement
from eosinfer.observations.merger_samples import MERGER, TIDES
from eosinfer.observations.published.sources import Source, is_published, registry, sources_named
from eosinfer.observations.releases import release_columns
from eosinfer.observations.star_table import STARS
from eosinfer.observations.wrappers import Spinning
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
_BUILT_IN = {"summary": "published.summaries:SummaryEntry"}
_TELLING = (("radius", "gaussian"), ("function", "python"))  # a key that implies the type
MAX_FILES, MAX_TABULATED_BYTES = 300, 1024 * MEGABYTE


def _entry_class(kind: str, entry: dict[str, Any]) -> type[Entry]:
    place = (KINDS | _BUILT_IN | (_WITH_FILE if "file" in entry else {}))[kind]
    found: type[Entry] = pkgutil.resolve_name(f"{__package__}.{place}")
    return found


def _lower_keys(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}


def _parse(entry: Any, place: str, number: int) -> Iterator[tuple[str, Entry, Source | None]]:
    """A published name may stand for several. Other keys beside it take the place of its own."""
    entry = {"type": "published", "name": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict):
        raise InputError(f"{place}: must have keys, as in {{name: J1614, type: mass, …}}")
    entry = _lower_keys(entry)
    kind = str(entry.get("type", next((k for key, k in _TELLING if key in entry), "")))
    kind = kind.strip().lower().replace("-", "_")
    if not isinstance(name := entry.get("name", f"{kind} {number}"), str | int | float):
        raise InputError(f"{place}: name must be text")
    if kind == "published":
        with _blaming(place):
            found = sources_named(str(name))
        changes = {key: x for key, x in entry.items() if key not in ("type", "name", "summary")}
        if changes.get("spin") is True:  # its own
            del changes["spin"]
        for source, own in ((each, own) for each in found for own in each.entries()):
            yield place, _entry_class(own["type"], own).parse(own | changes, place), source
        return
    place += f" ({name})" if "name" in entry else ""
    if kind not in KINDS:
        raise InputError(f"{place}: type must be one of {', '.join(KINDS)}, published")
    known = entry | {"name": str(name), "type": kind}
    yield place, _entry_class(kind, entry).parse(known, place), None


@contextlib.contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _from_entries(entries: Any, source: str, sources: Sources, label: str = "") -> Observations:
    if not isinstance(entries, list | tuple) or not 0 < len(entries) <= MAX_OBSERVATIONS:
        raise InputError(f"{source}: needs a list under `observations`, of 1 to {MAX_OBSERVATIONS}")
    numbered = (_parse(x, f"{source}, entry {n}", n) for n, x in enumerate(entries, start=1))
    parsed = list(itertools.islice(itertools.chain.from_iterable(numbered), MAX_OBSERVATIONS + 1))
    if sum(isinstance(entry, FileEntry) for _, entry, _ in parsed) > MAX_FILES:
        raise InputError(f"{source}: names more files than the limit of {MAX_FILES}")
    sets, count, size = [], 0, 0
    for place, entry, origin in parsed:
        before = len(sources.paths)
        with _blaming(place):
            parts = entry.parts(sources)
        own = [replace(x, role=entry.role) if isinstance(x, Measurement) else x for x in parts]
        cited = {entry.name: origin} if origin else {}
        sets.append((place, Observations(own, files=sources.paths[before:], published=cited)))
        count += sum(len(part.names) for part in parts)
        size += sum(part.table_bytes() for part in parts)
        if count > MAX_OBSERVATIONS or size > MAX_TABULATED_BYTES:
            raise InputError(
                f"{place}: exceeds the limit of {MAX_OBSERVATIONS} observations, or of "
                f"{MAX_TABULATED_BYTES // MEGABYTE} MB for their densities"
            )
    found = combined(sets)
    readings = (*sources.readings, *found.readings)
    return Observations(_batched(found.parts), label, readings, sources.paths, found.published)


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
        str(entry.get("type")).lower().replace("-", "_") in (*KINDS, "published")
        or "function" in entry
        or ("type" in entry and not entry.keys() & {"radius", "r"})
        or any(isinstance(value, list | tuple) for value in entry.values())
        for entry in entries
    )


@public
def published(*names: str, spin: bool = True) -> Observations:
    """The published observations that are built in; `eosinfer published` lists them.

    Parameters
    ----------
    names : str
        Such as J0740, GW170817 or chiral-eft; another analysis as in J0030:riley2019.
    spin : bool
        False takes the pulsars as static, as many papers do.

    Examples
    --------
    >>> eosinfer.published("J0030", "GW170817").names
    ('J0030', 'GW170817')
    """
    if not (names and all(isinstance(name, str) for name in names)):
        raise InputError(f"published takes names as separate arguments: {', '.join(registry())}")
    if not isinstance(spin, bool):
        raise InputError(f"spin: must be True or False (got {spin!r:.60})")
    found = _from_entries(names, "the names", Sources(Path()))
    parts = (part if spin or not isinstance(part, Spinning) else part.inner for part in found.parts)
    return Observations(parts, "", found.readings, (), found.published)


def _read_several(items: Sequence[Any], columns: Listed) -> Observations:
    """Files, tables, entries, published names and observations in any mix."""
    sets = []
    for number, item in enumerate(items, start=1):
        is_table = not isinstance(item, dict | Likelihood | Observations) and not (
            is_path(item) and (_is_name(str(item)) or is_yaml(Path(item)))
        )
        own = [item] if isinstance(item, dict) else item
        found = read_observations(own, columns=columns if is_table else None)
        sets.append((str(item) if is_path(item) else f"item {number}", found))
    return combined(sets) if len(sets) > 1 else sets[0][1]


def _stands_alone(item: Any) -> bool:
    """Unlike a dict or a published name, it cannot be an entry of a list."""
    if isinstance(item, str):
        return not _is_name(item)
    return is_path(item) or isinstance(item, Likelihood | Observations) or hasattr(item, "columns")


def _is_name(text: str) -> bool:
    """A file of that name comes first. A folder, such as an earlier fit's, does not."""
    if os.path.isfile(text) or re.search(r"[./~]", text):  # noqa: PTH113
        return False
    if not (is_published(text) or os.path.lexists(text)):
        raise InputError(f"{text}: is no such file, nor one of the names {', '.join(registry())}")
    return is_published(text)


@public
def read_observations(path: Any, *, columns: Listed = None) -> Observations:
    """Read a table of stars, a release of samples, a YAML file of entries, or a published name.

    Parameters
    ----------
    path : str, path, DataFrame, astropy Table or list
        A list may hold any of those, or dicts: stars, or entries as in an observations file.
        Masses are in Msun, radii in km, and errors 1σ.
    columns : list or dict
        Explains a table's columns, as in {"probability": "skip"}.

    Examples
    --------
    >>> star = {"name": "A", "mass": "1.4 ± 0.1", "radius": "12.0 +0.9 -0.6"}
    >>> eosinfer.read_observations([star, {"type": "max_mass", "upper": 2.3}]).names
    ('A', 'max_mass 2')
    """
    if isinstance(path, Observations):
        return path
    if isinstance(path, Likelihood):
        return Observations([path])
    if isinstance(path, str) and _is_name(path):
        return _from_entries([path], path, Sources(Path()))
    if isinstance(path, list | tuple) and (
        any(map(_stands_alone, path)) or (path and all(map(is_path, path)))
    ):
        return _read_several(path, columns)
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
