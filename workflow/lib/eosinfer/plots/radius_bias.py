"""Figure 8 under each prior, with scatter and coverage beside the bias."""

from pathlib import Path

from matplotlib.figure import Figure

from eosinfer.plots import style

_TITLES = {
    "uniform": "Uniform in $P$",
    "log-uniform": "Uniform in ln $P$",
    "flat-radius": "Flat in $R_{1.4}$",
}
_ESTIMATES = (
    ("most_likely", "Most likely", style.MAGENTA, "o--"),
    ("marginal", "Marginal mode", style.BLUE, "s-"),
    ("median", "Marginal median", "#009e73", "^:"),
)


@style.styled()
def draw_radius_bias(results: Path, outputs: list[Path]) -> None:
    priors = list(style.read_table(results / "bias.csv").groupby("prior", sort=False))
    figure = Figure((style.PAGE, 6.0))
    grid = figure.subplots(
        3, len(priors), sharex=True, sharey="row", squeeze=False, height_ratios=(3, 3, 2)
    )
    for (exact, dithered, coverage), (prior, rows) in zip(grid.T, priors, strict=True):
        for shift, (name, label, colour, marks) in enumerate(_ESTIMATES, start=-1):
            exact.plot(
                rows.true, rows[f"{name}_bias"], marks, color=colour, markersize=3, label=label
            )
            middle, spread = rows[f"{name}_dithered_bias"], rows[f"{name}_scatter"]
            places = rows.true + 0.07 * shift
            dithered.errorbar(
                places, middle, spread, fmt=marks, color=colour, markersize=3, elinewidth=0.6
            )
        for level, colour, marks in ((68, "black", "o-"), (90, "0.5", "D--")):
            label = f"{level}% interval"
            coverage.plot(
                rows.true, rows[f"coverage_{level}"], marks, color=colour, markersize=3, label=label
            )
            coverage.axhline(level / 100, color=colour, linestyle=":", linewidth=0.7)
        for axes in (exact, dithered):
            axes.axhline(0, color="0.5", linestyle=":", linewidth=0.8)
        exact.set_title(_TITLES[str(prior)])
        coverage.set(xlabel="True radius (km)", ylim=(-0.04, 1.06))
    labels = ("Bias without noise (km)", "With noise: mean ± scatter (km)", "Coverage")
    for axes, label in zip(grid[:, 0], labels, strict=True):
        axes.set_ylabel(label)
    handles = [
        *grid[0, 0].get_legend_handles_labels()[0],
        *grid[2, 0].get_legend_handles_labels()[0],
    ]
    figure.legend(handles=handles, loc="outside upper center", ncols=5)
    style.save(figure, results / "bias")
