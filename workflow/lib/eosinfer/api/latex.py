"""Credible intervals as a LaTeX table that needs no package."""

import math
import re
from collections.abc import Mapping, Sequence

from eosinfer.api.reports import shares_reaching
from eosinfer.arrays import Floats
from eosinfer.display import printable
from eosinfer.inference.bands import intervals
from eosinfer.inference.comparison import side_by_side, values_among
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


def escaped(text: str) -> str:
    def command(found: re.Match[str]) -> str:
        return rf"\text{_WORDS[found[0]]}{{}}" if found[0] in _WORDS else "\\" + found[0]

    return re.sub(r"[\\~^<>|&%$#_{}]", command, printable(text)).replace("−", "$-$")


def with_errors(ends: Floats) -> str:
    """To two digits of the smaller error, but no finer than a thirtieth of the greater."""
    low, median, high = ends
    if not math.isfinite(median):
        return "--"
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


def latex_table(
    fits: Mapping[str, FitResult], names: Sequence[str], level: float, prior: bool = False
) -> str:
    """A row for each quantity and a column for each fit, and with `prior` for the first's prior."""
    tables = {escaped(key): values_among(fit, fits, names) for key, fit in fits.items()}
    if prior:
        tables["Prior"] = next(iter(fits.values())).values(names, prior=True)
    units = [next((x for fit in fits.values() if (x := fit.unit_of(name))), "") for name in names]
    cells = [
        [
            f"${values.mean():.3f}$" if name == "has_twins" else with_errors(ends)
            for name, values, ends in zip(names, table.T, intervals(table, level), strict=True)
        ]
        for table in tables.values()
    ]
    rows = [*zip(map(_label, names, units), *cells, strict=True)]
    notes = [f"Medians and central {100 * level:g}% credible intervals."]
    notes += [
        f"{key}: {x}" for key, table in tables.items() for x in shares_reaching([*names], table)
    ]
    found = side_by_side(fits, ())
    if sum(math.isfinite(row["log_bayes_factor"]) for row in found) > 1:
        factors = (
            f"${x['log_bayes_factor']:.2f} \\pm {x['log_bayes_factor_error']:.2f}$" for x in found
        )
        rows.append((r"$\ln B$", *("--" if "nan" in x else x for x in factors), *["--"] * prior))
        notes += [f"{escaped(x['fit'])}: ln B: {escaped(x['note'])}" for x in found if x["note"]]
    lines = [" & ".join(row) + r" \\" for row in (["", *tables], *rows)]
    opening = rf"{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{l{'c' * len(tables)}}}"
    body = [opening, r"\hline", lines[0], r"\hline", *lines[1:], r"\hline", r"\end{tabular}}"]
    return "\n".join([*(f"% {note}" for note in notes), *body, ""])
