"""How Snakemake's SLURM plugin can learn that a job has ended."""

import re

from eosinfer.errors import InputError

_LEAST_MEMORY = 240  # seconds; the plugin's pauses between two checks grow to 180


def status_command(configuration: str) -> str:
    """From `scontrol show config`. The plugin waits for ever on a job that SLURM has forgotten."""
    if "accounting_storage/slurmdbd" in configuration or not configuration:
        return "sacct"
    ages = re.findall(r"^MinJobAge\s*=\s*(\d+)", configuration, re.MULTILINE)
    if any(0 < int(age) < _LEAST_MEMORY for age in ages):
        raise InputError(
            f"this SLURM keeps no accounts and forgets a job {ages[0]} s after its end, too soon "
            "for the profile slurm; use --profile cluster-generic, which waits for each job"
        )
    return "squeue"
