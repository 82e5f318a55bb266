# The study of Raithel, Özel & Psaltis 2017, and what we add to it. See README.md.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
sys.path[:0] = [str(ROOT / "workflow" / "lib"), str(ROOT / "workflow")]


configfile: ROOT / "config.yaml"


# In another folder, its own config.yaml overrides the defaults.
if Path("config.yaml").exists() and not Path("config.yaml").samefile(ROOT / "config.yaml"):

    configfile: "config.yaml"


report: "workflow/report/study.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/kernels.smk"
# The paper.
include: "workflow/rules/mock.smk"
include: "workflow/rules/phase_transition.smk"
include: "workflow/rules/radius_sweep.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/claims.smk"
# Beyond it. Each has a target of its own name.
include: "workflow/rules/sensitivity.smk"
include: "workflow/rules/calibration.smk"
include: "workflow/rules/robustness.smk"
include: "workflow/rules/radius_bias.smk"
include: "workflow/rules/forecast.smk"
include: "workflow/rules/observed.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/reproductions.smk"


rule all:
    """Figures 1 to 8, the error distributions, and the verdict on each claim."""
    default_target: True
    input:
        [getattr(rules, f"figure{number}").output for number in range(1, 9)],
        rules.error_cdfs.output,
        rules.claims.output,
        rules.summary.output,


onstart:
    begin()


onsuccess:
    finish()
