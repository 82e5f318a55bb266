"""What differs between two runs, and whether Monte Carlo noise explains it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from eosinfer.diff.snapshot import Snapshot
from eosinfer.storage import COUNT, Value

IDENTICAL, WITHIN, CHANGED, ADDED, REMOVED = STATES = (
    "identical",
    "within Monte Carlo error",
    "changed",
    "added",
    "removed",
)
FALSE_ALARMS = 0.01  # the chance that noise alone marks any value of the whole table as changed
_FREEDOM = 15  # the errors are estimates themselves, so the tails are Student's
_ROUNDING = 2e-5  # relative; tables keep six digits

Change = tuple[str, Any, Any]


@dataclass(frozen=True)
class Compared:
    key: str
    state: str
    before: float = math.nan
    after: float = math.nan
    allowed: float = math.nan
    """The largest difference that noise explains."""
    unit: str = ""

    @property
    def excess(self) -> float:
        ratio = abs(self.after - self.before) / self.allowed if self.allowed else math.inf
        return math.inf if math.isnan(ratio) else ratio


@dataclass(frozen=True)
class Differences:
    before: str
    after: str
    settings: list[Change]
    data: list[Change]
    versions: list[Change]
    verdicts: list[Change]
    threshold: float
    """In combined Monte Carlo errors."""
    values: list[Compared]

    def having(self, state: str) -> list[Compared]:
        return [value for value in self.values if value.state == state]


def threshold_for(count: int) -> float:
    """Bonferroni's threshold for `count` values, by the expansion of t in z (A&S 26.7.5)."""
    z = -NormalDist().inv_cdf(FALSE_ALARMS / (2 * max(count, 1)))
    return z + (z**3 + z) / (4 * _FREEDOM) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * _FREEDOM**2)


def _compare(key: str, before: Value | None, after: Value | None, threshold: float) -> Compared:
    if before is None or after is None:
        old, new = (math.nan if each is None else each.value for each in (before, after))
        unit = next(each.unit for each in (before, after) if each is not None)
        return Compared(key, ADDED if before is None else REMOVED, old, new, unit=unit)
    if after.unit == COUNT:
        allowed = max(before.mc_error, after.mc_error)
    else:
        allowed = threshold * math.hypot(before.mc_error, after.mc_error) + _ROUNDING * abs(
            before.value
        )
    if before.unit != after.unit:
        state = CHANGED
    elif before.value == after.value or (math.isnan(before.value) and math.isnan(after.value)):
        state = IDENTICAL
    else:
        state = WITHIN if abs(after.value - before.value) <= allowed < math.inf else CHANGED
    return Compared(key, state, before.value, after.value, allowed, after.unit)


def _changes(
    before: Mapping[str, Mapping[str, Any]],
    after: Mapping[str, Mapping[str, Any]],
    prefixed: bool = True,
) -> list[Change]:
    """Over the folders that both runs have. What several of them share is listed once."""
    found: dict[str, Change] = {}
    for folder in sorted(before.keys() & after.keys()):
        for key in sorted(before[folder].keys() | after[folder].keys()):
            old, new = before[folder].get(key), after[folder].get(key)
            if old != new:
                found.setdefault(repr((key, old, new)), (folder * prefixed + key, old, new))
    return list(found.values())


def compare_runs(before: Snapshot, after: Snapshot) -> Differences:
    old, new = before.values(), after.values()
    threshold = threshold_for(sum(old[key].mc_error > 0 for key in old.keys() & new.keys()))
    was, now = before.verdicts(), after.verdicts()
    return Differences(
        before.name,
        after.name,
        _changes(before.recorded("settings"), after.recorded("settings")),
        _changes(before.recorded("data"), after.recorded("data"), prefixed=False),
        _changes(before.recorded("versions"), after.recorded("versions")),
        [(key, was[key], now[key]) for key in was if now.get(key, was[key]) != was[key]],
        threshold,
        [
            _compare(key, old.get(key), new.get(key), threshold)
            for key in sorted(old.keys() | new.keys())
        ],
    )
