"""How the command line and the workflow's scripts start and fail."""

import contextlib
import gc
import importlib
import sys
from collections.abc import Iterator

from eosinfer.display import printable
from eosinfer.errors import ConvergenceError, EosinferError


def import_without(module: str, *optional: str) -> None:
    """Spare a process of our own the seconds that a library spends on extras which we never use."""
    hidden = [name for name in optional if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module(module)
    finally:
        for name in hidden:
            del sys.modules[name]


def import_plots() -> None:
    import_without("corner", "arviz")
    importlib.import_module("eosinfer.plots.fit")


@contextlib.contextmanager
def short_lived() -> Iterator[None]:
    """Most objects come from imports and live to the end. Searching them for cycles is waste."""
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.freeze()


@contextlib.contextmanager
def one_line_errors() -> Iterator[None]:
    """Exit with 2 for bad input or a file that cannot be written, and 3 for no convergence."""
    try:
        yield
    except (EosinferError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        cause = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else error
        )
        print(f"error: {printable(cause)}", file=sys.stderr)
        sys.exit(3 if isinstance(error, ConvergenceError) else 2)
