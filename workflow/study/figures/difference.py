"""The main figures of two runs over each other."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from eosinfer.plots import style
from eosinfer.storage import write_files
from study.figures.statistics import draw_error_distribution, draw_sweep

_LOOKS: tuple[dict[str, Any], ...] = (
    {"alpha": 0.3, "linewidth": 3.5, "linestyle": "-"},
    {"linewidth": 0.9, "linestyle": "--"},
)


@style.styled()
def save_overlay(runs: Sequence[tuple[str, Mapping[str, str]]], path: Path) -> None:
    """Figures 2, 6 and 8, from each run's name and the text of its tables."""
    figure = Figure((style.PAGE, 6.2))
    (matter, stars), (errors, bias) = figure.subplots(2, 2)
    for index, ((name, texts), look) in enumerate(zip(runs, _LOOKS, strict=True)):
        second, sixth, eighth = (
            style.read_table(io.StringIO(texts[f"figure{n}.csv"])) for n in (2, 6, 8)
        )
        titles = second.panel.unique()
        layers = dict(list(second[second.panel == titles[len(titles) // 2]].groupby("layer")))
        for edge in ("low", "high"):
            matter.plot(
                layers["region_eos"].density, layers["region_eos"][edge], color="0.3", **look
            )
            stars.plot(layers["region"][edge], layers["region"].mass, color="0.3", **look)
        best, label = layers["most_likely_eos"], style.literal(name)
        matter.plot(best.density, best.pressure, color=style.MAGENTA, label=label, **look)
        stars.plot(
            layers["most_likely"].radius, layers["most_likely"].mass, color=style.MAGENTA, **look
        )
        unnamed = {} if index else {"label": None}
        draw_error_distribution(errors, sixth, **look, **unnamed)
        draw_sweep(bias, eighth[eighth.extra == 0], offsets=True, **look, **unnamed)
    style.pressure_axes(matter)
    stars.set(xlabel=style.RADIUS_LABEL, ylabel=style.MASS_LABEL, title="Figure 2: stars")
    matter.set_title("Figure 2: most likely EoS and 68% region")
    errors.set_title("Figure 6")
    errors.autoscale(axis="x")
    bias.set(xlabel="True radius (km)", ylabel="Recovered − true (km)", title="Figure 8")
    for axes in (matter, errors, bias):
        axes.legend(fontsize=7)
    (content,) = style.rendered(figure, path.stem, [path.suffix[1:].lower()]).values()
    write_files(path.parent, {path.name: content})
