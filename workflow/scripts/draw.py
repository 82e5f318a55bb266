"""Draw figures from the tables of one target."""

import pkgutil
import sys
from pathlib import Path

from eosinfer.cli.process import one_line_errors
from eosinfer.experiments.stamps import write_receipt

with one_line_errors():
    target, stamp, *paths = sys.argv[1:]
    summary, receipt, *figures = map(Path, paths)
    module = "models" if target == "observed" else target
    pkgutil.resolve_name(f"eosinfer.plots.{module}:draw_{target}")(summary.parent, figures)
    write_receipt(receipt, stamp, figures)
