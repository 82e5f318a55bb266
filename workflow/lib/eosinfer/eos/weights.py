"""The prior weights of a set of EoS."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.formats import MAX_BYTES, is_path
from eosinfer.reading.notation import quantity_named
from eosinfer.reading.text import TextTable

ALIASES = {
    "name": r"eos(name|id|index)?|name|id|index|draw|file(name)?|table",
    "weight": r"(prior)?weights?|w|prior|probability",
    "log_weight": r"(log|ln)(prior)?(weights?|w)(total)?",
}


def _number_in(name: str) -> str:
    """eos-draw-000012.csv, eos_12 and 12.0 are all 12."""
    match = re.search(r"(\d+)(\.0*|\.[a-z][a-z.]*)?$", name)
    return str(int(match[1])) if match else name


def _by_name(labels: Sequence[str], values: Floats, names: Sequence[str], source: str) -> Floats:
    """Names are matched as they are, without their suffix and case, or by their number."""
    for key in (str, lambda name: re.sub(r"\.[a-z][a-z.]*$", "", name.lower()), _number_in):
        known, wanted = dict(zip(map(key, labels), values, strict=True)), [*map(key, names)]
        if len(known) == len(labels) and len(known.keys() & wanted) == len(names):
            return np.array([known[name] for name in wanted])
        if key is str and len(known) < len(labels):
            raise InputError(f"{source}: gives an EoS two weights")
    lacking = next((x for x in names if _number_in(x) not in known), names[0])
    raise InputError(f"{source}: has no weight for {lacking}")


def _from_file(path: Path) -> tuple[list[str] | None, Floats, bool]:
    """The names if it has them, the values, and whether those are logarithms."""
    with files.blaming(path):
        table = TextTable(files.opener(path), str(path), ALIASES, MAX_BYTES, numbers=1)
    kinds = [quantity_named(label, ALIASES) for label in table.labels]
    if not any(table.labels) and len(kinds) <= 2:
        kinds[:] = ["name", "weight"][-len(kinds) :]
    places = [n for n, kind in enumerate(kinds) if kind in ("weight", "log_weight")]
    if len(places) != 1 or (len(kinds) > 1 and kinds.count("name") != 1):
        raise InputError(f"{path}: needs one column weight or logweight, alone or beside `eos`")
    names = [row[kinds.index("name")] for _, row in table.rows()] if "name" in kinds else None
    (values,) = table.load(places)
    table.finite(np.maximum(values, -1e300), places[0], "the weight")
    return names, values, kinds[places[0]] == "log_weight"


def weights_for(names: Sequence[str], given: Any, source: str, logarithms: bool = False) -> Floats:
    """From a file, a mapping by name, or numbers in the order of `names`. Their sum is 1."""
    if is_path(given):
        source, (labels, values, logarithms) = str(given), _from_file(Path(given).expanduser())
    else:
        named = dict(given) if hasattr(given, "keys") else given
        labels = [*map(str, named)] if isinstance(named, Mapping) else None
        with files.blaming(source):
            values = np.array(list(named.values()) if labels else named, dtype=float)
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
