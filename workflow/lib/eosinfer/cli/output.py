"""Tables and JSON for the terminal."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any


def printable(text: object) -> str:
    """A user's text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def number(value: float, digits: int = 4) -> str:
    return (
        "–"
        if math.isnan(value)
        else f"{value:.0f}"
        if 10**digits <= abs(value) < 1e9
        else f"{value:.{digits}g}"
    )


def table(rows: Iterable[Sequence[Any]], headers: Sequence[str], markdown: bool = False) -> str:
    from tabulate import tabulate

    cells = [[printable(cell) for cell in row] for row in rows]
    if markdown:
        cells = [[re.sub(r"([\\|`*\[\]<>@&])", r"\\\1", cell) for cell in row] for row in cells]
    return tabulate(cells, headers, "github" if markdown else "simple", disable_numparse=True)


def _finite(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _finite(each) for key, each in item.items()}
    if isinstance(item, list | tuple):
        return [_finite(each) for each in item]
    return None if isinstance(item, float) and not math.isfinite(item) else item


def as_json(content: Any) -> str:
    """Strict JSON, with null for NaN."""
    return json.dumps(_finite(content), indent=1)
