# What every rule uses. The first input of a rule is its script, and its param its settings.

import contextlib
import logging
import shlex
import subprocess

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from eosinfer.errors import InputError
from study.digests import locate, named_files
from study.running import progress, publishing, slurm
from study.running.batches import holding, items_in
from study.running.jobs import Build, settings
from study.settings import read_config


@contextlib.contextmanager
def plain_errors():
    try:
        yield
    except (InputError, OSError) as error:
        raise WorkflowError(str(error)) from None


with plain_errors():
    STUDY = read_config(config)

ENVIRONMENT = ROOT / "envs" / "environment.yaml"
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
BUILD = Build(STUDY, ENVIRONMENT.read_text() if IN_CONDA else "")
FITS, STEPS, LOGS = (BUILD.folder / name for name in ("fits", "steps", "logs"))
FIGURES, RESULTS = (BUILD.folder / name for name in publishing.PUBLISHED)
SCRIPTS = Path("" if ROOT.samefile(".") else ROOT, "workflow", "scripts")  # a checkout may move

# Jobs import the code beside the Snakefile, so that environments hold only dependencies.
CODE = shlex.quote(f"{ROOT}/workflow/lib:{ROOT}/workflow")
PYTHON = "python" if IN_CONDA else shlex.quote(sys.executable)
shell.prefix("set -euo pipefail; export PYTHONPATH={CODE} PYTHON={PYTHON}; ")
RUN = '"$PYTHON" {input:q} --output {output:q} --settings {params:q} >{log:q} 2>&1'

# About twice what was measured (docs/cluster.md). The last wildcard of a fit is its batch.
FIT_RESOURCES = {
    "mem_mb": lambda wildcards, attempt: 1000 * attempt,
    "runtime": lambda wildcards, attempt: (5 + len(items_in(wildcards[-1])) // 2) * attempt,
}

# A reading of the paper is the paper's fit, changed in a way that the config lists.
READINGS = dict(STUDY.readings().values())


wildcard_constraints:
    reading=r"paper|sensitivity/[^/]+",
    polytropes="five|three",
    realization="[^/]+",


def reported(path, **options):
    """Put a file in the report, with the caption of its name in workflow/report, if it has one."""
    name = Path(path).name
    caption = ROOT / "workflow" / "report" / f"{Path(path).stem}.rst"
    target = Path(path).parent.name if Path(path).parent.parent == RESULTS else "paper"
    kind = "table" if name.endswith(".csv") else "figure"
    options = {"category": target, "subcategory": f"{kind}s", "labels": {kind: name}} | options
    return report(
        path if isinstance(path, str) else str(path),
        str(caption) if caption.exists() else None,
        **options,
    )


def figure(stem):
    return [reported(f"{stem}.png"), f"{stem}.pdf"]


def summary_files(folder):
    """What study.tables.fits.Fits.summarize writes."""
    tables = [reported(folder / name) for name in ("summary.csv", "convergence.csv")]
    return [*tables, folder / "settings.json"]


def begin():
    if workflow.executor_plugin.name == "slurm":
        shown = subprocess.getoutput("scontrol show config 2>/dev/null")
        with plain_errors():
            workflow.executor_settings.status_command = slurm.status_command(shown)
    BUILD.begin()
    for handler in logger.handlers if not workflow.output_settings.verbose else ():
        if not isinstance(handler, logging.FileHandler):
            handler.addFilter(progress.Brief())


def finish():
    """Copy out what the targets need and differs, and say what there is to see."""
    jobs = list(workflow.dag.jobs)
    outputs = [Path(file) for job in jobs for file in job.output]
    inputs = [locate(name) for _, name in named_files(STUDY.plain())]
    with plain_errors():
        published = publishing.publish(BUILD.folder, outputs, inputs)
    for line in progress.closing_lines((Path(x) for job in jobs for x in job.log), published):
        logger.info(line)
