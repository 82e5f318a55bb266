"""Whether a result is fresh: digests of all that it depends on, and receipts for what was written.

Snakemake alone notices neither a change in a library, nor that a committed table in a fresh
clone was never computed there.
"""

import functools
import hashlib
import json
import time
from collections.abc import Iterable
from pathlib import Path

from eosinfer.provenance import NUMERICAL_PACKAGES, PLOTTING_PACKAGES, versions
from eosinfer.reading.documents import files_named_by
from eosinfer.reading.files import MEGABYTE
from eosinfer.storage import write_text

_LIBRARY = Path(__file__).parents[1]
_SCRIPTS = "../../scripts"
_FITTING = (
    "*.py",
    "settings/*",
    "reading/*",
    "eos/*",
    "structure/*",
    "observations/*",
    "inference/*",
)
# The code that each stage runs, as patterns within the library, and the packages that it uses.
_STAGES = {
    "fits": (
        (*_FITTING, "experiments/series.py", "experiments/runs/*", f"{_SCRIPTS}/fit.py"),
        NUMERICAL_PACKAGES,
    ),
    "tables": (
        (*_FITTING, "experiments/plan.py", "experiments/tables/*", f"{_SCRIPTS}/write_tables.py"),
        NUMERICAL_PACKAGES,
    ),
    "figures": (("plots/*", f"{_SCRIPTS}/draw.py"), PLOTTING_PACKAGES),
}


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _file_digest(path: Path) -> str:
    if not path.is_file():
        return "absent"
    status = path.stat()
    if status.st_size > 32 * MEGABYTE:  # too slow to read at each start
        return digest(status.st_size, status.st_mtime_ns)
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


@functools.cache
def code_digest(stage: str) -> str:
    """Of a stage's source and package versions."""
    patterns, packages = _STAGES[stage]
    files = sorted(path for pattern in patterns for path in _LIBRARY.glob(pattern))
    sources = [(path.name, _file_digest(path)) for path in files if path.suffix in (".py", ".npz")]
    return digest(sources, versions(packages))


@functools.cache
def data_digest(path: Path) -> str:
    """Of a user's file or folder, and the files that it names."""
    return digest([_file_digest(each) for each in files_named_by(path)])


def _contents(outputs: Iterable[Path]) -> dict[str, str]:
    files = (
        file
        for path in outputs
        for file in (sorted(path.rglob("[!.]*")) if path.is_dir() else [path])
    )
    return {file.as_posix(): _file_digest(file) for file in files if not file.is_dir()}


def write_receipt(receipt: Path, stamp: str, outputs: list[Path]) -> None:
    write_text(receipt, digest(stamp, _contents(outputs)))


def update_trigger(trigger: Path, receipt: Path, stamp: str, outputs: list[Path]) -> None:
    """Renew `trigger`, an input of the rule, unless the outputs are just what this stamp made."""
    fresh = receipt.is_file() and receipt.read_text() == digest(stamp, _contents(outputs))
    if not (fresh and trigger.exists()):
        write_text(trigger, f"{stamp} {time.time_ns()}\n")
