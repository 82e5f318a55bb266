"""A published measurement that is also entered in another way, under any likely name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eosinfer.observations.published.sources import Source
from eosinfer.observations.repeats import identity

_DESIGNATION = re.compile(
    r"(?<![a-z])([jb]|^)(\d{4})(?!\d)(?:\.\d)?(?:[+-](\d{2,4}))? ?([a-z](?![a-z]))?"
)


class Claim(NamedTuple):
    """That the set of this number has the observation `name`, from `source` or from the user."""

    number: int
    name: str
    source: Source | None


def _object(name: str) -> tuple[str, str]:
    """What must be equal for one object, and its declination, which may be cut short or lack."""
    text = name.lower().replace("−", "-").replace("–", "-").replace("psr", " ").strip()
    if event := re.search(r"gw[ _]?\d{6}", text):
        return re.sub("[ _]", "", event[0]) + "1" * ("primary" in text), ""
    if not (found := _DESIGNATION.search(text)):
        return identity(name).replace("-", ""), ""
    member = (found[4] or "a") + " companion" * ("comp" in text)
    return f"{found[1] or 'j'}{found[2]}{member}", found[3] or ""


def overlaps(claims: Sequence[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Pairs from two sets, of which the first is published."""
    objects = [_object((x.source and x.source.star) or x.name) for x in claims]
    published: dict[str, list[tuple[Claim, str]]] = {}
    for claim, (key, south) in zip(claims, objects, strict=True):
        if claim.source:
            published.setdefault(key, []).append((claim, south))
    for claim, (key, south) in zip(claims, objects, strict=True):
        for known, own in published.get(key, ()):
            if known.number != claim.number and (own.startswith(south) or south.startswith(own)):
                yield known, claim
