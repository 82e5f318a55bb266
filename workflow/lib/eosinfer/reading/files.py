"""From a path to its bytes, its text or its YAML, within the limits on size."""

import gzip
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError

MEGABYTE = 2**20
MAX_YAML_BYTES = 4 * MEGABYTE


def too_large(source: object, limit: int) -> InputError:
    return InputError(f"{source}: is larger than the limit of {limit // MEGABYTE} MB")


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file, unpacked if it is gzip."""
    try:
        if path.stat().st_size > limit:
            raise too_large(path, limit)
        with path.open("rb") as stream:
            packed = stream.peek(2)[:2] == b"\x1f\x8b"
            content = (gzip.GzipFile(fileobj=stream) if packed else stream).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None
    if len(content) > limit:
        raise too_large(path, limit)
    return content


def as_text(content: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    if content[:1] == b"\x80" and content[1:2] in b"\x02\x03\x04\x05":
        raise InputError(f"{source}: is a pickle, which could run code; save it as text or .npy")
    if content.startswith(b"PK\x03\x04"):
        raise InputError(f"{source}: is a workbook or an archive; save the table as CSV")
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    text = str(match) if match is not None else "\0"
    if "\0" in text:
        raise InputError(f"{source}: is not a text file")
    if not text or text.isspace():
        raise InputError(f"{source}: is empty")
    return text.removeprefix("\ufeff")


def read_yaml(path: Path) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            counts = Counter(str(key.value) for key, _ in node.value)
            for key, count in counts.most_common(1):
                if count > 1:
                    raise yaml.MarkedYAMLError(None, None, f"{key} is given twice", node.start_mark)
            return super().construct_mapping(node, deep)

    text = as_text(read_bytes(path, MAX_YAML_BYTES), path)
    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or "it has a control character"
        raise InputError(f"{path}{place}: is not valid YAML: {cause}") from None


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def files_named_by(path: Path) -> list[Path]:
    """A file or a folder's files, and for YAML the `file` of each entry, to notice changes."""
    if path.is_dir():
        return sorted(each for each in path.iterdir() if each.is_file())
    content = read_yaml(path) if is_yaml(path) else []
    lists = content.values() if isinstance(content, dict) else [content]
    entries = (entry for each in lists if isinstance(each, list) for entry in each)
    items = (item for entry in entries if isinstance(entry, dict) for item in entry.items())
    named = (Path(str(value)).expanduser() for key, value in items if str(key).lower() == "file")
    return [path, *(path.parent / each for each in named)]
