"""How the command line and the workflow's scripts start and fail."""

import contextlib
import sys
from collections.abc import Iterator

from eosinfer.cli.output import printable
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


def skip_unused_imports() -> None:
    """For a process that only fits: keep emcee and numba from loading their optional extras.

    Both try to import them and carry on without. That saves two thirds of a short job's time.
    """
    for module in ("scipy.stats", "scipy.linalg", "h5py", "tqdm"):
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
