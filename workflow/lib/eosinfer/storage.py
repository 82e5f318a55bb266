"""Stored files: versioned, and the same bytes for the same content."""

import csv
import io
import json
import math
import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eosinfer.errors import InputError

FORMAT_VERSION = 2
VERSION_KEY = "format_version"
COUNT = "count"  # a unit; the mc_error of a count is all that it may change by
Record = dict[str, Any]


class Value(NamedTuple):
    """A row of a summary.csv. `mc_error` is the noise of sampler and optimiser."""

    key: str
    value: float
    mc_error: float = 0.0
    unit: str = ""


def write_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    """Each takes its name only once it is whole. For a user's folder, see `outputs`."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        scratch = folder / f".{name}.{os.getpid()}.partial"
        try:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
            scratch.replace(folder / name)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(folder / name)) from None
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_files(path.parent, {path.name: text})


def check_version(found: Any, source: object) -> None:
    if found not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{source}: has format version {found}, and this eosinfer reads up to {FORMAT_VERSION}"
        )


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, str):
        # A spreadsheet would run text that starts like a formula.
        return "'" + value if value.startswith(tuple("=+-@\t\r")) else value
    return "" if math.isnan(value) else f"{value + 0:.{digits}g}"


def table_text(rows: Iterable[Mapping[str, Any]], digits: int = 6) -> str:
    """A CSV with a column for each key of any row. NaN is an empty cell."""
    rows, text = list(rows), io.StringIO()
    columns = dict.fromkeys(key for row in rows for key in row)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_cell(key, digits) for key in columns)
    writer.writerows([_cell(row.get(key, ""), digits) for key in columns] for row in rows)
    return text.getvalue()


def write_table(path: Path, rows: Iterable[Mapping[str, Any]], digits: int = 6) -> None:
    write_text(path, table_text(rows, digits))


def rows_of(columns: Mapping[str, Sequence[Any] | Any], **labels: Any) -> list[Record]:
    """Turn columns into rows, each led by the same `labels`."""
    cells = zip(*columns.values(), strict=True)
    return [labels | dict(zip(columns, row, strict=True)) for row in cells]


def summary_text(values: Iterable[Value]) -> str:
    rows = sorted([*values, Value(VERSION_KEY, FORMAT_VERSION)], key=lambda row: row.key)
    return table_text(row._replace(mc_error=float(f"{row.mc_error:.2g}"))._asdict() for row in rows)


def write_summary(path: Path, values: Iterable[Value]) -> None:
    write_text(path, summary_text(values))


def parse_summary(text: str, source: object) -> dict[str, Value]:
    reader = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    if next(reader, None) != list(Value._fields):
        raise InputError(f"{source}, line 1: the columns must be {','.join(Value._fields)}")
    values = {}
    for row in filter(any, reader):
        try:
            key, value, error, unit = row
            values[key] = Value(key, float(value or "nan"), float(error or 0), unit)
        except ValueError:
            raise InputError(f"{source}, line {reader.line_num}: cannot read {row}") from None
    check_version(values.pop(VERSION_KEY, Value("", 1)).value, source)
    return values


def json_text(content: Mapping[str, Any]) -> str:
    return json.dumps({**content, VERSION_KEY: FORMAT_VERSION}, indent=1, sort_keys=True) + "\n"


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    write_text(path, json_text(content))


def parse_json(text: str, source: object) -> Record:
    try:
        content = dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise InputError(f"{source}: is not a JSON object: {error}") from None
    check_version(content.pop(VERSION_KEY, None), source)
    return content


def archive_bytes(content: Mapping[str, Any]) -> bytes:
    """Nested dicts and lists of plain values and arrays as .npz, without pickles."""
    import numpy as np

    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if np.ndim(value) == 0:
            return value.item()
        arrays[name := f"array_{len(arrays)}"] = value
        return {"__array__": name}

    index = json.dumps({**content, VERSION_KEY: FORMAT_VERSION}, default=set_aside)
    np.savez(stream := io.BytesIO(), index=np.frombuffer(index.encode(), np.uint8), **arrays)
    return stream.getvalue()


def write_archive(path: Path, content: Mapping[str, Any]) -> None:
    write_files(path.parent, {path.name: archive_bytes(content)})


def read_archive(path: Path) -> Record:
    import numpy as np

    def restored(item: Record) -> Any:
        return archive[item["__array__"]] if "__array__" in item else item

    try:
        with np.load(path, allow_pickle=False) as archive:
            content: Record = json.loads(archive["index"].tobytes(), object_hook=restored)
    except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or was not written by eosinfer"
        raise InputError(f"{path}: cannot be read: {cause}") from None
    check_version(content.pop(VERSION_KEY, None), path)
    return content
