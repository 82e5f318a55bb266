"""JSON for the terminal."""

from typing import Any


def as_json(content: Any) -> str:
    """Strict JSON, with null for NaN."""
    from pydantic_core import to_json

    return to_json(content, indent=1, inf_nan_mode="null", ensure_ascii=True).decode()
