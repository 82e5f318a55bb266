"""Tables in text: any usual separator, decimal commas, comments, titles and blank rows."""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from eosinfer.errors import InputError
from eosinfer.reading.table import Aliases, Table, quantity_named

_SEPARATORS = ("\t", ";", ",", "|", None)  # None is any white space
_COMMENT_MARKS = "#%!"
_HEAD_LINES = 2000  # the data must start within these
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([ed][+-]?\d+)?|[+-]?(nan|inf)", re.IGNORECASE)
_WORD_WITH_UNIT = re.compile(r'"[^"]*"|[^\s\[(]+(?:\s*[\[(][^\])]*[\])])?|[\[(][^\])]*[\])]')
_UNIT_OR_RULE = re.compile(
    r"^[\[(]|^[-–=:_ ]+$|sun|sol|[☉⊙%]|ev|\b[kcf]?m(\b|\d|[²³⁻])|^pa$", re.IGNORECASE
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|[A-Z]+(/0)?!)([,;\t]|\s+[-+.\d])")
_PLAIN_SPELLING = str.maketrans("dD,", "ee.")
MAX_LINE_LENGTH = 100_000

Line = tuple[int, str]


def _lines(text: str) -> Iterator[Line]:
    """Numbered lines that hold more than separators."""
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r*\n|\r|$)", text), start=1):
        if match[1].strip(' \t,;|"`\xa0\x1a'):
            yield number, match[1]


def _is_comment(line: str) -> bool:
    return line.lstrip()[:1] in _COMMENT_MARKS and not _SPREADSHEET_ERROR.match(line.lstrip())


def _split(line: str, separator: str | None) -> list[str]:
    line = re.sub(r'\s#\s[^"]*$', "", line[:MAX_LINE_LENGTH]).replace("\u2212", "-")
    if separator is None:
        return [word.strip('"') for word in _WORD_WITH_UNIT.findall(line)]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _number(cell: str) -> float:
    return float(cell.translate(_PLAIN_SPELLING)) if _NUMBER.fullmatch(cell) else math.nan


def _tally(cells: list[str]) -> tuple[int, int]:
    """How many cells are numbers, and how many are other text."""
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return numbers, sum(map(bool, cells)) - numbers


def _is_decoration(cells: list[str]) -> bool:
    """Whether a row under the header holds units or a rule, and so no faulty data."""
    words = [cell for cell in cells if cell]
    units = sum(bool(_UNIT_OR_RULE.search(word)) for word in words)
    return _tally(cells)[0] == 0 and 2 * units >= len(words)


def _separator(lines: list[Line]) -> str | None:
    """The separator that yields most numbers and least else; a tie goes to the more explicit."""

    def score(separator: str | None) -> float:
        tallies = [_tally(_split(line, separator)) for _, line in lines[-30:]]
        return sum(numbers - 0.1 * words for numbers, words in tallies if numbers > 1)

    best = max(_SEPARATORS, key=score)
    # Tabs that only line up columns leave empty cells in varying numbers.
    widths = {len(_split(line, best)) for _, line in lines[-30:] if _tally(_split(line, best))[0]}
    aligned = best == "\t" and len(widths) > 1 and score(None) >= score(best)
    # In "PSR J0030,1.4,12" white space cannot win, but in "4U 1702\t1.4\t12" it would.
    tabbed = all("\t" in line for _, line in lines[-3:]) and score("\t") > 0.6 * score(None)
    return None if aligned else "\t" if best is None and tabbed else best


def _header(head: list[Line], separator: str | None, aliases: Aliases) -> tuple[int, list[str]]:
    """The line that names most known quantities, and its cells."""
    best: tuple[int, int, list[str]] = (0, 0, [])
    for number, line in head:
        bare = line.lstrip(_COMMENT_MARKS + " ")
        for cells in (_split(bare, separator), _split(bare, None)):
            known = sum(quantity_named(cell, aliases) is not None for cell in cells[:200])
            if known >= max(best[0] + (number == best[1]), 2):
                best = (known, number, cells)
    return best[1], best[2]


def _parse_cells(source: str, lines: list[Line], separator: str | None, width: int) -> Table:
    cells = [_split(line, separator) for _, line in lines]
    decimal_marks: dict[str, int] = {}
    for (number, _), row in zip(lines, cells, strict=True):
        extra = len(row) - width
        if separator is None and extra > 0 and _tally(row[: extra + 1])[0] == 0:
            row[: extra + 1] = [" ".join(row[: extra + 1])]  # a leading name with spaces
        if any(row[width:]) or (separator is None and len(row) < width):
            hint = " (quote a name with spaces)" if separator is None else ""
            raise InputError(f"{source}, line {number}: has {len(row)} cells, not {width}{hint}")
        row[:] = (row + [""] * width)[:width]
        for mark, cell in itertools.product(".,", row):
            if mark in cell and _NUMBER.fullmatch(cell):
                decimal_marks.setdefault(mark, number)
    if len(decimal_marks) == 2:
        raise InputError(
            f"{source}, line {decimal_marks[',']}: a number has a comma, but line "
            f"{decimal_marks['.']} has a decimal point; use one decimal mark and no grouping"
        )
    values = np.array([[_number(cell) for cell in row] for row in cells])
    return Table(source, values, cells=cells)


def parse_table(text: str, source: str, aliases: Aliases) -> Table:
    """Read a table. `aliases` tell its header from a title or a comment."""
    head = list(itertools.islice(_lines(text), _HEAD_LINES))
    content = [line for line in head if not _is_comment(line[1])]
    separator = _separator(content)
    split = {number: _split(line, separator) for number, line in content}
    numeric = [number for number, cells in split.items() if _tally(cells)[0] > 1]
    if not numeric:
        hint = "; put each value and each error in a column of its own" * ("±" in text)
        raise InputError(f"{source}: has no row of numbers{hint}")
    # The data start at the first row that is built like most, or at a faulty one under a header.
    width = Counter(len(split[number]) for number in numeric).most_common(1)[0][0]
    usual_words = Counter(_tally(split[number])[1] for number in numeric).most_common(1)[0][0]
    like_most = (
        n for n in numeric if len(split[n]) == width and _tally(split[n])[1] <= usual_words
    )
    first = next(like_most, numeric[0])
    header_line, labels = _header([line for line in head if line[0] < first], separator, aliases)
    if header_line in split:
        first = next(n for n in split if n > header_line and not _is_decoration(split[n]))
        width = len(labels)
        units = [split[n] for n in split if header_line < n < first and len(split[n]) == width]
        if units and len(labels) == width:
            pairs = zip(labels, units[0], strict=True)
            labels = [f"{label} [{unit.strip('[]()-–=:_')}]" for label, unit in pairs]

    def data_lines() -> Iterator[Line]:
        return (line for line in _lines(text) if line[0] >= first and not _is_comment(line[1]))

    try:  # the common case, fifty times faster
        body = text
        if separator != ",":
            body = text if "." in "".join(split[first]) else text.replace(",", ".")
        stream = io.TextIOWrapper(io.BytesIO(body.encode()), encoding="utf-8")
        table = Table(source, np.loadtxt(stream, delimiter=separator, skiprows=first - 1, ndmin=2))
        if table.width != width or "\r\r" in text or _SPREADSHEET_ERROR.search(text):
            raise ValueError
    except ValueError:
        table = _parse_cells(source, list(data_lines()), separator, width)
    return Table(
        source,
        table.values,
        labels if len(labels) == width else (),
        [line for number, line in head if number < first],
        table.cells,
        lambda row: next(itertools.islice(data_lines(), row, None))[0],
    )
