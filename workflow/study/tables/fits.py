"""The stored fits of a target, and what every target says of them."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.convergence import Convergence
from eosinfer.provenance import versions
from eosinfer.storage import Record, Value, read_archive, write_json, write_summary, write_table
from study.step import Step


def _by_numbers(pair: tuple[str, Record]) -> tuple[list[float], str]:
    return [float(number) for number in re.findall(r"[\d.]+", pair[0])], pair[0]


def _worst(chains: list[Convergence]) -> Record:
    return {
        "steps": max(chain.steps for chain in chains),
        "autocorrelation_time": round(max(chain.autocorrelation_time for chain in chains), 1),
        "autocorrelation_times": int(min(chain.autocorrelation_times for chain in chains)),
        "effective_samples": int(min(chain.effective_samples for chain in chains)),
        "acceptance": round(min(chain.acceptance for chain in chains), 2),
        "stuck_walkers": sum(chain.stuck_walkers for chain in chains),
    }


class Fits(dict[str, dict[str, Record]]):
    """Records by series and item. Their order does not depend on how they were batched."""

    def __init__(self, paths: Iterable[Path]) -> None:
        for batch in map(read_archive, paths):
            for record in batch["fits"].values():
                record["summary"] = {row[0]: Value(*row) for row in record["summary"]}
            self.setdefault(batch["series"], {}).update(batch["fits"])
        for series, items in self.items():
            self[series] = dict(sorted(items.items(), key=_by_numbers))

    def column(self, series: str, key: str, items: Iterable[str] = ()) -> tuple[Floats, Floats]:
        """One key of the summary, and its Monte Carlo error, for each item of a series."""
        rows = [self[series][item]["summary"][key] for item in items or self[series]]
        return np.array([row.value for row in rows]), np.array([row.mc_error for row in rows])

    def summarize(self, job: Step, values: Iterable[Value], each_fit: bool = False) -> None:
        """Write the files that `eosinfer diff` reads, and the convergence of each fit or series."""
        rows: list[Record] = []
        for name, items in self.items():
            chains = {item: Convergence(**record["convergence"]) for item, record in items.items()}
            each = [{"fit": f"{name}/{item}"} | _worst([x]) for item, x in chains.items()]
            whole = {"series": name, "fits": len(chains)} | _worst(list(chains.values()))
            rows += each if each_fit else [whole]
        write_table(job.output("convergence.csv"), rows)
        write_summary(job.output("summary.csv"), values)
        data = {name: x for files in job.settings["data"].values() for name, x in files.items()}
        origin = {"settings": job.settings["config"], "versions": versions(), "data": data}
        write_json(job.output("settings.json"), origin)


def typical(errors: Floats) -> float:
    """The Monte Carlo error of a median or an extreme of values with these errors."""
    return float(np.sqrt(np.mean(np.square(errors))))


def coverage_of(shares_below: Floats, level: float) -> tuple[float, float]:
    """How many central intervals hold their truth, and the Monte Carlo error of that share.

    Another chain moves a truth across an edge if it lies within about 0.015 of it.
    """
    return float(np.mean(abs(shares_below - 0.5) < level / 2)), (0.03 / len(shares_below)) ** 0.5


def error_of_mean(errors: Floats) -> float:
    return typical(errors) / len(errors) ** 0.5
