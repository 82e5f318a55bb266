"""Credible intervals as a LaTeX table that needs no package."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence

from eosinfer.api.reports import among
from eosinfer.arrays import Floats
from eosinfer.display import printable
from eosinfer.inference.bands import intervals
from eosinfer.inference.comparison import against, side_by_side, values_among
from eosinfer.inference.result import FitResult
from eosinfer.quantities import UNIT_MATH, math_of

_WORDS = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}


def _command(found: re.Match[str]) -> str:
    if (letter := found[0]) in _WORDS:
        return rf"\text{_WORDS[letter]}{{}}"
    if letter.isascii():
        return "\\" + letter
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return rf"$\{name.lower() if letter.islower() else name.title()}$"


def escaped(text: str) -> str:
    """Greek letters become mathematics, which pdflatex needs."""
    special = r"[\\~^<>|&%$#_{}α-ξπ-ωΓΔΘΛΞΠΣΦΨΩ]"
    return re.sub(special, _command, printable(text)).replace("−", "$-$")


def with_errors(ends: Floats) -> str:
    """To two digits of the smaller error, but no finer than a thirtieth of the greater."""
    low, median, high = ends
    if not math.isfinite(median):
        return f"$>{low:.3g}$" if math.isfinite(low) else "--"
    errors = [x for x in (median - low, high - median) if math.isfinite(x)]
    scale = max(min(errors), max(errors) / 3)
    if scale < 1e-6 * abs(median) or scale == 0:
        return f"${median:.4g}$"
    digits = max(0, 1 - math.floor(math.log10(scale)))
    above = f"{high - median:.{digits}f}" if math.isfinite(high) else r"\infty"
    return f"${median:.{digits}f}^{{+{above}}}_{{-{median - low:.{digits}f}}}$"


def _label(name: str, unit: str) -> str:
    symbol = f"${math_of(name)}$" if math_of(name) else escaped(name)
    return symbol + (
        f" (${UNIT_MATH[unit]}$)" if unit in UNIT_MATH else f" ({escaped(unit)})" * bool(unit)
    )


def _bayes_factors(fits: Mapping[str, FitResult]) -> list[tuple[str, str]]:
    """Each fit's cell and footnote; none if no two fits can be compared."""
    firsts = [against(name, fits)[0] for name in fits]
    shared = {first for first in firsts if first is not None and firsts.count(first) > 1}
    cells = []
    for first, row in zip(firsts, side_by_side(fits, ()), strict=True):
        cell = rf"${row['log_bayes_factor']:.2f} \pm {row['log_bayes_factor_error']:.2f}$"
        note = f"Against {first}." * (len(shared) > 1)
        cells.append((cell, note) if first in shared else ("--", ""))
    return cells * bool(shared)


def _cell(name: str, values: Floats, level: float) -> tuple[str, str]:
    if name == "has_twins":
        return f"${values.mean():.3f}$", ""
    draws = among(values)
    return with_errors(intervals(values[:, None], level)[0]), draws and f"Among {draws}."


def latex_table(
    fits: Mapping[str, FitResult], names: Sequence[str], level: float, prior: bool = False
) -> str:
    """A row for each quantity and a column for each fit, and with `prior` for the first's prior."""
    tables = {key: values_among(fit, fits, names) for key, fit in fits.items()}
    if prior:
        tables["Prior"] = next(iter(fits.values())).values(names, prior=True)
    rows = {}
    for place, name in enumerate(names):
        unit = next((x for fit in fits.values() if (x := fit.unit_of(name))), "")
        rows[_label(name, unit)] = [_cell(name, x[:, place], level) for x in tables.values()]
    if factors := _bayes_factors(fits):
        rows[r"$\ln B$"] = factors
    notes = dict.fromkeys(note for cells in rows.values() for _, note in cells if note)
    marks = {
        note: rf"$\,^\mathrm{{{chr(97 + n % 26) * (1 + n // 26)}}}$" for n, note in enumerate(notes)
    }
    body = [
        [label, *(x + marks.get(note, "") for x, note in cells)] for label, cells in rows.items()
    ]
    head, *body_lines = (" & ".join(row) + r" \\" for row in (["", *map(escaped, tables)], *body))
    across = rf"\multicolumn{{{len(tables) + 1}}}{{l}}"
    lines = [
        f"% Medians and central {100 * level:g}% credible intervals.",
        rf"{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{l{'c' * len(tables)}}}",
        *(r"\hline", head, r"\hline", *body_lines, r"\hline"),
        *(rf"{across}{{\footnotesize {mark} {escaped(note)}}} \\" for note, mark in marks.items()),
        r"\end{tabular}}",
    ]
    return "\n".join([*lines, ""])
