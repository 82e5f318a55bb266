"""Tables in .npy, .npz and HDF5 files. Nothing is ever unpickled."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.errors import InputError
from eosinfer.reading.files import as_text, read_bytes, too_large
from eosinfer.reading.table import Aliases, Table, quantity_named
from eosinfer.reading.text import parse_table

_NPY, _ZIP, _HDF5 = b"\x93NUMPY", b"PK\x03\x04", b"\x89HDF"


def _is_numeric(array: Any) -> bool:
    return array.dtype.kind in "fiu" or (
        array.dtype.names is not None and not array.dtype.hasobject
    )


def _npz_arrays(content: bytes, path: Path, limit: int) -> dict[str, Any]:
    arrays = {}
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        if sum(member.file_size for member in archive.zip.infolist()) > limit:
            raise too_large(path, limit)
        for name in archive.files:
            try:
                arrays[name] = np.asarray(archive[name])
            except ValueError:  # a pickled entry
                continue
    return arrays


def _from_arrays(arrays: Mapping[str, Any], source: str, aliases: Aliases, limit: int) -> Table:
    """One table among named arrays: a two-dimensional one, a record array, or a set of columns."""
    arrays = {name: each for name, each in arrays.items() if each.shape and _is_numeric(each)}
    columns = {
        name: each
        for name, each in arrays.items()
        if len(each.shape) == 1 and quantity_named(name.rpartition("/")[2], aliases)
    }
    if len(columns) < 2:
        tables = [name for name, each in arrays.items() if len(each.shape) == 2 or each.dtype.names]
        columns = {name: arrays[name] for name in tables} or dict(arrays)
    if sum(each.nbytes for each in columns.values()) > limit:
        raise too_large(source, limit)
    if not columns:
        raise InputError(f"{source}: holds no table of numbers")
    first = next(iter(columns.values()))
    if len(columns) == 1 and first.dtype.names:
        records = first[...]
        columns = {n: records[n] for n in records.dtype.names if records[n].dtype.kind in "fiu"}
    elif len(columns) == 1 and len(first.shape) == 2:
        values = np.asarray(first[...], dtype=float)
        return Table(source, values.T if values.shape[1] > 50 > values.shape[0] else values)
    groups = {name.rpartition("/")[0] for name in columns}
    shapes = {(each.shape, each.dtype.names) for each in columns.values()}
    if len(groups) > 1 or len(shapes) > 1 or shapes.pop() != (first.shape[:1], None):
        raise InputError(f"{source}: holds several tables; set `dataset` to one of {list(arrays)}")
    values = np.column_stack([np.asarray(each[...], dtype=float) for each in columns.values()])
    return Table(source, values, [name.rpartition("/")[2] for name in columns])


def _within(arrays: Mapping[str, Any], dataset: str | None, path: Path) -> Mapping[str, Any]:
    if dataset is None:
        return arrays
    prefix = dataset.strip("/") + "/"
    chosen = {name: each for name, each in arrays.items() if f"{name}/".startswith(prefix)}
    if not chosen:
        raise InputError(f"{path}: has no dataset {dataset!r}; it holds {list(arrays)[:20]}")
    return chosen


def _read_hdf5(path: Path, aliases: Aliases, limit: int, dataset: str | None) -> Table:
    import h5py

    with h5py.File(path, "r") as file:
        names: list[str] = []
        file.visit(names.append)
        arrays = {name: file[name] for name in names if isinstance(file[name], h5py.Dataset)}
        return _from_arrays(_within(arrays, dataset, path), str(path), aliases, limit)


def read_table(path: Path, aliases: Aliases, limit: int, dataset: str | None = None) -> Table:
    """Read a table of at most `limit` bytes, in the format that its content shows."""
    try:
        with path.open("rb") as stream:
            if stream.read(4) == _HDF5:
                return _read_hdf5(path, aliases, limit, dataset)
        content = read_bytes(path, limit)
        if content.startswith(_NPY):
            arrays = {"": np.load(io.BytesIO(content), allow_pickle=False)}
        elif content.startswith(_ZIP) and b".npy" in content[:400]:
            arrays = _npz_arrays(content, path, limit)
        else:
            text = as_text(content, path)
            del content
            return parse_table(text, str(path), aliases)
        return _from_arrays(_within(arrays, dataset, path), str(path), aliases, limit)
    except InputError:
        raise
    except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        cause = "it holds pickled objects" if "pickle" in str(cause) else cause
        raise InputError(f"{path}: cannot be read: {cause}") from None
