"""Writing into a user's folder: all files or none, and never over one that is not ours.

A hidden manifest lists what each command wrote there, with a digest of each.
"""

import contextlib
import hashlib
import os
import shutil
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from eosinfer.errors import InputError
from eosinfer.storage import json_text, parse_json

MANIFEST, _SCRATCH = ".eosinfer.json", ".eosinfer.partial"
ANY_CONTENT = "any"  # in place of a digest
_ABANDONED = 30  # seconds, after which a scratch folder is taken for that of a killed process


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and termination until the block is over. Only the main thread can."""
    caught: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()
    wanted: tuple[int, ...] = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    # A handler that was not set from Python is None, and could not be put back.
    wanted = tuple(each for each in wanted if signal.getsignal(each) is not None)
    previous = {each: signal.signal(each, lambda got, _: caught.append(got)) for each in wanted}
    try:
        yield
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)
        for number in caught:
            signal.raise_signal(number)


class OutputFolder:
    """Make one before the work starts: it refuses to publish if another run has since done so."""

    def __init__(
        self, path: Path, command: str, inputs: Iterable[Path] = (), adopted: Iterable[str] = ()
    ) -> None:
        """`adopted` are files that we know this command wrote, though no manifest lists them."""
        self.path, self.command, self.inputs = path, command, list(inputs)
        nearest = next(x for x in (path.absolute(), *path.absolute().parents) if os.path.lexists(x))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{path}: is not a folder that can be written")
        self._state, self._manifest = self._manifest_state(), {}
        if self._state:
            self._manifest = parse_json(
                (path / MANIFEST).read_text("utf-8", "replace"), path / MANIFEST
            )
        self.written: dict[str, str] = dict.fromkeys(adopted, ANY_CONTENT)
        self.written |= self._manifest.get(command, {})

    def _manifest_state(self) -> tuple[int, int] | None:
        with contextlib.suppress(FileNotFoundError):
            return (found := (self.path / MANIFEST).stat()).st_ino, found.st_mtime_ns
        return None

    def _is_input(self, file: Path) -> bool:
        return file.exists() and any(x.exists() and file.samefile(x) for x in self.inputs)

    def holds_ours(self, name: str) -> bool:
        file = self.path / name
        if name not in self.written or not file.is_file() or file.is_symlink():
            return False
        return self.written[name] == ANY_CONTENT or self.written[name] == _digest(file)

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing one of these would destroy an input or a file of the user's."""
        for name in names:
            if self._is_input(file := self.path / name):
                raise InputError(f"{file}: is an input, and would be replaced; write elsewhere")
            if os.path.lexists(file) and not self.holds_ours(name):
                origin = f"was not written by eosinfer {self.command}"
                origin = "has changed since eosinfer wrote it" if name in self.written else origin
                raise InputError(
                    f"{file}: {origin}, and would be replaced; move it away, or write elsewhere"
                )

    @contextlib.contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Making it is the lock, which works on network disks too."""
        scratch, made = self.path / _SCRATCH, not self.path.exists()
        busy = InputError(f"{self.path}: another run is writing there, or has just done so")
        with contextlib.suppress(FileNotFoundError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED:
                shutil.rmtree(scratch)
        try:
            scratch.mkdir(parents=True)
        except FileExistsError:
            raise busy from None
        try:
            if self._manifest_state() != self._state:
                raise busy
            yield scratch
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from None
        finally:
            shutil.rmtree(scratch)
            if made and not any(self.path.iterdir()):
                self.path.rmdir()

    def publish(
        self, files: Mapping[str, bytes | str], outdated: Iterable[str] = (), sealed: bool = True
    ) -> None:
        """Write those of `files` that differ, and delete those of `outdated` that are ours.

        Unless `sealed`, they stay ours when they change, as under a checkout of another commit.
        """
        with _uninterrupted(), self._scratch() as scratch:
            self.check(files)
            gone = [name for name in outdated if name not in files and self.holds_ours(name)]
            gone = [name for name in gone if not self._is_input(self.path / name)]
            written = {name: each for name, each in self.written.items() if name not in gone}
            parts: dict[Path, Path] = {}
            for name, content in files.items():
                data = content.encode() if isinstance(content, str) else content
                file = self.path / name
                written[name] = hashlib.sha256(data).hexdigest() if sealed else ANY_CONTENT
                if not (file.exists() and file.read_bytes() == data):
                    parts[file] = scratch / str(len(parts))
                    parts[file].write_bytes(data)
                    file.parent.mkdir(parents=True, exist_ok=True)
            (scratch / MANIFEST).write_text(json_text(self._manifest | {self.command: written}))
            (scratch / MANIFEST).replace(self.path / MANIFEST)
            for file, part in parts.items():
                part.replace(file)
            for name in gone:
                (self.path / name).unlink()
                for parent in Path(name).parents[:-1]:
                    with contextlib.suppress(OSError):  # unless it is empty
                        (self.path / parent).rmdir()
            self.written, self._state = written, self._manifest_state()
