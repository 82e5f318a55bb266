"""`eosinfer study`."""

import itertools
import os
import re
import sys
from pathlib import Path

import typer


def workflow_root() -> Path:
    """The folder of the Snakefile: inside an installed package, or above it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "_study" if (package / "_study").is_dir() else package.parents[2]


def study(context: typer.Context) -> None:
    """Run the study in this folder. Arguments go to snakemake, as in --cores 2 calibration.

    A config.yaml here overrides the defaults. --profile slurm and --profile cluster-generic
    name the profiles that ship with eosinfer.
    """
    root = workflow_root()
    arguments = [
        part
        for each in context.args
        for part in re.sub("^--profile=", "--profile\0", each).split("\0")
    ]
    for index, (flag, name) in enumerate(itertools.pairwise(arguments), start=1):
        if (
            flag == "--profile"
            and not Path(name).exists()
            and (root / "workflow/profiles" / name).is_dir()
        ):
            arguments[index] = str(root / "workflow/profiles" / name)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "--snakefile",
        str(root / "Snakefile"),
    ]
    os.execv(sys.executable, command)
