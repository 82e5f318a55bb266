"""The plots of one fit. Each shows the prior beside the posterior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.plots import style
from eosinfer.plots.corner import corner
from eosinfer.plots.kinds import FIT_PLOTS
from eosinfer.storage import Record

_QUANTITIES = {
    "mass_radius": "radius",
    "pressure": "pressure",
    "sound_speed": "cs2",
    "tidal": "tidal_deformability",
}
_MOST_NAMED, _MOST_CORNER, _MANY_MASSES = 8, 9, 30


def interval(bands: Record, quantity: str, share: float) -> tuple[Floats, Floats, Floats]:
    """The grid, and the edges of the central interval that holds `share`."""
    low, high = (
        np.abs(bands["shares"] - edge).argmin() for edge in (0.5 - share / 2, 0.5 + share / 2)
    )
    grid = bands["densities" if quantity in ("pressure", "cs2") else "masses"]
    return grid, bands[quantity][low], bands[quantity][high]


def draw_band(axes: Axes, bands: Record, quantity: str, share: float, **look: Any) -> None:
    fill = axes.fill_betweenx if quantity == "radius" else axes.fill_between
    fill(*interval(bands, quantity, share), linewidth=0, **look)


def draw_edges(axes: Axes, bands: Record, quantity: str, label: str, **look: Any) -> None:
    """The edges of the 90% interval, as lines."""
    grid, low, high = interval(bands, quantity, 0.9)
    line = np.concatenate([grid, [np.nan], grid]), np.concatenate([low, [np.nan], high])
    axes.plot(*(line[::-1] if quantity == "radius" else line), label=label, **look)


def _data_points(sketches: Sequence[Record]) -> Floats:
    """Masses and radii [2, n] that the axes must hold."""
    points = [np.array([[1.0, 2.0], [9.5, 15.0]])]
    for sketch in (each for each in sketches if "radii" in each):
        inside = sketch["density"] >= sketch["levels"][1] if "density" in sketch else slice(None)
        points.append(np.array([sketch["masses"][inside], sketch["radii"][inside]]))
    return np.hstack(points)


def frame(axes: Axes, quantity: str, bands: list[Record], sketches: Sequence[Record] = ()) -> None:
    """Labels, and limits that hold these bands and data."""
    if quantity == "pressure":
        style.pressure_axes(axes, low=0.5)
        return
    if quantity == "cs2":
        style.density_axis(axes, 0.5, 7.4)
        axes.set(ylabel="$c_s^2/c^2$", ylim=(0, max(1.02, axes.get_ylim()[1])))
        return
    masses, low, high = np.concatenate([interval(each, "radius", 0.9) for each in bands], axis=1)
    shown = (masses >= 1) & np.isfinite(low)
    heaviest = masses[shown].max(initial=2.0) + 0.15
    if quantity == "radius":
        data = _data_points(sketches)
        radii = np.concatenate([data[1], low[shown], high[shown]])
        reach = data[0].min() - 0.2, max(heaviest, data[0].max() + 0.15)
        style.mass_radius_axes(axes, (radii.min() - 0.5, radii.max() + 0.5), reach)
    else:
        axes.set(yscale="log", ylim=(1, 1e4), xlim=(1.0, heaviest), xlabel=style.MASS_LABEL)
        axes.set_ylabel("Tidal deformability Λ")


def draw_data(axes: Axes, sketches: list[Record], quantity: str) -> None:
    shapes = (
        ("pressure",)
        if quantity == "pressure"
        else ("stars", "contours", "mass") * (quantity == "radius")
    )
    colours = (
        style.line_style(index) for index in (0, 1, 2, 5, 6, 4) * (1 + len(sketches) * _MOST_NAMED)
    )
    for sketch in (each for each in sketches if each["shape"] in shapes):
        if sketch["shape"] == "stars":
            count = len(sketch["names"])
            groups = [([i], name) for i, name in enumerate(sketch["names"][:_MOST_NAMED])]
            for number, (chosen, name) in enumerate(
                groups if count <= _MOST_NAMED else [(list(range(count)), "Data")]
            ):
                axes.errorbar(
                    sketch["radii"][chosen],
                    sketch["masses"][chosen],
                    sketch["mass_errors"][chosen].T,
                    sketch["radius_errors"][chosen].T,
                    fmt="osD^vP<>"[number],
                    color=next(colours)["color"],
                    markersize=3.5 if count < 100 else 1,
                    elinewidth=0.8 if count < 100 else 0,
                    label=style.literal(name),
                )
            continue
        look, label = next(colours), style.literal(sketch["name"])
        if sketch["shape"] == "contours":
            grids = sketch["radii"], sketch["masses"], sketch["density"]
            levels, dashes = np.unique(sketch["levels"]), [look["linestyle"]]
            axes.contour(
                *grids, levels, colors=look["color"], linewidths=[0.5, 1.1], linestyles=dashes
            )
            axes.plot([], [], label=label, **look)
        elif sketch["shape"] == "mass":
            axes.axhspan(
                *sketch["masses"], color=look["color"], alpha=0.25, linewidth=0, label=label
            )
        else:
            axes.vlines(
                sketch["densities"], sketch["lows"], sketch["highs"], look["color"], label=label
            )


def _draw_distribution(axes: Axes, bands: Record, prior: Record, quantity: str) -> None:
    line = interval(bands, quantity, 0.0)[:2]
    axes.plot(*(line[::-1] if quantity == "radius" else line), "k", lw=1.6, label="Median")
    draw_band(axes, bands, quantity, 0.68, color="0.72", label="Posterior, 68%", zorder=0.6)
    draw_band(axes, bands, quantity, 0.9, color="0.88", label="Posterior, 90%", zorder=0.5)
    draw_edges(axes, prior, quantity, "Prior, 90%", color="0.25", linestyle=":", linewidth=0.9)


def _draw_population(axes: Axes, population: Record) -> None:
    _draw_distribution(axes, population["posterior"], population["prior"], "population")
    masses, _, high = interval(population["posterior"], "population", 0.9)
    heaviest, measured = masses[high > 0.002 * high.max()].max(), population["measured"]
    if len(measured):
        look: dict[str, Any] = {"histtype": "step", "color": style.BLUE, "label": "Measured masses"}
        if len(measured) < _MANY_MASSES:
            axes.plot(measured, 0 * measured, "|", c=style.BLUE, ms=14, label=look["label"])
        else:
            axes.hist(measured, "auto", density=True, **look)
    axes.set(xlabel=style.MASS_LABEL, ylabel="Share of stars per M$_\\odot$")
    axes.set(xlim=(masses[0], max([heaviest, *measured]) + 0.1), ylim=(0, None))


def _draw_relation(axes: Axes, drawing: Record, quantity: str) -> None:
    posterior, best = drawing["posterior"], drawing["most_likely"]
    _draw_distribution(axes, posterior, drawing["prior"], quantity)
    line = (
        best["outline"][::-1]
        if quantity == "radius"
        else (interval(posterior, quantity, 0.9)[0], best[quantity])
    )
    axes.plot(*line, **style.MOST_LIKELY)[0].set_linewidth(0.7)
    draw_data(axes, drawing["data"], quantity)
    frame(axes, quantity, [posterior, drawing["prior"]], drawing["data"])


def _best_measured(result: FitResult, count: int) -> list[str]:
    """Of the EoS's and the likelihoods' parameters, those that the data have changed most."""

    def change(name: str) -> float:
        prior = np.sort(result.prior_samples[name])
        ranks = np.sort(prior.searchsorted(result.samples[name])) / len(prior)
        return float(abs(ranks - np.linspace(0, 1, len(ranks))).max())

    own = [x for x in result.quantities(result.parameter_names) if not x.startswith("population_")]
    return sorted(sorted(own, key=change)[-count:], key=own.index)


def plots_of(result: FitResult) -> list[str]:
    return [kind for kind in FIT_PLOTS if kind != "population" or kind in result.drawing]


@style.styled()
def draw_fit(result: FitResult, kind: str, make: style.FigureMaker = Figure) -> Figure:
    if kind not in (kinds := plots_of(result)):
        raise InputError(f"this fit has no plot {kind!r}; choose from {', '.join(kinds)}")
    if kind == "corner":
        names = [*_best_measured(result, _MOST_CORNER - 2), "radius_1.4", "max_mass"]
        figure = make(figsize=(style.PAGE, style.PAGE))
        corner(figure, {name: result.samples[name] for name in names}, result.unit_of)
        figure.text(0.95, 0.95, "Contours hold 68% and 95%", ha="right")
        return figure
    figure, drawing = make(figsize=(5.0, 3.2)), result.drawing
    axes = figure.subplots()
    if kind == "population":
        _draw_population(axes, drawing["population"])
    else:
        _draw_relation(axes, drawing, _QUANTITIES[kind])
    axes.set_title(style.literal(drawing["label"]))
    handles, labels = axes.get_legend_handles_labels()
    axes.legend(handles[:18], labels[:18], loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def plot_files(result: FitResult) -> dict[str, bytes]:
    drawn = (style.rendered(draw_fit(result, kind), kind) for kind in plots_of(result))
    return {name: content for files in drawn for name, content in files.items()}
