"""Several fits in one figure."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from eosinfer.inference.result import FitResult
from eosinfer.plots import style
from eosinfer.plots.fit import draw_band, draw_data, draw_edges, frame


@style.styled()
def overlay(fits: Mapping[str, FitResult]) -> Figure:
    """The 90% bands of radius and of pressure."""
    figure = Figure((style.PAGE, 3.6))
    first = next(iter(fits.values()))
    for axes, quantity in zip(figure.subplots(1, 2), ("radius", "pressure"), strict=True):
        for index, (name, fit) in enumerate(fits.items()):
            look, bands = style.line_style(index), fit.drawing["posterior"]
            draw_band(axes, bands, quantity, 0.9, color=look["color"], alpha=0.08)
            draw_edges(axes, bands, quantity, f"{style.literal(name)}, 90%", **look)
        if all(fit.data_digest == first.data_digest for fit in fits.values()):
            draw_data(axes, first.drawing["data"], quantity)
            axes.set_title(style.literal(first.drawing["label"]) if quantity == "radius" else "")
        frame(
            axes,
            quantity,
            [fit.drawing["posterior"] for fit in fits.values()],
            first.drawing["data"],
        )
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles[:16], labels[:16], loc="outside upper center", ncols=4)
    return figure


@style.styled()
def priors(fits: Mapping[str, FitResult]) -> Figure:
    """What each model's prior alone implies."""
    figure = Figure((style.PAGE, 0.4 + 1.9 * len(fits)))
    grid = figure.subplots(len(fits), 3, squeeze=False)
    everything = [fit.drawing["prior"] for fit in fits.values()]
    for row, (name, fit) in zip(grid, fits.items(), strict=True):
        for axes, quantity in zip(row, ("radius", "pressure", "cs2"), strict=True):
            for share, shade in ((0.9, "0.86"), (0.68, "0.66")):
                label = f"Prior alone, {share:.0%}"
                draw_band(axes, fit.drawing["prior"], quantity, share, color=shade, label=label)
            frame(axes, quantity, everything)
        row[1].text(0.05, 0.93, style.literal(name), transform=row[1].transAxes, va="top")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
