"""Compile one part of the kernels into the cache."""

import sys
from pathlib import Path

from eosinfer.cli.process import one_line_errors

with one_line_errors():
    from eosinfer.inference import warm_up

    part, output = sys.argv[1:]
    {"solver": warm_up.compile_solver, "rest": warm_up.compile_the_rest}[part]()
    Path(output).touch()
