"""The prior weights of a set of EoS."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.formats import MAX_BYTES, is_path
from eosinfer.reading.notation import number, quantity_named
from eosinfer.reading.table import Table, table_in_memory
from eosinfer.reading.text import TextTable

ALIASES = {
    "name": r"eos(name|id|index)?|name|id|index|draw|file(name)?|table",
    "weight": r"(prior)?weights?|w|prior|probability",
    "log_weight": r"(log|ln)(prior)?(weights?|w)(total)?",
}


def numbers_of(names: Sequence[str]) -> list[float] | None:
    """If the names differ only in a number at their end, as eos_12 and eos_13 do."""
    matches = [re.fullmatch(r"(.*?)(\d+)", _stem(name)) for name in names]
    found = [(match[1], float(match[2])) for match in matches if match]
    alike = len(found) == len(names) and len({start for start, _ in found}) == 1
    return [each for _, each in found] if alike else None


def _stem(name: str) -> str:
    return re.sub(r"\.[a-z][a-z.]*$", "", name.lower())


def _by_name(labels: Sequence[str], values: Floats, names: Sequence[str], source: str) -> Floats:
    """Names match as they are, or without their suffix and case; a bare number matches eos_12."""
    for label in (label for label, count in Counter(labels).items() if count > 1):
        raise InputError(f"{source}: gives two weights to the EoS {label!r:.40}")
    keys: list[tuple[Sequence[Any], Sequence[Any]]] = [(labels, names)]
    keys.append(([*map(_stem, labels)], [*map(_stem, names)]))
    if (numbers := numbers_of(names)) and np.isfinite(bare := [*map(number, labels)]).all():
        keys.append((bare, numbers))
    for given, wanted in keys:
        known = dict(zip(given, values, strict=True))
        if len(known) == len(labels) and len(known.keys() & wanted) == len(names):
            return np.array([known[key] for key in wanted])
    lacking = (name for name, key in zip(names, wanted, strict=True) if key not in known)
    raise InputError(f"{source}: has no weight for {next(lacking, names[0])}")


def _from_table(table: Table, file_name: str = "") -> tuple[list[str] | None, Floats, bool]:
    """The names if it has them, the values, and whether those are logarithms."""
    kinds = [quantity_named(label, ALIASES) for label in table.labels]
    if not any(table.labels) and len(kinds) <= 2:
        named_log = re.search(r"(?i)(?<![a-z])(prior)?(log|ln).?(prior)?.?w", file_name)
        kinds[:] = ["name", "log_weight" if named_log else "weight"][-len(kinds) :]
    elif not table.labels[0] and "name" not in kinds:  # as pandas writes its index
        kinds[0] = "name"
    places = [n for n, kind in enumerate(kinds) if kind in ("weight", "log_weight")]
    if len(places) != 1 or (len(kinds) > 1 and kinds.count("name") != 1):
        raise InputError(
            f"{table.source}: needs one column weight or logweight, alone or beside `eos`"
        )
    said, logs = (
        table.labels[places[0]] or " ".join(table.preamble),
        kinds[places[0]] == "log_weight",
    )
    if re.search("(?i)10" if logs else r"(?i)\b(log|ln|lg)", said):
        raise InputError(f"{table.source}: give weights, or their natural logarithms as logweight")
    names = [row[kinds.index("name")] for _, row in table.rows()] if "name" in kinds else None
    (values,) = table.load(places)
    table.finite(np.maximum(values, -1e300), places[0], "the weight")
    return names, values, logs


def weights_for(names: Sequence[str], given: Any, source: str, logarithms: bool = False) -> Floats:
    """From a file, a mapping by name, or numbers in the order of `names`. Their sum is 1."""
    if is_path(given):
        source = str(path := Path(given).expanduser())
        with files.blaming(path):
            table = TextTable(files.opener(path), source, ALIASES, MAX_BYTES, numbers=1)
        labels, values, logarithms = _from_table(table, path.name)
    elif hasattr(given, "columns"):
        labels, values, logarithms = _from_table(table_in_memory(given, source))
    else:
        named = dict(given) if hasattr(given, "keys") else given
        labels = [*map(str, named)] if isinstance(named, Mapping) else None
        with files.blaming(source):
            values = np.array(list(named.values()) if labels else named, dtype=float).ravel()
    values = values if labels is None else _by_name(labels, values, names, source)
    if values.shape != (len(names),):
        raise InputError(f"{source}: has {values.size:,} weight(s) for {len(names):,} EoS")
    with np.errstate(invalid="ignore"):
        values = np.exp(values - values.max()) if logarithms else values
    if not (values.min() >= 0 and 0 < values.sum() < np.inf):
        raise InputError(
            f"{source}: weights must be 0 or more, and not all 0; call logarithms logweight"
        )
    return np.asarray(values / values.sum())
