"""What rules share: where they write, and how their settings reach a script."""

import functools
import json
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError
from eosinfer.provenance import PLOTTING_PACKAGES, versions
from eosinfer.settings.base import Settings
from eosinfer.settings.fit import FitSettings
from study import digests
from study.running.batches import batches, items_in
from study.settings import StudySettings

_TOKEN = Path(".snakemake/eosinfer")
_MOST_SINGLE_FITS, _AUTO_BATCH = 64, 50
_code_digest = functools.cache(digests.code_digest)
_data_digests = functools.cache(digests.data_digests)


def settings(stage: str = "tables", **values: Any) -> str:
    """A rule's param: its slice of the settings, with digests of its code and its data files.

    Snakemake reruns a job when this text changes. `stage` is fits, tables or figures; or public,
    for a step that uses the library's public names.
    """
    plain = json.loads(json.dumps(values, default=Settings.plain))
    code = [stage, _code_digest(stage), versions(PLOTTING_PACKAGES) if stage == "figures" else {}]
    try:
        data = {name: _data_digests(name) for _, name in digests.named_files(plain)}
    except InputError as error:
        sys.exit(f"error: {error}")  # Snakemake would print an exception with its traceback
    return json.dumps(plain | {"code": code, "data": data})


class Build:
    """The folder that rules write to. Other code or packages get another, so no fit is stale."""

    def __init__(self, study: StudySettings, environment: str) -> None:
        self.study = study
        # Only Snakemake's records tell which settings made a file. If they go, so does this token.
        self._token = _TOKEN.read_text() if _TOKEN.exists() else uuid.uuid4().hex
        name = digests.digest(_code_digest("fits"), versions(), environment, self._token)
        self.folder = Path("build", name)

    def begin(self) -> None:
        if not _TOKEN.exists():
            _TOKEN.write_text(self._token)

    def fits(self, series: str, items: Iterable[Any] | int, together: bool = False) -> list[Path]:
        """The files for these items of a series, or for this many realizations."""
        listed = range(items) if isinstance(items, int) else items
        names = tuple(dict.fromkeys(f"{x:g}" if isinstance(x, float) else str(x) for x in listed))
        size = self.study.fits_per_job
        if size == "auto":
            single = (
                series.startswith("paper/") and len(names) <= _MOST_SINGLE_FITS and not together
            )
            size = 1 if single else _AUTO_BATCH
        return batches(self.folder / "fits" / series, names, size)

    def series(
        self, name: str, items: str | list[str], noise: str, fit: FitSettings, **values: Any
    ) -> str:
        """The param of a rule that fits; see study.mocks.series.Series."""
        items = items_in(items) if isinstance(items, str) else items
        own = {"name": name, "items": items, "noise": noise, "fit": fit, "seeds": self.study.seeds}
        return settings("fits", series=own, **values)
