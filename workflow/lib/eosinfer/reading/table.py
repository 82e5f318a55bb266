"""Columns of numbers that know their names and their place in a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from eosinfer.arrays import Floats, Mask
from eosinfer.errors import InputError

Aliases = Mapping[str, str]
"""For each quantity, a regular expression for its names in lower case without punctuation."""

# A column with such a name would change the result, so it is not passed over in silence.
_TELLING = r"weight|wt$|^cor+(el|_|$)"
_UNIT = re.compile(r"[\[(]([^\])]*)[\])]")


def unit_in(label: str) -> str:
    """The unit that a label gives in brackets, or nothing."""
    match = _UNIT.search(label)
    return match[1].strip() if match else ""


def quantity_named(label: str, aliases: Aliases) -> str | None:
    bare = _UNIT.sub("", label).strip().lower().replace("σ", "sigma")
    bare = re.sub(r"[\W_]", "", re.sub(r"\+$", "plus", re.sub("-$", "minus", bare)))
    return next((name for name, pattern in aliases.items() if re.fullmatch(pattern, bare)), None)


@dataclass(frozen=True)
class Table:
    source: str
    values: Floats
    """NaN where a cell is not a number."""
    labels: Sequence[str] = ()
    preamble: Sequence[str] = ()
    """The lines above the data."""
    cells: Sequence[Sequence[str]] = field(default=(), repr=False)
    """The cells as typed; absent if the table was all plain numbers."""
    line_of: Callable[[int], int] | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def place(self, row: int) -> str:
        if self.line_of is None:
            return f"{self.source}, row {row + 1}"
        return f"{self.source}, line {self.line_of(row)}"

    def find(self, aliases: Aliases, columns: Sequence[str] | None = None) -> dict[str, int]:
        """The column of each quantity, by the labels or by the user's list of `columns`."""
        if columns is not None and len(columns) > self.width:
            raise InputError(f"{self.source}: has {self.width} columns, not {len(columns)}")
        found: dict[str, int] = {}
        listed = list(columns or ())
        for index, label in enumerate([*listed, *self.labels[len(listed) :]]):
            quantity = quantity_named(label, aliases)
            if quantity in found and index >= len(listed) > found[quantity]:
                continue
            if quantity in found:
                raise InputError(f"{self.source}: two columns hold {quantity}; name each once")
            if quantity is not None:
                found[quantity] = index
            elif index < len(listed) and label.lower() not in ("_", "-", "skip"):
                known = ", ".join(aliases)
                raise InputError(f"{self.source}: unknown column {label!r}; use {known} or skip")
            elif index >= len(listed) and re.search(_TELLING, label, re.IGNORECASE):
                raise InputError(
                    f"{self.source}: cannot tell what the column {label!r} is for; "
                    f"name it one of {', '.join(aliases)}, or something else to leave it out"
                )
        return found

    def numbers(self, column: int, quantity: str, default: float | None = None) -> Floats:
        """A column of finite numbers. With a `default`, its cells may be empty."""
        values = self.values[:, column].copy()
        if default is not None and self.cells:
            values[[not row[column] for row in self.cells]] = default
        if not np.isfinite(values).all():
            row = int(np.isfinite(values).argmin())
            typed = self.cells[row][column] if self.cells else str(values[row])
            cause = f"is {typed!r:.40}, not a finite number" if typed else "is empty"
            raise InputError(f"{self.place(row)}: {quantity} {cause}")
        return values

    def require(self, holds: Mask, values: Floats, complaint: str) -> None:
        """Refuse the first row where `holds` does not. `complaint` has a {} for its value."""
        if not holds.all():
            row = int(holds.argmin())
            raise InputError(f"{self.place(row)}: {complaint.format(f'{values[row]:g}')}")
