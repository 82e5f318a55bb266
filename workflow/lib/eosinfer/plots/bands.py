"""A fit's band on axes that may hold other fits already."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like, to_rgba
from scipy.ndimage import gaussian_filter1d

from eosinfer.arguments import checked_level
from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.bands import band, shares_for
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import most_likely_eos
from eosinfer.inference.statistics import column_quantiles
from eosinfer.plots import style
from eosinfer.plots.sources import draw_sources
from eosinfer.quantities import OF_DENSITY, OF_MASS, QUANTITIES, checked_density_unit
from eosinfer.structure.stars import solve
from eosinfer.units import DENSITY_UNITS

_MARK = "eosinfer fit"
_IN_LOG = {"tidal_deformability": 1.0, "pressure": 0.1, "energy_density": 10.0}  # from here up
_NOISE = 0.03  # of the width of a band
_DENSITIES, _LIGHTEST, _MANY_MASSES = (0.5, 7.4), 1.0, 30


@dataclass(frozen=True)
class Look:
    color: Any = None
    label: str | None = None
    levels: Sequence[float] = (0.68, 0.9)
    density_unit: str = "rho_sat"
    prior: bool = True
    data: bool = True
    median: bool = True
    most_likely: bool = False
    shade: float = 0.22

    @classmethod
    def checked(cls, color: Any, label: Any, levels: Any, unit: Any, *parts: bool) -> Look:
        if not (color is None or is_color_like(color)):
            raise InputError(f"color: must be one of matplotlib's, such as C1 (got {color!r:.60})")
        given = np.array(levels, dtype=object).ravel().tolist() or [levels]
        levels = sorted({checked_level(level, "levels") for level in given})
        return cls(
            color, None if label is None else str(label), levels, checked_density_unit(unit), *parts
        )

    @property
    def shares(self) -> Floats:
        """The low and the high end of each level, the widest first, and then the median."""
        ends = [shares_for(level)[::2] for level in sorted(self.levels, reverse=True)]
        return np.append(ends, 0.5)

    def titled(self, usual: str) -> str:
        percents = " and ".join(f"{100 * level:g}%" for level in sorted(self.levels))
        return f"{usual if self.label is None else self.label}, {percents}"


def fits_on(axes: Axes) -> int:
    return sum(each.get_gid() == _MARK for each in axes.get_children())


def _smoothed(edges: Floats) -> Floats:
    """Over 1.6 steps of mass, but by no more than noise would be, so that a real step stays."""
    padded = np.pad(edges, ((0, 0), (7, 7)), "reflect", reflect_type="odd")  # keeps an end's slope
    noise = _NOISE * (edges[1] - edges[0])
    return np.asarray(edges + (gaussian_filter1d(padded, 1.6)[:, 7:-7] - edges).clip(-noise, noise))


def smooth_band(
    result: FitResult, quantity: str, shares: Floats, prior: bool, branch: int | None = None
) -> tuple[Floats, Floats]:
    """Toward Mmax few draws are left, so their noise is smoothed. Kinks in density are real."""
    places, edges = band(result, quantity, shares, prior=prior, branch=branch)
    if quantity in OF_DENSITY or len(places) < 2:
        return places, edges
    return places, np.exp(_smoothed(np.log(edges.clip(1e-9))))


def _line(axes: Axes, upright: bool, places: Floats, values: Floats, **look: Any) -> None:
    axes.plot(*((values, places) if upright else (places, values)), **look)


def fill(
    axes: Axes, upright: bool, bands: Sequence[tuple[Floats, Floats]], look: Look, usual: str
) -> Any:
    """The bands of one fit. Returns the colour. The outer edge's dashes tell fits apart in grey."""
    own = style.line_style(fits_on(axes)) | ({} if look.color is None else {"color": look.color})
    named = {"gid": _MARK, "label": look.titled(usual)}
    for places, edges in (each for each in bands if len(each[0])):
        for level, (low, high) in enumerate(edges[:-1].reshape(-1, 2, len(places))):
            (axes.fill_betweenx if upright else axes.fill_between)(
                *(places, low, high),
                facecolor=to_rgba(own["color"], look.shade),
                edgecolor=own["color"],
                **{"linewidth": 0} if level else {"lw": 1.0, "linestyle": own["linestyle"]} | named,
            )
            named = {}
        if look.median:
            _line(axes, upright, places, edges[-1], linewidth=1.4, **own)
    return own["color"]


def _draw_prior(
    axes: Axes, upright: bool, places: Floats, edges: Floats, look: Look, color: Any
) -> None:
    name = "Prior" if look.label is None else f"{look.label}, prior"
    line = np.concatenate([places, [np.nan], places]), np.insert(edges, len(places), np.nan)
    label = f"{name}, {100 * max(look.levels):g}%"
    _line(axes, upright, *line, color=color, linewidth=0.8, dashes=(1, 2.5), label=label)


def _limits(values: Floats, margin: float, least: float | None = None) -> tuple[float, float]:
    """With `least`, for a logarithmic axis."""
    values = values[np.isfinite(values)]
    values = values if least is None else np.log(values.clip(least))
    ends = np.array([values.min(), values.max()]) + (np.ptp(values) or 1) * margin * np.array(
        [-1, 1]
    )
    low, high = ends if least is None else np.exp(ends)
    return low, high


def frame(axes: Axes, quantity: str, points: Floats, widen: bool, unit: str = "rho_sat") -> None:
    """Labels, and limits that hold these points [(mass or density, value), n]."""
    known, least = QUANTITIES[quantity], _IN_LOG.get(quantity)
    upright, by_density = quantity == "radius", quantity in OF_DENSITY
    label = style.with_unit(known.words or style.literal(quantity), known.unit)
    along = np.divide(_DENSITIES, DENSITY_UNITS[unit]) if by_density else _limits(points[0], 0.05)
    limits = np.array([along, _limits(points[1], 0.1 if upright else 0.04, least)])[
        :: -1 if upright else 1
    ]
    if widen:
        both = np.hstack([limits, [axes.get_xlim(), axes.get_ylim()]])
        limits = np.column_stack([both.min(axis=1), both.max(axis=1)])
    labels = (label, style.MASS_LABEL) if upright else (style.MASS_LABEL, label)
    axes.set(xlabel=labels[0], ylabel=labels[1], yscale="log" if least else "linear")
    axes.minorticks_on()
    if by_density:
        style.density_axis(axes, unit=unit)
    if least:
        style.plain_decades(axes)
    axes.set(xlim=limits[0], ylim=limits[1])


def shown(quantity: str, places: Floats, edges: Floats, lightest: float = _LIGHTEST) -> Floats:
    """The points of a band that the axes should hold."""
    kept = places <= _DENSITIES[1] if quantity in OF_DENSITY else places >= lightest
    kept |= not kept.any()
    return np.array([np.tile(places[kept], len(edges)), edges[:, kept].ravel()])


def draw_relation(axes: Axes, result: FitResult, quantity: str, look: Look) -> None:
    """The axes follow the posterior and the data. The prior may run off them."""
    upright, widen = quantity == "radius", fits_on(axes) > 0
    unit = DENSITY_UNITS[look.density_unit] if quantity in OF_DENSITY else 1.0
    # One band would run through the gap between twins.
    branches = (0, 1) if quantity in OF_MASS and result.has_twins else (None,)
    bands = [smooth_band(result, quantity, look.shares, False, each) for each in branches]
    color = fill(axes, upright, [(x / unit, edges) for x, edges in bands], look, "Posterior")
    if look.prior:
        places, edges = smooth_band(result, quantity, look.shares[:2], prior=True)
        _draw_prior(axes, upright, places / unit, edges, look, color)
    places, edges = (np.concatenate(each, axis=-1) for each in zip(*bands, strict=True))
    if look.most_likely:
        stars, grid = solve(most_likely_eos(result)), np.unique(places)
        along, values = stars.outline() if upright else (grid, getattr(stars, quantity)(grid))
        _line(axes, upright, along / unit, values, **style.MOST_LIKELY | {"linewidth": 1.0})
    sources = draw_sources(axes, result.drawing["data"] * look.data, quantity, unit)
    band_points = shown(quantity, places, edges, min([_LIGHTEST, *sources[0, sources[0] > 0]]))
    frame(axes, quantity, np.hstack([band_points, sources]), widen, look.density_unit)


def draw_population(axes: Axes, result: FitResult, look: Look) -> None:
    population, widen = result.drawing["population"], fits_on(axes) > 0
    masses, measured = population["masses"], population["measured"]
    edges = _smoothed(column_quantiles(population["posterior"], look.shares))
    color = fill(axes, False, [(masses, edges)], look, "Posterior")
    if look.prior:
        before = _smoothed(column_quantiles(population["prior"], look.shares[:2]))
        _draw_prior(axes, False, masses, before, look, color)
    own: dict[str, Any] = {"color": "0.15", "label": "Measured masses"}
    if look.data and len(measured) >= _MANY_MASSES:
        axes.hist(measured, "auto", density=True, histtype="step", linewidth=0.7, **own)
    elif look.data and len(measured):
        axes.plot(measured, 0 * measured, "|", markersize=14, **own)
    heaviest = max([masses[edges[1] > 0.002 * edges[1].max()].max(), *measured]) + 0.1
    axes.set(xlabel=style.MASS_LABEL, ylabel="Share of stars per M$_\\odot$")
    axes.set_xlim(masses[0], max(heaviest, widen * axes.get_xlim()[1]))
    axes.set_ylim(0, 1.05 * axes.dataLim.ymax)
