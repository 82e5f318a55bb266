"""The names of the published observations, and what each stands for."""

import csv
import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError
from eosinfer.reading.documents import read_yaml
from eosinfer.settings.base import merged

FOLDER = Path(__file__).parent
SPIN_CITATION = "Konstantinou & Morsink 2022, ApJ 934, 139, doi:10.3847/1538-4357/ac7b86"
_TABLE_KEYS = {"q": "mass_ratio", "q_error": "mass_ratio_error"}


@dataclass(frozen=True)
class Source:
    """One analysis."""

    name: str
    analysis: str
    what: str
    citation: str
    doi: str
    assumptions: str
    data_doi: str = ""
    star: str = ""
    holds: tuple[float, float] | None = None
    entry: Any = None
    table: str = ""
    gives_way: int = 0
    """Over 0 in a collection, which leaves a star to whatever has a lower number."""

    def reference(self) -> str:
        data = f"; data doi:{self.data_doi}" * bool(self.data_doi)
        return f"{self.name}: {self.citation}, doi:{self.doi}{data}"

    def entries(self) -> list[dict[str, Any]]:
        if not self.table:
            return [{"name": self.name, "type": "summary"} | self.entry]
        with (FOLDER / self.table).open(encoding="utf-8") as stream:
            rows = [row | {"kind": "", "reference": ""} for row in csv.DictReader(stream)]
        named = ({_TABLE_KEYS.get(key, key): x for key, x in row.items() if x} for row in rows)
        return [row | {"type": "mass"} for row in named]


@functools.cache
def registry() -> dict[str, Any]:
    return dict(read_yaml(FOLDER / "sources.yaml"))


def _plain(name: str) -> str:
    return re.sub(r"^psr|[\W_]", "", name.lower())


def _key_of(name: str) -> str | None:
    wanted = _plain(name.partition(":")[0])
    for key, source in registry().items():
        star = source.get("star", key)
        if wanted in map(_plain, (key, star, star[:5] if "star" in source else key, f"hess{star}")):
            return key
    return None


def is_published(name: str) -> bool:
    return _key_of(name) is not None


def sources_named(name: str, gives_way: int = 0) -> list[Source]:
    """`J0030`, `PSR J0030+0451` or `J0030:riley2019`, in any letter case."""
    if (key := _key_of(name)) is None:
        raise InputError(
            f"{name!r:.60} is not a published name; choose from {', '.join(registry())}"
        )
    shared, wanted = dict(registry()[key]), _plain(name.partition(":")[2])
    if "members" in shared and not wanted:
        return [source for member in shared["members"] for source in sources_named(member, 1)]
    analyses = shared.pop("analyses", {})
    for analysis in (each for each in analyses if wanted in ("", _plain(each))):
        known = merged(shared, analyses[analysis])
        return [Source(key, analysis, gives_way=2 if "table" in known else gives_way, **known)]
    raise InputError(f"{name!r:.60}: the analyses of {key} are {', '.join(analyses) or 'none'}")


def listing() -> list[dict[str, Any]]:
    """A row for each name. A source's plain name is its default analysis."""
    rows = []
    for key, shared in registry().items():
        for number, analysis in enumerate(shared.get("analyses", [""])):
            sources = sources_named(f"{key}:{analysis}")
            row = {"name": f"{key}:{analysis}" if number else key, "analysis": analysis}
            row["what"] = shared.get("what", sources[0].what)
            for field in ("citation", "doi", "data_doi", "assumptions"):
                row[field] = "; ".join(dict.fromkeys(getattr(each, field) for each in sources))
            spin = (sources[0].entry or {}).get("spin") if analysis else None
            rows.append(row | {"spin": spin})
    return rows
