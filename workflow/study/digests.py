"""Digests of what a result depends on and Snakemake cannot see: imported code, and data files."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from eosinfer.eos.compose import compose_files
from eosinfer.eos.names import catalogue_names
from eosinfer.reading.documents import files_named_by
from eosinfer.reading.files import MEGABYTE

ROOT = Path(__file__).parents[2]
"""The folder of the Snakefile."""

# A stage depends on every file of the library and the study but these, so a new one counts.
_UNUSED = dict[str, tuple[str, ...]]()
_UNUSED["figures"] = ("eosinfer/api/", "eosinfer/cli/", "eosinfer/diff/", "study/running/")
_UNUSED["tables"] = (*_UNUSED["figures"], "eosinfer/plots/", "study/figures/")
_UNUSED["fits"] = (*_UNUSED["tables"], "study/tables/", "study/settings.py")
_UNUSED["public"] = tuple(x for x in _UNUSED["fits"] if x != "eosinfer/api/")
_FILE_KEYS = ("file", "truth", "truths", "crust", "tables")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _file_digest(path: Path) -> str:
    if not path.is_file():
        return "absent"
    if (status := path.stat()).st_size > 32 * MEGABYTE:  # too slow to read at each start
        return digest(status.st_size, status.st_mtime_ns)
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def code_digest(stage: str) -> str:
    """Of what the fits, the tables or the figures import."""
    packages = ROOT / "workflow/lib/eosinfer", ROOT / "workflow/study"
    files = {
        x.relative_to(top.parent).as_posix(): x for top in packages for x in top.rglob("[!.]*")
    }
    used = (name for name in files if not name.startswith(_UNUSED[stage]))
    return digest({name: _file_digest(files[name]) for name in used if "__pycache__" not in name})


def locate(name: str) -> Path:
    """A file that the config names: in the working folder, or else beside the Snakefile."""
    path = Path(name).expanduser()
    return path if path.exists() or not (ROOT / path).exists() else ROOT / path


def named_files(settings: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """The key and the value of each setting that names a file, not a table of the catalogue."""
    if isinstance(settings, Mapping):
        for name, each in settings.items():
            if each is not None:  # an entry that is removed may have any name
                yield from named_files(each, f"{key}.{name}".lstrip("."))
    elif isinstance(settings, list):
        for each in settings:
            yield from named_files(each, key)
    elif key.rpartition(".")[2] in _FILE_KEYS and str(settings).upper() not in catalogue_names():
        yield key, settings


def data_digests(name: str) -> dict[str, str]:
    """Of a file that the config names and of those that go with it, by paths like its own."""
    path = locate(name)
    files = sorted(compose_files(path).values()) or files_named_by(path)
    shown = (os.path.normpath(Path(name, os.path.relpath(each, path))) for each in files)
    return dict(zip(shown, map(_file_digest, files), strict=True))
