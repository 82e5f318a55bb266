"""What a fit of format 1 lacks, from what it has."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.settings.base import merged
from eosinfer.storage import Record

# What format 1 did where it had no setting.
_BEFORE_THE_CHOICE = {
    "sampler": {"name": "emcee"},
    "likelihood": {"population": "flat"},
    "most_likely": "posterior",
}
_SKETCH_KEYS = {"radii": "values", "radius_errors": "value_errors"}


def upgraded(record: Record) -> Record:
    """It knew its observations by name and by sketch alone."""
    if "posterior" not in record["drawing"]:
        return record
    sketches = [
        {"quantity": "radius"} | {_SKETCH_KEYS.get(key, key): x for key, x in sketch.items()}
        for sketch in record["drawing"]["data"]
    ]
    parts = [{"class": None, "names": record["misfits"]["names"]}]
    return record | {
        "settings": merged(_BEFORE_THE_CHOICE, record["settings"]),
        "drawing": record["drawing"] | {"data": sketches},
        "data": {"parts": parts, "label": record["drawing"]["label"], "files": [], "published": []},
    }


def stored_band(
    drawing: Mapping[str, Any], quantity: str, shares: Any, places: Floats, prior: bool
) -> Floats | None:
    """It kept four quantities at the levels 68%, 90% and 95%, which serve if its model is lost."""
    bands = drawing.get("prior" if prior else "posterior", {})
    key = "cs2" if quantity == "sound_speed_squared" else quantity
    if key not in bands or not (same := np.isclose(bands["shares"], np.c_[shares])).any(1).all():
        return None
    grid = bands["densities" if key in ("cs2", "pressure") else "masses"]
    rows = bands[key][same.argmax(axis=1)]
    return np.array([np.interp(places, grid, row, np.nan, np.nan) for row in rows])
