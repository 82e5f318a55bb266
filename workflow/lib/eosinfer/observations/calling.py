"""Calling a user's function, so that what goes wrong is named."""

import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError


def blame(owner: str, error: BaseException, file: str | None) -> InputError:
    """With the last line of the user's `file` that was reached."""
    frames = (each for each in traceback.extract_tb(error.__traceback__) if each.filename == file)
    place = next((f"{file}, line {each.lineno}: " for each in reversed(list(frames))), "")
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return InputError(f"{owner}: {place}{kind}{error}")


def call(owner: str, function: Callable[..., Any], *arguments: Any, **named: Any) -> Floats:
    try:
        found = function(*arguments, **named)
        if found is None or np.asarray(found).dtype == bool:
            raise InputError(f"it returned {'None' if found is None else 'booleans'}, not numbers")
        return np.asarray(found, dtype=float)
    except Exception as error:
        code = getattr(function, "__code__", None)
        raise blame(owner, error, code and code.co_filename) from error
