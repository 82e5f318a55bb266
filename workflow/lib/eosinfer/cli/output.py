"""JSON for the terminal."""

import json
import math
from typing import Any


def _finite(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _finite(each) for key, each in item.items()}
    if isinstance(item, list | tuple):
        return [_finite(each) for each in item]
    return None if isinstance(item, float) and not math.isfinite(item) else item


def as_json(content: Any) -> str:
    """Strict JSON, with null for NaN."""
    return json.dumps(_finite(content), indent=1)
