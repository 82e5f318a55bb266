"""Rules write under build/. When they have all succeeded, this copies out what differs."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from eosinfer.errors import InputError
from eosinfer.outputs import OutputFolder
from eosinfer.storage import parse_json

PUBLISHED = ("paper_figures", "results")


def _folder_of_target(file: Path) -> Path:
    """The paper's own files lie at the top, and under fits/."""
    below = len(file.parts) > 1 and file.parts[0] != "fits"
    return Path("results", file.parts[0] if below else "")


def _from_first_release(folder: Path, listed: Iterable[str]) -> bool:
    """Whether 0.1.0, which kept no manifest, wrote the results of a target here."""
    record = folder / "settings.json"
    with contextlib.suppress(InputError, OSError, ValueError):
        parse_json(record.read_text("utf-8"), record)
        unlisted = record.relative_to("results").as_posix() not in listed
        return unlisted and (folder / "convergence.csv").exists()
    return False


def publish(build: Path, outputs: Iterable[Path], inputs: list[Path]) -> list[Path]:
    """Returns where `outputs` now lie. Of a folder among them, our outdated files go."""
    outputs = [x.relative_to(build) for x in outputs if x.is_relative_to(build) and x.exists()]
    outputs = [path for path in outputs if path.parts[0] in PUBLISHED]
    listed, plans = OutputFolder(Path("results"), "study").written, []
    for top in PUBLISHED:
        own = [build / path for path in outputs if path.parts[0] == top]
        found = [x for path in own for x in (path.rglob("*") if path.is_dir() else [path])]
        files = {
            x.relative_to(build / top).as_posix(): x.read_bytes() for x in found if x.is_file()
        }
        targets = {name: _folder_of_target(Path(name)) for name in files}
        earlier = {each for each in set(targets.values()) if _from_first_release(each, listed)}
        adopted = [name for name in files if targets[name] in earlier]
        folder = OutputFolder(Path(top), "study", inputs, adopted)
        folder.check(files)
        folders = tuple(f"{x.relative_to(build / top).as_posix()}/" for x in own if x.is_dir())
        plans.append((folder, files, [x for x in folder.written if x.startswith(folders)]))
    for folder, files, outdated in plans:
        if files:
            folder.publish(files, outdated, sealed=False)
    return outputs
