"""Which quantity each column of a table holds. Every column is used or accounted for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading.notation import (
    Aliases,
    bare,
    brackets_in,
    number,
    quantity_named,
    unit_factor,
    unit_in,
)
from eosinfer.reading.table import Table

SKIP, SKIP_THE_REST = ("skip", "_", "-"), "..."
# What may stand in brackets beside a name without changing its meaning.
_HARMLESS = r"1?|1sigma|68\d?percent(c[il])?|dimensionless|median|mean|(source|detector)(frame)?"
_SOLAR = r"(in)?m?(sun|sol|solar|odot)?(mass|masses|units)?"
_FREE_OF_SCALE = ("name", "weight", "log_weight", "prior")
_MOST_NAMED = 12  # of the columns that are left out

Listed = Sequence[str] | Mapping[str, str] | None
"""What the user says of the columns: their quantities in order, or by their labels."""


@dataclass(frozen=True)
class Vocabulary:
    aliases: Aliases
    telling: str
    """Matches the bare name of a column that would change the result, were it understood."""
    units: Mapping[str, Mapping[str, float]]
    """For a quantity with a unit, the sizes of known ones in ours."""


class Columns:
    def __init__(
        self, table: Table, vocabulary: Vocabulary, listed: Listed = None, usual: Sequence[str] = ()
    ) -> None:
        """`usual` is what the columns of such a file hold, where nothing else says."""
        self.table, self.source, self._vocabulary = table, table.source, vocabulary
        self.remarks: list[str] = []
        self._used: dict[int, str] = {}
        self._count = 0
        self._sample = [cells for _, cells in table.first_rows(100)]
        self._told = self._told_by(listed)
        self.found: dict[str, int] = {}
        by_case = self._by_case()
        for index in sorted(range(len(table.labels)), key=lambda index: index not in self._told):
            own = by_case.get(
                table.labels[index], quantity_named(table.labels[index], vocabulary.aliases)
            )
            quantity = self._told.get(index) or own or dict(enumerate(usual)).get(index)
            if quantity in SKIP:
                self._told[index] = quantity
            elif quantity and quantity not in self.found:
                self.found[quantity] = index
            elif quantity and quantity != "name":
                first = self.found[quantity]
                if index in self._told or first not in self._told:
                    both = f"{self._title(first)} and {self._title(index)}"
                    raise InputError(f"{self.source}: two columns hold {quantity}: {both}")

    def _by_case(self) -> dict[str, str | None]:
        """Labels whose letter case matters: VizieR's e_M and E_M, and the dispersion measure."""
        labels, found = self.table.labels, dict[str, str | None]()
        for upper in (x for x in labels if x[:2] == "E_" and f"e{x[1:]}" in labels):
            error = quantity_named(upper, self._vocabulary.aliases)
            found |= {upper: f"{error}_high", f"e{upper[1:]}": f"{error}_low"} if error else {}
        if not any(re.match(r"DR\b", label) for label in labels):
            found |= {label: None for label in labels if re.match(r"DM\b", label)}
        return found

    def _check_brackets(self, quantity: str, index: int) -> None:
        """As in `R (90% CL)` or `M [km]`. The user may vouch for a column by naming it."""
        label, known = self.table.labels[index], self._vocabulary.units.get(quantity, {})
        if index in self._told or re.fullmatch(self._vocabulary.aliases[quantity], bare(label)):
            return
        free = quantity in _FREE_OF_SCALE or (quantity == "density" and not known)
        solar = f"|{_SOLAR}" * ("Msun" in known) + f"|{_SOLAR}km" * (quantity == "covariance")
        for note in brackets_in(label):
            understood = re.fullmatch(_HARMLESS + solar, bare(note)) or unit_factor(note, known)
            relative = note == "%" and "error" in quantity
            if re.match("log|ln|chi", note) or not (free or understood or relative):
                raise InputError(
                    f"{self.source}: cannot tell what {note!r} means for {quantity}; give 1σ "
                    f"errors and plain units, or else `columns: {{{index + 1}: {quantity}}}`"
                )

    def _told_by(self, listed: Listed) -> dict[int, str]:
        labels, aliases = self.table.labels, self._vocabulary.aliases
        if isinstance(listed, Mapping):
            places = {bare(label): index for index, label in enumerate(labels)}
            places |= {str(index + 1): index for index in range(len(labels))}
            for label in (label for label in listed if bare(label) not in places):
                raise InputError(f"{self.source}: has no column {label!r}; it has {labels[:20]}")
            told = {places[bare(label)]: name for label, name in listed.items()}
        else:
            names = list(listed or ())
            if not self.table.ordered and sum(bool(quantity_named(x, aliases)) for x in labels) > 1:
                names = []
            if names[-1:] == [SKIP_THE_REST]:
                names[-1:] = [SKIP[0]] * (len(labels) - len(names) + 1)
            if len(names) > len(labels):
                raise InputError(f"{self.source}: has {len(labels)} columns, not {len(names)}")
            told = dict(enumerate(names))
        for index, name in told.items():
            quantity = name.lower() if name.lower() in SKIP else quantity_named(name, aliases)
            if not quantity:
                known = ", ".join(aliases)
                raise InputError(f"{self.source}: unknown column {name!r}; use {known} or skip")
            told[index] = quantity
        return told

    def __contains__(self, quantity: str) -> bool:
        return quantity in self.found

    def _title(self, index: int) -> str:
        return self.table.labels[index][:40] or f"column {index + 1}"

    def unit(self, quantity: str) -> str:
        return unit_in(self.table.labels[self.found[quantity]])

    def scale(self, quantity: str) -> float | None:
        """What turns a column into our unit; None if it states no unit that it could have."""
        unit, known = self.unit(quantity), self._vocabulary.units.get(quantity)
        return unit_factor(unit, known) if unit and known else None

    def use(self, quantity: str, count: int) -> int:
        """The column of a quantity, of which `count` rows are taken."""
        if quantity not in self.found:
            labels = ", ".join(filter(None, self.table.labels[:20]))
            has = f"it has {labels}" if labels else "no header names each column"
            raise InputError(
                f"{self.source}: the column {quantity} is missing ({has}); "
                "list what the columns hold under `columns`"
            )
        self._check_brackets(quantity, self.found[quantity])
        self._used[self.found[quantity]], self._count = quantity, count
        return self.found[quantity]

    def numbers(self, *quantities: str) -> dict[str, Floats]:
        """Finite, and in our units. Each call reads the file once."""
        indices = [self.use(quantity, 0) for quantity in quantities]
        result = {}
        for name, index, values in zip(quantities, indices, self.table.load(indices), strict=True):
            if name.startswith("log_"):  # −inf is a value of 0
                values = np.maximum(values, -1e300)
            values, scale = self.table.finite(values, index, name), self.scale(name)
            result[name] = values if scale in (None, 1) else values * scale
            self._count = len(values)
        return result

    def _check_harmless(self, index: int) -> None:
        label, others = bare(self.table.labels[index]), self.table.labels
        cells = [row[index] for row in self._sample if row[index]]
        values = np.array([number(cell, self.table.decimal) for cell in cells])
        counting = index == 0 and len(set(values)) == len(values) and not np.any(values % 1)
        # The error of another column that is left out, as in distance and distance_error.
        spare = (bare(x) for i, x in enumerate(others) if i != index and i not in self._used)
        of_another = any(
            x and x in label and not re.search(self._vocabulary.telling, x)
            for x in spare
            if len(x) > 2
        )
        telling = re.search(self._vocabulary.telling, label) and not of_another
        if cells and (telling if label else np.isfinite(values).any() and not counting):
            key = re.sub(r"\W+", "_", self.table.labels[index]).strip("_") or index + 1
            raise InputError(
                f"{self.source}: cannot tell what {'the column ' * bool(label)}"
                f"{self._title(index)} is for, and it may change the result. Say so, as in "
                f"`columns: {{{key}: skip}}`, or with one of {', '.join(self._vocabulary.aliases)}"
            )

    def vouch_for(self, quantity: str) -> None:
        self._told[self.found[quantity]] = quantity

    def left_out(self, pattern: str) -> list[str]:
        """The labels like this that are neither used nor explained."""
        spare = (x for i, x in enumerate(self.table.labels) if i not in self._used | self._told)
        return [label for label in spare if re.search(pattern, bare(label))]

    def account(self) -> str:
        """One line on what was read. Refuses a column that cannot safely be left out."""
        left = [index for index in range(len(self.table.labels)) if index not in self._used]
        for index in set(left) - set(self._told) - set(self.found.values()):
            self._check_harmless(index)
        used = (
            name if bare(self._title(i)) == bare(name) else f"{self._title(i)} as {name}"
            for i, name in sorted(self._used.items())
        )
        filled = (i for i in left if self.table.labels[i] or any(row[i] for row in self._sample))
        titles = [self._title(index) for index in filled]
        titles[_MOST_NAMED:] = [f"{len(titles) - _MOST_NAMED} more"] * (len(titles) > _MOST_NAMED)
        titles += [f"{self.table.other_lines} line(s) of text"] * bool(self.table.other_lines)
        parts = [f"used {', '.join(used)}", f"left out {', '.join(titles) or 'nothing'}"]
        return "; ".join([f"{self.source}: {self._count:,} row(s)", *parts, *self.remarks])
