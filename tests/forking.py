"""`python -m MODULE` in a process that has imported other people's libraries already.

Those imports are most of the time of a short command. Our own code is still loaded anew.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARIES = {
    "snakemake": ["snakemake.cli", "snakemake.report.html_reporter", "smart_open", "pydantic.main"],
    "eosinfer": ["numba", "pandas", "matplotlib.pyplot", "typer", "astropy.units"],
}
SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload([name for names in LIBRARIES.values() for name in names])


def _main(arguments, folder, environment, streams):
    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(streams, start=1):
        os.dup2(os.open(path, os.O_WRONLY), number)
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


def run_module(arguments, folder, environment):
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        streams = out.name, err.name
        process = SERVER.Process(
            target=_main, args=(arguments, folder or Path.cwd(), environment, streams)
        )
        process.start()
        process.join()
        printed = (Path(path).read_text("utf-8") for path in streams)
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)
