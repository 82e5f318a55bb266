# The study of Raithel, Özel & Psaltis 2017, and what we add to it. See README.md.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow" / "lib"))


configfile: ROOT / "config.yaml"


# In another folder, its own config.yaml overrides the defaults.
if Path("config.yaml").exists() and not Path("config.yaml").samefile(ROOT / "config.yaml"):

    configfile: "config.yaml"


report: "workflow/report/study.rst"


include: "workflow/rules/setup.smk"
include: "workflow/rules/fits.smk"
include: "workflow/rules/outputs.smk"
include: "workflow/rules/steps.smk"


rule all:
    """Figures 1 to 8, the error distributions, and the verdict on each claim."""
    default_target: True
    input:
        FINISHED["paper"],


rule sensitivity:
    """The verdicts under each reading that the paper leaves open."""
    input:
        FINISHED["sensitivity"],


rule calibration:
    """Whether the credible intervals are right, by simulation-based calibration."""
    input:
        FINISHED["calibration"],


rule radius_bias:
    """Figure 8 under three priors, with scatter and coverage."""
    input:
        FINISHED["radius_bias"],


rule forecast:
    """The errors to expect from future observations."""
    input:
        FINISHED["forecast"],


rule observed:
    """Fits of the real data that the config lists."""
    input:
        FINISHED["observed"],


rule models:
    """Each EoS model on real data, and five polytropes against three by evidence."""
    input:
        FINISHED["models"],
