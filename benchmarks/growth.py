"""Ten times the stars, mergers, draws and parameters, each in a process of its own."""

import sys

import numpy as np

import eosinfer
from timing import duration, python, ratio

SIZES = {"stars": 30, "mergers": 10, "effective samples": 2000, "segments": 2}


def fit(what: str, size: int) -> eosinfer.Fit:
    truth, random = eosinfer.solve("BSK21"), np.random.default_rng(size)
    if what == "mergers":
        return eosinfer.fit(eosinfer.mock_mergers(truth, random.uniform(1.1, 1.8, (size, 2))))
    masses = random.uniform(1.1, 2.1, size if what == "stars" else 10)
    data = eosinfer.mock_observations(truth, masses)
    if what == "segments":
        return eosinfer.fit(data, eosinfer.SoundSpeed(segments=size))
    draws = {"effective_samples": size} if what == "effective samples" else {}
    return eosinfer.fit(data, settings={"sampler": draws})


def measure(unit: float) -> list[list[str]]:
    rows = [["A default fit with", "Time", "Ten times as many", "Growth", "Memory", "Growth"]]
    for what, size in SIZES.items():
        _, small, large = (python(__file__, what, each) for each in (size, size, 10 * size))
        times = [
            *map(duration, (small.seconds, large.seconds)),
            ratio(large.seconds / small.seconds),
        ]
        memory = f"{small.megabytes:.0f} MB", ratio(large.megabytes / small.megabytes)
        rows.append([f"{size:,} {what}", *times, *memory])
    return rows


if __name__ == "__main__":
    fit(sys.argv[1], int(sys.argv[2]))
