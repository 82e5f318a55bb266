"""Columns that know their names and their place in a file. They are loaded when asked for."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from eosinfer.arrays import Floats, Mask
from eosinfer.errors import InputError
from eosinfer.reading.files import MAX_ROWS, blaming, too_long
from eosinfer.reading.notation import number

MAX_NUMBERS = 100_000_000

Row = tuple[str, Sequence[str]]
"""Its place, such as `line 7`, and its cells as typed."""


class Table(ABC):
    source: str
    labels: list[str]
    """One for each column, with its unit in brackets; empty for one without a name."""
    most_rows: int
    decimal = "."
    ordered = True
    """Arrays that are stored by name have no order."""
    preamble: Sequence[str] = ()
    other_lines = 0
    """How many lines were comments or titles."""

    @abstractmethod
    def rows(self, start: int = 0) -> Iterator[Row]: ...

    @abstractmethod
    def _load(self, columns: Sequence[int]) -> list[Floats]: ...

    def load(self, columns: Sequence[int]) -> list[Floats]:
        """NaN where a cell is not a number."""
        if self.most_rows * len(columns) > MAX_NUMBERS:
            raise InputError(f"{self.source}: has more numbers than the limit of {MAX_NUMBERS:,}")
        with blaming(self.source):
            return self._load(columns)

    def first_rows(self, count: int) -> list[Row]:
        with blaming(self.source):
            return list(itertools.islice(self.rows(), count))

    def place(self, row: int) -> str:
        return f"{self.source}, {next(self.rows(row))[0]}"

    def require(self, holds: Mask, values: Floats, complaint: str) -> None:
        """Refuse the first row where `holds` does not. `complaint` has a {} for its value."""
        if not holds.all():
            row = int(holds.argmin())
            raise InputError(f"{self.place(row)}: {complaint.format(f'{values[row]:g}')}")

    def finite(self, values: Floats, column: int, quantity: str) -> Floats:
        if not np.isfinite(values).all():
            place, cells = next(self.rows(int(np.isfinite(values).argmin())))
            typed = cells[column]
            cause = f"is {typed!r:.40}, not a finite number" if typed else "is empty"
            raise InputError(f"{self.source}, {place}: {quantity} {cause}")
        return values


def _typed(cell: Any) -> str:
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return "" if text in ("None", "nan", "<NA>", "--") else text.strip()


class ArrayTable(Table):
    """Of columns in memory or in a binary file: anything with a length that can be sliced."""

    def __init__(self, source: str, columns: Sequence[tuple[str, Any]], ordered: bool = True):
        self.source, self.ordered = source, ordered
        self.labels = ["" if name.startswith("Unnamed: ") else name for name, _ in columns]
        self._columns = [column for _, column in columns]
        lengths = {len(column) for column in self._columns}
        if len(lengths) != 1 or not min(lengths):
            raise InputError(f"{source}: needs columns of one length, with at least one row")
        self.most_rows = lengths.pop()

    def rows(self, start: int = 0) -> Iterator[Row]:
        for first in range(start, self.most_rows, 100):
            parts = zip(*(column[first : first + 100] for column in self._columns), strict=True)
            for row, cells in enumerate(parts, start=first + 1):
                yield f"row {row}", [_typed(cell) for cell in cells]

    def _load(self, columns: Sequence[int]) -> list[Floats]:
        if self.most_rows > MAX_ROWS:
            raise too_long(self.source)
        arrays = (np.ma.asarray(self._columns[index][:]) for index in columns)
        return [
            np.asarray(np.ma.filled(each.astype(float), np.nan))
            if each.dtype.kind in "fiu" and each.ndim == 1
            else np.fromiter((number(_typed(cell)) for cell in each), float)
            for each in arrays
        ]


def _column(cells: list[Any]) -> Any:
    """Of astropy Quantities, one Quantity."""
    return type(cells[0])(cells) if all(hasattr(cell, "unit") for cell in cells) else cells


def table_in_memory(data: Any, source: str = "") -> Table:
    """Of a DataFrame, an astropy Table, a record array, a dict of columns or a list of dicts."""
    source = source or f"the {type(data).__name__}"
    with blaming(source):
        if hasattr(data, "to_frame"):  # one row of a DataFrame
            data = [dict(data) | ({"name": data.name} if isinstance(data.name, str) else {})]
        elif isinstance(data, dict) and not any(map(np.ndim, data.values())):
            data = [data]
        if hasattr(data, "reset_index"):
            unnamed_numbers = data.index.names == [None] and data.index.dtype.kind in "iu"
            levels = [data.index.get_level_values(n) for n in range(data.index.nlevels)]
            named = [(level.name, level) for level in levels if not unnamed_numbers]
            named = [pair for pair in named if pair[0] not in data.columns] + list(data.items())
            columns = [(name, each.to_numpy()) for name, each in named]
        elif isinstance(data, list | tuple):
            keys = dict.fromkeys(key for row in data for key in row)
            columns = [(key, _column([row.get(key) for row in data])) for key in keys]
        elif isinstance(data, np.ndarray) and not data.dtype.names:
            columns = list(enumerate(np.atleast_2d(data).T))
        else:
            names = data.dtype.names if hasattr(data, "dtype") else data
            columns = [(name, data[name]) for name in names]
        labelled = []
        for name, column in columns:
            label = " ".join(map(str, name)) if isinstance(name, tuple) else _typed(name)
            label = "" if isinstance(name, int | np.integer) else label
            if str(unit := getattr(column, "unit", None) or ""):
                label, column = f"{label} [{unit}]", column.value
            labelled.append((label, column.to_numpy() if hasattr(column, "iloc") else column))
        return ArrayTable(source, labelled)
