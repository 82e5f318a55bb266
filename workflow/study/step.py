"""How a script starts: `script.py INPUT… --output OUTPUT… --settings JSON`."""

import argparse
import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eosinfer.cli.process import one_line_errors, short_lived
from eosinfer.errors import InputError
from study.digests import code_digest, data_digests


@dataclass(frozen=True)
class Step:
    inputs: list[Path]
    outputs: list[Path]
    settings: dict[str, Any]
    """What the rule gave to `settings()`, with the digests that this adds."""

    def output(self, name: str) -> Path:
        return next(path for path in self.outputs if path.name == name)


def _refuse_changes(settings: dict[str, Any]) -> None:
    """Snakemake records a job's settings as they were planned, so they must still be true."""
    stage, planned = settings["code"][:2]
    changed = [name for name, was in settings["data"].items() if data_digests(name) != was]
    for name in changed + ["the code"] * (code_digest(stage) != planned):
        raise InputError(f"{name} has changed since this run began; start it again")


@contextlib.contextmanager
def step() -> Iterator[Step]:
    parser = argparse.ArgumentParser()
    parser.add_argument("inputs", type=Path, nargs="*")
    parser.add_argument("--output", dest="outputs", type=Path, nargs="+", required=True)
    parser.add_argument("--settings", type=json.loads, required=True)
    found = Step(**vars(parser.parse_args()))
    with short_lived(), one_line_errors():
        _refuse_changes(found.settings)
        yield found
        _refuse_changes(found.settings)
