"""The study as Snakemake sees it: batches of fits, and steps that write committed files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eosinfer.eos.names import catalogue_names
from eosinfer.experiments import plan
from eosinfer.experiments.series import MockData, ObservedData, Series, locate
from eosinfer.experiments.stamps import code_digest, data_digest, digest, update_trigger
from eosinfer.settings.study import StudySettings

WORK = "results/work"
_MOST_SINGLE_FITS, _AUTO_BATCH = 64, 50


def _with_nulls(item: Any) -> Any:
    """Nested values of --config arrive as text. pydantic reads the numbers, but not null."""
    if isinstance(item, Mapping):
        return {key: _with_nulls(each) for key, each in item.items()}
    if isinstance(item, list):
        return [_with_nulls(each) for each in item]
    return None if item == "null" else item


def _table_digests(names: Any) -> list[str]:
    return [data_digest(locate(name)) for name in names if name.upper() not in catalogue_names()]


@dataclass(frozen=True)
class Step:
    """A rule that writes committed files. It takes `trigger` as input and writes `receipt`."""

    stamp: str
    trigger: str
    receipt: str


class Study:
    """Fits are stored under a digest of all that they depend on, so none is ever stale."""

    def __init__(
        self, config: Mapping[str, Any], environment: str = "", leading: bool = True
    ) -> None:
        """`environment` tells one set of conda packages from another. Only the `leading`
        Snakemake process, not those in cluster jobs, may renew triggers."""
        self.settings = StudySettings.parse(_with_nulls(config), "config")
        plan.check_names(self.settings)
        self._environment, self._leading = environment, leading
        self._batches: dict[str, tuple[str, list[str]]] = {}
        self.fits = {target: self._add_batches(target) for target in plan.TARGETS}
        self.compiled = f"{WORK}/compiled/{digest(code_digest('fits'), environment)}"

    def _batch_size(self, series: Series, count: int) -> int:
        if self.settings.fits_per_job != "auto":
            return self.settings.fits_per_job
        return 1 if series.name.startswith("paper/") and count <= _MOST_SINGLE_FITS else _AUTO_BATCH

    def _add_batches(self, target: str) -> list[str]:
        paths = []
        for series, items in plan.TARGETS[target][0](self.settings):
            data, text = series.data, series.canonical()
            truths = (
                [data.truth] if isinstance(data, MockData) and isinstance(data.truth, str) else []
            )
            files = _table_digests([series.fit.model.crust, *truths])
            files += [data_digest(locate(data.file))] if isinstance(data, ObservedData) else []
            base = digest(text, files, code_digest("fits"), self._environment)
            items = list(dict.fromkeys(items))
            size = self._batch_size(series, len(items))
            for start in range(0, len(items), size):
                chosen = items[start : start + size]
                name = f"{series.name}/{chosen[0]}"
                self._batches[f"{name}@{(stamp := digest(base, chosen))}"] = text, chosen
                paths.append(f"{WORK}/fits/{name}@{stamp}.npz")
        return paths

    def series(self, wildcards: Any) -> str:
        return self._batches[f"{wildcards.batch}@{wildcards.stamp}"][0]

    def items(self, wildcards: Any) -> list[str]:
        return self._batches[f"{wildcards.batch}@{wildcards.stamp}"][1]

    def settings_for(self, target: str) -> str:
        """A target's own sections, in the config's order, which is that of the figures."""
        return json.dumps(plan.sections_of(self.settings, target))

    def _step(self, name: str, stamp: str, outputs: list[str]) -> Step:
        step = Step(stamp, f"{WORK}/steps/{name}.trigger", f"{WORK}/steps/{name}.receipt")
        if self._leading:
            update_trigger(Path(step.trigger), Path(step.receipt), stamp, [*map(Path, outputs)])
        return step

    def tables(self, target: str, outputs: list[str]) -> Step:
        tables = _table_digests(self.settings.curvature.tables)
        stamp = digest(self.settings_for(target), self.fits[target], tables, code_digest("tables"))
        return self._step(f"{target}_tables", stamp, outputs)

    def figures(self, name: str, tables: Step, outputs: list[str]) -> Step:
        return self._step(name, digest(tables.stamp, code_digest("figures")), outputs)
