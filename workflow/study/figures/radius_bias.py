"""Figure 8 under each prior, with scatter and coverage beside the bias."""

import pandas as pd
from matplotlib.figure import Figure

from eosinfer.plots import style
from study.tables.curves import PRIOR_TITLES

_ESTIMATES = (
    ("most_likely", "Most likely", style.MAGENTA, "o--"),
    ("marginal", "Marginal mode", style.BLUE, "s-"),
    ("median", "Marginal median", "#009e73", "^:"),
)


def bias_by_prior(table: pd.DataFrame) -> Figure:
    priors, figure = list(table.groupby("prior", sort=False)), Figure((style.PAGE, 6.0))
    cells = figure.add_gridspec(3, len(priors), height_ratios=(3, 3, 2))
    grid = cells.subplots(sharex=True, sharey="row", squeeze=False)
    for (exact, dithered, coverage), (prior, rows) in zip(grid.T, priors, strict=True):
        for shift, (name, label, colour, marks) in enumerate(_ESTIMATES, start=-1):
            exact.plot(rows.true, rows[f"{name}_bias"], marks, c=colour, ms=3, label=label)
            bars = rows.true + 0.07 * shift, rows[f"{name}_dithered_bias"], rows[f"{name}_scatter"]
            dithered.errorbar(*bars, fmt=marks, c=colour, ms=3, elinewidth=0.6)
        for level, colour, marks in ((68, "black", "o-"), (90, "0.5", "D--")):
            label = f"{level}% interval"
            coverage.plot(rows.true, rows[f"coverage_{level}"], marks, c=colour, ms=3, label=label)
            coverage.axhline(level / 100, color=colour, linestyle=":", linewidth=0.7)
        for axes in (exact, dithered):
            axes.axhline(0, color="0.5", linestyle=":", linewidth=0.8)
        exact.set_title(PRIOR_TITLES[str(prior)])
        coverage.set(xlabel="True radius (km)", ylim=(-0.04, 1.06))
    labels = ("Bias without noise (km)", "With noise: mean ± scatter (km)", "Coverage")
    for axes, label in zip(grid[:, 0], labels, strict=True):
        axes.set_ylabel(label)
    handles = [each for axes in grid[::2, 0] for each in axes.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside upper center", ncols=5)
    return figure
