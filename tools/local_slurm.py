"""Run a command beside a one-node SLURM that exists only for it.

    sudo python tools/local_slurm.py COMMAND...

Everything runs in private network, mount and process namespaces: only loopback is reachable,
/etc stays as it is, and no daemon outlives the command. It needs root, and Debian's slurmctld,
slurmd, slurm-client, munge and iproute2.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

INSIDE = "--inside-namespaces"


def configuration(folder: Path) -> str:
    host = socket.gethostname().partition(".")[0]
    settings = {
        "ClusterName": "eosinfer",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "AuthInfo": f"socket={folder}/munge",
        "StateSaveLocation": folder,
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "slurmctld.pid",
        "SlurmdPidFile": folder / "slurmd.pid",
        "ProctrackType": "proctrack/linuxproc",  # cgroups may not be ours to manage
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_Core_Memory",
        "SchedulerParameters": "batch_sched_delay=0",
        "KillWait": 2,
        "MinJobAge": 3600,  # without accounting, squeue must remember finished jobs
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs={os.cpu_count()} RealMemory=6000",
        "PartitionName": "main Nodes=ALL Default=YES",
    }
    return "".join(f"{key}={value}\n" for key, value in settings.items())


def wait_for(ready: Callable[[], bool], log: Path) -> None:
    deadline = time.monotonic() + 40
    while not ready():
        if time.monotonic() > deadline:
            sys.exit(f"SLURM did not start:\n{log.read_text()}")
        time.sleep(0.2)


def run_inside(command: list[str], folder: Path) -> int:
    folder.chmod(0o755)
    (folder / "spool").mkdir()
    (folder / "slurm.conf").write_text(configuration(folder))
    for step in (
        ["ip", "link", "set", "lo", "up"],
        ["ip", "address", "add", "127.0.0.2/8", "dev", "lo"],  # name look-ups want a second one
        ["mount", "--bind", str(folder), "/etc/slurm"],
        ["mungekey", "--create", f"--keyfile={folder}/key"],
    ):
        subprocess.run(step, check=True)
    log = folder / "daemons.log"
    munge = {"key-file": "key", "socket": "munge", "pid-file": "munge.pid", "seed-file": "seed"}
    with log.open("w") as stream:
        options = [f"--{option}={folder / name}" for option, name in munge.items()]
        subprocess.Popen(["munged", "--foreground", *options], stdout=stream, stderr=stream)
        wait_for((folder / "munge").exists, log)
        for daemon in ("slurmctld", "slurmd"):
            subprocess.Popen([daemon, "-D"], stdout=stream, stderr=stream)
    wait_for(lambda: subprocess.getoutput("sinfo --noheader --format=%t") == "idle", log)
    # The tests kill jobs only where they see this, and so never on a real cluster.
    return subprocess.run(
        command, env=os.environ | {"EOSINFER_LOCAL_SLURM": "1"}, check=False
    ).returncode


if __name__ == "__main__":
    if sys.argv[1:2] == [INSIDE]:
        sys.exit(run_inside(sys.argv[3:], Path(sys.argv[2])))
    namespaces = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    with tempfile.TemporaryDirectory() as scratch:
        inner = [sys.executable, __file__, INSIDE, scratch, *sys.argv[1:]]
        sys.exit(subprocess.run([*namespaces, *inner], check=False).returncode)
