"""The observations on a plot. They are grey and have markers; fits are coloured and have none."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes

from eosinfer.arrays import Floats
from eosinfer.plots import style
from eosinfer.storage import Record
from eosinfer.units import SOLAR_MASS_KM

_MARK = "eosinfer source "
_MARKERS, _HATCHES = "os^DvP<X>h", ("////", "\\\\\\\\", "xxxx", "....")
_INK, _MOST_NAMED, _MANY = "0.15", 8, 100
# In ln Λ, fitted to the catalogue's heavy hadronic tables from 1 to 1.9 Msun. It holds to 1% (rms).
_COMPACTNESS = (0.001175, -0.04108, 0.3739)
_PLACES = {"band": "pressure", "pressure": "pressure", "mass": "radius", "max_mass": "radius"}


def _with_radii(mergers: Record) -> Record:
    tides = mergers["values"][:, None] + np.insert(mergers["value_errors"] * [-1, 1], 1, 0, axis=1)
    radii = (
        mergers["masses"][:, None] * SOLAR_MASS_KM / np.polyval(_COMPACTNESS, np.log(tides.clip(3)))
    )
    return mergers | {"quantity": "radius", "values": radii[:, 1], "value_errors": np.diff(radii)}


def _one_by_one(sketch: Record) -> list[Record]:
    """Many stars or mergers make one series."""
    if "names" not in sketch:
        return [sketch]
    if (count := len(sketch["names"])) > _MOST_NAMED:
        return [sketch | {"name": f"{count:,} {sketch['shape']}"}]
    arrays = {key: x for key, x in sketch.items() if isinstance(x, np.ndarray)}
    return [
        sketch | {key: x[[row]] for key, x in arrays.items()} | {"name": name}
        for row, name in enumerate(sketch["names"])
    ]


def _look(axes: Axes, sketch: Record) -> dict[str, Any]:
    """A source has the same marker on all axes of a figure."""
    ids = (str(line.get_gid()) for each in axes.figure.axes for line in each.lines)
    names = [x.removeprefix(_MARK).rpartition(" ")[0] for x in ids if x.startswith(_MARK)]
    taken = [*dict.fromkeys([*names, sketch["name"]])].index(sketch["name"])
    return {
        "color": _INK,
        "marker": _MARKERS[taken % len(_MARKERS)],
        "markersize": 3.5,
        "markeredgewidth": 0.6,
        "markerfacecolor": _INK if sketch["shape"] == "mergers" else "white",
        "linewidth": 0.6,
        "zorder": 3,
    }


def _draw(axes: Axes, sketch: Record, upright: bool, named: dict[str, Any]) -> Floats:
    """Returns the points [(mass or density, value), n] that the axes should hold."""
    shape, look, order = (
        sketch["shape"],
        _look(axes, sketch),
        slice(None, None, -1 if upright else 1),
    )
    filled: list[Any] = [*axes.patches, *axes.collections]
    hatched: dict[str, Any] = {"facecolor": "none", "edgecolor": "0.25", "linewidth": 0.5}
    hatched["hatch"] = _HATCHES[sum(bool(x.get_hatch()) for x in filled) % len(_HATCHES)]
    if shape == "contours":
        grids = (sketch[key] for key in ("masses", "values", "density"))
        loops: Any = contour_generator(*grids, line_type="Separate").lines(sketch["levels"][1])
        line = np.vstack([[np.nan] * 2, *(x for loop in loops for x in (loop, [np.nan] * 2))]).T
        steps = np.nan_to_num(np.hypot(*(np.diff(line) / np.nanstd(line, axis=1)[:, None])))
        marks = np.cumsum(steps).searchsorted((np.arange(5) + 0.3) / 5 * steps.sum()) + 1
        axes.plot(*line[order], markevery=marks.tolist(), **look, **named)
        return line
    if shape == "mass":
        hatched |= {"edgecolor": "0.65", "zorder": 0.5}
        axes.axhspan(sketch["masses"][0], sketch["masses"][1], **hatched, **named)
        return np.array([sketch["masses"], [np.nan] * 2])
    if shape == "max_mass":
        ends = np.array(sketch["masses"])
        for end, marker in zip(
            ends[np.isfinite(ends)], np.array(["^", "v"])[np.isfinite(ends)], strict=True
        ):
            across = np.linspace(0, 1, 9), np.full(9, end)
            axes.plot(
                *across, transform=axes.get_yaxis_transform(), **look | {"marker": marker} | named
            )
            named = {"gid": named["gid"]}
        return np.array([ends, [np.nan] * 2])
    if shape in ("band", "pressure"):
        at, lows, highs = sketch["densities"], sketch["lows"], sketch["highs"]
        if shape == "band" and len(at) > 1:
            axes.fill_between(at, lows, highs, zorder=3, **hatched, **named)
        else:
            axes.errorbar(at, (lows + highs) / 2, (highs - lows) / 2, ls="", **look, **named)
        return np.array([[*at, *at], [*lows, *highs]])
    centres = np.array([sketch["masses"], sketch["values"]])
    errors = np.array([sketch["mass_errors"].T, sketch["value_errors"].T])
    look |= {"markersize": 1.2, "elinewidth": 0} if centres.shape[1] >= _MANY else {}
    (x, y), (x_errors, y_errors) = centres[order], errors[order]
    axes.errorbar(x, y, y_errors, x_errors, ls="", **look, **named)
    return np.hstack([centres - errors[:, 0], centres + errors[:, 1]])


def draw_sources(
    axes: Axes, sketches: Sequence[Record], quantity: str, unit: float = 1.0
) -> Floats:
    """Those that belong here and are not here yet, with densities in `unit`. Returns their span."""
    points, before = [np.empty((2, 0))], {each.get_gid() for each in axes.get_children()}
    for sketch in sketches:
        if sketch["shape"] == "mergers" and quantity == "radius":
            sketch = _with_radii(sketch)
        if "densities" in sketch:
            sketch = sketch | {"densities": sketch["densities"] / unit}
        if _PLACES.get(sketch["shape"], sketch.get("quantity")) != quantity:
            continue
        for single in _one_by_one(sketch):
            numbers = (np.sum(x) for x in single.values() if isinstance(x, np.ndarray))
            if (gid := f"{_MARK}{single['name']} {sum(numbers):.8g}") not in before:
                named = {"gid": gid, "label": style.literal(single["name"])}
                points.append(_draw(axes, single, quantity == "radius", named))
    return np.hstack(points)
