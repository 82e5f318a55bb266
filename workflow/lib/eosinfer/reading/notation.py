"""How people write numbers, the names of columns, and units."""

import math
import re
import unicodedata
from collections.abc import Mapping

Aliases = Mapping[str, str]
"""For each quantity, a regular expression for its names in lower case without punctuation."""

_BRACKET = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_DIGITS = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_PRINTED = re.compile(
    rf"(?P<value>{_DIGITS})?(?:\(?(?:±(?P<both>{_DIGITS})"
    rf"|\+(?P<up>{_DIGITS})[/,]?-(?P<down>{_DIGITS})"
    rf"|-(?P<down_first>{_DIGITS})[/,]?\+(?P<up_last>{_DIGITS}))\)?|\((?P<last_digits>\d+)\))?"
    r"(?:km|m(?:sun|\\odot|[☉⊙]))?"
)
PLUS_MINUS = re.compile(r"±|\+/?-|\\pm")
_SPELLINGS = {unit.lower(): unit for unit in ("MeV", "GeV", "Pa", "N", "J", "Mpc", "Gpc")}
_SPELLINGS |= {"dynes": "dyn", "ergs": "erg", "gm": "g", "cc": "cm3"}
_SPELLINGS |= dict.fromkeys(("msun", "m_sun", "solmass"), "Msun")


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip().lower()


def number(cell: str, decimal: str = ".") -> float:
    """NaN if it is none. Fortran writes 1e-5 as 1D-5, and 1.0e-100 as 1.0-100."""
    if decimal == ",":
        cell = cell.replace(".", "?").replace(",", ".")
    try:
        return float(cell.replace("_", "?"))
    except ValueError:
        respelt = re.sub(r"(?<=[\d.])d|(?<=\.\d)(\d*)(?=[+-]\d{3}$)", r"\1e", plain(cell[:99]))
        return float(respelt) if re.fullmatch(f"[+-]?{_DIGITS}", respelt) else math.nan


def printed(cell: str, decimal: str = ".") -> tuple[float, float, float]:
    """The value and the errors below and above in 1.4 ± 0.1, 11.5^{+1.3}_{-0.2} or 1.908(16).

    Each is NaN if the cell does not give it.
    """
    text = re.sub(r"\\[,;! ]|\\rm|[\s${}^_~]", "", PLUS_MINUS.sub("±", plain(cell[:99])))
    match = _PRINTED.fullmatch(re.sub(rf"(?<=\d)\{decimal}(?=\d)", ".", text))
    if match is None or re.search(r"\d\s+[\d.]", cell[:99]):
        return number(cell, decimal), math.nan, math.nan
    both = match["both"]
    if match["last_digits"] and match["value"] and "e" not in match["value"]:
        both = f"{match['last_digits']}e-{len(match['value'].partition('.')[2])}"
    below, above = match["down"] or match["down_first"], match["up"] or match["up_last"]
    value, low, high = (float(x or "nan") for x in (match["value"], below or both, above or both))
    return value, low, high


def _unwrapped(label: str) -> str:
    return re.sub(r"^(log_?10|log|lg|ln)\s*\((.*)\)", r"\1 \2", plain(label[:200]))


def unit_in(label: str) -> str:
    """What a label has in brackets, or nothing."""
    brackets: list[str] = _BRACKET.findall(_unwrapped(label))
    return brackets[-1].strip() if brackets else ""


def bare(label: str) -> str:
    """A label in lower case without punctuation, and with its signs in words."""
    label = re.sub(r"\+\W*$|^\+", "plus", re.sub(r"-\W*$|^-", "minus", _unwrapped(label)))
    return re.sub(r"\\(rm|mathrm|text)|[\W_]", "", label.replace("σ", "sigma").replace("±", "err"))


def quantity_named(label: str, aliases: Aliases) -> str | None:
    """Brackets hold part of the name, as in `error (lower)`, or else a unit."""
    for name in (bare(label), bare(_BRACKET.sub("", _unwrapped(label)))):
        for quantity, pattern in aliases.items():
            if re.fullmatch(pattern, name):
                return quantity
    return None


def unit_factor(unit: str, known: Mapping[str, float]) -> float | None:
    """The size of a unit, given that of `known` ones; None if it is of another kind."""
    text = re.sub(r"[{}$\\]|^#|^particles", "", plain(unit)).replace("·", " ")
    for name, factor in known.items():
        if name.lower() == text.replace("^", ""):  # spares the import below
            return factor
    from astropy.units import Unit

    text = re.sub(r"(?<=ev)(?=fm)|(?<=g)(?=cm)", " ", text)
    text = re.sub(r"[a-z_]+", lambda word: _SPELLINGS.get(word[0], word[0]), text)
    for name, factor in known.items():
        try:
            return float(Unit(text).to(name)) * factor
        except (ValueError, TypeError, OverflowError):
            continue
    return None
