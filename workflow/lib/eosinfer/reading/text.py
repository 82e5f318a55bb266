"""Tables in text: where the header and the rows are. csv and numpy split and convert them."""

import copy
import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import mode

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.notation import PLUS_MINUS, Aliases, number, printed, quantity_named
from eosinfer.reading.table import Row, Table

HEAD_LINES, MAX_COLUMNS = 2000, 10_000  # the rows must start within the head
_SEPARATORS = ("\t", ";", "|", "&", ",", None)  # None is any white space
# Not a spreadsheet's #N/A or #REF!.
_COMMENT = re.compile(r"\s*(?!#(N/A|NAME\?|[A-Z]+(/0)?!))[#%!]+ *")
_NUMBERED_NAME = re.compile(r"#\d+ *[,;\t|&]")
_BLANK = re.compile(
    r'[\s,;|"`\x1a]*(\\(?!tablehead|colhead)[a-z][^&]*|\\(caption|tablecomments).*)?'
)
_WORD_WITH_UNIT = re.compile(r'"[^"]*"|[^\s\[(]*(?:\s?[\[(][^\[(\])]*[\])])+|\S+')
_UNIT_OR_RULE = re.compile(
    r"^[\[(]|^[-–=:_ ]*$|^units?$|sun|sol|odot|[☉⊙%]|ev|\b[kcf]?m(\b|\d|[²³⁻])|^(pa|k?g|mpc)$", re.I
)
_LISTED_COLUMN = re.compile(r"(?i)\bcol(?:umn|\.)? ?(\d+) ?[:=] ?(.*)")
_TEX = re.compile(r"\\mathrm|[${}]")
_PROSE = {"and", "of", "the", "for", "from", "vs", "with"}

Line = tuple[int, str]


def _lines(texts: Iterable[str], first: int = 1) -> Iterator[Line]:
    """Numbered lines that hold more than separators. A quoted cell may go on in the next."""
    numbered = enumerate(texts, start=first)
    for place, line in numbered:
        if line.count('"') % 2 and re.search(r'(^|[,;\t])"[^"]*$', line) and line[0] != "#":
            for _, more in itertools.islice(numbered, 20):
                if (line := f"{line.rstrip()} {more}").count('"') % 2 == 0:
                    break
        if not _BLANK.fullmatch(line):
            yield place, line.rstrip("\r\n")


def _split(line: str, separator: str | None) -> list[str]:
    line = re.sub(r'\s#\s[^"]*$|\\\\.{0,9}$', "", line) if "#" in line or "\\" in line else line
    if separator is not None:
        cells = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=False)
        return [cell.strip() for cell in next(cells, [])]
    line = re.sub(rf" ?({PLUS_MINUS.pattern}) ?", "±", " ".join(line.split()))
    return [word.strip('"') for word in _WORD_WITH_UNIT.findall(line)]


def _is_number(cell: str) -> bool:
    return not all(math.isnan(printed(cell, mark)[0]) for mark in ".,")


def _count(cells: Sequence[str]) -> int:
    return sum(map(_is_number, cells[:50]))


def _separator(lines: Sequence[str], numbers: int) -> str | None:
    """The one that leaves most numbers and least else.

    csv.Sniffer does not know numbers, and so takes a decimal comma for the separator.
    """

    def score(separator: str | None) -> float:
        rows = [[cell for cell in _split(line, separator) if cell][:50] for line in lines]
        cells = [cell for row in rows if _count(row) >= numbers for cell in row]
        errors = sum(printed(cell)[1] > 0 for cell in cells)  # two more numbers, if split apart
        return 1.1 * sum(map(_is_number, cells)) + 2 * errors - 0.1 * len(cells)

    # Tabs that only line up columns vary in number, or are doubled in every line.
    tabbed = [line for line in lines if "\t" in line]
    aligned = len({line.count("\t") for line in tabbed}) > 1 or all("\t\t" in x for x in tabbed)
    if not aligned and score("\t") > 0.6 * max(map(score, _SEPARATORS)):
        return "\t"
    return max(_SEPARATORS[1:], key=score)


class TextTable(Table):
    def __init__(
        self, open_bytes: files.Opener, source: str, aliases: Aliases, limit: int, numbers: int = 2
    ) -> None:
        """`aliases` tell the header from a title or a comment. A row has at least `numbers`."""
        self.source, self._open, self.most_rows = source, files.text_opener(open_bytes, source), 1
        for block in files.blocks(open_bytes, source, limit):
            self.most_rows += (ends := block.count(b"\n") or block.count(b"\r"))
            if self.most_rows > files.MAX_ROWS + HEAD_LINES:
                raise files.too_long(source)
            if len(block) == files.BLOCK and ends < 10:
                raise InputError(f"{source}: has a line over the limit of {MAX_COLUMNS:,} cells")
        with self._open() as stream:
            head = list(itertools.islice(_lines(stream.readlines(files.BLOCK)), HEAD_LINES))
        content = [x for x in head if not _COMMENT.match(x[1]) or _NUMBERED_NAME.match(x[1])]
        self._separator = _separator([line[:2000] for _, line in content[-12:]], numbers)
        sample = [_split(line, self._separator) for _, line in content[-12:]]
        if not (sample := [cells for cells in sample if _count(cells) >= numbers]):
            raise InputError(f"{source}: has no row of numbers in its first {HEAD_LINES:,} lines")
        width, usual = mode(map(len, sample)), mode(map(_count, sample))
        if width > MAX_COLUMNS:
            raise InputError(f"{source}: has a line over the limit of {MAX_COLUMNS:,} cells")
        digits = "".join(cell for cells in sample for cell in cells[:50] if _is_number(cell))
        self.decimal = "," if "," in digits and "." not in digits else "."

        def is_row(line: str) -> bool:
            """Built like the others, or else a faulty one: decimals and no words."""
            cells = _split(line, self._separator)
            filled = [cell for cell in cells[:50] if cell]
            faulty = _count(filled) == len(filled) and len(cells) > 1 and "." in line
            return faulty or (len(cells) == width and _count(cells) >= usual)

        self._first = next((n for n, line in content if is_row(line)), content[-1][0])
        self._find_header([line for line in head if line[0] < self._first], width, aliases)
        names = [quantity_named(label, aliases) for label in self.labels]
        self._name = names.index("name") if "name" in names else None
        self._numeric = {i for cells in sample for i, cell in enumerate(cells) if _is_number(cell)}
        self.preamble = [line for place, line in head if place < self._first]

    def like(self, text: str, source: str) -> TextTable | None:
        """Another file's table, at a fraction of the cost, if it starts as this one does."""
        head = itertools.islice(io.StringIO(text, None), self._first - 1)
        if [line for _, line in _lines(head)] != self.preamble:
            return None
        other = copy.copy(self)
        other.source, other._open, other._other = source, lambda: io.StringIO(text, None), set()
        other.most_rows = 1 + max(text.count("\n"), text.count("\r"))
        return other

    def _find_header(self, above: list[Line], width: int, aliases: Aliases) -> None:
        """The line that names most quantities. Every line under it is units, a rule or a row."""
        best: tuple[int, int, list[str]] = (0, 0, [])
        listed = dict(_LISTED_COLUMN.findall("\n".join(line for _, line in above)))
        lines = [each for each in above if not _LISTED_COLUMN.search(each[1])]
        for (place, line), separator in itertools.product(lines, (self._separator, *_SEPARATORS)):
            mark, own = _COMMENT.match(line), separator == self._separator
            cells = _split(line[mark.end() if mark else 0 :][:100_000], separator)
            cells = cells if own else [cell for cell in cells if cell]
            phrases = re.findall(r"[^#%!\s][^\[(]*[\[(].*?[\])]", line[:2000])  # each with its unit
            cells = phrases if own and len(cells) > width == len(phrases) else cells
            names = {quantity_named(cell, aliases) for cell in cells[:200]} - {None}
            spaced = self._separator is None and "name" in names and len(cells) < width
            fits = len(cells) == width or spaced or (own and not mark and len(names) > 1)
            last = place == above[-1][0] and not mark
            score = 2 * len(names) + (len(cells) == width)
            if fits and (names or last) and not _PROSE & set(cells) and (score, place) > best[:2]:
                best = (score, place, cells)
        _, header, self.labels = best
        self._other = {place for place, _ in above if place != header}
        for place, line in above if header else ():
            mark = _COMMENT.match(line)
            cells = _split(line[mark.end() if mark else 0 :], self._separator)
            cells = re.findall(r"[\[(].*?[\])]", line) if len(cells) < len(self.labels) else cells
            texts = (_TEX.sub("", x) for x in cells or _split(line, self._separator))
            units = all(map(_UNIT_OR_RULE.search, texts))
            if place > header and units and len(cells) == len(self.labels):
                self._other.discard(place)
                for index, unit in enumerate(cell.strip("[]()-–=:_ ") for cell in cells):
                    self.labels[index] += f" [{unit}]" * bool(unit)
            elif place > header and not (mark or units):
                self._first = min(self._first, place)
        self._other = {place for place in self._other if place < self._first}
        if not header:
            self.labels = [listed.get(str(index + 1), "").strip() for index in range(width)]

    @property
    def other_lines(self) -> int:  # type: ignore[override]
        return len(self._other)

    def _rows_among(self, lines: Iterable[Line]) -> Iterator[Line]:
        for place, line in lines:
            if not _COMMENT.match(line) or (self._name == 0 and _NUMBERED_NAME.match(line)):
                yield place, line
            elif len(self._other) < 10**5:
                self._other.add(place)

    def _cells(self, place: int, line: str) -> list[str]:
        cells, width, name = _split(line, self._separator), len(self.labels), self._name
        if self._separator is None and name is not None and len(cells) > width:
            words = cells[name : name + len(cells) - width + 1]  # a name with spaces
            if all(word.isdigit() or not _is_number(word) for word in words):
                cells[name : name + len(words)] = [" ".join(words)]
        # Only text may be missing at the end; else it is not known which cell is.
        if any(cells[width:]) or self._numeric.intersection(range(len(cells), width)):
            raise InputError(f"{self.source}, line {place}: has {len(cells)} cells, not {width}")
        unclosed = line.count('"') % 2 and len(cells[-1]) > 20
        if unclosed and _count(_split(cells[-1], self._separator)):
            raise InputError(f"{self.source}, line {place}: a quotation mark is not closed")
        return (cells + [""] * width)[:width]

    def rows(self, start: int = 0) -> Iterator[Row]:
        with self._open() as stream:
            lines = _lines(itertools.islice(stream, self._first - 1, None), self._first)
            for place, line in itertools.islice(self._rows_among(lines), start, None):
                yield f"line {place}", self._cells(place, line)

    def _convert(self, block: list[str], first: int, columns: Sequence[int]) -> list[Floats]:
        kinds = [(f"c{i}", float if i in columns else "S1") for i in range(len(self.labels))]
        text = "".join(block)
        commented = any(mark in text for mark in "#%!") and re.search(r"(^|\s)[#%!]", text)
        if text.strip() and not commented and not (self.decimal == "," and "." in text):
            lines = text.replace(",", ".").split("\n") if self.decimal == "," else block
            try:  # plain numbers, thirty times faster
                values = np.loadtxt(lines, kinds, None, self._separator, ndmin=1, quotechar='"')
                if '"' not in text or len(values) == len(block):
                    return [values[f"c{index}"] for index in columns]
            except ValueError:
                pass
        rows = [self._cells(*line) for line in self._rows_among(_lines(block, first))]
        return [np.array([number(row[index], self.decimal) for row in rows]) for index in columns]

    def _load(self, columns: Sequence[int]) -> list[Floats]:
        values, first, filled = np.empty((len(columns), self.most_rows)), self._first, 0
        with self._open() as stream:
            list(itertools.islice(stream, first - 1))
            while block := stream.readlines(files.MEGABYTE):
                part = self._convert(block, first, columns)
                values[:, filled : filled + len(part[0])] = part
                first, filled = first + len(block), filled + len(part[0])
        return list(values[:, :filled])
