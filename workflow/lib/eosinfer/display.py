"""Tables for a terminal, a notebook and a page. Users' text stays text in each."""

import html
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_MOST_ROWS = 40


def printable(text: object) -> str:
    """A user's text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def number(value: float, digits: int = 4) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"


def table(rows: Iterable[Sequence[Any]], headers: Sequence[str], form: str = "simple") -> str:
    """In one of tabulate's forms: simple, github or html."""
    from tabulate import tabulate

    cells = [[printable(cell) for cell in row] for row in rows]
    if form == "github":
        cells = [[re.sub(r"([\\|`*\[\]<>@&])", r"\\\1", cell) for cell in row] for row in cells]
    return str(tabulate(cells, [*map(printable, headers)], form, disable_numparse=bool(cells)))


class Sheet(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()

    def shortened(self) -> Sheet:
        if (more := len(self.rows) - _MOST_ROWS) <= 0:
            return self
        return self._replace(
            rows=self.rows[:_MOST_ROWS], notes=[f"… and {more:,} more", *self.notes]
        )

    def text(self) -> str:
        notes = "\n".join(map(printable, self.notes))
        parts = printable(self.title), table(self.rows, self.headers) if self.rows else "", notes
        return "\n\n".join(filter(None, parts))

    def html(self) -> str:
        title = f"<p><b>{html.escape(self.title)}</b></p>" * bool(self.title)
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return title + table(self.rows, self.headers, "html") + notes


class Shown:
    """What prints as a table, at the prompt and in Jupyter."""

    def sheet(self) -> Sheet:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.sheet().shortened().text()

    def _repr_html_(self) -> str:
        return self.sheet().shortened().html()
