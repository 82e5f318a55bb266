"""Which verdicts depend on which reading of the paper."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from eosinfer.plots import style

# Light, middle and dark in grey too.
_FILLS = {"reproduced": "#a6d3f0", "inconclusive": "#ffffff", "not reproduced": "#a63603"}


def verdict_grid(table: pd.DataFrame) -> Figure:
    variants, keys = list(table.variant.unique()), list(table.key.unique())
    figure = Figure((style.PAGE, 1.0 + 0.29 * len(keys)))
    axes = figure.subplots()
    for row in table.itertuples():
        x, y = variants.index(row.variant), keys.index(row.key)
        axes.add_patch(
            Rectangle((x - 0.5, y - 0.5), 1, 1, fc=_FILLS[row.verdict], ec="0.75", lw=0.5)
        )
        if row.flipped:
            axes.add_patch(Rectangle((x - 0.45, y - 0.41), 0.9, 0.82, fill=False, lw=1.2, zorder=3))
        text = (f"{row.ours:.0f}%" if row.unit == "%" else f"{row.ours:.2f}").replace("-", "−")
        ink = "white" if row.verdict == "not reproduced" else "black"
        axes.text(x, y, "–" if "nan" in text else text, c=ink, ha="center", va="center", size=7.5)
    claims = [textwrap.fill(claim, 58) for claim in table.drop_duplicates("key").claim]
    axes.set_yticks(range(len(keys)), claims, fontsize=7.5, linespacing=0.95)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    names = [style.literal(str(name)) for name in variants]
    axes.set_xticks(
        range(len(names)), names, rotation=35, rotation_mode="anchor", ha="left", size=8
    )
    axes.set(xlim=(-0.5, len(variants) - 0.5), ylim=(len(keys) - 0.5, -0.5))
    entries = [Patch(facecolor=fill, edgecolor="0.6", label=name) for name, fill in _FILLS.items()]
    entries.append(Patch(fill=False, linewidth=1.2, label="differs from the default"))
    figure.legend(handles=entries, loc="outside lower center", ncols=4)
    return figure
