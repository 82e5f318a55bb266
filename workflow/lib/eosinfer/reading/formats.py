"""Which library reads a file, and which of the tables in it is meant. Nothing is unpickled."""

import atexit
import csv
import functools
import io
import json
import math
import os
import re
import tarfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.files import MEGABYTE, Opener
from eosinfer.reading.notation import Aliases, quantity_named
from eosinfer.reading.table import ArrayTable, Table, table_in_memory
from eosinfer.reading.text import TextTable

MAX_BYTES = 1024 * MEGABYTE
# These formats take many times their size in memory.
MAX_JSON_BYTES, MAX_JSON_VALUES, MAX_SHEET_BYTES = 400 * MEGABYTE, 30_000_000, 64 * MEGABYTE

Arrays = dict[str, Any]
"""By their paths in a file."""
Choices = dict[str, Callable[[str], Table]]
"""By their paths, the tables in a file. Each is made on demand, given what to call it."""


def _json_arrays(item: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(item, list) and item and isinstance(item[0], dict) and "real" not in item[0]:
        item = {key: [row.get(key) for row in item] for key in {k: 0 for r in item for k in r}}
    numbered = isinstance(item, dict) and "".join(item).isdigit()
    if numbered and not isinstance(item.get("0"), dict):
        item = list(item.values())  # a column, as pandas writes it
    if isinstance(item, dict) and "parameter_names" in item:  # PESummary
        item = dict(zip(item["parameter_names"], zip(*item["samples"], strict=True), strict=True))
    if isinstance(item, dict):
        for key, each in item.items():  # bilby wraps each table and array in `content`
            yield from _json_arrays(each, path if key == "content" else f"{path}/{key}")
    elif isinstance(item, list | tuple) and item:
        numeric = all(isinstance(each, float | list) for each in item[:100])
        try:
            yield path.strip("/"), np.array(item, dtype=float if numeric else object)
        except ValueError, TypeError:
            yield path.strip("/"), np.fromiter(item, object)


def read_arrays(open_bytes: Opener, source: str, limit: int) -> Arrays | None:
    """What an HDF5, JSON, .npy, .npz or FITS file holds; None for any other."""
    with open_bytes() as stream:
        start = stream.read(512)
    if start.startswith(b"\x89HDF"):
        import h5py

        packed, names = not isinstance(stream, io.BufferedReader), list[str]()
        file = h5py.File(open_bytes() if packed else stream.name, locking=False)
        if packed:  # HDF5 crashes if it has to close a Python stream as the process ends
            atexit.register(file.close)
        file.visit(names.append)
        return {name: file[name] for name in names if getattr(file[name], "shape", None)}
    if re.match(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[\[{])', start):
        text = b"".join(files.blocks(open_bytes, source, min(limit, MAX_JSON_BYTES)))
        if sum(map(text.count, b',[{"')) > MAX_JSON_VALUES:
            raise InputError(f"{source}: has more values than the limit of {MAX_JSON_VALUES:,}")
        return dict(_json_arrays(json.loads(text)))
    if start.startswith(b"PK\x03\x04") and b".npy" in start:
        members, arrays = archive_members(open_bytes, source, limit) or {}, {}
        for name, member in members.items():
            if b"|O" not in member().read(4096).partition(b"\n")[0]:  # a pickle
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member())
        return arrays
    if not start.startswith((b"\x93NUMPY", b"SIMPLE  =")):
        return None
    all(files.blocks(open_bytes, source, limit))
    if start.startswith(b"\x93NUMPY"):
        return {"": np.lib.format.read_array(open_bytes())}
    from astropy import table
    from astropy.io import fits

    parts = [(n, part) for n, part in enumerate(fits.open(open_bytes())) if part.size]
    if sum(8 * math.prod(part.shape) for _, part in parts if part.is_image) > limit:  # unpacked
        raise files.too_large(source, limit)
    return {p.name or str(n): p.data if p.is_image else table.Table.read(p) for n, p in parts}


def archive_members(open_bytes: Opener, source: str, limit: int) -> dict[str, Opener] | None:
    """The files in a zip or a tar; None if it is neither."""
    with open_bytes() as stream:
        start = stream.read(512)
    if start.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(open_bytes())
        sizes = {each.filename: each.file_size for each in archive.infolist() if not each.is_dir()}
        members: dict[str, Opener] = {name: functools.partial(archive.open, name) for name in sizes}
    elif start[257:262] == b"ustar":
        tar, sizes, members = tarfile.TarFile(fileobj=open_bytes()), {}, {}
        for each in filter(tarfile.TarInfo.isfile, tar):
            sizes[each.name] = each.size
            members[each.name] = functools.partial(tar.extractfile, each)
            if each.offset + each.size > limit:
                raise files.too_large(source, limit)
    else:
        return None
    if sum(sizes.values()) > limit:
        raise files.too_large(source, limit)
    return {name: each for name, each in members.items() if not Path(name).name.startswith(".")}


def _tables_among(arrays: Arrays) -> Choices:
    """Each record array or matrix with the arrays as long that lie beside it, or those alone."""
    beside: dict[tuple[str, int], list[tuple[str, Any]]] = defaultdict(list)
    for path, array in arrays.items():
        if not array.dtype.names and array.ndim == 1:
            beside[path.rpartition("/")[0], len(array)].append((path.rpartition("/")[2], array))

    def table(array: Any, group: str, source: str) -> Table:
        if hasattr(array, "colnames"):
            return table_in_memory(array, source)
        if names := array.dtype.names:
            field = getattr(array, "fields", array.__getitem__)
            return ArrayTable(source, [(name, field(name)) for name in names], ordered=False)
        if array.nbytes > MAX_BYTES:
            raise files.too_large(source, MAX_BYTES)
        matrix = array[...].T if array.shape[1] > 50 > array.shape[0] else array[...]
        return ArrayTable(source, [("", x) for x in matrix.T] + beside[group, len(matrix)])

    tables: Choices = {
        group: functools.partial(ArrayTable, columns=columns, ordered=False)
        for (group, _), columns in sorted(beside.items(), key=lambda pair: len(pair[1]))
        if len(columns) > 1 or len(arrays) == 1
    }
    for path, array in arrays.items():
        if array.dtype.names or array.ndim == 2:
            tables[path] = functools.partial(table, array, path.rpartition("/")[0])
    return tables


def _sheets(open_bytes: Opener, aliases: Aliases, numbers: int) -> Choices:
    import openpyxl

    def table(sheet: Any, source: str) -> Table:
        sheet.reset_dimensions()
        text = io.StringIO()
        for row in sheet.iter_rows(values_only=True):
            cells = [" ".join(str(x).split()) if x is not None else "" for x in row]
            csv.writer(text, delimiter=";", lineterminator="\n").writerow(cells)
            if text.tell() > MAX_SHEET_BYTES:
                raise files.too_large(source, MAX_SHEET_BYTES)
        content = text.getvalue().encode()
        return TextTable(lambda: io.BytesIO(content), source, aliases, MAX_BYTES, numbers)

    book = openpyxl.load_workbook(open_bytes(), read_only=True, data_only=True)
    return {sheet.title: functools.partial(table, sheet) for sheet in book.worksheets}


def _meant(tables: Choices, dataset: str | None, source: str) -> list[str]:
    """Releases keep prior samples, injections and a sampler's own points beside the posterior."""
    if dataset is not None and dataset.strip("/") in tables:
        return [dataset.strip("/")]
    names = [name for name in tables if not dataset or f"/{dataset.strip('/')}/" in f"/{name}/"]
    if not names:
        lacks = f"has no dataset {dataset!r}; it holds {list(tables)[:20]}"
        raise InputError(f"{source}: {lacks if tables else 'holds no table of numbers'}")
    posteriors = [name for name in names if re.search("(?i)posterior|post_equal|__M_R", name)]
    posteriors = posteriors or [name for name in names if re.search(r"mrsamples|_RM\.", name)]
    others = [name for name in names if not re.search("(?i)prior|nested|injection", name)]
    if not (posteriors or others):
        raise InputError(f"{source}: holds no posterior; to use one of {names}, set `dataset`")
    return [name for name in posteriors if name in others] or posteriors or others


def _choose(tables: Choices, dataset: str | None, source: str, aliases: Aliases) -> Table:
    names, opened, faults = _meant(tables, dataset, source), {}, []
    for name in names if len(names) <= 20 else ():
        try:
            opened[name] = tables[name](f"{source}, {name}" if name else source)
        except InputError as error:  # such as a sheet of notes
            faults.append(error)
    named = {k: {quantity_named(x, aliases) for x in each.labels} for k, each in opened.items()}
    known = [name for name in opened if len(named[name] - {None}) > 1]
    if faults and not opened:
        raise faults[0]
    if len(names := known or list(opened) or names) > 1:
        raise InputError(f"{source}: holds several tables; set `dataset` to one of {names[:20]}")
    return opened[names[0]]


def _open(
    open_bytes: Opener, source: str, aliases: Aliases, limit: int, dataset: str | None, numbers: int
) -> Table:
    with files.blaming(source), warnings.catch_warnings(action="ignore"):  # of styles and units
        if (arrays := read_arrays(open_bytes, source, limit)) is not None:
            return _choose(_tables_among(arrays), dataset, source, aliases)
        members = archive_members(open_bytes, source, limit)
        if members is not None and "xl/workbook.xml" in members:
            archive_members(open_bytes, source, MAX_SHEET_BYTES)
            return _choose(_sheets(open_bytes, aliases, numbers), dataset, source, aliases)
        if members is not None:
            text = functools.partial(TextTable, aliases=aliases, limit=limit, numbers=numbers)
            tables: Choices = {name: functools.partial(text, x) for name, x in members.items()}
            return _choose(tables, dataset, source, aliases)
        with open_bytes() as stream:
            if not stream.read(12).lstrip(b"\xef\xbb\xbf").startswith(b"# %ECSV"):
                return TextTable(open_bytes, source, aliases, limit, numbers)
        from astropy import table

        content = files.read_text(open_bytes, source, MAX_SHEET_BYTES)
        # astropy writes a star named #2 without quotes, and reads it back as a comment.
        lines = re.sub(r"(?m)^#\d+(?=[ ,])", r'"\g<0>"', content).splitlines()
        return table_in_memory(table.Table.read(lines, format="ascii.ecsv"), source)


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def open_table(
    given: Any,
    aliases: Mapping[str, str],
    limit: int = MAX_BYTES,
    dataset: str | None = None,
    numbers: int = 2,
) -> Table:
    """The table in a file of at most `limit` bytes, by its content; or one in memory.

    A row of text has at least so many `numbers`.
    """
    if numbers == 1 and not isinstance(given, dict | Table) and np.ndim(given) == 1:
        plain = np.asarray(given)
        given = plain[:, None] if plain.dtype.kind in "fiu" else given
    if is_path(given):
        return _open(files.opener(Path(given)), str(given), aliases, limit, dataset, numbers)
    return given if isinstance(given, Table) else table_in_memory(given)
