"""A progress bar on the standard error stream, or in a notebook."""

import contextlib
from collections.abc import Iterator
from typing import Any

from eosinfer.errors import InputError
from eosinfer.inference.sampler import Progress


@contextlib.contextmanager
def reporting(progress: Any, title: str) -> Iterator[Progress | None]:
    """On a terminal a bar shows at once; in a log only with the first step, after any bad input."""
    if not (isinstance(progress, bool | None) or callable(progress)):
        raise InputError(
            f"progress: must be True, False or a function of (done, total) (got {progress!r:.60})"
        )
    if progress is not True:
        yield progress or None
        return
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(console=rich.console.Console(stderr=True), auto_refresh=False)
    task = bar.add_task(title, total=None)

    def advance(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total, refresh=True)

    if bar.console.is_terminal:
        bar.start()
    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
