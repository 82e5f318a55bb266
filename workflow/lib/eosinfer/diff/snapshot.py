"""The tables of one run, read from a folder or straight from a commit."""

import csv
import io
import os
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from eosinfer.errors import InputError
from eosinfer.storage import Value, parse_json, parse_summary

FIGURE_TABLES = ("figure2.csv", "figure6.csv", "figure8.csv")
_WANTED = {"summary.csv", "settings.json", "claims.csv", *FIGURE_TABLES}


def _flattened(content: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(content, Mapping) and content:
        for name, each in content.items():
            yield from _flattened(each, f"{key}.{name}" if key else name)
    else:
        yield key, content


@dataclass(frozen=True)
class Snapshot:
    name: str
    texts: dict[str, str]
    """By path within the results."""

    def _files(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The folder as a prefix for keys, the source for messages, and the text."""
        for path, text in sorted(self.texts.items()):
            if PurePosixPath(path).name == name:
                yield path.removesuffix(name), f"{self.name}: {path}", text

    def values(self) -> dict[str, Value]:
        return {
            prefix + key: value
            for prefix, source, text in self._files("summary.csv")
            for key, value in parse_summary(text, source).items()
        }

    def recorded(self, section: str) -> dict[str, dict[str, Any]]:
        """The `settings`, `data` or `versions` of each folder that records them."""
        records = {p: parse_json(text, source) for p, source, text in self._files("settings.json")}
        found = {prefix: each[section] for prefix, each in records.items() if section in each}
        return {
            prefix: dict(_flattened(each, "")) if each else {} for prefix, each in found.items()
        }

    def verdicts(self) -> dict[str, str]:
        return {
            prefix + ".".join(filter(None, [row.get("variant"), row.get("key")])): row.get(
                "verdict", ""
            )
            for prefix, _, text in self._files("claims.csv")
            for row in csv.DictReader(io.StringIO(text))
        }


def _git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes | None:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, input=feed, capture_output=True, check=False
        )
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def project_folder() -> Path:
    """The nearest folder, from here up, that has results/."""
    here = Path.cwd()
    return next((each for each in (here, *here.parents) if (each / "results").is_dir()), here)


def _checked(name: str, texts: dict[str, str]) -> Snapshot:
    if not any(path.endswith("summary.csv") for path in texts):
        raise InputError(f"{name}: holds no summary.csv")
    return Snapshot(name, texts)


def from_folder(folder: Path, name: str) -> Snapshot:
    root = folder / "results" if (folder / "results").is_dir() else folder
    texts = {}
    for parent, folders, files in os.walk(root):
        folders[:] = [
            each for each in folders if each[0] != "." and Path(parent, each) != root / "work"
        ]
        for path in (Path(parent, file) for file in _WANTED.intersection(files)):
            texts[path.relative_to(root).as_posix()] = path.read_text("utf-8", "replace")
    return _checked(name, texts)


def from_commit(revision: str) -> Snapshot:
    folder = project_folder()
    commit = _git(
        folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )
    if commit is None:
        raise InputError(f"{revision}: is neither a folder nor a commit of a git repository here")
    listing = _git(folder, "ls-tree", "-r", "-z", commit.decode().strip(), "--", "results") or b""
    entries = (
        entry.decode(errors="replace").split("\t", 1) for entry in listing.split(b"\0") if entry
    )
    blobs = {path: head.split()[2] for head, path in entries if PurePosixPath(path).name in _WANTED}
    stream = io.BytesIO(
        _git(folder, "cat-file", "--batch", feed="\n".join(blobs.values()).encode()) or b""
    )
    texts = {}
    for path in blobs:
        size = int(stream.readline().split()[2])
        texts[path.removeprefix("results/")] = stream.read(size + 1)[:-1].decode(errors="replace")
    return _checked(revision, texts)


def snapshot(name: str | None) -> Snapshot:
    """Of a folder, else of a commit; without a name, of the working tree."""
    if name is None:
        return from_folder(project_folder() / "results", "working tree")
    return from_folder(Path(name), name) if Path(name).is_dir() else from_commit(name)
