"""Checks of what a caller passes. Each error says what is accepted."""

import functools
import inspect
import numbers
from collections.abc import Callable
from typing import Any, cast

from eosinfer.errors import ArgumentError, InputError


def public[Function: Callable[..., Any]](function: Function) -> Function:
    """An unknown keyword, or a missing argument, is answered with the list of parameters."""

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except TypeError:
            signature = inspect.signature(function)
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as fault:
                name = function.__qualname__.removesuffix(".__init__")
                known = ", ".join(each for each in signature.parameters if each != "self")
                raise ArgumentError(f"{name}: {fault}; it takes {known or 'none'}") from None
            raise

    return cast(Function, checked)


def checked_level(level: Any, name: str = "level") -> float:
    if not (isinstance(level, numbers.Real) and 0 < float(level) < 1):
        raise InputError(f"{name}: must lie between 0 and 1, as 0.9 does (got {level!r:.60})")
    return float(level)
