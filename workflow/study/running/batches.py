"""Fits in batches. A batch is a file named after its items, as `7`, `0-49` or `10+10.5+11`."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_MOST_PARTS = 20  # a file's name is limited


def items_in(batch: str) -> list[str]:
    items: list[str] = []
    for part in batch.split("+"):
        span = re.fullmatch(r"(\d+)-(\d+)", part)
        items += map(str, range(int(span[1]), int(span[2]) + 1)) if span else [part]
    return items


def _parts(items: Sequence[str]) -> list[str]:
    """With each run of whole numbers as `first-last`."""
    keys = [int(item) - n if item.isdigit() else item for n, item in enumerate(items)]
    runs = itertools.groupby(zip(keys, items, strict=True), key=lambda pair: pair[0])
    spans = ([item for _, item in run] for _, run in runs)
    return [span[0] if len(span) == 1 else f"{span[0]}-{span[-1]}" for span in spans]


@functools.cache  # the plan must not change as its files appear
def batches(folder: Path, items: tuple[str, ...], size: int) -> list[Path]:
    """The files that hold `items`. Those on disk are kept, so that only new fits run."""
    places = {item: place for place, item in enumerate(items)}
    missing, names = set(items), []
    stored = {path.stem: items_in(path.stem) for path in folder.glob("*.npz")}
    for name in sorted(stored, key=lambda name: (-len(stored[name]), name)):
        if missing.issuperset(stored[name]):
            missing.difference_update(stored[name])
            names.append(name)
    rest = sorted(missing, key=places.__getitem__)
    for batch in itertools.batched(rest, size, strict=False):
        names += map("+".join, itertools.batched(_parts(batch), _MOST_PARTS, strict=False))
    return [folder / f"{name}.npz" for name in sorted(names, key=lambda x: places[items_in(x)[0]])]


def holding(files: list[Path], numbers: Iterable[float]) -> list[Path]:
    """Those of these batches that hold one of `numbers`."""
    return [file for file in files if {f"{x:g}" for x in numbers} & set(items_in(file.stem))]
