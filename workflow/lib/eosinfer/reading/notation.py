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
    rf"|-(?P<down_first>{_DIGITS})[/,]?\+(?P<up_last>{_DIGITS}))\)?|\((?P<last_digits>[\d.]+)\))?"
    r"(?:km|m(?:sun|\\odot|[☉⊙]))?"
)
_FOOTNOTE = re.compile(r"\d[}$]*(\^\{?\d|[⁰¹²³⁴-⁹])")  # its mark is no further digit
_MARKUP = re.compile(r"\\(mathrm|rm|text|colhead|tablehead)")
_SUFFIXES = {"mevfm3": "MeV/fm3", "gevfm3": "GeV/fm3", "gcm3": "g/cm3", "ergcm3": "erg/cm3"}
_SUFFIXES |= {"dyncm2": "dyn/cm2", "dynecm2": "dyn/cm2", "fm3": "1/fm3", "fm4": "1/fm4"}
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
        valid = re.fullmatch(f"[+-]?{_DIGITS}", respelt) and not _FOOTNOTE.search(cell[:99])
        return float(respelt) if valid else math.nan


def printed(cell: str, decimal: str = ".") -> tuple[float, float, float]:
    """The value and the errors below and above in 1.4 ± 0.1, 11.5^{+1.3}_{-0.2} or 1.908(16).

    Each is NaN if the cell does not give it.
    """
    text = re.sub(r"\\[,;! ]|\\rm|[\s${}^_~]", "", PLUS_MINUS.sub("±", plain(cell[:99])))
    match = _PRINTED.fullmatch(re.sub(rf"(?<=\d)\{decimal}(?=\d)", ".", text))
    if match is None or re.search(r"\d\s+[\d.]", cell[:99]) or _FOOTNOTE.search(cell[:99]):
        return number(cell, decimal), math.nan, math.nan
    both = match["both"]
    if (digits := match["last_digits"]) and match["value"] and "e" not in match["value"]:
        both = digits if "." in digits else f"{digits}e-{len(match['value'].partition('.')[2])}"
    below, above = match["down"] or match["down_first"], match["up"] or match["up_last"]
    value, low, high = (number(x or "") for x in (match["value"], below or both, above or both))
    return value, low, high


def _unwrapped(label: str) -> str:
    label = re.sub(r"\^\((-\d)\)", r"^\1", _MARKUP.sub("", plain(label[:200])))
    return re.sub(r"^(log_?10|log|lg|ln)\s*\((.*)\)", r"\1 \2", label)


def brackets_in(label: str) -> list[str]:
    return [each.strip() for each in _BRACKET.findall(_unwrapped(label))]


def unit_in(label: str) -> str:
    """What a label has in brackets or ends with, as in n_fm3; or nothing."""
    suffixes = [unit for suffix, unit in _SUFFIXES.items() if bare(label).endswith(suffix)]
    return next(iter(brackets_in(label)[::-1] + suffixes), "")


def bare(label: str) -> str:
    """A label in lower case without punctuation, and with its signs in words."""
    label = re.sub(r"\+\W*$|^\+", "plus", re.sub(r"-\W*$|^-", "minus", _unwrapped(label)))
    for sign, word in (("σ", "sigma"), ("±", "err"), ("%", "percent"), ("∞", "infty")):
        label = label.replace(sign, word)
    return re.sub(r"[\W_]", "", label)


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
    text = re.sub(r"m_?(odot|[☉⊙])", "msun", text)
    for name, factor in known.items():
        if name.lower() == text.replace("^", ""):  # spares the import below
            return factor
    from astropy.units import Unit

    text = re.sub(r"(?<=ev)(?=fm)|(?<=g)(?=cm)", " ", text)
    text = re.sub(r"[a-z_]+", lambda word: _SPELLINGS.get(word[0], word[0]), text)
    for name, factor in known.items():
        try:
            return float(Unit(text).to(name)) * factor
        except ValueError, TypeError, OverflowError:
            continue
    return None
