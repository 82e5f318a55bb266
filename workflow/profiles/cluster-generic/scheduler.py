"""Submit, watch and cancel jobs. To support another scheduler, add it to SCHEDULERS.

A job leaves its exit status in a file, so a scheduler only has to say whether it still knows
the job. One that is gone and left no status was killed.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FOLDER = Path("results/logs/cluster").absolute()


class Scheduler(NamedTuple):
    telltale: str  # a program that only this scheduler has
    submit: str
    account: str
    partition: str
    query: str
    cancel: str


SCHEDULERS = (
    Scheduler(
        "sbatch",
        "sbatch --parsable -c {threads} --mem={mem_mb}M -t {hours}:{minutes}:00 -o {log}",
        "-A",
        "-p",
        "squeue --noheader -j",
        "scancel",
    ),
    Scheduler(  # PBS Pro
        "pbsnodes",
        "qsub -V -j oe -o {log} -l select=1:ncpus={threads}:mem={mem_mb}mb"
        " -l walltime={hours}:{minutes}:00",
        "-A",
        "-q",
        "qstat",
        "qdel",
    ),
    Scheduler(  # Grid Engine
        "qconf",
        "qsub -terse -V -j y -S /bin/sh -o {log} -l mem_free={mem_mb}M,h_rt={hours}:{minutes}:00",
        "-A",
        "-q",
        "qstat -j",
        "qdel",
    ),
)


def _scheduler() -> Scheduler:
    for scheduler in SCHEDULERS:
        if shutil.which(scheduler.telltale):
            return scheduler
    sys.exit(f"error: found no known scheduler; add yours to {__file__}")


def submit(jobscript: Path) -> str:
    """Returns the scheduler's id and our own name for the job, joined by @."""
    text, scheduler = jobscript.read_text(), _scheduler()
    properties = json.loads(re.findall(r"^# properties = (.*)", text, re.MULTILINE)[0])
    resources = properties["resources"]
    FOLDER.mkdir(parents=True, exist_ok=True)
    own = Path(tempfile.mkdtemp(prefix=f"{properties.get('rule', 'group')}-", dir=FOLDER))
    script, status = (shlex.quote(str(path)) for path in (jobscript.absolute(), own / "status"))
    (own / "job.sh").write_text(f"#!/bin/sh\nsh {script}\necho $? > {status}\n")
    hours, minutes = divmod(int(resources["runtime"]), 60)
    fields = {"threads": properties["threads"], "mem_mb": resources["mem_mb"], "log": own / "log"}
    fields |= {"hours": f"{hours:02}", "minutes": f"{minutes:02}"}
    command = [word.format(**fields) for word in scheduler.submit.split()]
    for flag, key in ((scheduler.account, "account"), (scheduler.partition, "partition")):
        command += [flag, str(resources[key])] if key in resources else []
    done = subprocess.run(
        [*command, own / "job.sh"], stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.returncode)
    return f"{done.stdout.strip().split(';')[0]}@{own.name}"


def status(job: str) -> str:
    number, _, name = job.rpartition("@")
    record = FOLDER / name / "status"
    for pause in (0, 2, 8):  # a busy scheduler may not answer, and a shared file may lag
        time.sleep(pause)
        if record.exists() and (code := record.read_text().strip()):
            return "success" if code == "0" else "failed"
        query = subprocess.run(
            [*_scheduler().query.split(), number], capture_output=True, check=False
        )
        if query.returncode == 0 and query.stdout.strip():
            return "running"
    return "failed"


def cancel(jobs: list[str]) -> None:
    subprocess.run([_scheduler().cancel, *(job.rpartition("@")[0] for job in jobs)], check=False)
