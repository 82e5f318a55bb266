"""Which verdicts depend on which reading of the paper."""

import textwrap
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from eosinfer.plots import style

# Fill and ink; light, middle and dark in grey too.
_LOOKS = {
    "reproduced": ("#a6d3f0", "black"),
    "inconclusive": ("#ffffff", "black"),
    "not reproduced": ("#a63603", "white"),
}


@style.styled()
def draw_sensitivity(results: Path, outputs: list[Path]) -> None:
    table = style.read_table(results / "claims.csv", text=["variant"])
    variants, keys = list(table.variant.unique()), list(table.key.unique())
    figure = Figure((style.PAGE, 1.0 + 0.29 * len(keys)))
    axes = figure.subplots()
    for row in table.to_dict("records"):
        x, y = variants.index(row["variant"]), keys.index(row["key"])
        fill, ink = _LOOKS[row["verdict"]]
        axes.add_patch(
            Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor="0.75", linewidth=0.5)
        )
        if row["flipped"]:
            axes.add_patch(
                Rectangle((x - 0.45, y - 0.41), 0.9, 0.82, fill=False, linewidth=1.2, zorder=3)
            )
        text = f"{row['ours']:.0f}%" if row["unit"] == "%" else f"{row['ours']:.2f}"
        axes.text(x, y, text.replace("-", "−"), color=ink, ha="center", va="center", fontsize=7.5)
    claims = table.drop_duplicates("key").claim
    axes.set_yticks(
        range(len(keys)),
        [textwrap.fill(claim, 58) for claim in claims],
        fontsize=7.5,
        linespacing=0.95,
    )
    axes.set_xticks(
        range(len(variants)),
        [style.literal(name) for name in variants],
        rotation=35,
        ha="left",
        fontsize=8,
    )
    axes.set(xlim=(-0.5, len(variants) - 0.5), ylim=(len(keys) - 0.5, -0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    for label in axes.get_xticklabels():
        label.set(horizontalalignment="left", rotation=35, rotation_mode="anchor")
    entries = [
        Patch(facecolor=fill, edgecolor="0.6", label=name) for name, (fill, _) in _LOOKS.items()
    ]
    entries.append(Patch(fill=False, linewidth=1.2, label="differs from the default"))
    figure.legend(handles=entries, loc="outside lower center", ncols=4)
    style.save(figure, results / "verdicts")
