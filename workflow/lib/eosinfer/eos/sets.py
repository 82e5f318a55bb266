"""Many tables: a folder of them, or one HDF5 file as Legred et al. 2021 released theirs."""

import contextlib
import glob
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.catalogue import MAX_TABLE_BYTES, default_crust
from eosinfer.eos.compose import compose_members, read_compose
from eosinfer.eos.evidence import is_dense_matter
from eosinfer.eos.layout import ALIASES, Reading, reading_of
from eosinfer.eos.repair import repaired_rows
from eosinfer.eos.weights import ALIASES as WEIGHT_ALIASES
from eosinfer.eos.weights import numbers_of, weights_for
from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.formats import open_table
from eosinfer.reading.notation import quantity_named
from eosinfer.reading.table import Table, table_in_memory
from eosinfer.reading.text import TextTable
from eosinfer.storage import VERSION_KEY, check_version
from eosinfer.units import G_PER_CM3

MAX_MEMBERS = 300_000
_DRAW = re.compile(r"eos-draw-\d+\.(csv|dat|txt)(\.gz)?")
_WEIGHTS = re.compile(r"(?i)(prior.?)?(log.?)?weights?\.(csv|dat|txt|tsv)(\.gz)?")
# What releases, editors and fits leave beside the tables.
_OTHER = re.compile(
    r"(?i)^(macro(-|draw)|readme|licen[sc]e|manifest|collated)"
    r"|(~|\.(bak|orig|png|pdf|md|json|ya?ml|py|log))$"
)


def _in_natural_order(names: Sequence[str], source: Path) -> list[str]:
    """eos_2 comes before eos_10."""
    if not 0 < len(names) <= MAX_MEMBERS:
        raise InputError(f"{source}: needs 1 to {MAX_MEMBERS:,} EoS tables, and has {len(names):,}")
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda x: x[0].zfill(20), name))


class Members:
    """Reads tables in turn. One that is labelled as the last was is read in the same way."""

    def __init__(self, columns: Any, units: Any, surface: str | None) -> None:
        self._told, self._surface = (columns, units), surface
        self.last: Table | None = None
        self._reading: Reading | None = None
        self.repaired: list[str] = []

    def as_before(self, table: Table | None) -> tuple[Floats, Floats] | None:
        if not (table and self._reading and self.last and table.labels == self.last.labels):
            return None
        with contextlib.suppress(InputError), np.errstate(all="ignore"):
            pressures, energies = self._reading.matter(table)
            if is_dense_matter(energies, pressures):  # so it is in the same units
                return pressures, energies
        return None

    def anew(self, table: Table) -> tuple[Floats, Floats]:
        self.last, self._reading = table, reading_of(table, *self._told)
        return self._reading.matter(table)

    def rows(self, source: str, matter: tuple[Floats, Floats]) -> Floats:
        rows, repairs = repaired_rows(source, *matter, default_crust, self._surface)
        self.repaired += [f"{source}: {repairs[0]}"] if repairs else []
        return rows


def weights_in(folder: Path) -> Path | None:
    found = sorted(path for path in folder.iterdir() if _WEIGHTS.fullmatch(path.name))
    if len(found) > 1:
        raise InputError(
            f"{folder}: has both {found[0].name} and {found[1].name}; name the weights"
        )
    return next(iter(found), None)


def files_of(folder: Path, weights: Path | None) -> tuple[list[Path], int]:
    """The tables in a folder and in those within it, and the number of other files."""
    # Unlike rglob, it follows links and leaves out hidden files.
    listed = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207
    found = {
        name: path
        for name in listed
        if (path := folder / name).is_file()
        and not (weights and path.name == weights.name and path.resolve() == weights.resolve())
    }
    fits = {path.parent for path in found.values() if path.name == "fit.npz"}
    compose = {path.parent for path in found.values() if path.name.startswith("eos.thermo")}
    tables = {
        name: path
        for name, path in found.items()
        if not (_OTHER.search(path.name) or _WEIGHTS.fullmatch(path.name))
        and path.parent not in fits
        and path.parent not in compose
    }
    tables = {name: path for name, path in tables.items() if _DRAW.fullmatch(path.name)} or tables
    others = sum(name not in tables and path.parent not in compose for name, path in found.items())
    tables |= {path.relative_to(folder).as_posix(): path for path in compose}
    return [tables[name] for name in _in_natural_order(list(tables), folder)], others


def read_files(paths: Sequence[Path], members: Members) -> Iterator[Floats]:
    """The rows of P and ε of each."""
    for path in paths:
        if path.is_dir():
            matter = read_compose(path, compose_members(path) or {}, MAX_TABLE_BYTES)
            yield members.rows(str(path), matter)
            continue
        like = None
        if isinstance(members.last, TextTable):
            content = b"".join(files.blocks(files.opener(path), path, MAX_TABLE_BYTES))
            like = members.last.like(content.decode("utf-8-sig", "replace"), str(path))
        matter = members.as_before(like) or members.anew(open_table(path, ALIASES, MAX_TABLE_BYTES))
        yield members.rows(str(path), matter)


def stored_weights(file: Any, names: Sequence[str]) -> Floats | None:
    """In the order of a list of names beside them, or else of the tables' numbers."""
    keys = {quantity_named(key, WEIGHT_ALIASES): key for key in file}
    if not (key := keys.get("weight") or keys.get("log_weight")):
        return None
    source, texts = f"{file.filename}, {key}", [x for x in file.values() if _holds_text(x)]
    if file[key].size != len(names):
        raise InputError(f"{source}: has {file[key].size:,} weight(s) for {len(names):,} EoS")
    given = file[key][()].ravel()
    if labels := next((x for x in texts if x.shape == given.shape), None):
        given = dict(zip(labels.asstr()[()], given, strict=True))
    elif not numbers_of(names):
        raise InputError(f"{source}: nothing says whose each weight is; add a dataset `names`")
    return weights_for(names, given, source, "weight" not in keys)


def _holds_text(stored: Any) -> bool:
    return hasattr(stored, "dtype") and stored.dtype.kind in "SO"


@contextlib.contextmanager
def open_hdf5(path: Path) -> Iterator[tuple[Any, list[str]]]:
    """The file, and the names in its group `eos`."""
    import h5py

    if not h5py.is_hdf5(path):
        raise InputError(f"{path}: an EoS set is a folder of tables, or an HDF5 file")
    with files.blaming(path), h5py.File(path, locking=False) as file:
        check_version(file.attrs.get(VERSION_KEY, 1), path)
        if not isinstance(file.get("eos"), h5py.Group):
            held = ", ".join(list(file)[:8])
            raise InputError(f"{path}: needs a group `eos` with a table for each; it holds {held}")
        yield file, _in_natural_order(list(file["eos"]), path)


def read_group(group: Any, names: Sequence[str], members: Members) -> Iterator[Floats]:
    path, ours = group.file.filename, VERSION_KEY in group.file.attrs
    for name in names:
        source, stored = f"{path}, eos/{name}", group[name]
        parts = dict(stored) if hasattr(stored, "keys") else {"": stored}
        if sum(each.nbytes for each in parts.values()) > MAX_TABLE_BYTES:
            raise files.too_large(source, MAX_TABLE_BYTES)
        columns = {key: each[()] for key, each in parts.items()}
        table = table_in_memory(columns.get("", columns), source)
        if ours:  # an extreme draw need not look like dense matter
            pressures, energies = (G_PER_CM3 * each for each in table.load([0, 1]))
            yield members.rows(source, (pressures, energies))
        else:
            yield members.rows(source, members.as_before(table) or members.anew(table))
