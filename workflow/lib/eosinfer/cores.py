"""Work on all cores.

A fit is half Python, so threads would wait for each other. Forked processes do not, and they start
with everything that this one has loaded.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from typing import Any


def available_cores() -> int:
    """OMP_NUM_THREADS, which Snakemake and schedulers set, or the cores that we may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdigit() and int(limit) > 0 else os.process_cpu_count() or 1


def _may_fork() -> bool:
    """Not from another's thread or worker, whose owner has shared the cores out already."""
    ours = threading.current_thread() is threading.main_thread()
    return sys.platform == "linux" and ours and multiprocessing.parent_process() is None


def _serve(function: Callable[[Any], Any], pipe: Connection, others: Sequence[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in others:  # or it would never see its parent go
        other.close()
    with contextlib.suppress(Exception):  # the parent then does the work, and meets the fault
        while True:
            pipe.send([function(item) for item in pipe.recv()])


class Crew:
    def __init__(self, function: Callable[[Any], Any], pipes: list[Connection]) -> None:
        self._function, self._pipes = function, pipes

    def __len__(self) -> int:
        return 1 + len(self._pipes)

    def map(self, items: Sequence[Any]) -> list[Any]:
        """In order. Each member takes every nth item, and this process the first."""
        step, found = len(self), list(items)
        helpers = list(enumerate(self._pipes[: max(len(items) - 1, 0)], start=1))
        for first, pipe in helpers:
            with contextlib.suppress(OSError):
                pipe.send(items[first::step])
        found[::step] = map(self._function, items[::step])
        for first, pipe in helpers:
            try:
                found[first::step] = pipe.recv()
            except EOFError, OSError:
                found[first::step] = map(self._function, items[first::step])
        return found


@contextlib.contextmanager
def crew(function: Callable[[Any], Any], most: int) -> Iterator[Crew]:
    """Of up to `most` processes, this one among them. Only our own code may run in it."""
    pipes, members = list[Connection](), []
    try:
        for _ in range(min(most, available_cores()) - 1 if _may_fork() else 0):
            ours, theirs = multiprocessing.Pipe()
            work = function, theirs, [*pipes, ours]
            member = multiprocessing.get_context("fork").Process(
                None, _serve, None, work, daemon=True
            )
            member.start()
            theirs.close()
            pipes.append(ours)
            members.append(member)
        yield Crew(function, pipes)
    finally:
        for member, pipe in zip(members, pipes, strict=True):
            member.kill()
            member.join()
            pipe.close()
