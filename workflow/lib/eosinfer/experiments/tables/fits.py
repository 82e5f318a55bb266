"""The stored fits of a target."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.inference.convergence import Convergence
from eosinfer.storage import Record, Value, read_archive, write_summary, write_table


class Fits:
    """Records by series and item, in the order of the plan. Chains stay on disk."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.series: dict[str, dict[str, Record]] = {}
        for path in paths:
            batch = read_archive(path, without="chain")
            for record in batch["fits"].values():
                record["summary"] = {row[0]: Value(*row) for row in record["summary"]}
            self.series.setdefault(batch["series"], {}).update(batch["fits"])

    def __getitem__(self, name: str) -> dict[str, Record]:
        return self.series.get(name, {})

    def values(
        self, name: str, key: str, items: Iterable[str] | None = None
    ) -> tuple[Floats, Floats]:
        """One key of the summary, and its Monte Carlo error, for each item of a series."""
        rows = [
            self[name][item]["summary"][key] for item in (self[name] if items is None else items)
        ]
        return np.array([row.value for row in rows]), np.array([row.mc_error for row in rows])

    def write_summaries(self, folder: Path) -> None:
        for name, items in self.series.items():
            for item, record in items.items():
                path = folder / name.partition("/")[2] / item / "summary.csv"
                write_summary(path, record["summary"].values())

    def write_convergence(self, path: Path, each_fit: bool) -> None:
        """A row per fit, or the worst of each series where the fits are too many to list."""
        rows = []
        for name, items in self.series.items():
            chains = {item: Convergence(**record["convergence"]) for item, record in items.items()}
            groups = {f"{name}/{item}": [chain] for item, chain in chains.items()}
            for label, group in (groups if each_fit else {name: list(chains.values())}).items():
                rows.append(
                    ({"fit": label} if each_fit else {"series": label, "fits": len(group)})
                    | {
                        "steps": max(chain.steps for chain in group),
                        "autocorrelation_time": round(
                            max(c.autocorrelation_time for c in group), 1
                        ),
                        "autocorrelation_times": int(min(c.autocorrelation_times for c in group)),
                        "effective_samples": int(min(chain.effective_samples for chain in group)),
                        "acceptance": round(min(chain.acceptance for chain in group), 2),
                        "stuck_walkers": sum(chain.stuck_walkers for chain in group),
                    }
                )
        write_table(path, rows)


def typical(errors: Floats) -> float:
    """The Monte Carlo error of a median or an extreme of values with these errors."""
    return float(np.sqrt(np.mean(np.square(errors))))
