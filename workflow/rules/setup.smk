import shlex

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from eosinfer.errors import InputError
from eosinfer.experiments.jobs import WORK, Study

ENVIRONMENT = ROOT / "envs" / "environment.yaml"
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

try:
    study = Study(
        config,
        environment=ENVIRONMENT.read_text() if IN_CONDA else "",
        leading=workflow.is_main_process,
    )
except InputError as error:
    raise WorkflowError(str(error)) from None

# Jobs import the library beside the Snakefile, so that environments hold only dependencies.
LIBRARY = shlex.quote(str(ROOT / "workflow" / "lib"))
PYTHON = f"PYTHONPATH={LIBRARY} {'python' if IN_CONDA else shlex.quote(sys.executable)}"
SCRIPTS = ROOT / "workflow" / "scripts"
CAPTIONS = ROOT / "workflow" / "report"
