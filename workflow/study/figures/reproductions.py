"""Our intervals beside those that were published."""

import pandas as pd
from matplotlib.figure import Figure

from eosinfer.plots import style

# A panel's label, and the quantities that it shows: the first that a case has.
_PANELS = {
    "$R_{1.4}$ (km)": ["radius_1.4", "radius_m1"],
    "$R_{2.0}$ (km)": ["radius_2"],
    "$M_\\mathrm{max}$ (M$_\\odot$)": ["max_mass"],
    "log$_{10}$ $P$ (dyn/cm²)\nat twice saturation": ["log_pressure_2e0", "log_pressure_2n0"],
}
_WHOSE = (("published_", "Published", "black", "s", -0.14), ("", "eosinfer", style.BLUE, "o", 0.14))


def side_by_side(table: pd.DataFrame) -> Figure:
    levels = table.groupby("case", sort=False)["level"].first()
    figure = Figure((style.PAGE, 1.1 + 0.32 * len(levels)))
    for axes, (label, names) in zip(
        figure.subplots(1, 4, sharey=True), _PANELS.items(), strict=True
    ):
        rows = pd.concat(table[table.quantity == name] for name in names).drop_duplicates("case")
        for prefix, whose, colour, marker, offset in _WHOSE:
            low, median, high = (rows[prefix + part] for part in ("low", "median", "high"))
            places = levels.index.get_indexer(rows.case) + offset
            look = {"color": colour, "fmt": marker, "markersize": 3, "label": whose}
            axes.errorbar(median, places, xerr=[median - low, high - median], **look)
        axes.set_xlabel(label)
        axes.tick_params(axis="y", length=0)
    axes.set_yticks(range(len(levels)), [f"{case}, {x:.0%}" for case, x in levels.items()])
    axes.set_ylim(len(levels) - 0.5, -0.5)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
