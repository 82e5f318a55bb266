"""The paper's figures, each from the table of its name."""

from pathlib import Path

from eosinfer.plots import recovery, statistics, style

_FIGURES = {
    "figure1": statistics.curvature,
    "figure2": recovery.recovery,
    "figure3": recovery.single_curves,
    "figure4": statistics.correlations,
    "figure5": recovery.recovery,
    "figure6": statistics.error_distribution,
    "figure7": recovery.marginal_and_joint,
    "figure8": statistics.bias,
    "error_cdf_sly": statistics.error_distribution,
    "error_cdf_phase_transition": statistics.error_distribution,
}


@style.styled()
def draw_paper(results: Path, outputs: list[Path]) -> None:
    for stem in dict.fromkeys(path.with_suffix("") for path in outputs):
        style.save(_FIGURES[stem.name](style.read_table(results / f"{stem.name}.csv")), stem)
