"""What a run prints: its progress, its fits' warnings, and where to look."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from eosinfer.display import printable

_CHATTER = ("job_info", "job_started", "job_finished", "resources_info")


class Brief(logging.Filter):
    """Of a job that succeeds, only the progress passes, once for each per cent.

    Snakemake's own --quiet would hide a failed job too.
    """

    percent = -1

    def filter(self, record: logging.LogRecord) -> bool:
        event = str(getattr(record, "event", ""))
        if event == "progress":
            before, self.percent = self.percent, 100 * vars(record)["done"] // vars(record)["total"]
            return self.percent != before
        return event not in _CHATTER and not str(record.msg).startswith("Select jobs")


def closing_lines(logs: Iterable[Path], published: list[Path]) -> Iterator[str]:
    for log in sorted(filter(Path.exists, logs)):
        lines = log.read_text("utf-8", "replace").splitlines()
        yield from (printable(line) for line in lines if line.startswith("warning: "))
    for page in sorted(path for path in published if path.name == "claims.md"):
        tally = next(x for x in page.read_text("utf-8").splitlines() if x.startswith("Of "))
        yield f"{tally} See {page}"
    figures = {path.parent for path in published if path.suffix == ".png"}
    figures |= {path for path in published if path.name == "figures"}
    tables = {path.parent for path in published if path.suffix == ".csv"}
    for kind, folders in (("Figures", figures), ("Tables", tables)):
        if folders:
            yield f"{kind} are in {', '.join(f'{each}/' for each in sorted(folders))}"
