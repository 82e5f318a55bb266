"""The plots of one fit, each on a new figure or over other fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eosinfer.cores import crew
from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.plots import style
from eosinfer.plots.bands import Look, draw_population, draw_relation
from eosinfer.plots.corner import BINS, corner
from eosinfer.plots.kinds import FIT_PLOTS, RELATIONS
from eosinfer.quantities import OF_DENSITY, OF_MASS, Column

_OURS = "eosinfer figure"
_MOST_PARAMETERS, _MOST_ENTRIES, _ROW_HEIGHT = 5, 20, 0.16  # the last in inches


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


def _draw_corner(
    figure: Figure, result: FitResult, look: Look, names: Sequence[str] | None
) -> None:
    """Over another corner it takes the same columns, which are the ids of the diagonal's axes."""
    earlier = [str(axes.get_gid()) for axes in figure.axes if axes.get_gid()]
    names = (
        names or earlier or [*_best_measured(result, _MOST_PARAMETERS), "radius_1.4", "max_mass"]
    )
    names = [*dict.fromkeys(names)]
    if figure.axes and names != earlier:
        raise InputError(
            "ax: for a corner, must be an empty figure or a corner of the same columns"
        )
    for name in (x for x in earlier if x not in result.samples and not Column.named(x)):
        raise InputError(f"this fit has no {name}; give both corners `quantities` that both have")
    entries: list[Any] = [x for legend in figure.legends for x in legend.get_lines()]
    own = style.line_style(sum(x.get_linewidth() > 1 for x in entries))
    own |= {} if look.color is None else {"color": look.color}
    columns = dict(zip(names, result.values(names).T, strict=True))
    diagonal = corner(figure, columns, result.unit_of, look.levels, **own).diagonal()
    entries.append(Line2D([], [], label=look.titled("Posterior"), linewidth=1.2, **own))
    dotted = {"color": own["color"], "linewidth": 0.8, "linestyle": (0, (1, 2.5))}
    for axes, name in zip(diagonal, names, strict=True):
        axes.set_gid(name)
    drawn = {x.get_gid(): x for x in diagonal if look.prior and x.get_gid() != "log_posterior"}
    priors = result.values([*drawn], True).T if drawn else ()
    for axes, values in zip(drawn.values(), priors, strict=True):
        counts, edges = np.histogram(values, BINS // 2, axes.get_xlim())
        axes.stairs(counts / len(values) / np.diff(edges), edges, baseline=None, **dotted)
    if look.prior:
        entries.append(Line2D([], [], label="Prior", **dotted))
    figure.legends.clear()
    figure.legend(handles=entries, loc="upper right", bbox_to_anchor=(0.95, 0.95))


def legend_of(axes: Sequence[Axes]) -> tuple[list[Any], list[str]]:
    """Fits first, and each source once."""
    pairs = [pair for each in axes for pair in zip(*each.get_legend_handles_labels(), strict=True)]
    first = {label: handle for handle, label in reversed(pairs)}
    labels = sorted(dict.fromkeys(x for _, x in pairs), key=lambda label: not label.endswith("%"))
    return [first[label] for label in labels[:_MOST_ENTRIES]], labels[:_MOST_ENTRIES]


def _add_legend(axes: Axes) -> None:
    """On a figure of ours it lies under the plot, where it hides nothing."""
    (handles, labels), figure = legend_of([axes]), axes.figure
    if not (isinstance(figure, Figure) and figure.get_gid() == _OURS):
        axes.legend(handles, labels, fontsize="small", frameon=True, edgecolor="none")
        return
    columns = 2 if max(map(len, labels)) <= 26 else 1
    figure.legends.clear()
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1.0)
    figure.set_figheight(2.9 + _ROW_HEIGHT * -(-len(labels) // columns))


def draw_fit(
    result: FitResult,
    kind: str,
    look: Look = Look(),  # noqa: B008
    onto: Any = None,
    columns: Sequence[str] | None = None,
    make: style.FigureMaker = Figure,
) -> Figure:
    """Axes of the user's keep the user's style."""
    kinds = dict.fromkeys([*plots_of(result), *OF_MASS, *OF_DENSITY])
    if not (isinstance(kind, str) and kind in kinds):
        raise InputError(f"this fit has no plot {kind!r:.60}; choose from {', '.join(kinds)}")
    if not (onto is None or isinstance(onto, Axes | Figure)):
        raise InputError(f"ax: must be matplotlib's Axes, or a Figure (got {onto!r:.60})")
    figure: Any = onto.figure if isinstance(onto, Axes) else onto
    with style.styled(figure is None or figure.get_gid() == _OURS):
        if figure is None:
            figure = make(figsize=(style.PAGE if kind == "corner" else style.COLUMN,) * 2)
            figure.set_gid(_OURS)
        if kind == "corner":
            _draw_corner(figure, result, look, columns)
            return figure
        axes = onto if isinstance(onto, Axes) else figure.gca()
        if kind == "population":
            draw_population(axes, result, look)
        else:
            draw_relation(axes, result, RELATIONS.get(kind, kind), look)
        if onto is None:
            axes.set_title(style.literal(result.drawing["label"]))
        _add_legend(axes)
    return figure


def plot_files(result: FitResult) -> dict[str, bytes]:
    def render(kinds: Sequence[str]) -> dict[str, bytes]:
        drawn = (style.rendered(draw_fit(result, kind), kind) for kind in kinds)
        return {name: content for files in drawn for name, content in files.items()}

    # The corner takes as long as three others. With two cores, each gets every second share.
    *small, _ = plots_of(result)
    with crew(render, 4) as members:
        shares = members.map([["corner"], small[:2], small[4:], small[2:4]])
    return {name: content for files in shares for name, content in files.items()}
