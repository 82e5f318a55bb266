"""From a path to its bytes or its text, within the limits on size."""

import contextlib
import gzip
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from eosinfer.errors import InputError

MEGABYTE = 2**20
MAX_ROWS = 15_000_000
BLOCK = 4 * MEGABYTE

Opener = Callable[[], Any]
"""Opens a stream of bytes at its start, as often as it is called."""


def too_large(source: object, limit: int) -> InputError:
    return InputError(f"{source}: is larger than the limit of {limit // MEGABYTE} MB")


def too_long(source: object, limit: int = MAX_ROWS) -> InputError:
    return InputError(f"{source}: has more rows than the limit of {limit:,}")


@contextlib.contextmanager
def blaming(source: object) -> Iterator[None]:
    """Name the file in whatever a library raises about it. Each has errors of its own."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        cause = "it holds pickled objects" if "pickle" in cause else cause
        raise InputError(f"{source}: cannot be read: {cause:.200}") from None


def opener(path: Path) -> Opener:
    """For a file, unpacked if it is gzip."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a file")
    with blaming(path), path.open("rb") as stream:
        packed = stream.read(2) == b"\x1f\x8b"
    return lambda: gzip.open(path) if packed else path.open("rb")


def blocks(open_bytes: Opener, source: object, limit: int) -> Iterator[bytes]:
    with blaming(source), open_bytes() as stream:
        while block := stream.read(BLOCK):
            if stream.tell() > limit:
                raise too_large(source, limit)
            yield block


def text_opener(open_bytes: Opener, source: object) -> Callable[[], IO[str]]:
    from charset_normalizer import from_bytes

    with open_bytes() as stream:
        head = stream.read(BLOCK)
    if head[:1] == b"\x80" and head[1:2] in b"\x02\x03\x04\x05":
        raise InputError(f"{source}: is a pickle, which could run code; save it as text or .npy")
    matches = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Its ranking can put cp1252 first for a short UTF-8 text with a minus sign.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise InputError(f"{source}: is not a text file")
    if not str(match).strip():
        raise InputError(f"{source}: is empty")
    encoding = match.encoding.replace("utf_8", "utf_8_sig")
    return lambda: io.TextIOWrapper(open_bytes(), encoding, errors="replace")


def read_text(open_bytes: Opener, source: object, limit: int) -> str:
    content = b"".join(blocks(open_bytes, source, limit))
    return text_opener(lambda: io.BytesIO(content), source)().read()
