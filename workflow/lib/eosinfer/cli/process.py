"""How the command line and the workflow's scripts start and fail."""

import contextlib
import sys
from collections.abc import Iterator

from eosinfer.display import printable
from eosinfer.errors import ConvergenceError, EosinferError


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
