"""A star that is entered twice would count twice."""

import math
import re
from collections.abc import Sequence

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError

_ADVICE = "enter each star once, or give different stars different names"


def identity(name: str) -> str:
    """The same for `PSR J0740+6620` and `j0740+6620`; empty for a name that we made up."""
    if re.fullmatch(r"[a-z_]+ \d+", name):
        return ""
    return re.sub(r"^psr|[\s_]", "", name.lower().replace("−", "-").replace("–", "-"))


def _first_of[Place](seen: dict[str, Place], key: str, place: Place) -> Place:
    """Where this star came first. J0740 is J0740+6620, but J0740-1234 is another."""
    short = re.sub(r"(?<=\d{4})[+-]\d+$", "", key)
    first = seen.get(key, seen.get(f"{key}±" if short == key else short, place))
    seen.setdefault(key, place)
    seen.setdefault(f"{short}±", place)
    return first


def _coincidences(numbers: Floats) -> float:
    """How many pairs of rows would be equal by chance, given how often each column repeats."""
    distinct = np.unique(numbers, axis=0)
    pairs = max(1.0, len(distinct) * (len(distinct) - 1) / 2)
    repeats = (np.unique(column, return_counts=True)[1] for column in distinct.T)
    return pairs * math.prod(float(counts @ (counts - 1)) / 2 / pairs for counts in repeats)


def refuse_repeated_stars(
    source: str, places: Sequence[str], names: Sequence[str], numbers: Floats
) -> None:
    """Refuse rows of one name, and equal rows unless their names or sheer numbers excuse them."""
    equal = len(numbers) - len(np.unique(numbers, axis=0))
    expected = _coincidences(numbers) if equal else 0.0
    by_chance = expected > 0.05 and equal < expected + 4 * math.sqrt(expected) + 1
    by_name: dict[str, int] = {}
    by_numbers: dict[bytes, int] = {}
    keys = [identity(name) or name for name in names]
    for row, key in enumerate(keys):
        first = _first_of(by_name, key, row) if key else row
        if first == row and not by_chance:
            twin = by_numbers.setdefault(numbers[row].tobytes(), row)
            first = row if key and keys[twin] else twin
        if first != row:
            star = names[row] or "the star"
            raise InputError(
                f"{source}, {places[row]}: {star} of {places[first]} is entered twice; {_ADVICE}"
            )


def refuse_shared_stars(
    sets: Sequence[tuple[str, Sequence[str], Sequence[bytes], Sequence[bool]]],
) -> None:
    """The same between sets of (place, names, fingerprints, which data may be equal by chance).

    Two tables may each have a star A, so only a catalogue's name, with its digits, counts.
    """
    by_name: dict[str, int] = {}
    by_data: dict[bytes, tuple[int, str, bool]] = {}
    for number, (place, names, prints, chance) in enumerate(sets):
        for name, data, typed in zip(names, prints, chance, strict=True):
            key = identity(name)
            first, other, also = by_data.setdefault(data, (number, key, typed))
            if first == number or (typed and also and key and other and key[:5] != other[:5]):
                first = _first_of(by_name, key, number) if re.search(r"\d{4}", key) else number
            if first != number:
                raise InputError(
                    f"{place}: {name} is entered twice, first in {sets[first][0]}; {_ADVICE}"
                )
